"""What real accounts hold and the provider's usual form cannot say, and what AWS itself puts into an account."""

import json

from lab import Json
from lab.estates.canned.replies import ONCE, answer, some
from lab.estates.seed import Estate, pairs
from lab.estates.systems import System
from lab.gateway.messages import Call
from lab.gateway.rules import rewritten

# Both fit a GET from the first origin.
CORS: list[Json] = [
    {"AllowedMethods": ["GET", "PUT"], "AllowedOrigins": ["https://admin.example.com"], "MaxAgeSeconds": 60},
    {"AllowedMethods": ["GET"], "AllowedOrigins": ["*"], "MaxAgeSeconds": 3000},
]
ROUTING = [{"Condition": {"KeyPrefixEquals": "docs/"}, "Redirect": {"ReplaceKeyPrefixWith": ""}}]
FILTER = "errors | warnings"


def fill(estate: Estate) -> None:
    _site(estate)
    _log_filter(estate)
    _deep_web_acl(estate)
    _agent(estate)
    _batch(estate)
    _ray_job(estate)
    _stream_application(estate)
    _rotation(estate)
    _replica(estate)
    _of_aws(estate)


def _site(estate: Estate) -> None:
    s3, site = estate.aws("s3"), estate.bucket("hard-to-say-site")
    s3.put_bucket_cors(Bucket=site, CORSConfiguration={"CORSRules": CORS})
    website = {"IndexDocument": {"Suffix": "index.html"}, "RoutingRules": ROUTING}
    s3.put_bucket_website(Bucket=site, WebsiteConfiguration=website)
    estate.record("aws_s3_bucket_website_configuration", "site", site)


def _log_filter(estate: Estate) -> None:
    logs, group = estate.aws("logs"), estate.log_group("app")
    forwarder = estate.function("forwarder", estate.role("forwarder", "lambda"))
    logs.put_subscription_filter(logGroupName=group, filterName=FILTER, filterPattern="?E ?W", destinationArn=forwarder)
    estate.record("aws_cloudwatch_log_subscription_filter", "app", f"app|{FILTER}", required=False)


def _deep_web_acl(estate: Estate) -> None:
    def in_country_unless(statement: Json) -> Json:
        parts = [{"GeoMatchStatement": {"CountryCodes": ["AQ"]}}, {"NotStatement": {"Statement": statement}}]
        return {"AndStatement": {"Statements": parts}}

    path = {"SearchString": b"/open", "FieldToMatch": {"UriPath": {}}, "PositionalConstraint": "STARTS_WITH"}
    open_path = {"ByteMatchStatement": path | {"TextTransformations": [{"Priority": 0, "Type": "NONE"}]}}
    seen = {"VisibilityConfig": {"SampledRequestsEnabled": True, "CloudWatchMetricsEnabled": True, "MetricName": "m"}}
    statements = {"shallow": open_path, "layered": in_country_unless(in_country_unless(open_path))}
    rules = [
        {"Name": name, "Priority": priority, "Statement": statement, "Action": {"Block": {}}, **seen}
        for priority, (name, statement) in enumerate(statements.items())
    ]
    estate.aws("wafv2").create_web_acl(Name="deep", Scope="REGIONAL", DefaultAction={"Allow": {}}, Rules=rules, **seen)


def _agent(estate: Estate) -> None:
    agent = {
        "agentId": estate.record("aws_bedrockagent_agent", "helper", "QX7HELPER1"),
        "agentArn": estate.arn("bedrock", "agent/QX7HELPER1"),
        "agentName": "helper",
        "agentStatus": "PREPARED",
        "agentCollaboration": "DISABLED",
        "agentResourceRoleArn": estate.role("helper", "bedrock"),
        "foundationModel": "amazon.nova-lite-v1:0",
        "instruction": "Answer questions about orders, briefly and politely.",
        "idleSessionTTLInSeconds": 600,
        "promptOverrideConfiguration": {"promptConfigurations": []},
        **dict.fromkeys(["createdAt", "updatedAt", "preparedAt"], ONCE),
    }
    answer(estate, "bedrock:ListAgents", agentSummaries=[some(agent, "agentId", "agentName", "agentStatus")])
    answer(estate, "bedrock:GetAgent", agent=agent)
    answer(estate, "bedrock:ListTagsForResource", tags={})


def _batch(estate: Estate) -> None:
    name = estate.record("aws_batch_compute_environment", "render", "render")
    hosts = {"type": "EC2", "minvCpus": 0, "maxvCpus": 8, "desiredvCpus": 0, "instanceTypes": ["c6i"]}
    place = {"subnets": ["subnet-0123456789abcdef0"], "securityGroupIds": ["sg-0123456789abcdef0"]}
    environment = {
        "computeEnvironmentName": name,
        "computeEnvironmentArn": estate.arn("batch", f"compute-environment/{name}"),
        **{"type": "MANAGED", "state": "ENABLED", "status": "VALID", "serviceRole": "BatchService"},
        "computeResources": hosts | place | {"instanceRole": "ecsInstanceRole"},
    }
    answer(estate, "batch:DescribeComputeEnvironments", computeEnvironments=[environment])


def _ray_job(estate: Estate) -> None:
    command = {
        "Name": "glueray",
        "ScriptLocation": "s3://scripts/train.py",
        "PythonVersion": "3.9",
        "Runtime": "Ray2.4",
    }
    workers = {"WorkerType": "Z.2X", "NumberOfWorkers": 2, "GlueVersion": "4.0", "Timeout": 2880}
    job = {"Name": estate.record("aws_glue_job", "train", "train"), "Role": estate.role("train", "glue")}
    answer(estate, "glue:GetJobs", Jobs=[job | workers | {"Command": command}])
    answer(estate, "glue:GetJob", Job=job | workers | {"Command": command})


def _stream_application(estate: Estate) -> None:
    own = estate.record("aws_kinesisanalyticsv2_application", "new", estate.arn("kinesisanalytics", "application/new"))
    summary = {"ApplicationARN": own, "ApplicationName": "new", "RuntimeEnvironment": "FLINK-1_20"}
    whole = summary | {
        "ApplicationStatus": "READY",
        "ApplicationVersionId": 1,
        "CreateTimestamp": ONCE,
        "LastUpdateTimestamp": ONCE,
        "ServiceExecutionRole": estate.role("flink", "kinesisanalytics"),
        "ApplicationConfigurationDescription": {
            "ApplicationSnapshotConfigurationDescription": {"SnapshotsEnabled": True}
        },
    }
    answer(estate, "kinesisanalytics:ListApplications", ApplicationSummaries=[summary])
    answer(estate, "kinesisanalytics:DescribeApplication", ApplicationDetail=whole)
    answer(estate, "kinesisanalytics:ListTagsForResource", Tags=[])


def _rotation(estate: Estate) -> None:
    """Secrets Manager gives the days beside a schedule, and neither for a secret that is rotated only on demand."""
    schedules = {"hourly": {"RotationRules": {"AutomaticallyAfterDays": 1, "ScheduleExpression": "rate(4 hours)"}}}
    for name in ("hourly", "on-demand"):
        estate.record("aws_secretsmanager_secret_rotation", name, estate.secret(name), required=name in schedules)

    def rotated(_: Call, reply: Json) -> None:
        for secret in reply.get("SecretList", [reply]):
            secret.pop("RotationRules", None)
            secret.update(schedules.get(secret["Name"], {}), RotationEnabled=True)
            secret["RotationLambdaARN"] = estate.arn("lambda", "function:forwarder")

    for action in ("ListSecrets", "DescribeSecret"):
        estate.account.gateway.on(f"secretsmanager:{action}", rewritten(rotated))


def _replica(estate: Estate) -> None:
    created = estate.aws("efs").create_file_system(CreationToken="replica", Tags=pairs({"Name": "replica"}))
    estate.record("aws_efs_file_system", "replica", created["FileSystemId"])

    def replicating(_: Call, reply: Json) -> None:
        reply["FileSystems"][0]["FileSystemProtection"] = {"ReplicationOverwriteProtection": "REPLICATING"}

    estate.account.gateway.on("elasticfilesystem:DescribeFileSystems", rewritten(replicating))


def _of_aws(estate: Estate) -> None:
    trust = estate.aws("iam").get_role(RoleName="helper")["Role"]["AssumeRolePolicyDocument"]
    estate.aws("iam").create_role(RoleName="OrganizationAccountAccessRole", AssumeRolePolicyDocument=json.dumps(trust))
    place = {"CreateBucketConfiguration": {"LocationConstraint": estate.region}}
    estate.aws("s3").create_bucket(Bucket=f"cf-templates-1k2j3h4g5f6d7-{estate.region}", **place)
    own = "AWS.AppConfig.DeploymentNotificationsToSns"
    extension = {"Id": own, "Name": "AppConfig deployment events to Amazon SNS", "VersionNumber": 1}
    offered = extension | {"Arn": f"arn:aws:appconfig:{estate.region}::extension/{own}/1"}
    answer(estate, "appconfig:ListExtensions", Items=[offered])
    answer(estate, "appconfig:GetExtension", **offered)


SYSTEM = System(fill, lambda _: None)
