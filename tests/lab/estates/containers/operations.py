"""Patching with Systems Manager."""

import json

from lab.estates.containers.base import BUCKET, Platform
from lab.estates.seed import Estate, pairs

DOCUMENT = "prune-images"
STEP = {"action": "aws:runShellScript", "name": "prune", "inputs": {"runCommand": ["docker image prune --force"]}}
SECURITY_FIXES = {
    "PatchFilterGroup": {"PatchFilters": [{"Key": "CLASSIFICATION", "Values": ["Security"]}]},
    "ApproveAfterDays": 7,
    "ComplianceLevel": "HIGH",
}


def build(estate: Estate, _: Platform) -> None:
    ssm = estate.aws("ssm")
    ssm.create_document(
        Name=estate.record("aws_ssm_document", DOCUMENT, DOCUMENT),
        DocumentType="Command",
        DocumentFormat="JSON",
        TargetType="/AWS::EC2::Instance",
        Content=json.dumps({"schemaVersion": "2.2", "description": "Frees disk space", "mainSteps": [STEP]}, indent=2)
        + "\n",
        Tags=pairs({"team": "platform"}),
    )
    baseline = ssm.create_patch_baseline(
        Name="nodes",
        Description="Security fixes after a week",
        OperatingSystem="AMAZON_LINUX_2023",
        ApprovalRules={"PatchRules": [SECURITY_FIXES]},
        RejectedPatches=["kernel-6.1.0"],
        RejectedPatchesAction="BLOCK",
    )["BaselineId"]
    estate.record("aws_ssm_patch_baseline", "nodes", baseline)
    ssm.register_patch_baseline_for_patch_group(BaselineId=baseline, PatchGroup="nodes")
    estate.record("aws_ssm_patch_group", "nodes", f"nodes,{baseline}")
    _window(estate)


def _window(estate: Estate) -> None:
    ssm = estate.aws("ssm")
    window = ssm.create_maintenance_window(
        Name="sunday",
        Schedule="cron(0 3 ? * SUN *)",
        ScheduleTimezone="Europe/Berlin",
        Duration=3,
        Cutoff=1,
        AllowUnassociatedTargets=False,
    )["WindowId"]
    estate.record("aws_ssm_maintenance_window", "sunday", window)
    target = ssm.register_target_with_maintenance_window(
        WindowId=window, Name="nodes", ResourceType="INSTANCE", Targets=[{"Key": "tag:PatchGroup", "Values": ["nodes"]}]
    )["WindowTargetId"]
    estate.record("aws_ssm_maintenance_window_target", "nodes", f"{window}/{target}")
    task = ssm.register_task_with_maintenance_window(
        WindowId=window,
        Name="prune",
        TaskType="RUN_COMMAND",
        TaskArn=DOCUMENT,
        Targets=[{"Key": "WindowTargetIds", "Values": [target]}],
        ServiceRoleArn=estate.role("maintenance", "ssm"),
        Priority=1,
        MaxConcurrency="25%",
        MaxErrors="1",
        TaskInvocationParameters={"RunCommand": {"OutputS3BucketName": BUCKET, "TimeoutSeconds": 600}},
    )["WindowTaskId"]
    estate.record("aws_ssm_maintenance_window_task", "prune", f"{window}/{task}")
