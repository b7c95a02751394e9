version: 2
service: dlm
file: backup

aws_dlm_lifecycle_policy:
  list: GetLifecyclePolicies
  cloudformation:
    details: {as: Policy, call: GetLifecyclePolicy}
    lift: [Policy]
    attributes: {Arn: "{Policy.PolicyArn}"}
    omit: [PolicyType]
    off: [DefaultPolicy, PolicyDetails.Schedules.CopyTags, PolicyDetails.Schedules.RetainRule.Count, PolicyDetails.Schedules.RetainRule.Interval]
    defaults: {PolicyDetails.PolicyLanguage: STANDARD, PolicyDetails.ResourceLocations: [CLOUD], PolicyDetails.Schedules.CreateRule.Location: CLOUD}
    cases:
      - {when: DefaultPolicy, set: {DefaultPolicy: Policy.PolicyDetails.ResourceType}}
      - {only_for: drift, omit: [PolicyDetails.Schedules.CreateRule.Times], defaults: {PolicyDetails.PolicyType: EBS_SNAPSHOT_MANAGEMENT}}
  defaults:
    policy_details.policy_language: STANDARD
    policy_details.resource_locations: [CLOUD]
    policy_details.schedule.copy_tags: false
    policy_details.schedule.create_rule.location: CLOUD
  cases: {when: DefaultPolicy, supply: {default_policy: "{_state.policy_details[0].resource_type}"}}
  code: {label: ["{tags.Name}", "{description#4}"], first: [description, execution_role_arn]}
