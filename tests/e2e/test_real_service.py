"""`stack adopt` against what the real CloudFormation is known to do, as the stand-in has it."""

import json

import pytest

from lab.estates import balancers
from lab.estates.seed import Estate
from lab.judges.failure import unclear
from lab.judges.stacks import Stacks, load
from lab.product import CLOUDFORMATION, UNPACED, import_estate
from lab.stack_commands import deploy, stack, writes
from lab.stand_in.changes import parse
from lab.stand_in.service import StandIn

JAPANESE = """\
# 注文の処理
Description: 注文
Resources:
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      Tags:
        - Key: Owner
          Value: 本
"""
ENTANGLED = """\
Resources:
  Logs: {Type: AWS::Logs::LogGroup}
  Inner:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: "https://example.com/inner.yaml"}
  Server:
    Type: AWS::EC2::Instance
    Properties: {SubnetId: !GetAtt Inner.Outputs.Subnet, UserData: !GetAtt Logs.Arn}
"""
PLAIN = "Resources:\n  Logs: {Type: AWS::Logs::LogGroup}\n"


class Case:
    def __init__(self, lab):
        self.estate = Estate(lab.account("real-service"))
        self.account, self.root = self.estate.account, self.estate.account.work / "stacks"
        self.service = StandIn(self.account)
        self.estate.queue("jobs", tags={"Owner": "経理"})

    def given(self, body, name="team", **more):
        return self.service.given(name, body, {each: each for each in parse(body)["Resources"]}, **more)

    def saved(self, text):
        (path := self.account.work / "own.yaml").write_bytes(text.encode())
        return path

    def generate(self, resources):
        import_estate(self.estate, self.root, *CLOUDFORMATION, "--resources", resources, *UNPACED).succeeded()

    def adopt(self, *options, resources="sqs", **more):
        if not self.root.exists():
            self.generate(resources)
        return stack(self.account, "adopt", self.root, "--yes", *options, **more)


@pytest.fixture
def case(lab):
    return Case(lab)


def test_deploying_what_adopt_left_changes_nothing(case):
    secret = {"Variables": {"API_KEY": "CANARY-deploy"}}
    case.estate.function("worker", case.estate.role("worker", "lambda"), Environment=secret)
    bucket = case.estate.bucket(f"uploads-{case.account.id}")
    assert case.adopt("--bucket", bucket, resources="sqs,lambda,aws_iam_role").status == 0
    for name, own in case.service.stacks.items():
        assert "No changes to deploy" in deploy(case.account, name, case.root / name)
        assert "CANARY" not in (case.root / f"{name}.parameters.json").read_text()
        defaults = {
            key: each["Default"] for key, each in own.template.get("Parameters", {}).items() if "Default" in each
        }
        assert defaults.items() <= own.parameters.items()


def test_a_template_of_an_earlier_unclick_gets_its_package_key_from_the_parameter_file(case):
    case.estate.function("worker", case.estate.role("worker", "lambda"))
    options = ("--bucket", case.estate.bucket(f"uploads-{case.account.id}"))
    assert case.adopt(*options, resources="lambda", kill_at_write=1).status != 0
    (path,) = case.root.glob("*.yaml")
    (key,) = (each["Default"] for name, each in load(path)["Parameters"].items() if name.endswith("PackageKey"))
    path.write_text(path.read_text().replace(key, f"files/{key.rpartition('/')[2]}"))
    assert case.adopt(*options).status == 0
    assert key in path.with_suffix(".parameters.json").read_text()
    assert "No changes to deploy" in deploy(case.account, path.stem, path.with_suffix(""))


def test_deploying_the_merged_template_changes_nothing(case):
    case.given(PLAIN)
    assert case.adopt("--stack", "team").status == 0
    assert "No changes to deploy" in deploy(case.account, "team", case.root / "merged/team")


def test_text_that_may_be_damaged_is_never_deployed(case):
    own = case.given(JAPANESE)
    run = case.adopt("--stack", "team")
    assert (unclear(run, "one on line 1: .* --template FILE"), writes(run)) == ([], [])
    run = case.adopt("--stack", "team", "--template", case.saved(JAPANESE.replace("Owner", "Team")))
    assert (unclear(run, r"differs at Resources\.Logs\.Properties\.Tags"), writes(run)) == ([], [])

    options = ("--stack", "team", "--template", case.saved("\ufeff" + JAPANESE.replace("\n", "\r\n")))
    assert case.adopt(*options, kill_at_write=2).status != 0
    case.adopt(*options).succeeded()
    for text in (own.body, (case.root / "merged/team.yaml").read_text()):
        assert ({*JAPANESE.splitlines()} - {*text.splitlines()}, "経理" in text, "?" in text) == (set(), True, False)


def test_our_own_text_outside_ascii_needs_no_file_even_after_a_kill(case):
    own = case.given(PLAIN)
    assert case.adopt("--stack", "team", kill_at_write=2).status != 0
    assert case.adopt("--stack", "team").status == 0
    assert "経理" in own.body


def test_a_new_stack_keeps_such_text_through_several_imports(case):
    for number in range(201):
        case.estate.aws("logs").create_log_group(logGroupName=f"jobs/{number}", tags={"Owner": "経理"})
    case.adopt("--bucket", case.estate.bucket(f"uploads-{case.account.id}"), resources="logs").succeeded()
    assert [len(changes) for changes in case.service.executed] == [200, 1, 1]


@pytest.mark.parametrize("command", [("settle", "team"), ("adopt", "--stack", "team", "--recreated")])
def test_the_other_commands_ask_for_the_file_too(case, command):
    own = case.given(JAPANESE)
    own.status = "IMPORT_COMPLETE"
    run = stack(case.account, *command, "--yes")
    assert (unclear(run, "--template FILE"), writes(run)) == ([], [])
    assert stack(case.account, "settle", "team", "--yes", "--template", case.saved(JAPANESE)).status == 0
    assert (own.status, "?" in own.body) == ("UPDATE_COMPLETE", False)


def test_what_a_real_change_set_lists_besides_is_no_objection(case):
    own = case.given(ENTANGLED)
    run = case.adopt("--stack", "team")
    assert (run.status, own.status) == (0, "UPDATE_COMPLETE"), run.stderr
    assert all(f"Modify {name}" in run.stderr for name in ("Inner", "Server"))
    assert "no drift" not in run.stdout


def test_a_nested_template_that_was_replaced_meanwhile_is_not_deployed(case):
    case.given(ENTANGLED)
    case.service.nested_changes = [{"Action": "Remove", "LogicalResourceId": "Database", "PolicyAction": "Delete"}]
    assert unclear(case.adopt("--stack", "team"), "would delete Database in the nested stack") == []
    assert [changes[0]["Action"] for changes in case.service.executed] == ["Import"]


@pytest.mark.parametrize(
    ("body", "more", "about"),
    [
        (PLAIN + "  Stats: {Type: AWS::CDK::Metadata}\n", {}, "cdk import"),
        (PLAIN.replace("}", ", Metadata: {'aws:cdk:path': App/Logs}}"), {}, "cdk import"),
        (PLAIN + "  ServerlessDeploymentBucket: {Type: AWS::S3::Bucket}\n", {}, "Serverless Framework"),
        (PLAIN, {"settings": {"Tags": [{"Key": "alpha.eksctl.io/cluster-name", "Value": "main"}]}}, "eksctl"),
        (PLAIN, {"parent": "top"}, "its parent stack"),
    ],
    ids=["cdk", "cdk-path", "serverless", "eksctl", "nested"],
)
def test_a_stack_whose_template_another_tool_writes_is_refused(case, body, more, about):
    case.given(body, **more)
    run = case.adopt("--stack", "team")
    assert (unclear(run, f"{about}.*Without --stack"), writes(run)) == ([], [])


def test_an_import_uses_the_keys_that_cloudformation_asks_for(case):
    api = case.estate.aws("appsync").create_graphql_api(name="shop", authenticationType="AWS_IAM")["graphqlApi"]
    case.adopt(resources="aws_appsync_graphql_api").succeeded()
    assert [list(own.physical_ids.values()) for own in case.service.stacks.values()] == [[api["apiId"]]]


@pytest.mark.parametrize(
    ("keys", "about"),
    [
        (["Name", "HostedZoneId", "Type"], "finds Www.* by HostedZoneId, Name, Type, and not by"),
        (None, "not supported"),
    ],
)
def test_records_that_it_cannot_tell_apart_are_refused_before_any_write(case, keys, about):
    zone = case.estate.zone("web", "example.com")
    record = {"Name": "www.example.com", "Type": "A", "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.1"}]}
    records = [{**record, "SetIdentifier": name, "Weight": 1} for name in ("blue", "green")]
    case.estate.add_records(zone, *records, {**record, "Name": "mail.example.com"})
    case.service.identifiers["AWS::Route53::RecordSet"] = keys
    run = case.adopt(resources="sqs,route53")
    assert (unclear(run, about), writes(run)) == ([], [])
    case.service.identifiers.clear()
    assert case.adopt().status == 0


def generated(case, resources):
    case.generate(resources)
    return Stacks(case.account, case.root)


def test_a_document_with_a_null_is_written_as_text(case):
    topic = case.estate.topic("alerts")
    pattern = {"detail": {"note": [None, 'say "${hi}"']}, "resources": [topic]}
    case.estate.aws("events").put_rule(Name="blank", EventPattern=json.dumps(pattern))
    definition = {"StartAt": "End", "States": {"End": {"Type": "Pass", "ResultPath": None, "End": True}}}
    role = case.estate.role("flow", "states")
    case.estate.aws("stepfunctions").create_state_machine(name="flow", definition=json.dumps(definition), roleArn=role)
    stacks = generated(case, "aws_sns_topic,aws_cloudwatch_event_rule,aws_sfn_state_machine")
    written = {each.body["Type"].rpartition("::")[2]: each for each in stacks.resources}
    assert json.loads(written["StateMachine"].properties["DefinitionString"]) == definition
    text = written["Rule"].properties["EventPattern"]["Fn::Sub"]
    assert json.loads(text.replace(f"${{{written['Topic'].name}}}", topic).replace("${!", "${")) == pattern
    assert stacks.unjustified() == []


def test_a_group_without_outbound_rules_does_not_open_up_when_it_is_rebuilt(case):
    ec2 = case.estate.aws("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.90.0.0/16")["Vpc"]["VpcId"]
    group = ec2.create_security_group(GroupName="vault", Description="Vault", VpcId=vpc)["GroupId"]
    ec2.revoke_security_group_egress(
        GroupId=group, IpPermissions=[{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]
    )
    stacks = generated(case, "aws_security_group")
    (declared,) = stacks.resources
    condition, (rule,), otherwise = declared.properties["SecurityGroupEgress"]["Fn::If"]
    assert (condition, otherwise) == ("CreatesUnimportable", {"Ref": "AWS::NoValue"})
    assert rule["CidrIp"] == "255.255.255.255/32"
    assert stacks.templates[declared.stack]["Parameters"]["CreateUnimportable"]["Default"] == "false"
    assert "    # It has no outbound rule" in stacks.paths[declared.stack].read_text()
    assert stacks.unjustified() == []
    own = case.given(PLAIN)
    assert case.adopt("--stack", "team").status == 0
    assert "    # It has no outbound rule" in own.body
    case.estate.aws("logs").create_log_group(logGroupName="Logs")
    assert stack(case.account, "drift", "team").status == 0


def test_a_redirect_that_drops_the_query_says_so(case):
    subnets = case.estate.network("web", "10.91").subnets
    (balancer,) = case.estate.aws("elbv2").create_load_balancer(Name="web", Subnets=subnets)["LoadBalancers"]
    redirect = {"Type": "redirect", "RedirectConfig": {"StatusCode": "HTTP_301", "Port": "443", "Query": ""}}
    balancers.listener(case.estate, "http", balancer["LoadBalancerArn"], 80, "HTTP", redirect)
    (listener,) = (each for each in generated(case, "aws_lb").resources if each.body["Type"].endswith("Listener"))
    assert listener.properties["DefaultActions"] == [redirect]
