"""A locked vault, the plan that fills it, and what AWS Backup makes by itself."""

from lab.estates.seed import Estate, policy


def build(estate: Estate) -> None:
    role = estate.role("backup", "backup")
    _vault(estate, role)
    client = estate.aws("backup")
    rule = {
        "RuleName": "nightly",
        "TargetBackupVaultName": "records",
        "ScheduleExpression": "cron(0 17 * * ? *)",
        "StartWindowMinutes": 120,
        "CompletionWindowMinutes": 360,
        "Lifecycle": {"DeleteAfterDays": 35},
    }
    created = client.create_backup_plan(
        BackupPlan={"BackupPlanName": "nightly", "Rules": [rule]}, BackupPlanTags={"Owner": "platform"}
    )
    plan = estate.record("aws_backup_plan", "nightly", created["BackupPlanId"])
    tagged = {"ConditionType": "STRINGEQUALS", "ConditionKey": "Backup", "ConditionValue": "nightly"}
    selection = client.create_backup_selection(
        BackupPlanId=plan, BackupSelection={"SelectionName": "tagged", "IamRoleArn": role, "ListOfTags": [tagged]}
    )
    estate.record("aws_backup_selection", "tagged", f"{plan}|{selection['SelectionId']}")
    client.create_report_plan(
        ReportPlanName=estate.record("aws_backup_report_plan", "jobs", "backup_jobs"),
        ReportDeliveryChannel={"S3BucketName": "governance-audit-logs", "S3KeyPrefix": "backup", "Formats": ["CSV"]},
        ReportSetting={"ReportTemplate": "BACKUP_JOB_REPORT"},
    )

    estate.left_out["default vault"] = client.create_backup_vault(BackupVaultName="Default")["BackupVaultArn"]
    automatic = {"RuleName": "daily", "TargetBackupVaultName": "aws/efs/automatic-backup-vault"}
    made = client.create_backup_plan(
        BackupPlan={"BackupPlanName": "aws/efs/automatic-backup-plan", "Rules": [automatic]}
    )
    estate.left_out["EFS's plan"] = made["BackupPlanId"]


def _vault(estate: Estate, role: str) -> None:
    kms, client = estate.aws("kms"), estate.aws("backup")
    key = kms.create_key(Description="Backups")["KeyMetadata"]
    estate.record("aws_kms_key", "backups", key["KeyId"])
    grant = kms.create_grant(KeyId=key["KeyId"], Name="restore", GranteePrincipal=role, Operations=["Decrypt"])
    estate.record("aws_kms_grant", "restore", f"{key['KeyId']}:{grant['GrantId']}")

    vault = {"BackupVaultName": "records"}
    client.create_backup_vault(**vault, EncryptionKeyArn=key["Arn"], BackupVaultTags={"Owner": "platform"})
    client.put_backup_vault_lock_configuration(**vault, MinRetentionDays=7, MaxRetentionDays=400)
    topic = estate.topic("backup-failures")
    client.put_backup_vault_notifications(**vault, SNSTopicArn=topic, BackupVaultEvents=["BACKUP_JOB_FAILED"])
    keep = {"Effect": "Deny", "Principal": {"AWS": "*"}, "Action": "backup:DeleteRecoveryPoint", "Resource": "*"}
    client.put_backup_vault_access_policy(**vault, Policy=policy(keep))
    for part in ("", "_lock_configuration", "_notifications", "_policy"):
        estate.record(f"aws_backup_vault{part}", "records", "records")
