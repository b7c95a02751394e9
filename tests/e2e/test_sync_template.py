"""`sync --stack` writes what was changed by hand into the user's own template and parameter file."""

import json
import time
from dataclasses import replace

import pytest
from test_drift import SEND, TEMPLATE, Case
from test_shared_templates import TYPES, build

from lab.account import REGION, open_lab
from lab.estates import SYSTEMS, backends, servers, services, shop, systems
from lab.estates.seed import Estate, allow, policy, tcp
from lab.gateway import rules, wire
from lab.judges.failure import unclear
from lab.judges.parameters import resolved
from lab.judges.stacks import CFN_LINT, Stacks, load
from lab.product import (
    CLOUDFORMATION,
    FINDINGS,
    PARTIAL,
    UNPACED,
    WRONG_USAGE,
    import_estate,
    import_stacks,
    unclick_in,
)
from lab.stack_commands import create_stack, deploy, stack, writes
from lab.stand_in.service import StandIn
from lab.tools import UNCLICK

ORDERS = """\
# Orders, café and all
Parameters:
  Retention: {Type: Number}
Resources:
  Jobs:
    Type: AWS::SQS::Queue
    DependsOn: Logs
    Properties:
      QueueName: !Sub "${AWS::StackName}-jobs"
      VisibilityTimeout: 60  # longer than the worker takes
      MessageRetentionPeriod: !Ref Retention
      Tags:
        - Key: Team
          Value: web

  Failed:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: web-failed

  # Nobody reads it.
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: /web/worker

Outputs:
  Url:
    Value: !Ref Jobs
  Logs:
    Value: !GetAtt Logs.Arn
"""
WORKER = """\
Resources:
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.12
      Handler: main.handler
      Environment:
        Variables:
          DB_PASSWORD: old-hunter2-Xq7
          MODE: slow
"""


def sync(account, *options, name="web", template="web.yaml"):
    run = unclick_in(account, account.work, "sync", "--stack", name, "--template", template, *UNPACED, *options)
    assert writes(run) == []
    return run


def results(run):
    return {(each["address"], each["setting"]): each["result"] for each in json.loads(run.stdout)["changes"]}


def replaced(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text


class Orders:
    def __init__(self, account):
        self.account, self.estate, self.service = account, Estate(account), StandIn(account)
        settings = {"VisibilityTimeout": "60", "MessageRetentionPeriod": "600"}
        self.jobs, _ = self.estate.queue("web-jobs", Attributes=settings, tags={"Team": "web"})
        self.failed, self.failed_arn = self.estate.queue("web-failed")
        self.estate.log_group("worker", "/web/worker")
        ids = {"Jobs": self.jobs, "Failed": self.failed, "Logs": "/web/worker"}
        self.stack = self.service.given("web", ORDERS, ids, parameters={"Retention": "600"})
        self.template = account.work / "web.yaml"
        self.template.write_text(ORDERS)

    def set(self, **settings):
        self.estate.aws("sqs").set_queue_attributes(QueueUrl=self.jobs, Attributes=settings)


@pytest.fixture
def orders(lab):
    return Orders(lab.account("orders"))


@pytest.fixture
def case(lab):
    case = Case(lab)
    (case.account.work / "web.yaml").write_text(case.stack.body)
    return case


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_tags_and_a_deletion_are_written_as_a_person_would(orders, encoding):
    account, parameters = orders.account, orders.account.work / "config/live.json"
    orders.template.write_text(ORDERS, encoding, newline="\r\n")
    orders.template.chmod(0o640)
    parameters.parent.mkdir()
    parameters.write_text('{"Parameters": {"Retention": "600"}}', encoding)
    options = ("--parameters", "config/live.json")
    assert results(sync(account, *options, "--check", "--json").succeeded()) == {}

    redrive = json.dumps({"deadLetterTargetArn": orders.failed_arn, "maxReceiveCount": 3})
    orders.set(VisibilityTimeout="90", MessageRetentionPeriod="1200", RedrivePolicy=redrive)
    account.client("sqs").tag_queue(QueueUrl=orders.jobs, Tags={"Cost": "yes"})
    account.client("logs").delete_log_group(logGroupName="/web/worker")
    before = orders.template.read_bytes()
    assert "+      VisibilityTimeout: 90" in sync(account, *options, "--check").ended_with(FINDINGS).stdout
    assert orders.template.read_bytes() == before

    sync(account, *options).succeeded()
    added = """\
        - Key: Cost
          Value: "yes"
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt Failed.Arn
        maxReceiveCount: 3
"""
    expected = replaced(
        ORDERS,
        ("60  #", "90  #"),
        ("Value: web\n", "Value: web\n" + added),
        ("    DependsOn: Logs\n", ""),
        (ORDERS[ORDERS.index("  # Nobody") : ORDERS.index("Outputs")], ""),
        ("  Logs:\n    Value: !GetAtt Logs.Arn\n", ""),
    )
    assert orders.template.read_bytes() == expected.replace("\n", "\r\n").encode(encoding)
    assert parameters.read_bytes() == '{"Parameters": {"Retention": "1200"}}'.encode(encoding)
    assert orders.template.stat().st_mode & 0o777 == 0o640
    assert results(sync(account, *options, "--check", "--json").succeeded()) == {}


def test_code_that_is_ahead_stays_and_a_conflict_names_both_values(orders):
    ahead = replaced(ORDERS, ("60  #", "120  #"), ("Value: web", "Value: shop"))
    orders.template.write_text(ahead)
    orders.set(VisibilityTimeout="90", MessageRetentionPeriod="1200")
    run = sync(orders.account, "--json").ended_with(PARTIAL)
    assert results(run) == {
        ("Jobs", "MessageRetentionPeriod"): "not_editable",
        ("Jobs", "Tags.Team"): "code_ahead",
        ("Jobs", "VisibilityTimeout"): "conflict",
    }
    conflict = json.loads(run.stdout)["changes"][-1]
    assert (conflict["code"], conflict["cloud"], conflict["place"]) == (120, 90, {"file": "web.yaml", "line": 10})
    assert (conflict["resource"]["type"], orders.template.read_text()) == ("aws_sqs_queue", ahead)


def test_a_selection_narrows_it(orders):
    orders.set(DelaySeconds="5")
    orders.account.client("logs").put_retention_policy(logGroupName="/web/worker", retentionInDays=7)
    for options, name in [(("--only", "L*"), "Logs"), (("--excludes", "sqs"), "Logs"), (("--tag", "Team"), "Jobs")]:
        assert [address for address, _ in results(sync(orders.account, *options, "--check", "--json"))] == [name]
    assert "Jobs" in sync(orders.account, "--only", "Job").ended_with(WRONG_USAGE).stderr


def test_a_setting_that_was_unset_goes_and_one_that_could_not_be_read_stays(orders):
    orders.stack.body = replaced(ORDERS, ("/web/worker\n", "/web/worker\n      RetentionInDays: 7\n"))
    orders.template.write_text(orders.stack.body)
    for call in ("logs:DescribeLogGroups", "sqs:ListQueueTags"):
        with orders.account.gateway.during(call, rules.denied):
            assert results(sync(orders.account, "--json").ended_with(PARTIAL)) == {}
    sync(orders.account).succeeded()
    assert orders.template.read_text() == ORDERS


def test_a_resource_that_cloud_control_still_reads_is_not_taken_for_deleted(orders):
    def found(call, _):
        properties = {"LogGroupName": "/web/worker", "Tags": [{"Key": "Team", "Value": "ops"}]}
        return wire.encode(call, {"ResourceDescription": {"Properties": json.dumps(properties)}})

    orders.account.client("logs").delete_log_group(logGroupName="/web/worker")
    with orders.account.gateway.during("*:GetResource", found):
        assert results(sync(orders.account, "--json").succeeded()) == {("Logs", "Tags"): "written"}


def test_another_stack_of_the_same_template_keeps_its_values(orders):
    orders.service.given("test", ORDERS, {}, parameters={"Retention": "60"})
    orders.set(VisibilityTimeout="90")
    assert "new parameter file" in sync(orders.account).succeeded().stderr
    template, values = load(orders.template), json.loads((orders.account.work / "web.parameters.json").read_text())
    assert template["Parameters"]["JobsVisibilityTimeout"] == {"Type": "Number", "Default": 60}
    assert [list(each.values()) for each in values] == [["JobsVisibilityTimeout", "90"], ["Retention", "600"]]
    sync(orders.account, "--check").succeeded()


def test_the_parameter_file_is_found_by_its_name_and_its_neighbours_keep_their_values(orders):
    account, work = orders.account, orders.account.work
    (work / "config").mkdir()
    (work / "config/test.properties").write_text("Retention=60\n")
    (work / "config/main.properties").write_text("# Ten minutes\nRetention=600\n")
    orders.set(VisibilityTimeout="90", MessageRetentionPeriod="1200")
    assert unclear(sync(account), "config/main.properties may be the parameter file of web") == []
    own = (work / "config/main.properties").rename(work / "config/web.properties")
    sync(account).succeeded()
    assert own.read_text() == "# Ten minutes\nRetention=1200\nJobsVisibilityTimeout=90\n"
    sync(account, "--check").succeeded()


def test_a_transform_and_a_dynamic_reference_are_findings(orders):
    orders.account.client("ssm").put_parameter(Name="timeout", Value="60", Type="String")
    source = replaced(ORDERS, ("60  #", "'{{resolve:ssm:timeout}}'  #"))
    orders.stack.body = source
    source = "Transform: Company\n" + source.replace("AWS::Logs::LogGroup", "Company::Logs")
    orders.template.write_text(source)

    def original(call, send):
        return wire.encode(call, {"TemplateBody": source}) if b"Original" in call.body else send(call)

    orders.set(VisibilityTimeout="90")
    orders.account.client("logs").put_retention_policy(logGroupName="/web/worker", retentionInDays=7)
    with orders.account.gateway.during("cloudformation:GetTemplate", original):
        changes = json.loads(sync(orders.account, "--json").ended_with(PARTIAL).stdout)["changes"]
    found = [(each["result"], each["cloud"], each["place"]["line"]) for each in changes]
    assert (found, orders.template.read_text()) == ([("not_editable", 90, 11), ("not_editable", 7, 25)], source)


def test_bad_input_is_named_and_nothing_is_edited(orders):
    account, work = orders.account, orders.account.work
    orders.set(VisibilityTimeout="90")
    (work / "broken.yaml").write_text("Resources: [\n")
    (work / "other.yaml").write_text("Resources:\n  Vpc: {Type: AWS::EC2::VPC}\n")
    (work / "latin.yaml").write_text(ORDERS, "latin-1")
    (work / "other.json").write_text('{"Size": "1"}')
    assert unclear(sync(account, name="shop"), "there is no stack shop") == []
    for template, about in {
        "missing.yaml": "cannot use missing.yaml",
        "broken.yaml": "broken.yaml: line",
        "other.yaml": "other.yaml is not the template of web",
        "latin.yaml": "not UTF-8",
    }.items():
        assert unclear(sync(account, template=template), about) == []
    assert unclear(sync(account, "--parameters", "other.json"), "gives no parameter of web.yaml") == []
    orders.template.chmod(0o444)
    assert unclear(sync(account), "read-only") == []
    orders.stack.body += "Metadata: {}\n"
    orders.stack.body = orders.stack.body.replace("Resources:\n", "Resources:\n  CDKMetadata: {Type: X}\n")
    assert unclear(sync(account), "the CDK writes") == []
    assert (orders.template.read_text(), list(work.glob(".unclick*"))) == (ORDERS, [])


def test_parts_are_listed_where_a_deployment_takes_them_over_and_the_others_are_to_be_adopted(case):
    account, path = case.account, case.account.work / "web.yaml"
    assert results(sync(account, "--json").succeeded()) == {}
    case.click()
    managed = case.estate.managed_policy("audit", allow("s3:ListBucket", "*"))
    case.estate.aws("iam").attach_role_policy(RoleName="worker", PolicyArn=managed)
    outbound = [tcp(25, IpRanges=[{"CidrIp": "192.0.2.0/24"}])]
    case.estate.aws("ec2").authorize_security_group_egress(GroupId=case.group, IpPermissions=outbound)
    run = sync(account, "--json").ended_with(PARTIAL)
    left = [each for each in json.loads(run.stdout)["changes"] if each["result"] != "written"]
    assert sorted(each["address"] for each in left) == ["Jobs", "Table", "Uploads", "Worker", "Zone"]
    assert all("`unclick stack adopt added --stack web`" in each["reason"] for each in left)

    resources = {name: body.get("Properties") for name, body in load(path)["Resources"].items()}
    assert len(resources) == TEMPLATE.count("Type: AWS::")
    office = {"IpProtocol": "tcp", "FromPort": 5432, "ToPort": 5432, "CidrIp": "0.0.0.0/0"}
    assert resources["Database"]["SecurityGroupIngress"][2:] == [office]
    # Without its first outbound rule, the group would lose that at the next deployment.
    assert [each["CidrIp"] for each in resources["Database"]["SecurityGroupEgress"]] == ["0.0.0.0/0", "192.0.2.0/24"]
    assert resources["Role"]["Policies"][1]["PolicyName"] == "admin"
    assert resources["Role"]["ManagedPolicyArns"] == [{"Fn::Sub": "arn:aws:iam::${AWS::AccountId}:policy/audit"}]
    assert resources["Events"]["Subscription"][1] == {"Protocol": "sqs", "Endpoint": {"Fn::GetAtt": ["Jobs", "Arn"]}}
    assert json.loads(sync(account, "--check", "--json").stdout)["files"] == []

    for each in left:
        command = each["reason"].split("`")[1].replace("added", f"added-{each['address']}")
        account.must("sh", "-c", command.replace("unclick", str(UNCLICK), 1))
        report = json.loads((account.work / f"added-{each['address']}/report.json").read_text())
        assert [own["id"] for own in report["resources"]] == [each["resource"]["id"]]


def test_parts_that_were_changed_or_removed_are_too(case):
    aws, path = case.estate.aws, case.account.work / "web.yaml"
    aws("iam").delete_role_policy(RoleName="worker", PolicyName="shared")
    aws("iam").put_role_policy(RoleName="worker", PolicyName="live-read", PolicyDocument=policy(allow("s3:*", "*")))
    aws("sqs").set_queue_attributes(QueueUrl=case.mail, Attributes={"Policy": SEND.replace("sns.", "s3.")})
    aws("ec2").delete_route(RouteTableId=case.table, DestinationCidrBlock="192.0.2.0/24")
    rule = [tcp(5432, IpRanges=[{"CidrIp": "10.80.0.0/16"}])]
    aws("ec2").revoke_security_group_ingress(GroupId=case.group, IpPermissions=rule)
    assert results(sync(case.account, "--json").succeeded()) == {
        ("Database", "SecurityGroupIngress"): "written",
        ("MailPolicy", "PolicyDocument.Statement.Principal.Service"): "written",
        ("Role", "Policies.live-read.PolicyDocument.Statement.Action"): "written",
        ("Route", None): "written",
        ("Shared", None): "written",
    }
    assert {"Route", "Shared"}.isdisjoint(load(path)["Resources"])
    assert "!If [IsLive" in path.read_text()
    sync(case.account, "--check").succeeded()


def test_what_auto_scaling_moves_stays(lab):
    estate = Estate(lab.account("scaled"))
    account, groups = estate.account, estate.aws("autoscaling")
    network = estate.network("web", "10.9")
    template = {"LaunchTemplateId": estate.launch_template("web", {"ImageId": estate.image})}
    sizes = {"MinSize": 0, "MaxSize": 4, "DesiredCapacity": 1}
    groups.create_auto_scaling_group(
        AutoScalingGroupName="web", LaunchTemplate=template, VPCZoneIdentifier=network.subnets[0], **sizes
    )
    groups.put_scaling_policy(
        AutoScalingGroupName="web", PolicyName="up", AdjustmentType="ChangeInCapacity", ScalingAdjustment=1
    )
    body = json.dumps({"Resources": {"Web": {"Type": "AWS::AutoScaling::AutoScalingGroup", "Properties": sizes}}})
    StandIn(account).given("web", body, {"Web": "web"})
    (account.work / "web.json").write_text(body)
    groups.update_auto_scaling_group(AutoScalingGroupName="web", DesiredCapacity=3, MaxSize=6)
    sync(account, template="web.json")
    properties = load(account.work / "web.json")["Resources"]["Web"]["Properties"]
    assert (properties["DesiredCapacity"], properties["MaxSize"]) == (1, 6)


def test_a_secret_reaches_only_the_private_file(lab):
    estate = Estate(lab.account("secret"))
    account, work, role = estate.account, estate.account.work, estate.role("worker", "lambda")
    estate.function("worker", role)
    source = WORKER.replace("      Runtime", f"      Role: {role}\n      Runtime")
    deployed = StandIn(account).given("web", source, {"Worker": "worker"})
    (work / "web.yaml").write_text(source)

    def rotate(secret):
        variables = {"Variables": {"DB_PASSWORD": secret, "MODE": "fast"}}
        estate.aws("lambda").update_function_configuration(FunctionName="worker", Environment=variables)

    def undecrypted(call, send):
        reply = json.loads(send(call).body)
        for function in reply["Functions"]:
            function["Environment"] = {"Error": {"ErrorCode": "AccessDeniedException"}}
        return replace(send(call), body=json.dumps(reply).encode())

    with account.gateway.during("lambda:ListFunctions", undecrypted):
        assert "-      Environment" not in sync(account, "--check").stdout

    rotate("new-hunter3-Zp9")
    shown = [sync(account, "--check", *options) for options in ([], ["--json"], ["--markdown"])] + [sync(account)]
    assert not any("hunter" in run.stdout + run.stderr for run in shown)
    assert "MODE: fast" in shown[0].stdout
    template, secrets = load(work / "web.yaml"), work / "secrets.web.json"
    assert "hunter" not in json.dumps(template)
    assert template["Parameters"] == {"WorkerDbPassword": {"Type": "String", "NoEcho": True}}
    assert json.loads(secrets.read_text()) == [
        {"ParameterKey": "WorkerDbPassword", "ParameterValue": "new-hunter3-Zp9"}
    ]
    assert (secrets.stat().st_mode & 0o777, "/secrets.web.json" in (work / ".gitignore").read_text()) == (0o600, True)
    sync(account, "--check").succeeded()

    deployed.body, deployed.parameters = (work / "web.yaml").read_text(), {"WorkerDbPassword": "new-hunter3-Zp9"}
    rotate("third-hunter4-Lm2")
    deployed.settings["LastUpdatedTime"] = time.time() - 3600
    assert set(results(sync(account, "--json").ended_with(PARTIAL)).values()) == {"conflict"}
    deployed.settings["LastUpdatedTime"] = time.time()
    sync(account).succeeded()
    assert "third-hunter4-Lm2" in secrets.read_text()
    secrets.unlink()
    sync(account, "--check").succeeded()


def test_one_environment_of_a_generated_template_is_synced_and_both_deploy(lab, out):
    account = build(lab.ministack_account("environments")).account
    import_stacks(account, out, TYPES)
    stack(account, "adopt", out, "--yes").succeeded()
    sqs, before = account.client("sqs"), Stacks(account, out).templates["shop-staging"]
    prod = {"name": "shop-prod", "template": out / "shop.yaml"}
    assert results(sync(account, "--json", **prod).succeeded()) == {}

    jobs = sqs.get_queue_url(QueueName="shop-prod-jobs")["QueueUrl"]
    sqs.set_queue_attributes(QueueUrl=jobs, Attributes={"VisibilityTimeout": "300", "MaximumMessageSize": "2048"})
    sqs.tag_queue(QueueUrl=jobs, Tags={"Pager": "ops"})
    account.client("logs").delete_log_group(logGroupName="/shop/prod/worker")
    assert set(results(sync(account, "--json", **prod).succeeded()).values()) == {"written"}
    account.must(CFN_LINT, out / "shop.yaml")
    template = load(out / "shop.yaml")
    defaults = {key: str(each["Default"]) for key, each in template["Parameters"].items() if "Default" in each}
    after = resolved(template, "shop-staging", defaults | Stacks(account, out).values("shop-staging"))
    assert after["Resources"] == before["Resources"]
    sync(account, "--check", name="shop-staging", template=out / "shop.yaml").succeeded()

    deploy(account, "shop-prod", out / "shop-prod", out / "shop.yaml")
    assert stack(account, "drift", "shop-prod").status == 0
    settings = sqs.get_queue_attributes(QueueUrl=jobs, AttributeNames=["All"])["Attributes"]
    assert (settings["VisibilityTimeout"], settings["MaximumMessageSize"]) == ("300", "2048")


def test_each_service_of_a_handwritten_template_is_synced(lab, request):
    account, source = lab.ministack_account("shop"), (request.path.parent / "fixtures/handwritten.yaml").read_text()
    create_stack(account, "web", source)
    (account.work / "web.yaml").write_text(source)
    aws, bucket = account.client, {"Bucket": "uploads-live"}

    def expire(days):
        rule = {"ID": "scratch", "Status": "Enabled", "Filter": {"Prefix": "tmp/"}, "Expiration": {"Days": days}}
        aws("s3").put_bucket_lifecycle_configuration(**bucket, LifecycleConfiguration={"Rules": [rule]})

    expire(7)  # the emulator's stacks leave this out
    assert results(sync(account, "--check", "--json").succeeded()) == {}

    expire(3)
    aws("s3").delete_bucket_cors(**bucket)
    capacity = {"ReadCapacityUnits": 20, "WriteCapacityUnits": 5}
    table = aws("dynamodb").update_table(TableName="orders", ProvisionedThroughput=capacity)["TableDescription"]
    reads = allow(["dynamodb:GetItem", "dynamodb:Query"], table["TableArn"])
    uploads = policy(reads, allow("s3:GetObject", "arn:aws:s3:::uploads-live/*"))
    aws("iam").put_role_policy(RoleName="worker", PolicyName="data", PolicyDocument=uploads)
    variables = {"Variables": {"TABLE": "orders", "BUCKET": "uploads-live"}}
    aws("lambda").update_function_configuration(
        FunctionName="worker", MemorySize=512, Timeout=30, Environment=variables
    )
    aws("logs").put_retention_policy(logGroupName="/aws/lambda/worker", retentionInDays=90)
    worker = aws("lambda").get_function(FunctionName="worker")["Configuration"]["FunctionArn"]
    queue = f"arn:aws:sqs:{account.region}:{account.id}:alerts"
    alarm = load(account.work / "web.yaml")["Resources"]["Errors"]["Properties"]
    alarm |= {"Dimensions": [{"Name": "FunctionName", "Value": "worker"}], "Threshold": 5, "AlarmActions": [worker]}
    aws("cloudwatch").put_metric_alarm(**alarm)
    aws("events").put_rule(Name="nightly", ScheduleExpression="cron(0 4 * * ? *)")
    aws("events").put_targets(Rule="nightly", Targets=[{"Id": "alerts", "Arn": queue}])
    aws("ssm").put_parameter(Name="/shop/url", Type="String", Value="https://live.example.org", Overwrite=True)
    sync(account).succeeded()

    statement = """\
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub ${Uploads.Arn}/*
"""
    assert (account.work / "web.yaml").read_text() == replaced(
        source,
        ("Default: 256", "Default: 512"),
        ("Days: 30", "Days: 90"),
        ("7  # a week", "3  # a week"),
        (source[source.index("      CorsConfiguration") : source.index("\n  Orders:")], ""),
        ("ReadCapacityUnits: 5", "ReadCapacityUnits: 20"),
        ("GetItem\n", "GetItem\n                  - dynamodb:Query\n"),
        ("Orders.Arn\n", "Orders.Arn\n" + statement),
        ("          LEVEL: info\n", "          BUCKET: !Ref Uploads\n      Timeout: 30\n"),
        ("Threshold: 1", "Threshold: 5"),
        ("GreaterThanThreshold\n", "GreaterThanThreshold\n      AlarmActions:\n        - !GetAtt Worker.Arn\n"),
        ("cron(0 3", "cron(0 4"),
        ("Worker.Arn}\n", "Worker.Arn}\n        - {Id: alerts, Arn: !GetAtt Alerts.Arn}\n"),
        ('example.com"}', 'example.org"}'),
    )
    account.must(CFN_LINT, account.work / "web.yaml")
    sync(account, "--check").succeeded()


def test_resources_that_were_given_no_settings_need_no_edit(lab, request):
    account, path = lab.ministack_account("bare"), request.path.parent / "fixtures/bare.yaml"
    create_stack(account, "bare", path.read_text())
    assert results(sync(account, "--check", "--json", name="bare", template=path).succeeded()) == {}


ESTATES = {"shop": shop.build, "services": services.build, "servers": servers.build, "backends": backends.build}
ESTATES |= {name: systems.system(name).build for name in SYSTEMS}


@pytest.fixture
def own_lab(lab, tmp_path_factory):
    """Accounts in one emulator share bucket names, and this worker may have built the same estate already."""
    with open_lab(tmp_path_factory.mktemp("own-lab"), lab.cache) as own:
        yield own


@pytest.mark.full
@pytest.mark.parametrize("name", [f"own-{name}" for name in ESTATES])
def test_the_templates_of_an_untouched_estate_need_no_edit(own_lab, out, name):
    kind = name.removeprefix("own-")
    estate = ESTATES[kind](own_lab.account(name, systems.system(kind).region if kind in SYSTEMS else REGION))
    import_estate(estate, out, *CLOUDFORMATION, *estate.everything, "--no-modules")
    account, service, stacks = estate.account, StandIn(estate.account), Stacks(estate.account, out)
    home = [each["name"] for each in stacks.report["stacks"] if each["region"] == account.region]
    for own in home:
        listed = json.loads((out / f"{own}.import.json").read_text())
        ids = {each["LogicalResourceId"]: "|".join(each["ResourceIdentifier"].values()) for each in listed}
        declared = stacks.templates[own].get("Parameters", {})
        defaults = {key: str(each["Default"]) for key, each in declared.items() if "Default" in each}
        service.given(own, stacks.paths[own].read_text(), ids, parameters=defaults)
    runs = [sync(account, "--check", "--json", name=own, template=stacks.paths[own]) for own in home]
    # Some of these physical ids are in no form that a listing has, and such a resource must not seem deleted.
    changes = [change for run in runs for change in json.loads(run.stdout)["changes"]]
    assert [change for change in changes if change["kind"] != "added"] == []
