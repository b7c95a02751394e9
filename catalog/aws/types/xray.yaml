version: 2
service: xray
file: monitoring

aws_xray_sampling_rule:
  list: {call: GetSamplingRules, items: "SamplingRuleRecords[].SamplingRule"}
  id: "{RuleName}"
  skip:
    - {when: "RuleName == 'Default' && FixedRate == `0.05` && ReservoirSize == `1`", because: AWS's default rule}
    - when: RuleName == 'Default'
      because: "AWS's default rule cannot be declared, though it was changed to {ReservoirSize} a second and a rate of {FixedRate}"
  cloudformation:
    ref: "{RuleARN}"
    details: {call: ListTagsForResource, with: {ResourceARN: "{RuleARN}"}}
    as: SamplingRule
    omit: [SamplingRule.RuleARN]
    code: {label: ["{SamplingRule.RuleName}"]}
  cases: {when: SamplingRateBoost, note: the provider has no argument for its sampling boost}
  code: {label: ["{rule_name}"], first: [rule_name, priority, reservoir_size, fixed_rate]}

aws_xray_group:
  list: GetGroups
  skip: {when: GroupName == 'Default', because: AWS's default group}
  cloudformation:
    details: ListTagsForResource
    off: [InsightsConfiguration.*]
  defaults: {insights_configuration.notifications_enabled: false}
  code: {label: ["{group_name}"], first: [group_name]}

aws_xray_encryption_config:
  list: GetEncryptionConfig
  only: Type == 'KMS'
  id: "{_region}"
  cloudformation: {cannot_write: CloudFormation has no type for X-Ray's encryption}
  code: {label: [traces]}

aws_xray_resource_policy:
  list: ListResourcePolicies
  managed: {id: "{policy_name}"}
  cloudformation:
    name: PolicyName
    takes: [PolicyName, PolicyDocument]
  omit: [policy_revision_id]
  code: {label: ["{policy_name}"], first: [policy_name]}
