aws_cloudwatch_event_rule:
  list: {call: events:ListRules, items: Rules}
  id: "{EventBusName || 'default'}/{Name}"
  skip:
    - {when: ManagedBy, because: "{ManagedBy} manages it"}
    - {when: "like(Name, 'aws-controltower-*')", because: Control Tower owns it}
  cloudformation: {type: AWS::Events::Rule, physical_ids: ["{Name}", "{Arn}"]}
  settings:
    - defaults: {state: ENABLED}
  code: {file: events}

aws_cloudwatch_event_target:
  parent: aws_cloudwatch_event_rule
  part: true
  list: {call: events:ListTargetsByRule, with: {Rule: "{_parent.Name}"}, items: Targets}
  id: "{_parent.EventBusName || 'default'}/{_parent.Name}/{Id}"
  marks: {used_revision: EcsParameters.TaskDefinitionArn}
  code: {file: events, label: ["{_parent}_to_{arn}"], first: [rule, target_id, arn], links: {rule: _parent.name}}
