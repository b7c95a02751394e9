aws_grafana_workspace:
  # A summary also holds the token of an Enterprise licence.
  list: {call: grafana:ListWorkspaces, items: "workspaces[].{id: id, name: name, status: status, authentication: authentication, tags: tags}"}
  id: "{id}"
  reads: [grafana:DescribeWorkspace, grafana:DescribeWorkspaceConfiguration]
  tags: listed
  skip:
    - {when: "like(status, 'DELETI*')", because: it is being deleted}
    - {when: status == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::Grafana::Workspace
    name: Name
    noun: Grafana
    details:
      - {as: Workspace, call: grafana:DescribeWorkspace, with: &workspace {workspaceId: "{id}"}, items: workspace}
      - {as: _Configuration, call: grafana:DescribeWorkspaceConfiguration, with: *workspace, items: configuration}
    lift: [Workspace]
    attributes: {Endpoint: "{Workspace.endpoint}"}
    settings:
      - rename: {authentication.providers: AuthenticationProviders, workspaceRoleArn: RoleArn}
        set: {PluginAdminEnabled: json(_Configuration).plugins.pluginAdminEnabled}
        ignore: [freeTrialConsumed, grafanaToken]
        off: [PluginAdminEnabled]
        defaults: {ipAddressType: IPv4}
      - {drift_only: true, ignore: [GrafanaVersion]}
  settings:
    - when: "like(authentication.providers, 'AWS_SSO')"
      note: the provider cannot import the users and groups that are assigned to it
  code: {file: monitoring, words: [grafana], identifiers: [endpoint], holds_data: true}

aws_grafana_workspace_saml_configuration:
  parent: aws_grafana_workspace
  part: true
  list:
    if: _parent.authentication.samlConfigurationStatus == 'CONFIGURED'
    call: grafana:DescribeWorkspaceAuthentication
    with: {workspaceId: "{_parent.id}"}
    items: authentication.saml.configuration
  id: "{_parent.id}"
  reads: [grafana:DescribeWorkspaceAuthentication]
  cloudformation: {type: AWS::Grafana::Workspace, inline: true, under: SamlConfiguration}
  code: {file: monitoring, first: [workspace_id]}
