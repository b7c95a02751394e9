aws_backup_vault:
  list: {call: backup:ListBackupVaults, items: BackupVaultList}
  id: "{BackupVaultName}"
  reads: [backup:DescribeBackupVault, backup:ListTags]
  arn: "{BackupVaultArn}"
  skip:
    - {when: "like(BackupVaultName, 'aws/efs/*')", because: EFS made it for its automatic backups}
    - {when: "like(BackupVaultName, 'aws-controltower-*')", because: Control Tower owns it}
    - {when: "VaultType && VaultType != 'BACKUP_VAULT'", because: "it is a {VaultType}, a type that the catalogue lacks"}
    - when: "BackupVaultName == 'Default' && !Locked && !has(_marks.backup_target, BackupVaultName)"
      because: "AWS's default vault, which no plan uses"
  cloudformation:
    type: AWS::Backup::BackupVault
    name: BackupVaultName
    details:
      - {as: Tags, call: backup:ListTags, with: {ResourceArn: "{BackupVaultArn}"}, items: Tags}
    attributes: {BackupVaultArn: "{BackupVaultArn}"}
    settings:
      - ignore: [CreatorRequestId, EncryptionKeyType, Locked, "*RetentionDays", NumberOfRecoveryPoints, VaultType]
  code: {file: backup, words: [backup, vault], holds_data: true, lookup: {by: {name: name}, gives: [name, arn]}}

aws_backup_vault_lock_configuration:
  <<: &of_vault
    parent: aws_backup_vault
    part: true
    id: "{_parent.BackupVaultName}"
    code: {file: backup, first: [backup_vault_name], links: {backup_vault_name: _parent.name}}
  list: {if: _parent.Locked, items: "_parent.{MinRetentionDays: MinRetentionDays, MaxRetentionDays: MaxRetentionDays}"}
  reads: [backup:DescribeBackupVault]
  cloudformation:
    <<: &in_vault {type: AWS::Backup::BackupVault, inline: true}
    under: LockConfiguration
    settings:
      - &compliance_mode
        when: _parent.LockDate
        note: "it is in compliance mode, whose grace time cannot be read, so a rebuilt lock would be in governance mode"
  settings: [*compliance_mode]

aws_backup_vault_notifications:
  <<: *of_vault
  list: {call: backup:GetBackupVaultNotifications, with: &vault {BackupVaultName: "{_parent.BackupVaultName}"}, absent: [ResourceNotFoundException]}
  only: SNSTopicArn
  reads: [backup:GetBackupVaultNotifications]
  cloudformation:
    <<: *in_vault
    takes: [BackupVaultEvents, SNSTopicArn]
    under: Notifications

aws_backup_vault_policy:
  <<: *of_vault
  list: {call: backup:GetBackupVaultAccessPolicy, with: *vault, absent: [ResourceNotFoundException]}
  only: Policy
  reads: [backup:GetBackupVaultAccessPolicy]
  cloudformation:
    <<: *in_vault
    takes: [Policy]
    settings:
      - rename: {Policy: AccessPolicy}

aws_backup_plan:
  list: {call: backup:ListBackupPlans, items: BackupPlansList}
  details:
    - {as: BackupPlan, call: backup:GetBackupPlan, with: {BackupPlanId: "{BackupPlanId}"}, items: BackupPlan}
  id: "{BackupPlanId}"
  reads: [backup:GetBackupPlan, backup:ListTags]
  arn: "{BackupPlanArn}"
  skip:
    - {when: "like(BackupPlanName, 'aws/efs/*')", because: EFS made it for its automatic backups}
    - {when: "like(BackupPlanName, 'aws-controltower-*')", because: Control Tower owns it}
    - {when: "like(BackupPlanId, 'orgs/*')", because: a backup policy of the organisation made it}
  marks: {backup_target: "BackupPlan.Rules[].TargetBackupVaultName"}
  cloudformation:
    type: AWS::Backup::BackupPlan
    details:
      - {as: Tags, call: backup:ListTags, with: {ResourceArn: "{BackupPlanArn}"}, items: Tags}
    takes: [BackupPlan, Tags]
    attributes: {BackupPlanArn: "{BackupPlanArn}"}
    settings:
      - set: {BackupPlan.BackupPlanRule: "BackupPlan.Rules[].merge(@, {TargetBackupVault: TargetBackupVaultName})"}
        ignore: [BackupPlan.Rules, BackupPlan.*.RuleId]
        off: [BackupPlan.BackupPlanRule.EnableContinuousBackup, BackupPlan.BackupPlanRule.Lifecycle.OptInToArchiveForSupportedResources]
        defaults: {BackupPlan.BackupPlanRule.ScheduleExpressionTimezone: Etc/UTC}
      - drift_only: true
        defaults:
          BackupPlan.BackupPlanRule.CompletionWindowMinutes: 10080
          BackupPlan.BackupPlanRule.ScheduleExpression: cron(0 5 ? * * *)
          BackupPlan.BackupPlanRule.StartWindowMinutes: 480
    code: {label: ["{BackupPlan.BackupPlanName}"], links: {BackupPlan.BackupPlanRule.TargetBackupVault: aws_backup_vault.id}}
  settings:
    - defaults:
        rule.copy_action.lifecycle.opt_in_to_archive_for_supported_resources: false
        rule.lifecycle.opt_in_to_archive_for_supported_resources: false
    - {when: "BackupPlan.Rules[].IndexActions[]", note: the provider has no argument for the indexing of its backups}
  code: {file: backup, words: [backup, plan], links: {rule.target_vault_name: aws_backup_vault.name}}

aws_backup_selection:
  parent: aws_backup_plan
  part: true
  list: {call: backup:ListBackupSelections, with: {BackupPlanId: "{_parent.BackupPlanId}"}, items: BackupSelectionsList}
  id: "{BackupPlanId}|{SelectionId}"
  reads: [backup:GetBackupSelection]
  managed: {id: "{plan_id}|{id}"}
  cloudformation:
    type: AWS::Backup::BackupSelection
    details:
      - {as: BackupSelection, call: backup:GetBackupSelection, with: {BackupPlanId: "{BackupPlanId}", SelectionId: "{SelectionId}"}, items: BackupSelection}
    takes: [BackupPlanId, BackupSelection]
    ref: "{SelectionId}_{BackupPlanId}"
    code: {label: ["{BackupSelection.SelectionName}"]}
  code: {file: backup, first: [name, plan_id]}

aws_backup_framework:
  list: {call: backup:ListFrameworks, items: Frameworks, disabled: &no_audit_manager ["AccessDeniedException: Insufficient privileges*"]}
  id: "{FrameworkName}"
  reads: [backup:DescribeFramework, backup:ListTags]
  arn: "{FrameworkArn}"
  cloudformation:
    type: AWS::Backup::Framework
    name: FrameworkName
    details:
      - {as: FrameworkControls, call: backup:DescribeFramework, with: {FrameworkName: "{FrameworkName}"}, items: FrameworkControls}
      - {as: Tags, call: backup:ListTags, with: {ResourceArn: "{FrameworkArn}"}, items: Tags}
    ref: "{FrameworkArn}"
    settings:
      - set:
          FrameworkControls: >-
            FrameworkControls[].{ControlName: ControlName, ControlInputParameters: ControlInputParameters, ControlScope: ControlScope.{
            ComplianceResourceIds: ComplianceResourceIds, ComplianceResourceTypes: ComplianceResourceTypes, Tags: pairs(Tags)}}
        ignore: [NumberOfControls]
  code: {file: backup}

aws_backup_report_plan:
  list: {call: backup:ListReportPlans, items: ReportPlans, disabled: *no_audit_manager}
  id: "{ReportPlanName}"
  reads: [backup:DescribeReportPlan, backup:ListTags]
  arn: "{ReportPlanArn}"
  cloudformation:
    type: AWS::Backup::ReportPlan
    name: ReportPlanName
    details:
      - {as: Tags, call: backup:ListTags, with: {ResourceArn: "{ReportPlanArn}"}, items: Tags}
    ref: "{ReportPlanArn}"
    settings:
      - ignore: [ReportSetting.NumberOfFrameworks]
    code: {links: {ReportDeliveryChannel.S3BucketName: aws_s3_bucket.id}}
  code:
    file: backup
    links: {report_delivery_channel.s3_bucket_name: aws_s3_bucket.bucket}

aws_backup_region_settings:
  list: {call: backup:DescribeRegionSettings}
  id: "{_region}"
  reads: [backup:DescribeRegionSettings]
  when_named: every region has them, and their defaults depend on the account's age
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for Backup's settings
  code: {file: backup, label: [services]}
