"""A listener that was deleted and made again in the console comes back into its stack, in the stand-in."""

import itertools
import json

import pytest

from lab.estates import balancers
from lab.estates.seed import Estate
from lab.judges.failure import unclear
from lab.product import CLOUDFORMATION, unclick
from lab.stack_commands import stack, writes
from lab.stand_in.changes import parse
from lab.stand_in.service import StandIn

TEMPLATE = """\
Parameters:
  Balancer: {Type: String}
Resources:
  Logs:
    Type: AWS::Logs::LogGroup
  # What the pipeline deploys.
  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Port: 80
      Protocol: HTTP
      DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
  Rule:
    Type: AWS::ElasticLoadBalancingV2::ListenerRule
    DeletionPolicy: Delete
    Properties:
      ListenerArn: !Ref Listener
      Priority: 7
      Conditions: [{Field: host-header, HostHeaderConfig: {Values: [app.example.com]}}]
      Actions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "200"}}]
  Service:
    Type: AWS::ECS::Service
    DependsOn: Rule
    Properties: {Cluster: main, ServiceName: app}
Outputs:
  Listener:
    Value: !Ref Listener
    Export: {Name: web-listener}
"""
UNIMPORTABLE = "  Extra:\n    Type: AWS::ElasticLoadBalancingV2::ListenerCertificate\n    DependsOn: Listener\n"
SETTINGS = {"Tags": [{"Key": "pipeline", "Value": "web"}], "RoleARN": "arn:aws:iam::111122223333:role/deploy"}
ADOPT = ("adopt", "--stack", "web", "--recreated")


def respond(status):
    return [{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": status, "ContentType": "text/plain"}}]


class Case:
    def __init__(self, lab, template=TEMPLATE):
        self.estate = estate = Estate(lab.account("recreated"))
        self.account, self.elb, self.service = estate.account, estate.aws("elbv2"), StandIn(estate.account)
        self.journal = self.account.work / "web.journal.json"
        created = self.elb.create_load_balancer(Name="web", Subnets=estate.network("web", "10.70").subnets)
        self.balancer = created["LoadBalancers"][0]["LoadBalancerArn"]
        ecs = estate.aws("ecs")
        ecs.create_cluster(clusterName="main")
        ecs.register_task_definition(family="app", containerDefinitions=[{"name": "app", "image": "a", "memory": 64}])
        service = ecs.create_service(cluster="main", serviceName="app", taskDefinition="app", desiredCount=0)["service"]
        ids = {"Logs": "web-logs", "Service": service["serviceArn"], **self.listen(80)}
        ids = {name: ids.get(name, name) for name in parse(template)["Resources"]}
        self.stack = self.service.given("web", template, ids, parameters={"Balancer": self.balancer}, settings=SETTINGS)
        self.elb.delete_listener(ListenerArn=ids["Listener"])

    def listen(self, port):
        listener = balancers.listener(self.estate, str(port), self.balancer, port, "HTTP", *respond("404"))
        host = {"Field": "host-header", "HostHeaderConfig": {"Values": ["app.example.com"]}}
        created = self.elb.create_rule(ListenerArn=listener, Priority=7, Conditions=[host], Actions=respond("200"))
        return {"Listener": listener, "Rule": created["Rules"][0]["RuleArn"]}

    def run(self, *options, **more):
        return stack(self.account, *ADOPT, *options, **more)

    def assert_restored(self, run, replacements):
        assert run.status == 0, run.stderr
        assert (self.stack.status, self.stack.settings, self.service.deleted) == ("UPDATE_COMPLETE", SETTINGS, [])
        assert replacements.items() <= self.stack.physical_ids.items()
        assert self.stack.physical_ids.keys() == self.stack.template["Resources"].keys()
        assert self.stack.exports() == {"web-listener": "Listener"}
        assert not self.journal.exists()


@pytest.fixture
def case(lab):
    return Case(lab)


def test_listener_comes_back_with_its_rule_its_export_and_what_waits_for_them(case):
    case.listen(8080)
    replacements = case.listen(80)
    run = case.run("--yes")
    case.assert_restored(run, replacements)
    steps = [{(each["Action"], each["LogicalResourceId"]) for each in changes} for changes in case.service.executed]
    moved = ("Listener", "Rule", "Service")
    assert steps == [
        {("Modify", name) for name in ("Logs", *moved)},
        {("Remove", name) for name in moved},
        {("Import", name) for name in moved},
        {("Modify", "Logs")},
    ]
    assert "Pause the pipeline" in run.stderr
    added = "DeletionPolicy"
    kept = [
        [line for line in text.splitlines() if not line.strip().startswith(added)]
        for text in (TEMPLATE, case.stack.body)
    ]
    assert kept[0] == kept[1]


def test_a_rule_that_was_adopted_into_the_stack_comes_back_with_its_listener(case, out):
    def add_rule(listener):
        path = {"Field": "path-pattern", "PathPatternConfig": {"Values": ["/old"]}}
        made = case.elb.create_rule(ListenerArn=listener, Priority=9, Conditions=[path], Actions=respond("410"))
        return made["Rules"][0]["RuleArn"]

    case.stack.physical_ids |= (first := case.listen(80))
    rule = add_rule(first["Listener"])
    assert f"ListenerRule {rule} is in no stack" in stack(case.account, "drift", "web").stdout
    unclick(case.account, "import", "aws", *CLOUDFORMATION, "--resources", "aws_lb_listener_rule", out=out)
    assert stack(case.account, "adopt", out, "--stack", "web", "--yes").status == 0
    (name,) = (name for name, own in case.stack.physical_ids.items() if own == rule)
    assert case.stack.template["Resources"][name]["Properties"]["ListenerArn"] == {"Ref": "Listener"}

    case.elb.delete_listener(ListenerArn=first["Listener"])
    second = case.listen(80)
    second[name] = add_rule(second["Listener"])
    case.assert_restored(case.run("--yes"), second)


def test_after_a_kill_at_any_write_the_same_command_carries_on(lab):
    for write in itertools.count(1):
        replacements = (case := Case(lab)).listen(80)
        first = case.run("--yes", kill_at_write=write)
        if first.status == 0:
            break
        if "CreateChangeSet" in writes(first):
            assert json.loads(case.journal.read_text())["template"] == TEMPLATE
            assert case.journal.stat().st_mode & 0o077 == 0
        case.assert_restored(case.run("--yes"), replacements)
        assert len(case.service.executed) == 4
    assert write > 9


def test_a_doubtful_match_is_asked_about_and_never_guessed(case):
    first, second = case.listen(8080), case.listen(8081)
    assert unclear(case.run("--yes"), "in doubt: name it with --match Listener=ID") == []
    assert case.service.executed == []
    asked = case.run("--dry-run", typed="1\n")
    assert all(f"{each['Listener']}, which differs in Port" in asked.stderr for each in (first, second))
    assert (asked.status, writes(asked), case.journal.exists()) == (0, [], False)
    case.assert_restored(case.run("--yes", "--match", f"Listener={second['Listener']}"), second)


def test_an_export_in_use_is_refused_beforehand(case):
    case.listen(80)
    case.service.given(
        "other", "Resources: {It: {Type: AWS::SNS::Topic, Properties: {DisplayName: !ImportValue web-listener}}}", {}
    )
    run = case.run("--yes")
    assert (unclear(run, "web-listener.*in use by other"), writes(run)) == ([], ["DetectStackDrift"])


@pytest.mark.parametrize(
    ("template", "about"),
    [
        ("Transform: AWS::Serverless-2016-10-31\n" + TEMPLATE, "has a Transform"),
        (TEMPLATE.replace("Outputs:", UNIMPORTABLE + "Outputs:"), "Extra depends on .* cannot be imported"),
    ],
    ids=["transform", "dependant"],
)
def test_a_stack_that_cannot_be_mended_is_refused_beforehand(lab, template, about):
    (case := Case(lab, template)).listen(80)
    run = case.run("--yes")
    assert (unclear(run, about), "CreateChangeSet" in writes(run), case.journal.exists()) == ([], False, False)


def test_without_a_replacement_nothing_is_changed(case):
    assert (unclear(case.run("--yes"), "no replacement was found"), case.service.executed) == ([], [])


def test_a_policy_that_does_not_read_back_stops_the_removal(case):
    case.listen(80)

    def forget_policy(call, send):
        case.stack.body = TEMPLATE
        return send(call)

    with case.account.gateway.during("cloudformation:GetTemplate", forget_policy):
        run = case.run("--yes")
    assert (unclear(run, "did not take DeletionPolicy: Retain"), len(case.service.executed)) == ([], 1)


def test_a_pipeline_that_deployed_meanwhile_is_noticed(case):
    case.listen(80)
    case.run("--yes", kill_at_write=2)
    case.stack.body = TEMPLATE.replace("  Logs:\n", "  Logs:\n    Properties: {RetentionInDays: 3}\n")
    assert (unclear(case.run("--yes"), "has changed since"), case.service.executed) == ([], [])


def test_a_stack_of_nothing_else_gets_a_placeholder(lab):
    case = Case(lab, TEMPLATE.replace("  Logs:\n    Type: AWS::Logs::LogGroup\n", ""))
    replacements = case.listen(80)
    case.assert_restored(case.run("--yes"), replacements)
    assert case.stack.physical_ids.keys() == {"Listener", "Rule", "Service"}


def test_a_journal_of_version_1_is_carried_on(case, request):
    replacements = case.listen(80)
    text = (request.path.parent / "fixtures/v1/recreated.journal.json").read_text()
    case.journal.write_text(text.replace("LISTENER", replacements["Listener"]).replace("RULE", replacements["Rule"]))
    case.stack.body = json.loads(text)["template"]
    del case.stack.physical_ids["Service"]
    case.assert_restored(case.run("--yes"), replacements)


def test_settling_changes_one_inert_resource_and_never_the_service(case):
    case.stack.status = "IMPORT_COMPLETE"
    assert writes(stack(case.account, "settle", "web", "--dry-run")) == []
    run = stack(case.account, "settle", "web", "--yes")
    assert (run.status, case.stack.status) == (0, "UPDATE_COMPLETE"), run.stderr
    assert [[(each["LogicalResourceId"], each["Scope"][0]) for each in step] for step in case.service.executed] == [
        [("Logs", "Metadata")]
    ]
    assert writes(stack(case.account, "settle", "web", "--yes")) == []

    lively = "Resources: {A: {Type: AWS::ECS::Service}, B: {Type: Custom::B}, C: {Type: AWS::CloudFormation::Stack}}"
    case.service.given("lively", lively, {name: name for name in "ABC"}).status = "IMPORT_COMPLETE"
    run = stack(case.account, "settle", "lively", "--yes")
    assert (unclear(run, "no resource whose Metadata is safe"), writes(run)) == ([], [])
