"""Applies the project in `handwritten`, and then changes its account as people do in the console."""

import json
import shutil
from pathlib import Path
from typing import Any

from lab.account import Account
from lab.estates.seed import allow, lambda_package, pairs, policy, tcp
from lab.gateway import rules
from lab.sync.project import Project, commit, write
from lab.sync.server import Server

SOURCE = Path(__file__).with_name("handwritten")
DEFAULT_TAGS = {"Project": "notes", "Owner": "platform"}
AWKWARD_TEXT = 'Over ${limit} or 100%{x}, see "C:\\runbook"'
# The new retention of each log group under /notes.
DAYS = {
    **{"audit": 90, "gateway": 60, "jobs/export": 14, "shard-1": 30, "forever": 400},
    **{"batch-in": 14, "batch-out": 14, "mail-out": 120},
    **{"debug": 365, "flows": 180, "tuned": 7, "disputed": 150, "agreed": 60},
    **{"web/app": 90, "api/access": 14, "api/slow": 7, "web/slow": 7, "search/slow": 7},
    **{"archive": 731, "archive-index": 30},
}


def applied(account: Account, server: Server, program: str = "terraform") -> Project:
    """Its state is on the server. Git ignores its secrets file and its package."""
    account.gateway.on("application-autoscaling:ListTagsForResource", rules.canned(lambda _: {"Tags": DEFAULT_TAGS}))
    library = shutil.copytree(SOURCE / "library", account.work / "library")
    commit(account, library)
    account.must("git", "tag", "v1", cwd=library)
    repository = shutil.copytree(SOURCE, account.work / "repository", ignore=shutil.ignore_patterns("library"))
    project = Project(account, repository, server=server, program=program)
    project.edit("services.tf", "LIBRARY", library.as_uri())
    more = {
        "backend.tf": server.backend(account.id),
        ".gitignore": ".terraform/\nsecrets.auto.tfvars\nfiles/\n",
        "secrets.auto.tfvars": '# From the vault.\napi_token = "CANARY-old-token"\n',
    }
    write(project.root, more)
    (project.root / "secrets.auto.tfvars").chmod(0o600)
    (project.root / "files").mkdir()
    (project.root / "files/worker.zip").write_bytes(lambda_package())
    return project.apply()


def edit_without_applying(project: Project) -> None:
    for old, new in [(1, 545), (3, 1827), (5, 60)]:
        project.edit("pending.tf", f"retention_in_days = {old}\n", f"retention_in_days = {new}\n")
    project.edit(
        "pending.tf", '"retired" {\n  name = "/${local.name}/retired"', '"planned" {\n  name = "/notes/planned"'
    )


def click_around(account: Account) -> None:
    for change in (_logs, _topics, _alarms, _policies, _function, _network):
        change(account)
    account.client("ecs").update_service(cluster="notes", service="indexer", desiredCount=7)  # as its autoscaler would


def change_alarm(account: Account, name: str, **settings: Any) -> None:
    cloudwatch = account.client("cloudwatch")
    alarm = cloudwatch.describe_alarms(AlarmNames=[name])["MetricAlarms"][0]
    accepted = cloudwatch.meta.service_model.operation_model("PutMetricAlarm").input_shape.members
    tags = cloudwatch.list_tags_for_resource(ResourceARN=alarm["AlarmArn"])["Tags"]  # moto would drop them
    kept = {key: value for key, value in alarm.items() if key in accepted and value not in ("", [])}
    cloudwatch.put_metric_alarm(**kept | settings, Tags=tags)


def _topic(account: Account, name: str) -> str:
    return f"arn:aws:sns:{account.region}:{account.id}:notes-{name}"


def _logs(account: Account) -> None:
    logs = account.client("logs")
    logs.create_log_group(logGroupName="/notes/jobs/reindex", tags=DEFAULT_TAGS)
    for name, days in (DAYS | {"jobs/reindex": 30}).items():
        logs.put_retention_policy(logGroupName=f"/notes/{name}", retentionInDays=days)
    for name, tier in [("ahead", "silver"), ("search/app", "gold")]:
        arn = f"arn:aws:logs:{account.region}:{account.id}:log-group:/notes/{name}"
        logs.tag_resource(resourceArn=arn, tags={"Tier": tier})
    logs.delete_log_group(logGroupName="/notes/jobs/cleanup")


def _topics(account: Account) -> None:
    sns = account.client("sns")
    sns.tag_resource(ResourceArn=_topic(account, "alerts"), Tags=pairs({"Reviewed": "2026-Q4"}))
    sns.untag_resource(ResourceArn=_topic(account, "pager"), TagKeys=["Temporary"])
    sns.tag_resource(ResourceArn=_topic(account, "exports"), Tags=pairs({"Owner": "data"}))
    for name in ("legacy", "lane-2", "search-deployments"):
        sns.delete_topic(TopicArn=_topic(account, name))
    sns.create_topic(Name="notes-invoices", Tags=pairs(DEFAULT_TAGS))
    sns.create_topic(Name="payroll-runs", Tags=pairs({"Project": "payroll"}))


def _alarms(account: Account) -> None:
    alerts, pager = _topic(account, "alerts"), _topic(account, "pager")
    change_alarm(account, "notes-errors", AlarmDescription="notes has too many errors", AlarmActions=[alerts, pager])
    change_alarm(account, "notes-latency", AlarmDescription=AWKWARD_TEXT, OKActions=[alerts])
    change_alarm(account, "notes-backlog", Threshold=37)
    change_alarm(account, "notes-web-failures", Threshold=50)


def _policies(account: Account) -> None:
    statements = {
        "publish": allow(["sns:Publish", "sns:Subscribe"], _topic(account, "alerts")),
        "read": allow(["s3:GetObject", "s3:ListBucket", "s3:PutObject"], "arn:aws:s3:::notes-files/*"),
    }
    for name, statement in statements.items():
        document = json.dumps(json.loads(policy(statement)), indent=4)  # as the console saves it
        account.client("iam").put_role_policy(RoleName="notes-worker", PolicyName=name, PolicyDocument=document)


def _function(account: Account) -> None:
    variables = {"API_TOKEN": "CANARY-new-token", "DB_PASSWORD": "CANARY-database", "LOG_LEVEL": "debug"}
    account.client("lambda").update_function_configuration(
        FunctionName="notes-worker", MemorySize=512, Timeout=120, Environment={"Variables": variables}
    )


def _network(account: Account) -> None:
    ec2 = account.client("ec2")
    groups = {group["GroupName"]: group["GroupId"] for group in ec2.describe_security_groups()["SecurityGroups"]}
    permissions = {
        "web": tcp(8443, IpRanges=[{"CidrIp": "0.0.0.0/0"}]),
        "admin": tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24", "Description": "office"}]),
        "db": tcp(5432, UserIdGroupPairs=[{"GroupId": groups["notes-admin"]}]),
    }
    for name, permission in permissions.items():
        ec2.authorize_security_group_ingress(GroupId=groups[f"notes-{name}"], IpPermissions=[permission])
