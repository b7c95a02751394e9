aws_xray_sampling_rule:
  list: {call: xray:GetSamplingRules, items: "SamplingRuleRecords[].SamplingRule"}
  id: "{RuleName}"
  reads: [xray:GetSamplingRules, xray:ListTagsForResource]
  skip:
    - {when: "RuleName == 'Default' && FixedRate == `0.05` && ReservoirSize == `1`", because: AWS's default rule}
    - when: RuleName == 'Default'
      because: "AWS's default rule cannot be declared, though it was changed to {ReservoirSize} a second and a rate of {FixedRate}"
  cloudformation:
    type: AWS::XRay::SamplingRule
    ref: "{RuleARN}"
    details:
      - {as: Tags, call: xray:ListTagsForResource, with: {ResourceARN: "{RuleARN}"}, items: Tags}
    under: SamplingRule
    settings:
      - ignore: [SamplingRule.RuleARN]
    code: {label: ["{SamplingRule.RuleName}"]}
  settings:
    - {when: SamplingRateBoost, note: the provider has no argument for its sampling boost}
  code: {file: monitoring, label: ["{rule_name}"], first: [rule_name, priority, reservoir_size, fixed_rate]}

aws_xray_group:
  list: {call: xray:GetGroups, items: Groups}
  id: "{GroupARN}"
  reads: [xray:GetGroup, xray:ListTagsForResource]
  skip:
    - {when: GroupName == 'Default', because: AWS's default group}
  cloudformation:
    type: AWS::XRay::Group
    name: GroupName
    details:
      - {as: Tags, call: xray:ListTagsForResource, with: {ResourceARN: "{GroupARN}"}, items: Tags}
    settings:
      - off: [InsightsConfiguration.*]
  settings:
    - defaults: {insights_configuration.notifications_enabled: false}
  code: {file: monitoring, label: ["{group_name}"], first: [group_name]}

aws_xray_encryption_config:
  list: {call: xray:GetEncryptionConfig, items: EncryptionConfig}
  only: Type == 'KMS'
  id: "{_region}"
  reads: [xray:GetEncryptionConfig]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for X-Ray's encryption
  code: {file: monitoring, label: [traces]}

aws_xray_resource_policy:
  list: {call: xray:ListResourcePolicies, items: ResourcePolicies}
  id: "{PolicyName}"
  reads: [xray:ListResourcePolicies]
  managed: {id: "{policy_name}"}
  cloudformation:
    type: AWS::XRay::ResourcePolicy
    name: PolicyName
    takes: [PolicyName, PolicyDocument]
  settings:
    - assigned: [policy_revision_id]
  code: {file: monitoring, label: ["{policy_name}"], first: [policy_name]}
