"""What every estate is built with: a manifest, and the small things that most of them need.

A string that contains CANARY is a fake secret, which must reach no file but `secrets.*`.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lab import Json
from lab.account import Account


@dataclass(frozen=True)
class Entry:
    """One object, as Terraform would import it. Tests know it by `name`, which need not be its label."""

    type: str
    name: str
    id: str
    region: str
    required: bool = True  # false where writing it inside its parent is as good


@dataclass(frozen=True)
class Network:
    vpc: str
    subnets: list[str]


class Estate:
    """An account as it is filled, with the manifest of what a person made in it."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self.aws = account.client
        self.region = account.region
        self.manifest: list[Entry] = []
        self.left_out: dict[str, str] = {}  # by name, the ids of what must not be imported
        self.named: list[str] = []  # types to name, since some are imported only then
        self.justified: list[str] = []  # how the warnings of cfn-lint start that are right for it
        self.invented: list[str] = []  # as TYPE.PATH, values that the provider's import makes up
        self.differences: list[str] = []  # globs for the settings that only one format has to write

    def record(self, kind: str, name: str, import_id: str, *, region: str = "", required: bool = True) -> str:
        self.manifest.append(Entry(kind, name, import_id, region or self.region, required))
        return import_id

    def entry(self, kind: str, name: str) -> Entry:
        (found,) = (entry for entry in self.manifest if (entry.type, entry.name) == (kind, name))
        return found

    def id(self, kind: str, name: str) -> str:
        return self.entry(kind, name).id

    @property
    def regions(self) -> list[str]:
        return list(dict.fromkeys([self.region, *(entry.region for entry in self.manifest)]))

    @property
    def everything(self) -> tuple[str, ...]:
        """The options that select all of it."""
        return ("--resources", ",".join(["*", *self.named])) if self.named else ()

    def arn(self, service: str, resource: str, region: str | None = None) -> str:
        return f"arn:aws:{service}:{self.region if region is None else region}:{self.account.id}:{resource}"

    def network(self, name: str, prefix: str, zones: str = "ac") -> Network:
        """A VPC of `prefix`.0.0/16, with a subnet in each zone."""
        created = self.aws("ec2").create_vpc(CidrBlock=f"{prefix}.0.0/16", **named("vpc", name))
        vpc = self.record("aws_vpc", name, created["Vpc"]["VpcId"])
        return Network(vpc, [self.subnet(f"{name}-{z}", vpc, f"{prefix}.{n}.0/24", z) for n, z in enumerate(zones)])

    def subnet(self, name: str, vpc: str, cidr: str, zone: str = "a", **options: Any) -> str:
        settings = {"AvailabilityZone": self.region + zone, **named("subnet", name), **options}
        created = self.aws("ec2").create_subnet(VpcId=vpc, CidrBlock=cidr, **settings)
        return self.record("aws_subnet", name, created["Subnet"]["SubnetId"])

    def internet_gateway(self, name: str, vpc: str, **options: Any) -> str:
        gateway = self.aws("ec2").create_internet_gateway(**options)["InternetGateway"]["InternetGatewayId"]
        self.aws("ec2").attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
        return self.record("aws_internet_gateway", name, gateway)

    def security_group(self, name: str, vpc: str, **options: Any) -> str:
        """A group with the egress rule that AWS gives it, which Terraform would not."""
        settings = {"GroupName": name, "Description": name, "VpcId": vpc, **options}
        group = self.record("aws_security_group", name, self.aws("ec2").create_security_group(**settings)["GroupId"])
        for rule in self.rules_of(group):
            self.record("aws_vpc_security_group_egress_rule", name, rule["SecurityGroupRuleId"])
        return group

    def rules_of(self, group: str) -> list[Json]:
        found = self.aws("ec2").describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [group]}])
        return list(found["SecurityGroupRules"])

    def admit(self, name: str, group: str, permission: Json) -> None:
        """A permission with several sources makes the rules `name`, `name-2` and so on."""
        created = self.aws("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[permission])
        for number, rule in enumerate(created["SecurityGroupRules"], 1):
            label = name if number == 1 else f"{name}-{number}"
            self.record("aws_vpc_security_group_ingress_rule", label, rule["SecurityGroupRuleId"])

    @cached_property
    def image(self) -> str:
        """moto attaches every root disk as /dev/sda1. Under any other image it looks like a data disk."""
        images = self.aws("ec2").describe_images(Owners=["amazon"])["Images"]
        return str(min(i["ImageId"] for i in images if "Platform" not in i and i["RootDeviceName"] == "/dev/sda1"))

    def instance(self, name: str, subnet: str, **options: Any) -> str:
        settings = {"ImageId": self.image, "InstanceType": "t3.micro", **named("instance", name), **options}
        created = self.aws("ec2").run_instances(MinCount=1, MaxCount=1, SubnetId=subnet, **settings)
        return self.record("aws_instance", name, created["Instances"][0]["InstanceId"])

    def launch_template(self, name: str, data: Json, **options: Any) -> str:
        settings = {"LaunchTemplateName": name, "LaunchTemplateData": data, **options}
        created = self.aws("ec2").create_launch_template(**settings)["LaunchTemplate"]
        return self.record("aws_launch_template", name, created["LaunchTemplateId"])

    def zone(self, name: str, domain: str, **options: Any) -> str:
        created = self.aws("route53").create_hosted_zone(**{"Name": domain, "CallerReference": name, **options})
        return self.record("aws_route53_zone", name, created["HostedZone"]["Id"].rpartition("/")[2])

    def add_records(self, zone: str, *records: Json) -> None:
        """It leaves them out of the manifest."""
        changes = [{"Action": "CREATE", "ResourceRecordSet": record} for record in records]
        self.aws("route53").change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": changes})

    def certificate(self, name: str, domain: str, **options: Any) -> str:
        created = self.aws("acm").request_certificate(DomainName=domain, ValidationMethod="DNS", **options)
        return self.record("aws_acm_certificate", name, created["CertificateArn"])

    def role(self, name: str, service: str, **options: Any) -> str:
        """Returns the role's ARN."""
        return self.role_trusting(name, trust(service), **options)

    def role_trusting(self, name: str, *statements: Json, **options: Any) -> str:
        settings = {"RoleName": name, "AssumeRolePolicyDocument": policy(*statements), **options}
        self.record("aws_iam_role", name, settings["RoleName"])
        return str(self.aws("iam").create_role(**settings)["Role"]["Arn"])

    def role_that_may(self, name: str, service: str, action: str | list[str], resource: str | list[str] = "*") -> str:
        arn = self.role(name, service)
        self.grant(name, name, "work", allow(action, resource))
        return arn

    def grant(self, name: str, role: str, policy_name: str, *statements: Json) -> None:
        self.aws("iam").put_role_policy(RoleName=role, PolicyName=policy_name, PolicyDocument=policy(*statements))
        self.record("aws_iam_role_policy", name, f"{role}:{policy_name}")

    def managed_policy(self, name: str, *statements: Json, **options: Any) -> str:
        settings = {"PolicyName": name, "PolicyDocument": policy(*statements), **options}
        return self.record("aws_iam_policy", name, self.aws("iam").create_policy(**settings)["Policy"]["Arn"])

    def instance_profile(self, name: str, role: str, **options: Any) -> str:
        """It is named after its role."""
        self.aws("iam").create_instance_profile(InstanceProfileName=role, **options)
        self.aws("iam").add_role_to_instance_profile(InstanceProfileName=role, RoleName=role)
        return self.record("aws_iam_instance_profile", name, role)

    def key(self, name: str, description: str, **options: Any) -> str:
        """Returns the key's ARN."""
        created = self.aws("kms").create_key(Description=description, **options)["KeyMetadata"]
        self.record("aws_kms_key", name, created["KeyId"])
        return str(created["Arn"])

    def secret(self, name: str, **options: Any) -> str:
        created = self.aws("secretsmanager").create_secret(**{"Name": name, **options})
        return self.record("aws_secretsmanager_secret", name, created["ARN"])

    def log_group(self, name: str, group: str = "", region: str = "", **options: Any) -> str:
        """Returns the group's name, which is `name` unless `group` gives another."""
        self.aws("logs", region).create_log_group(logGroupName=group or name, **options)
        return self.record("aws_cloudwatch_log_group", name, group or name, region=region)

    def log_group_arn(self, name: str, region: str = "") -> str:
        """Makes the group too."""
        return self.arn("logs", f"log-group:{self.log_group(name, region=region)}", region or None)

    def table(self, name: str, table: str, **options: Any) -> None:
        self.aws("dynamodb").create_table(
            TableName=self.record("aws_dynamodb_table", name, table),
            AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            BillingMode="PAY_PER_REQUEST",
            **options,
        )

    def bucket(self, name: str, region: str = "") -> str:
        region = region or self.region
        location = {} if region == "us-east-1" else {"CreateBucketConfiguration": {"LocationConstraint": region}}
        self.aws("s3", region).create_bucket(Bucket=name, **location)
        return self.record("aws_s3_bucket", name, name, region=region)

    def bucket_policy(self, name: str, bucket: str, *statements: Json) -> None:
        self.aws("s3").put_bucket_policy(Bucket=bucket, Policy=policy(*statements))
        self.record("aws_s3_bucket_policy", name, bucket)

    def versioning(self, name: str, bucket: str, region: str = "") -> None:
        self.aws("s3", region).put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
        self.record("aws_s3_bucket_versioning", name, bucket, region=region)

    def queue(self, name: str, **options: Any) -> tuple[str, str]:
        """Returns the queue's URL and ARN."""
        sqs = self.aws("sqs")
        url = self.record("aws_sqs_queue", name, sqs.create_queue(**{"QueueName": name, **options})["QueueUrl"])
        return url, sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]

    def topic(self, name: str, **options: Any) -> str:
        return self.record("aws_sns_topic", name, self.aws("sns").create_topic(**{"Name": name, **options})["TopicArn"])

    def function(self, name: str, role: str, **options: Any) -> str:
        """Returns the function's ARN. Only invoking it would need Docker."""
        settings = {"FunctionName": name, "Runtime": "python3.12", "Handler": "main.handler", **options}
        created = self.aws("lambda").create_function(Role=role, Code={"ZipFile": lambda_package()}, **settings)
        self.record("aws_lambda_function", name, created["FunctionName"])
        return str(created["FunctionArn"])

    def permit(self, name: str, function: str, service: str, **options: Any) -> None:
        """Lets a service invoke `function`, which is the ARN of a function or an alias."""
        qualified = function.partition(":function:")[2]
        own, _, alias = qualified.partition(":")
        settings = {"FunctionName": own, "StatementId": name, **({"Qualifier": alias} if alias else {}), **options}
        self.aws("lambda").add_permission(
            Action="lambda:InvokeFunction", Principal=f"{service}.amazonaws.com", **settings
        )
        self.record("aws_lambda_permission", name, f"{qualified}/{settings['StatementId']}")


def lambda_package() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(zipfile.ZipInfo("main.py"), "def handler(event, context):\n    return 'ok'\n")
    return archive.getvalue()


def policy(*statements: Json) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": list(statements)})


def allow(action: str | list[str], resource: str | list[str], **extra: Any) -> Json:
    return {"Effect": "Allow", "Action": action, "Resource": resource, **extra}


def principal(service: str) -> Json:
    return {"Service": f"{service}.amazonaws.com"}


def trust(service: str) -> Json:
    return {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": principal(service)}


def tcp(port: int, **sources: Any) -> Json:
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, **sources}


def pairs(values: dict[str, str], key: str = "Key", value: str = "Value") -> list[Json]:
    return [{key: k, value: v} for k, v in values.items()]


def counted(*items: object) -> Json:
    """A list as CloudFront takes it."""
    return {"Quantity": len(items), "Items": list(items)}


def tagged(kind: str, tags: dict[str, str]) -> Json:
    return {"TagSpecifications": [{"ResourceType": kind, "Tags": pairs(tags)}]}


def named(kind: str, name: str) -> Json:
    return tagged(kind, {"Name": name})
