version: 2
service: amp
file: monitoring

aws_prometheus_workspace:
  list: {call: ListWorkspaces, items: workspaces}
  id: "{workspaceId}"
  reads: [DescribeLoggingConfiguration, DescribeWorkspace, ListTagsForResource]
  tags: listed
  skip: &gone
    - {when: status.statusCode == 'DELETING', because: it is being deleted}
    - {when: status.statusCode == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::APS::Workspace
    noun: Prometheus
    details:
      as: LoggingConfiguration
      call: DescribeLoggingConfiguration
      with: {workspaceId: "{workspaceId}"}
      items: loggingConfiguration.logGroupArn
      absent: [ResourceNotFoundException]
    ref: "{arn}"
    attributes: {WorkspaceId: "{workspaceId}"}
  code:
    label: ["{alias}", "{tags.Name}"]
    words: [amp, prometheus]
    first: [alias]
    identifiers: [id, prometheus_endpoint]
    holds_data: true

aws_prometheus_rule_group_namespace:
  companion_of: aws_prometheus_workspace
  list: {call: ListRuleGroupsNamespaces, with: &workspace {workspaceId: "{_parent.workspaceId}"}, items: ruleGroupsNamespaces}
  id: "{arn}"
  reads: [DescribeRuleGroupsNamespace]
  tags: listed
  skip: *gone
  cloudformation:
    type: AWS::APS::RuleGroupsNamespace
    noun: Rules
    details:
      - {as: _Data, call: DescribeRuleGroupsNamespace, with: {workspaceId: "{_parent.workspaceId}", name: "{name}"}, items: ruleGroupsNamespace.data}
    set: {Data: decoded(_Data), Workspace: _parent.arn}
  code: {first: [name, workspace_id]}

aws_prometheus_alert_manager_definition:
  part_of: aws_prometheus_workspace
  list: {call: DescribeAlertManagerDefinition, with: *workspace, items: alertManagerDefinition, absent: [ResourceNotFoundException]}
  reads: [DescribeAlertManagerDefinition]
  skip: *gone
  cloudformation:
    in_parent: true
    set: {AlertManagerDefinition: decoded(data)}
  code: {first: [workspace_id]}
