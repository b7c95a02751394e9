version: 2
service: grafana
file: monitoring

aws_grafana_workspace:
  # A summary also holds the token of an Enterprise licence.
  list: {call: ListWorkspaces, items: "workspaces[].{id: id, name: name, status: status, authentication: authentication, tags: tags}"}
  id: "{id}"
  tags: listed
  skip:
    - {when: "like(status, 'DELETI*')", because: it is being deleted}
    - {when: status == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    noun: Grafana
    details:
      - DescribeWorkspace
      - {as: _Configuration, call: DescribeWorkspaceConfiguration, items: configuration}
    attributes: {Endpoint: "{Workspace.endpoint}"}
    rename: {authentication.providers: AuthenticationProviders, workspaceRoleArn: RoleArn}
    set: {PluginAdminEnabled: json(_Configuration).plugins.pluginAdminEnabled}
    omit: [freeTrialConsumed, grafanaToken]
    off: [PluginAdminEnabled]
    defaults: {ipAddressType: IPv4}
    cases: {only_for: drift, omit: [GrafanaVersion]}
  cases:
    when: "like(authentication.providers, 'AWS_SSO')"
    note: the provider cannot import the users and groups that are assigned to it
  code: {words: [grafana], identifiers: [endpoint], holds_data: true}

aws_grafana_workspace_saml_configuration:
  part_of: aws_grafana_workspace
  list:
    when: _parent.authentication.samlConfigurationStatus == 'CONFIGURED'
    call: DescribeWorkspaceAuthentication
    with: {workspaceId: "{_parent.id}"}
    items: authentication.saml.configuration
  cloudformation: {in_parent: SamlConfiguration}
  code: {first: [workspace_id]}
