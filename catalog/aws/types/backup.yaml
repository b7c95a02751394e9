version: 2
service: backup

aws_backup_vault:
  list: ListBackupVaults
  arn: "{BackupVaultArn}"
  skip:
    - {when: "like(BackupVaultName, 'aws/efs/*')", because: EFS made it for its automatic backups}
    - {when: "like(BackupVaultName, 'aws-controltower-*')", because: Control Tower owns it}
    - {when: "VaultType && VaultType != 'BACKUP_VAULT'", because: "it is a {VaultType}, a type that the catalogue lacks"}
    - when: "BackupVaultName == 'Default' && !Locked && !has(_marks.backup_target, BackupVaultName)"
      because: "AWS's default vault, which no plan uses"
  cloudformation:
    details: ListTags
    attributes: [BackupVaultArn]
    omit: [CreatorRequestId, EncryptionKeyType, Locked, "*RetentionDays", NumberOfRecoveryPoints, VaultType]
  code: {words: [backup, vault], holds_data: true, lookup: {with: {name: name}, gives: [name, arn]}}

aws_backup_vault_lock_configuration:
  part_of: aws_backup_vault
  <<: &of_vault
    code: {first: [backup_vault_name], links: {backup_vault_name: _parent.name}}
  list: {when: _parent.Locked, items: "_parent.{MinRetentionDays: MinRetentionDays, MaxRetentionDays: MaxRetentionDays}"}
  cloudformation:
    in_parent: LockConfiguration
    cases:
      - &compliance_mode
        when: _parent.LockDate
        note: "it is in compliance mode, whose grace time cannot be read, so a rebuilt lock would be in governance mode"
  cases: *compliance_mode

aws_backup_vault_notifications:
  part_of: aws_backup_vault
  <<: *of_vault
  list: {call: GetBackupVaultNotifications, absent: [ResourceNotFoundException]}
  only: SNSTopicArn
  cloudformation:
    in_parent: Notifications
    takes: [BackupVaultEvents, SNSTopicArn]

aws_backup_vault_policy:
  part_of: aws_backup_vault
  <<: *of_vault
  list: {call: GetBackupVaultAccessPolicy, absent: [ResourceNotFoundException]}
  only: Policy
  cloudformation:
    in_parent: true
    takes: [Policy]
    rename: {Policy: AccessPolicy}

aws_backup_plan:
  list: ListBackupPlans
  details: {as: BackupPlan, call: GetBackupPlan, items: BackupPlan}
  arn: "{BackupPlanArn}"
  skip:
    - {when: "like(BackupPlanName, 'aws/efs/*')", because: EFS made it for its automatic backups}
    - {when: "like(BackupPlanName, 'aws-controltower-*')", because: Control Tower owns it}
    - {when: "like(BackupPlanId, 'orgs/*')", because: a backup policy of the organisation made it}
  marks: {backup_target: "BackupPlan.Rules[].TargetBackupVaultName"}
  cloudformation:
    details: ListTags
    takes: [BackupPlan, Tags]
    attributes: [BackupPlanArn]
    set: {BackupPlan.BackupPlanRule: "BackupPlan.Rules[].merge(@, {TargetBackupVault: TargetBackupVaultName})"}
    omit: [BackupPlan.Rules, BackupPlan.*.RuleId]
    off: [BackupPlan.BackupPlanRule.EnableContinuousBackup, BackupPlan.BackupPlanRule.Lifecycle.OptInToArchiveForSupportedResources]
    defaults: {BackupPlan.BackupPlanRule.ScheduleExpressionTimezone: Etc/UTC}
    cases:
      only_for: drift
      defaults:
        BackupPlan.BackupPlanRule.CompletionWindowMinutes: 10080
        BackupPlan.BackupPlanRule.ScheduleExpression: cron(0 5 ? * * *)
        BackupPlan.BackupPlanRule.StartWindowMinutes: 480
    code: {label: ["{BackupPlan.BackupPlanName}"], links: {BackupPlan.BackupPlanRule.TargetBackupVault: aws_backup_vault.id}}
  defaults:
    rule.copy_action.lifecycle.opt_in_to_archive_for_supported_resources: false
    rule.lifecycle.opt_in_to_archive_for_supported_resources: false
  cases: {when: "BackupPlan.Rules[].IndexActions[]", note: the provider has no argument for the indexing of its backups}
  code: {words: [backup, plan], links: {rule.target_vault_name: aws_backup_vault.name}}

aws_backup_selection:
  part_of: aws_backup_plan
  list: ListBackupSelections
  id: "{BackupPlanId}|{SelectionId}"
  managed: {id: "{plan_id}|{id}"}
  cloudformation:
    details: {as: BackupSelection, call: GetBackupSelection}
    takes: [BackupPlanId, BackupSelection]
    ref: "{SelectionId}_{BackupPlanId}"
    code: {label: ["{BackupSelection.SelectionName}"]}
  code: {first: [name, plan_id]}

aws_backup_framework:
  list: {call: ListFrameworks, disabled: &no_audit_manager ["AccessDeniedException: Insufficient privileges*"]}
  id: "{FrameworkName}"
  arn: "{FrameworkArn}"
  cloudformation:
    details: [{as: FrameworkControls, call: DescribeFramework}, ListTags]
    set:
      FrameworkControls: >-
        FrameworkControls[].{ControlName: ControlName, ControlInputParameters: ControlInputParameters, ControlScope: ControlScope.{
        ComplianceResourceIds: ComplianceResourceIds, ComplianceResourceTypes: ComplianceResourceTypes, Tags: pairs(Tags)}}
    omit: [NumberOfControls]

aws_backup_report_plan:
  list: {call: ListReportPlans, disabled: *no_audit_manager}
  id: "{ReportPlanName}"
  arn: "{ReportPlanArn}"
  cloudformation:
    details: ListTags
    omit: [ReportSetting.NumberOfFrameworks]
  code: {links: {report_delivery_channel.s3_bucket_name: aws_s3_bucket.bucket}}

aws_backup_region_settings:
  list: DescribeRegionSettings
  id: "{_region}"
  skip: {unless: named, because: "every region has them, and their defaults depend on the account's age"}
  cloudformation: {cannot_write: CloudFormation has no type for Backup's settings}
  code: {label: [services]}
