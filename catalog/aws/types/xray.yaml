version: 2
service: xray
file: monitoring

aws_xray_sampling_rule:
  list: {call: GetSamplingRules, items: "SamplingRuleRecords[].SamplingRule"}
  id: "{RuleName}"
  reads: [GetSamplingRules, ListTagsForResource]
  skip:
    - {when: "RuleName == 'Default' && FixedRate == `0.05` && ReservoirSize == `1`", because: AWS's default rule}
    - when: RuleName == 'Default'
      because: "AWS's default rule cannot be declared, though it was changed to {ReservoirSize} a second and a rate of {FixedRate}"
  cloudformation:
    type: AWS::XRay::SamplingRule
    ref: "{RuleARN}"
    details: {as: Tags, call: ListTagsForResource, with: {ResourceARN: "{RuleARN}"}, items: Tags}
    under: SamplingRule
    omit: [SamplingRule.RuleARN]
    code: {label: ["{SamplingRule.RuleName}"]}
  cases: {when: SamplingRateBoost, note: the provider has no argument for its sampling boost}
  code: {label: ["{rule_name}"], first: [rule_name, priority, reservoir_size, fixed_rate]}

aws_xray_group:
  list: {call: GetGroups, items: Groups}
  id: "{GroupARN}"
  reads: [GetGroup, ListTagsForResource]
  skip: {when: GroupName == 'Default', because: AWS's default group}
  cloudformation:
    type: AWS::XRay::Group
    details: {as: Tags, call: ListTagsForResource, with: {ResourceARN: "{GroupARN}"}, items: Tags}
    off: [InsightsConfiguration.*]
  defaults: {insights_configuration.notifications_enabled: false}
  code: {label: ["{group_name}"], first: [group_name]}

aws_xray_encryption_config:
  list: {call: GetEncryptionConfig, items: EncryptionConfig}
  only: Type == 'KMS'
  id: "{_region}"
  reads: [GetEncryptionConfig]
  cloudformation: {cannot_write: CloudFormation has no type for X-Ray's encryption}
  code: {label: [traces]}

aws_xray_resource_policy:
  list: {call: ListResourcePolicies, items: ResourcePolicies}
  id: "{PolicyName}"
  reads: [ListResourcePolicies]
  managed: {id: "{policy_name}"}
  cloudformation:
    type: AWS::XRay::ResourcePolicy
    name: PolicyName
    takes: [PolicyName, PolicyDocument]
  omit: [policy_revision_id]
  code: {label: ["{policy_name}"], first: [policy_name]}
