"""Single resources of the services for auditing, deploying and developing."""

import json

from lab.estates.canned.replies import ONCE, answer, some, uuid
from lab.estates.seed import Estate, Network

TOPIC = {"Resources": {"Alerts": {"Type": "AWS::SNS::Topic"}}}


def build(estate: Estate, network: Network) -> None:
    _auditing(estate)
    _stack_set(estate)
    _developing(estate, network)
    _admitted_addresses(estate)


def _auditing(estate: Estate) -> None:
    name = estate.record("aws_accessanalyzer_analyzer", "outside", "outside-access")
    own = estate.arn("access-analyzer", f"analyzer/{name}")
    analyzer = {"arn": own, "name": name, "type": "ACCOUNT", "createdAt": ONCE, "status": "ACTIVE"}
    answer(estate, "access-analyzer:ListAnalyzers", analyzers=[analyzer])
    answer(estate, "access-analyzer:GetAnalyzer", analyzer=analyzer)
    answer(estate, "access-analyzer:ListArchiveRules", archiveRules=[])

    estate.aws("securityhub").enable_security_hub(EnableDefaultStandards=False)
    estate.record("aws_securityhub_account", "main", estate.account.id)
    answer(estate, "securityhub:ListTagsForResource", Tags={})
    standard = "aws-foundational-security-best-practices/v/1.0.0"
    subscription = {
        "StandardsSubscriptionArn": estate.arn("securityhub", f"subscription/{standard}"),
        "StandardsArn": f"arn:aws:securityhub:{estate.region}::standards/{standard}",
        "StandardsStatus": "READY",
    }
    answer(estate, "securityhub:GetEnabledStandards", StandardsSubscriptions=[subscription])
    controls = [
        {"StandardsControlArn": estate.arn("securityhub", f"control/{standard}/{name}")} | status
        for name, status in [
            ("IAM.1", {"ControlStatus": "ENABLED"}),
            ("IAM.6", {"ControlStatus": "DISABLED", "DisabledReason": "The root user has no password"}),
        ]
    ]
    answer(estate, "securityhub:DescribeStandardsControls", Controls=controls)
    estate.record("aws_securityhub_standards_subscription", "practices", subscription["StandardsSubscriptionArn"])

    rule = dict.fromkeys(["ResourceARN", "ServiceName", "ServiceType", "Host", "HTTPMethod"], "*") | {
        "RuleName": estate.record("aws_xray_sampling_rule", "checkout", "checkout"),
        "RuleARN": estate.arn("xray", "sampling-rule/checkout"),
        "URLPath": "/checkout/*",
    }
    rates = {"Priority": 100, "FixedRate": 0.25, "ReservoirSize": 5, "Version": 1}
    answer(estate, "xray:GetSamplingRules", SamplingRuleRecords=[{"SamplingRule": rule | rates, "CreatedAt": ONCE}])
    answer(estate, "xray:ListTagsForResource", Tags=[])


def _stack_set(estate: Estate) -> None:
    name = estate.record("aws_cloudformation_stack_set", "alerts", "alerts")
    whole = {
        "StackSetName": name,
        "StackSetId": f"{name}:{uuid(0x57AC)}",
        "StackSetARN": estate.arn("cloudformation", f"stackset/{name}:{uuid(0x57AC)}"),
        "Status": "ACTIVE",
        "TemplateBody": json.dumps(TOPIC),
        "AdministrationRoleARN": estate.role("stack-set-administration", "cloudformation"),
        "ExecutionRoleName": "stack-set-execution",
        "PermissionModel": "SELF_MANAGED",
        "ManagedExecution": {"Active": False},
    }
    answer(estate, "cloudformation:ListStackSets", Summaries=[some(whole, "StackSetName", "StackSetId", "Status")])
    answer(estate, "cloudformation:DescribeStackSet", StackSet=whole)
    instance = {
        "StackSetId": whole["StackSetId"],
        "Region": "eu-west-1",
        "Account": "999988887777",
        "StackId": f"arn:aws:cloudformation:eu-west-1:999988887777:stack/StackSet-alerts/{uuid(0x57AD)}",
        "Status": "CURRENT",
    }
    answer(estate, "cloudformation:ListStackInstances", Summaries=[instance])
    answer(estate, "cloudformation:DescribeStackInstance", StackInstance=instance)
    estate.record("aws_cloudformation_stack_set_instance", "partner", "alerts,999988887777,eu-west-1")


def _developing(estate: Estate, network: Network) -> None:
    own = estate.record("aws_cloud9_environment_ec2", "desk", "8d9967e2f0624182b74e7690ad69ebf1")
    environment = {
        "id": own,
        "name": "desk",
        "type": "ec2",
        "connectionType": "CONNECT_SSM",
        "arn": estate.arn("cloud9", f"environment:{own}"),
        "ownerArn": estate.arn("iam", "root", region=""),
        "lifecycle": {"status": "CREATED"},
    }
    answer(estate, "cloud9:ListEnvironments", environmentIds=[own])
    answer(estate, "cloud9:DescribeEnvironments", environments=[environment])
    answer(estate, "cloud9:ListTagsForResource", Tags=[])
    host = {"InstanceId": "i-0c9a8b7c6d5e4f321", "InstanceType": "t3.small", "SubnetId": network.subnets[0]}
    answer(estate, "ec2:DescribeInstances", "aws:cloud9:environment", Reservations=[{"Instances": [host]}])

    approvals = {"Version": "2018-11-08", "Statements": [{"Type": "Approvers", "NumberOfApprovalsNeeded": 2}]}
    template = {
        "approvalRuleTemplateId": uuid(0xC0DE),
        "approvalRuleTemplateName": estate.record("aws_codecommit_approval_rule_template", "two", "two-reviewers"),
        "approvalRuleTemplateContent": json.dumps(approvals),
        "creationDate": ONCE,
        "lastModifiedDate": ONCE,
    }
    answer(estate, "codecommit:ListApprovalRuleTemplates", approvalRuleTemplateNames=["two-reviewers"])
    answer(estate, "codecommit:GetApprovalRuleTemplate", approvalRuleTemplate=template)

    own = estate.record("aws_devicefarm_project", "app", estate.arn("devicefarm", f"project:{uuid(0xFA53)}"))
    project = {"arn": own, "name": "app", "defaultJobTimeoutMinutes": 30, "created": ONCE}
    answer(estate, "devicefarm:ListProjects", projects=[project])
    answer(estate, "devicefarm:GetProject", project=project)
    answer(estate, "devicefarm:ListTagsForResource", Tags=[])


def _admitted_addresses(estate: Estate) -> None:
    group = {
        "Id": estate.record("aws_medialive_input_security_group", "studio", "4815162"),
        "Arn": estate.arn("medialive", "inputSecurityGroup:4815162"),
        "State": "IDLE",
        "WhitelistRules": [{"Cidr": "203.0.113.8/32"}],
    }
    answer(estate, "medialive:ListInputSecurityGroups", InputSecurityGroups=[group])
    answer(estate, "medialive:DescribeInputSecurityGroup", **group)
    answer(estate, "medialive:ListTagsForResource", Tags={})

    own = estate.record("aws_workspaces_ip_group", "office", "wsipg-488lrtl3k")
    admitted = [{"ipRule": "203.0.113.0/24", "ruleDesc": "Head office"}]
    answer(
        estate, "workspaces:DescribeIpGroups", Result=[{"groupId": own, "groupName": "office", "userRules": admitted}]
    )
    answer(estate, "workspaces:DescribeTags", TagList=[])
