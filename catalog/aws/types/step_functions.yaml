aws_sfn_state_machine:
  list: {call: stepfunctions:ListStateMachines, items: stateMachines}
  id: "{stateMachineArn}"
  reads: [stepfunctions:DescribeStateMachine, stepfunctions:ListStateMachineVersions, stepfunctions:ListTagsForResource]
  arn: "{stateMachineArn}"
  cloudformation:
    type: AWS::StepFunctions::StateMachine
    name: StateMachineName
    details:
      - {as: Machine, call: stepfunctions:DescribeStateMachine, with: {stateMachineArn: "{stateMachineArn}"}}
      - {as: Tags, call: stepfunctions:ListTagsForResource, with: {resourceArn: "{stateMachineArn}"}, items: tags}
    lift: [Machine]
    settings:
      - rename: {name: StateMachineName, type: StateMachineType}
        ignore: [description, label, revisionId, variableReferences]
        off: [LoggingConfiguration.IncludeExecutionData, TracingConfiguration.Enabled]
        defaults: {EncryptionConfiguration: {type: AWS_OWNED_KEY}, LoggingConfiguration.Level: "OFF", StateMachineType: STANDARD}
    code:
      links:
        Definition.States.**.FunctionName: aws_lambda_function.id
        Definition.States.**.TableName: aws_dynamodb_table.id
  settings:
    # A plan that changes the definition sends it to AWS to be validated.
    - verbatim: [definition]
      defaults: {encryption_configuration: {type: AWS_OWNED_KEY}, logging_configuration: {level: "OFF"}, type: STANDARD}
    # In a new account its aliases need a version to point at.
    - {when: "has(_marks.published_machine, stateMachineArn)", supply: {publish: true}}
  code:
    file: workflows
    words: [sfn, state, statemachine]
    first: [name, type, role_arn, definition]
    names_within: {definition: '"TableName":\s*"([^"]+)"'}
    links: {definition: aws_dynamodb_table.name}
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: Step Functions checks that its role may write logs and manage rules.
    lookup: {by: {name: name}, gives: [arn]}

aws_sfn_alias:
  parent: aws_sfn_state_machine
  part: true
  list: &aliases {call: stepfunctions:ListStateMachineAliases, with: {stateMachineArn: "{_parent.stateMachineArn}"}, items: stateMachineAliases}
  id: "{stateMachineAliasArn}"
  reads: [stepfunctions:DescribeStateMachineAlias]
  marks: {published_machine: _parent.stateMachineArn}
  cloudformation:
    type: AWS::StepFunctions::StateMachineAlias
    name: Name
    noun: Alias
    details:
      - {as: Alias, call: stepfunctions:DescribeStateMachineAlias, with: {stateMachineAliasArn: "{stateMachineAliasArn}"}}
    lift: [Alias]
    settings:
      - &split {when: "length(Alias.routingConfiguration) > `1`", note: "it splits traffic between versions, of which a new account would have only one"}
  settings:
    - {<<: *split, when: "length(_state.routing_configuration) > `1`"}
    - moved: {arguments: [routing_configuration], because: Each release moves this.}
  code:
    file: workflows
    label: ["{_parent}_{name}"]
    links: {routing_configuration.state_machine_version_arn: _parent.state_machine_version_arn}

# Only the versions that an alias needs. Terraform has `publish` instead.
aws_sfn_state_machine_version:
  parent: aws_sfn_state_machine
  part: true
  list:
    each_of: {<<: *aliases, items: "stateMachineAliases[].stateMachineAliasArn"}
    call: stepfunctions:DescribeStateMachineAlias
    with: {stateMachineAliasArn: "{_each}"}
    items: "routingConfiguration[].{Arn: stateMachineVersionArn}"
  id: "{Arn}"
  managed: {only: "`false`"}
  cloudformation:
    type: AWS::StepFunctions::StateMachineVersion
    only: true
    noun: Version
    settings:
      - set: {StateMachineArn: _parent.stateMachineArn}
  code: {file: workflows}

aws_sfn_activity:
  list: {call: stepfunctions:ListActivities, items: activities}
  id: "{activityArn}"
  reads: [stepfunctions:DescribeActivity, stepfunctions:ListTagsForResource]
  arn: "{activityArn}"
  cloudformation:
    type: AWS::StepFunctions::Activity
    name: Name
    details:
      - {as: encryptionConfiguration, call: stepfunctions:DescribeActivity, with: {activityArn: "{activityArn}"}, items: encryptionConfiguration}
      - {as: Tags, call: stepfunctions:ListTagsForResource, with: {resourceArn: "{activityArn}"}, items: tags}
    settings:
      - defaults: {EncryptionConfiguration: {type: AWS_OWNED_KEY}}
  settings:
    - defaults: {encryption_configuration: {type: AWS_OWNED_KEY}}
  code: {file: workflows}
