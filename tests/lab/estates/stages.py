"""Three untagged environments of one system, which differ as hand-made ones do, beside an unrelated system."""

from dataclasses import dataclass

from lab.account import Account
from lab.estates.seed import Estate, allow, named, tcp


@dataclass(frozen=True)
class Stage:
    name: str
    network: str
    instance_type: str
    retention: int
    domain: str


STAGES = [
    Stage("dev", "10.1", "t3.micro", 7, "dev.orders.example.com"),
    Stage("staging", "10.2", "t3.micro", 7, "staging.orders.example.com"),
    Stage("prod", "10.3", "t3.large", 365, "orders.example.com"),
]


def build(account: Account) -> Estate:
    estate = Estate(account)
    for stage in STAGES:
        _environment(estate, stage)
    _blog(estate)
    return estate


def _environment(estate: Estate, stage: Stage) -> None:
    name, is_prod = f"orders-{stage.name}", stage.name == "prod"
    _servers(estate, stage)

    bucket = estate.bucket(f"{name}-exports")
    if is_prod:
        estate.versioning(bucket, bucket)
    topic = estate.topic(f"{name}-events")
    table = f"{name}-carts"
    estate.table(name, table)
    group = estate.log_group(name, f"/apps/{name}")
    estate.aws("logs").put_retention_policy(logGroupName=group, retentionInDays=stage.retention)

    role = estate.role(f"{name}-worker", "lambda", **({"Description": "Handle with care"} if is_prod else {}))
    statements = [allow("s3:PutObject", f"arn:aws:s3:::{bucket}/*"), allow("sns:Publish", topic)]
    _grant(estate, f"{name}-worker", "work", *statements, *([allow("xray:PutTraceSegments", "*")] * is_prod))
    if is_prod:
        _grant(estate, f"{name}-worker", "page", allow("sns:Publish", estate.topic(f"{name}-pager")))
    estate.instance_profile(name, f"{name}-worker")
    variables = {"TABLE": table, "API_TOKEN": f"CANARY-{stage.name}", "URL": f"https://{stage.domain}/api"}
    if stage.name == "dev":
        variables["DEBUG"] = "1"
    optional = {"MemorySize": 1024, "TracingConfig": {"Mode": "Active"}}
    estate.function(f"{name}-worker", role, Environment={"Variables": variables}, **(optional if is_prod else {}))


def _servers(estate: Estate, stage: Stage) -> None:
    name, ec2 = f"orders-{stage.name}", estate.aws("ec2")
    created = ec2.create_vpc(CidrBlock=f"{stage.network}.0.0/16", **named("vpc", f"{name}-vpc"))
    vpc = estate.record("aws_vpc", name, created["Vpc"]["VpcId"])
    subnets = [estate.subnet(f"{name}-app-{z}", vpc, f"{stage.network}.{n}.0/24", z) for n, z in enumerate("acd")]
    estate.internet_gateway(name, vpc, **named("internet-gateway", f"{name}-igw"))
    group = estate.security_group(f"{name}-web", vpc)
    estate.admit(f"{name}-inside", group, tcp(8080, IpRanges=[{"CidrIp": f"{stage.network}.0.0/16"}]))
    if stage.name == "dev":
        estate.admit(f"{name}-ssh", group, tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24", "Description": "office"}]))
    script = f"#!/bin/sh\necho {stage.domain} > /etc/hostname\nstart --keep {stage.retention}\n"
    estate.instance(
        f"{name}-web", subnets[0], InstanceType=stage.instance_type, SecurityGroupIds=[group], UserData=script
    )


def _grant(estate: Estate, role: str, name: str, *statements: dict[str, object]) -> None:
    estate.grant(f"{role}-{name}", role, name, *statements)


def _blog(estate: Estate) -> None:
    """It reads the production exports, so a reference leads into a module."""
    bucket = estate.bucket("blog-media")
    role = estate.role("blog-publisher", "lambda")
    _grant(estate, "blog-publisher", "read", allow("s3:GetObject", "arn:aws:s3:::orders-prod-exports/*"))
    estate.function("blog-render", role, Environment={"Variables": {"BUCKET": bucket}})
