"""A stack owns only what its template declares. What else hangs on its resources is drift, and can be imported."""

import json

import pytest

from lab.estates.seed import Estate, allow, policy, tcp
from lab.gateway import rules
from lab.judges.plan import Plan
from lab.judges.stacks import load
from lab.product import CLOUDFORMATION, FINDINGS, PARTIAL, import_estate
from lab.stack_commands import stack
from lab.stand_in.service import StandIn

# Its parts are declared in every way that hides them from a list of physical ids.
TEMPLATE = """\
Parameters:
  Ports: {Type: CommaDelimitedList}
  Stage: {Type: String}
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.80.0.0/16}}
  Gateway: {Type: AWS::EC2::InternetGateway}
  Attachment:
    Type: AWS::EC2::VPCGatewayAttachment
    Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway}
  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}
  Route:
    Type: AWS::EC2::Route
    Properties: {RouteTableId: !Ref Table, DestinationCidrBlock: 192.0.2.0/24, GatewayId: !Ref Gateway}
  Database:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Database
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - IpProtocol: TCP
          FromPort: !Select [0, !Ref Ports]
          ToPort: !Select [0, !Ref Ports]
          CidrIp: !GetAtt Vpc.CidrBlock
        - !If [IsLive, !Ref AWS::NoValue, {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 0.0.0.0/0}]
  Peers:
    Type: AWS::EC2::SecurityGroupIngress
    Properties:
      {GroupId: !GetAtt Database.GroupId, IpProtocol: 6, FromPort: 22, ToPort: 22, SourceSecurityGroupId: !Ref Database}
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: TRUST
      Policies: [{PolicyName: !Sub "${Stage}-read", PolicyDocument: READ}]
  Shared:
    Type: AWS::IAM::Policy
    Properties: {PolicyName: shared, Roles: [!Ref Role], PolicyDocument: READ}
  Worker:
    Type: AWS::Lambda::Function
    Properties: {Role: !GetAtt Role.Arn, Runtime: python3.12, Handler: main.handler}
  Invoke:
    Type: AWS::Lambda::Permission
    Properties: {FunctionName: !GetAtt Worker.Arn, Action: lambda:InvokeFunction, Principal: sns.amazonaws.com}
  Uploads: {Type: AWS::S3::Bucket}
  Jobs: {Type: AWS::SQS::Queue}
  Mail: {Type: AWS::SQS::Queue}
  MailPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties: {Queues: [!Ref Mail], PolicyDocument: SEND}
  Events:
    Type: AWS::SNS::Topic
    Properties: {Subscription: [{Protocol: sqs, Endpoint: !GetAtt Mail.Arn}]}
  Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
  Www:
    Type: AWS::Route53::RecordSet
    Properties: {HostedZoneId: !Ref Zone, Name: www.example.com., Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}
"""
READ = policy(allow("s3:GetObject", "*"))
SEND = policy(allow("sqs:SendMessage", "*", Principal={"Service": "sns.amazonaws.com"}))
ANYONE = {"Principal": "*"}
TYPES = ("--resources", "vpc,route_table,igw,sg,iam,lambda,s3,sqs,sns,route53")


class Case:
    """The resources are made as CloudFormation would make them. Older types have made-up physical ids."""

    def __init__(self, lab):
        self.estate = estate = Estate(lab.account("drift"))
        self.account, self.service = estate.account, StandIn(estate.account)
        ec2, iam = estate.aws("ec2"), estate.aws("iam")
        vpc = ec2.create_vpc(CidrBlock="10.80.0.0/16")["Vpc"]["VpcId"]
        self.gateway = estate.internet_gateway("web", vpc)
        self.table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
        ec2.create_route(RouteTableId=self.table, DestinationCidrBlock="192.0.2.0/24", GatewayId=self.gateway)
        self.group = ec2.create_security_group(GroupName="db", Description="Database", VpcId=vpc)["GroupId"]
        self.admit(5432, IpRanges=[{"CidrIp": "10.80.0.0/16"}])
        self.admit(22, UserIdGroupPairs=[{"GroupId": self.group}])
        role = estate.role("worker", "lambda")
        for name in ("live-read", "shared"):
            iam.put_role_policy(RoleName="worker", PolicyName=name, PolicyDocument=READ)
        self.function = estate.function("worker", role)
        estate.permit("made-by-the-stack", self.function, "sns")
        self.bucket = estate.bucket(f"uploads-{self.account.id}")
        self.jobs, self.jobs_arn = estate.queue("jobs")
        self.mail, mail_arn = estate.queue("mail", Attributes={"Policy": SEND})
        self.topic = estate.topic("events")
        estate.aws("sns").subscribe(TopicArn=self.topic, Protocol="sqs", Endpoint=mail_arn)
        self.zone = estate.zone("web", "example.com")
        self.record("A", "192.0.2.1")
        ids = {"Vpc": vpc, "Gateway": self.gateway, "Table": self.table, "Database": self.group, "Peers": "Peers"}
        ids |= {"Role": "worker", "Worker": "worker", "Uploads": self.bucket, "Jobs": self.jobs, "Mail": self.mail}
        ids |= {"Events": self.topic, "Zone": self.zone, "Www": "www.example.com"}
        ids |= {name: f"web-{name}-1A2B3C4D5E6F" for name in ("Attachment", "Route", "Shared", "Invoke", "MailPolicy")}
        trust = json.dumps(iam.get_role(RoleName="worker")["Role"]["AssumeRolePolicyDocument"])
        body = TEMPLATE.replace("TRUST", trust).replace("READ", READ).replace("SEND", SEND)
        self.stack = self.service.given("web", body, ids, parameters={"Ports": "5432, 80", "Stage": "live"})

    def admit(self, port, **sources):
        reply = self.estate.aws("ec2").authorize_security_group_ingress(
            GroupId=self.group, IpPermissions=[tcp(port, **sources)]
        )
        return reply["SecurityGroupRules"][0]["SecurityGroupRuleId"]

    def record(self, kind, value):
        record = {"Name": "www.example.com", "Type": kind, "TTL": 60, "ResourceRecords": [{"Value": value}]}
        self.estate.add_records(self.zone, record)

    def click(self):
        """Returns what was added, as Terraform types by the logical id that each hangs on."""
        aws = self.estate.aws
        public = policy(allow("s3:GetObject", f"arn:aws:s3:::{self.bucket}/*", **ANYONE))
        aws("s3").put_bucket_policy(Bucket=self.bucket, Policy=public)
        open_queue = policy(allow("sqs:*", self.jobs_arn, **ANYONE))
        aws("sqs").set_queue_attributes(QueueUrl=self.jobs, Attributes={"Policy": open_queue})
        self.admit(5432, IpRanges=[{"CidrIp": "0.0.0.0/0"}])
        aws("iam").put_role_policy(RoleName="worker", PolicyName="admin", PolicyDocument=policy(allow("*", "*")))
        aws("ec2").create_route(RouteTableId=self.table, DestinationCidrBlock="0.0.0.0/0", GatewayId=self.gateway)
        self.estate.permit("by-hand", self.function, "s3")
        aws("sns").subscribe(TopicArn=self.topic, Protocol="sqs", Endpoint=self.jobs_arn)
        self.record("TXT", '"hello"')
        return {
            "Uploads": "aws_s3_bucket_policy",
            "Jobs": "aws_sqs_queue_policy",
            "Database": "aws_vpc_security_group_ingress_rule",
            "Role": "aws_iam_role_policy",
            "Table": "aws_route",
            "Worker": "aws_lambda_permission",
            "Events": "aws_sns_topic_subscription",
            "Zone": "aws_route53_record",
        }

    def drift(self, *options):
        return stack(self.account, "drift", "web", *options)

    def drifted(self):
        """By logical id, all that is said of it."""
        resources = json.loads(self.drift("--json").stdout)["resources"]
        found = {own["logical_id"]: own["differences"] + own["unmentioned"] + own["undeclared"] for own in resources}
        return {name: own for name, own in found.items() if own}


@pytest.fixture
def case(lab):
    return Case(lab)


def test_an_untouched_stack_has_no_drift_and_nothing_to_import(case, out):
    run = case.drift()
    assert (run.status, run.stdout) == (0, "web: no drift in 18 resource(s)\n")
    assert import_estate(case.estate, out, *TYPES).report["resources"] == []


def test_what_was_added_by_hand_is_drift_until_it_is_adopted(case, out):
    added = case.click()
    run = case.drift()
    assert (run.status, "no drift" in run.stdout) == (FINDINGS, False)
    assert f"(tcp 5432-5432 0.0.0.0/0 in {case.group}) is in no stack" in run.stdout
    assert {name: len(own) for name, own in case.drifted().items()} == dict.fromkeys(added, 1)

    imported = import_estate(case.estate, out, *CLOUDFORMATION, *TYPES)
    assert sorted(own["type"] for own in imported.report["resources"]) == sorted(added.values())
    stack(case.account, "adopt", out, "--stack", "web", "--yes").succeeded()
    assert case.drift().status == 0

    merged = load(out / "merged/web.yaml")
    assert merged["Parameters"].keys() == {"Ports", "Stage"}
    new = {body["Type"].rpartition("::")[2]: body["Properties"] for body in list(merged["Resources"].values())[18:]}
    assert new["BucketPolicy"]["Bucket"] == {"Ref": "Uploads"}
    assert new["BucketPolicy"]["PolicyDocument"]["Statement"][0]["Resource"] == {"Fn::Sub": "${Uploads.Arn}/*"}
    assert new["QueueInlinePolicy"]["Queue"] == {"Ref": "Jobs"}
    assert new["SecurityGroupIngress"]["GroupId"] == {"Ref": "Database"}
    assert new["RolePolicy"]["RoleName"] == {"Ref": "Role"}  # the function has the same name
    assert new["Permission"]["FunctionName"] == {"Ref": "Worker"}
    assert (new["Route"]["RouteTableId"], new["Route"]["GatewayId"]) == ({"Ref": "Table"}, {"Ref": "Gateway"})
    assert new["Subscription"]["TopicArn"] == {"Ref": "Events"}
    assert new["Subscription"]["Endpoint"] == {"Fn::GetAtt": ["Jobs", "Arn"]}
    assert new["RecordSet"]["HostedZoneId"] == {"Ref": "Zone"}


def test_terraform_imports_it_too_with_the_settings_that_the_template_lacks(case, out):
    added = case.click()
    case.estate.aws("s3").put_bucket_versioning(Bucket=case.bucket, VersioningConfiguration={"Status": "Enabled"})
    run = import_estate(case.estate, out, *TYPES).succeeded()
    assert sorted(own["type"] for own in run.report["resources"]) == sorted(
        [*added.values(), "aws_s3_bucket_versioning"]
    )
    assert Plan(case.account, out).unclean() == []


def test_what_another_stack_added_is_no_drift(case):
    rule = case.admit(443, IpRanges=[{"CidrIp": "192.0.2.0/24"}])
    addition = {
        "PropertyPath": "/SecurityGroupIngress/2",
        "DifferenceType": "ADD",
        "ActualValue": "{}",
        "ExpectedValue": "null",
    }
    case.stack.differences = {"Database": [addition]}
    assert case.drifted().keys() == {"Database"}
    case.service.given("other", "Resources: {Rule: {Type: AWS::EC2::SecurityGroupIngress}}", {"Rule": rule})
    assert case.drift().status == 0


def test_a_bucket_that_its_acl_or_its_settings_made_public_has_drifted(case):
    s3, bucket = case.estate.aws("s3"), {"Bucket": case.bucket}
    flags = dict.fromkeys(["BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets"], True)
    s3.put_public_access_block(**bucket, PublicAccessBlockConfiguration=flags)
    assert case.drift().status == 0
    s3.put_public_access_block(**bucket, PublicAccessBlockConfiguration={**flags, "BlockPublicAcls": False})
    s3.put_bucket_acl(**bucket, ACL="public-read")
    assert [own.get("path", own.get("type")) for own in case.drifted()["Uploads"]] == [
        "PublicAccessBlockConfiguration",
        "aws_s3_bucket_acl",
    ]


def test_a_policy_that_cloudformation_does_not_check_is_compared_too(case):
    case.estate.aws("sqs").set_queue_attributes(
        QueueUrl=case.mail, Attributes={"Policy": policy(allow("sqs:SendMessage", "*", **ANYONE))}
    )
    case.estate.aws("iam").delete_role_policy(RoleName="worker", PolicyName="shared")
    paths = {name: [each["path"] for each in own] for name, own in case.drifted().items()}
    assert paths == {"MailPolicy": ["mail: PolicyDocument"], "Shared": ["worker:shared"]}


def test_a_nested_stack_is_followed(case):
    nested = "Resources: {Inner: {Type: AWS::CloudFormation::Stack}}"
    case.service.given("middle", nested, {"Inner": "stack/web"}, parent="top")
    case.service.given("top", nested, {"Inner": "stack/middle"})
    assert stack(case.account, "drift", "top").status == 0
    case.estate.aws("sqs").set_queue_attributes(QueueUrl=case.jobs, Attributes={"DelaySeconds": "5"})
    run = stack(case.account, "drift", "top")
    assert (run.status, "no drift" in run.stdout) == (FINDINGS, False)
    assert "web: 1 of 18 resource(s) differ" in run.stdout
    assert not json.loads(stack(case.account, "drift", "top", "--json").stdout)["in_sync"]
    case.stack.status = "UPDATE_ROLLBACK_FAILED"
    assert_incomplete(stack(case.account, "drift", "top"), "the nested stack Inner")


def assert_incomplete(run, about):
    assert (run.status, "no drift" in run.stdout) == (PARTIAL, False), run.stdout + run.stderr
    assert any(line.startswith("not checked: ") and about in line for line in run.stdout.splitlines()), run.stdout


def test_what_could_not_be_checked_is_never_called_free_of_drift(case):
    with case.account.gateway.during("s3:GetBucketPolicy", rules.denied):
        assert_incomplete(case.drift(), "s3:GetBucketPolicy is denied")
    case.stack.physical_ids["Uploads"] = "of-another-account"
    assert_incomplete(case.drift(), "what was added to Uploads")
    case.stack.body += "  Seed: {Type: Custom::Seed}\n"
    case.stack.physical_ids["Seed"] = "seed"
    assert_incomplete(case.drift(), "Seed (Custom::Seed)")


def test_a_value_that_is_not_known_covers_one_rule_and_no_more(case, out):
    case.stack.body = case.stack.body.replace("!GetAtt Vpc.CidrBlock", "'{{resolve:ssm:office}}'")
    assert case.drift().status == 0
    case.admit(5432, IpRanges=[{"CidrIp": "0.0.0.0/0"}])
    assert_incomplete(case.drift(), "whether Database declares")
    run = import_estate(case.estate, out, *TYPES)
    assert (run.report["resources"], len(run.notes("skipped", "may own it"))) == ([], 2)


def test_without_the_template_no_part_is_taken_from_a_stack(case, out):
    with case.account.gateway.during("cloudformation:GetTemplate", rules.denied):
        run = import_estate(case.estate, out, *TYPES)
    assert (run.status, run.report["resources"]) == (PARTIAL, [])
    assert [own["action"] for own in run.report["problems"]] == ["cloudformation:GetTemplate"]


def test_a_policy_that_is_not_known_is_not_called_free_of_drift(case):
    case.stack.body = case.stack.body.replace(SEND, "'{{resolve:ssm:policy}}'")
    assert_incomplete(case.drift(), "MailPolicy")


def test_a_scan_that_cannot_list_the_regions_says_that_stacks_may_own_more(case, out):
    with case.account.gateway.during("ec2:DescribeRegions", rules.denied):
        run = import_estate(case.estate, out, "--resources", "aws_iam_role")
    assert (run.status, len(run.notes("unavailable", "stacks of other regions"))) == (0, 1)
