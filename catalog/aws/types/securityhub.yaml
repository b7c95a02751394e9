aws_securityhub_account:
  list: {call: securityhub:DescribeHub, absent: [ResourceNotFoundException], disabled: [InvalidAccessException]}
  details:
    - {as: _Administrator, call: securityhub:GetAdministratorAccount, items: Administrator.AccountId, absent: [ResourceNotFoundException]}
  id: "{_account}"
  reads: [securityhub:DescribeHub]
  skip:
    - when: "_Administrator && _Administrator != _account"
      because: "the administrator account {_Administrator} manages it"
  cloudformation:
    type: AWS::SecurityHub::Hub
    details:
      - {as: Tags, call: securityhub:ListTagsForResource, with: {ResourceArn: "{HubArn}"}, items: Tags}
    ref: "{HubArn}"
    settings:
      - {set: {EnableDefaultStandards: "`false`"}, defaults: {AutoEnableControls: true}}
      - {drift_only: true, ignore: [EnableDefaultStandards], defaults: {ControlFindingGenerator: SECURITY_CONTROL}}
    code: {label: [main]}
  settings:
    # Each standard is a resource of its own.
    - supply: {enable_default_standards: false}
  code: {file: security, label: [main]}

aws_securityhub_standards_subscription:
  <<: &of_hub {parent: aws_securityhub_account, part: true}
  list: {call: securityhub:GetEnabledStandards, items: StandardsSubscriptions}
  details:
    - as: DisabledStandardsControls
      if: StandardsStatus == 'READY'
      call: securityhub:DescribeStandardsControls
      with: {StandardsSubscriptionArn: "{StandardsSubscriptionArn}"}
      items: "Controls[?ControlStatus == 'DISABLED'].{StandardsControlArn: StandardsControlArn, Reason: DisabledReason}"
  id: "{StandardsSubscriptionArn}"
  reads: [securityhub:GetEnabledStandards]
  skip:
    - {when: "like(StandardsStatus, ['DELETING', 'FAILED'])", because: "its status is {StandardsStatus}"}
    - {when: "like(StandardsArn, '*/service-managed-*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::SecurityHub::Standard
    settings:
      - ignore: [Provider, StandardsControlsUpdatable]
    code: {label: ["{StandardsArn}"]}
  settings:
    - when: DisabledStandardsControls
      note: its disabled controls are not imported, so a rebuilt one would have them all enabled
  code:
    <<: &code
      file: security
      waits:
        - {for: aws_securityhub_account, because: Security Hub must be enabled first.}
    label: ["{standards_arn}"]

aws_securityhub_action_target:
  <<: *of_hub
  list: {call: securityhub:DescribeActionTargets, items: ActionTargets}
  id: "{ActionTargetArn}"
  reads: [securityhub:DescribeActionTargets]
  cloudformation:
    type: AWS::SecurityHub::ActionTarget
    name: Name
    settings:
      - set: {Id: "split(ActionTargetArn, '/')[-1]"}
  code: {<<: *code, label: ["{name}"]}

aws_securityhub_finding_aggregator:
  <<: *of_hub
  list: {call: securityhub:ListFindingAggregators, items: FindingAggregators}
  # Each linked region lists it too.
  only: "split(FindingAggregatorArn, ':')[3] == _region"
  id: "{FindingAggregatorArn}"
  reads: [securityhub:GetFindingAggregator]
  cloudformation:
    type: AWS::SecurityHub::FindingAggregator
    details:
      - {as: Aggregator, call: securityhub:GetFindingAggregator, with: {FindingAggregatorArn: "{FindingAggregatorArn}"}}
    lift: [Aggregator]
  code: *code

aws_securityhub_member:
  <<: *of_hub
  list: {call: securityhub:ListMembers, with: {OnlyAssociated: false}, items: Members, absent: [BadRequestException, InvalidAccessException]}
  id: "{AccountId}"
  reads: [securityhub:GetMembers]
  skip:
    - {when: "!Email", because: it is a member through the organisation}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for Security Hub's members
  code: {<<: *code, label: ["{email}"]}

aws_securityhub_organization_configuration:
  <<: *of_hub
  # Only the organisation's Security Hub administrator has one.
  list: {call: securityhub:DescribeOrganizationConfiguration, absent: [InvalidAccessException, "AccessDeniedException: *sufficient access*"]}
  only: AutoEnable || OrganizationConfiguration.ConfigurationType == 'CENTRAL'
  id: "{_account}"
  reads: [securityhub:DescribeOrganizationConfiguration]
  cloudformation:
    type: AWS::SecurityHub::OrganizationConfiguration
    lift: [OrganizationConfiguration]
    ref: "{_account}/{_region}/securityhub-organization-configuration"
  code: *code
