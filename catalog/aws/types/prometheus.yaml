aws_prometheus_workspace:
  list: {call: amp:ListWorkspaces, items: workspaces}
  id: "{workspaceId}"
  reads: [amp:DescribeLoggingConfiguration, amp:DescribeWorkspace, amp:ListTagsForResource]
  tags: listed
  skip: &gone
    - {when: status.statusCode == 'DELETING', because: it is being deleted}
    - {when: status.statusCode == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::APS::Workspace
    noun: Prometheus
    details:
      - as: LoggingConfiguration
        call: amp:DescribeLoggingConfiguration
        with: {workspaceId: "{workspaceId}"}
        items: loggingConfiguration.logGroupArn
        absent: [ResourceNotFoundException]
    ref: "{arn}"
    attributes: {WorkspaceId: "{workspaceId}"}
  code:
    file: monitoring
    label: ["{alias}", "{tags.Name}"]
    words: [amp, prometheus]
    first: [alias]
    identifiers: [id, prometheus_endpoint]
    holds_data: true

aws_prometheus_rule_group_namespace:
  parent: aws_prometheus_workspace
  companion: true
  list: {call: amp:ListRuleGroupsNamespaces, with: &workspace {workspaceId: "{_parent.workspaceId}"}, items: ruleGroupsNamespaces}
  id: "{arn}"
  reads: [amp:DescribeRuleGroupsNamespace]
  tags: listed
  skip: *gone
  cloudformation:
    type: AWS::APS::RuleGroupsNamespace
    name: Name
    noun: Rules
    details:
      - {as: _Data, call: amp:DescribeRuleGroupsNamespace, with: {<<: *workspace, name: "{name}"}, items: ruleGroupsNamespace.data}
    settings:
      - set: {Data: decoded(_Data), Workspace: _parent.arn}
  code: {file: monitoring, first: [name, workspace_id]}

aws_prometheus_alert_manager_definition:
  parent: aws_prometheus_workspace
  part: true
  list: {call: amp:DescribeAlertManagerDefinition, with: *workspace, items: alertManagerDefinition, absent: [ResourceNotFoundException]}
  id: "{_parent.workspaceId}"
  reads: [amp:DescribeAlertManagerDefinition]
  skip: *gone
  cloudformation:
    type: AWS::APS::Workspace
    inline: true
    settings:
      - set: {AlertManagerDefinition: decoded(data)}
  code: {file: monitoring, first: [workspace_id]}
