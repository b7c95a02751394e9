aws_dlm_lifecycle_policy:
  list: {call: dlm:GetLifecyclePolicies, items: Policies}
  id: "{PolicyId}"
  reads: [dlm:GetLifecyclePolicy]
  tags: listed
  cloudformation:
    type: AWS::DLM::LifecyclePolicy
    details:
      - {as: Policy, call: dlm:GetLifecyclePolicy, with: {PolicyId: "{PolicyId}"}, items: Policy}
    lift: [Policy]
    attributes: {Arn: "{Policy.PolicyArn}"}
    settings:
      - ignore: [PolicyType]
        off: [DefaultPolicy, PolicyDetails.Schedules.CopyTags, PolicyDetails.Schedules.RetainRule.Count, PolicyDetails.Schedules.RetainRule.Interval]
        defaults: {PolicyDetails.PolicyLanguage: STANDARD, PolicyDetails.ResourceLocations: [CLOUD], PolicyDetails.Schedules.CreateRule.Location: CLOUD}
      - {when: DefaultPolicy, set: {DefaultPolicy: Policy.PolicyDetails.ResourceType}}
      - {drift_only: true, ignore: [PolicyDetails.Schedules.CreateRule.Times], defaults: {PolicyDetails.PolicyType: EBS_SNAPSHOT_MANAGEMENT}}
    code: {label: ["{tags.Name}", "{Description#4}"]}
  settings:
    - defaults:
        policy_details.policy_language: STANDARD
        policy_details.resource_locations: [CLOUD]
        policy_details.schedule.copy_tags: false
        policy_details.schedule.create_rule.location: CLOUD
    - {when: DefaultPolicy, supply: {default_policy: "{_state.policy_details[0].resource_type}"}}
  code: {file: backup, label: ["{tags.Name}", "{description#4}"], first: [description, execution_role_arn]}
