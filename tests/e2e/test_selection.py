"""`--resources`, `--excludes`, `--tag` and `--from` take what they say, and the same whether scanning or generating."""

import json
import re
import tomllib
from functools import cache

import pytest

from lab.estates.seed import Estate, allow, tagged
from lab.gateway import rules
from lab.judges import files
from lab.judges.failure import unclear
from lab.judges.plan import Plan
from lab.judges.policy import Policy
from lab.product import PARTIAL, WRONG_USAGE, import_estate, unclick, unclick_in

QUEUES = ("--resources", "sqs")
WITHOUT_FOUNDATIONS = ("--excludes", "service:vpc,sg,aws_iam_role,aws_iam_user,aws_s3_bucket,kms,sqs,logs,alb")
ONLY_USERS = (
    "--resources",
    "aws_*_role_policy,aws_s3_bucket_policy,aws_lb_listener,aws_route53_record,*_alias,*_alarm",
)
TAGGED = ("--tag", "Project=shop", "--tag", "Name=shop-dev-assets")
BALANCER = ("--from", "shop-dev-alb")

BUCKET = {
    f"aws_s3_bucket{part}"
    for part in ("", "_versioning", "_policy", "_lifecycle_configuration", "_public_access_block")
}
RULES = {"aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"}
ROLE = {"aws_iam_role", "aws_iam_role_policy", "aws_iam_role_policy_attachment"}


@pytest.fixture(scope="module")
def import_shop(shop, tmp_path_factory):
    @cache
    def run(*options):
        return import_estate(shop.estate, tmp_path_factory.mktemp("selected") / "generated", *options).succeeded()

    return run


@pytest.fixture
def generate(shop, shop_snapshot, out):
    return lambda *options: unclick(shop.account, "generate", shop_snapshot, *options, out=out)


def taken(run):
    return {(each["type"], each["id"]) for each in run.succeeded().report["resources"]}


def of_types(run, kinds):
    return {(kind, import_id) for kind, import_id in taken(run) if kind in kinds}


def made(estate, **names):
    """The resources with these names in the manifest, by type."""
    return {(kind, estate.id(kind, name)) for kind, listed in names.items() for name in listed.split()}


def variables(run):
    return tomllib.loads((run.out / "terraform.tfvars").read_text())


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ("--resources aws_sqs_queue,aws_vpc", {"aws_sqs_queue", "aws_vpc"}),
        ("--resources aws_db_*", {"aws_db_instance", "aws_db_parameter_group", "aws_db_subnet_group"}),
        ("--resources ec2_instance --resources nacl", {"aws_instance", "aws_network_acl"}),
        ("--resources service:ecs", {"aws_ecs_cluster", "aws_ecs_service", "aws_ecs_task_definition"}),
        ("--resources service:elbv2 --excludes aws_lb", {"aws_lb_target_group"}),
        ("--resources aws_security_group_rule", RULES),
        ("--resources aws_security_group", {"aws_security_group", *RULES}),
        ("--resources aws_s3_bucket", BUCKET),
        ("--resources aws_s3_bucket --excludes aws_s3_bucket_policy", BUCKET - {"aws_s3_bucket_policy"}),
        ("--resources aws_s3_bucket_policy", {"aws_s3_bucket_policy"}),
        ("--resources aws_lb", {"aws_lb", "aws_lb_listener", "aws_lb_listener_rule"}),
        ("--resources iam --excludes aws_iam_user,aws_iam_group,*_profile", {"aws_iam_policy", *ROLE}),
    ],
)
def test_names_select_their_types_with_their_companions(shop, generate, options, kinds):
    selected = taken(generate(*options.split()))
    assert selected == of_types(shop.run, kinds)
    assert {kind for kind, _ in selected} == kinds


def test_excludes_leaves_the_rest_without_the_companions(shop, generate):
    left_out = taken(shop.run) - taken(generate("--excludes", "aws_iam_role,s3,service:sqs"))
    assert left_out == of_types(shop.run, {"aws_sqs_queue", *ROLE, *BUCKET})


def test_replaced_type_stands_for_its_successors_and_says_so(shop, generate):
    run = generate("--resources", "aws_iam_policy_attachment")
    assert taken(run) == of_types(shop.run, {f"aws_iam_{kind}_policy_attachment" for kind in ("group", "role", "user")})
    assert "aws_iam_policy_attachment is not written: it revokes" in run.stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--resources=vpc,aws_sqs_queu", "did you mean 'aws_sqs_queue'"),
        ("--resources=sqs_queue", "did you mean 'aws_sqs_queue'"),
        ("--resources=ec2_instances", "did you mean 'ec2_instance'"),
        ("--resources=service:lamda", "did you mean 'service:lambda'"),
        ("--resources=aws_sqz_*", "did you mean 'aws_sqs_*'"),
        ("--excludes=route35", "did you mean 'route53'"),
        ("--resources=", "`unclick types aws`"),
        ("--resources=qldb", "cannot import 'qldb'"),
        ("--resources=service:groundstation", "does not cover 'service:groundstation'"),
        ("--resources=sqs --excludes=aws_sqs_*", "leaves none"),
        ("--tag==web", "a tag needs a key"),
    ],
)
def test_wrong_name_is_refused_before_any_call(shop, out, options, advice):
    run = import_estate(shop.estate, out, *options.split())
    assert advice in run.stderr
    assert (run.status, run.calls, list(out.parent.iterdir())) == (WRONG_USAGE, [], [])


def test_tags_select_what_has_all_of_them_with_its_companions(shop, import_shop):
    assert taken(import_shop(*TAGGED)) == of_types(shop.run, BUCKET)


def test_tag_without_a_value_takes_any(shop, generate):
    kinds = "aws_iam_role,aws_iam_group,aws_db_subnet_group,aws_db_parameter_group,aws_autoscaling_group"
    having = {*ROLE, "aws_db_subnet_group", "aws_autoscaling_group", "aws_autoscaling_policy"}
    assert taken(generate("--tag", "Environment", "--resources", kinds)) == of_types(shop.run, having)


@pytest.mark.parametrize("tag", ["Environment=prod", "Environment=", "environment"])
def test_tag_that_nothing_has_selects_nothing_and_says_so(generate, tag):
    run = generate("--tag", tag)
    assert taken(run) == set()
    assert "matches nothing" in run.stderr


def test_tags_are_found_without_the_tagging_api(shop, import_shop, out):
    with shop.gateway.during("tagging:GetResources", rules.denied):
        run = import_estate(shop.estate, out, *TAGGED, "--resources", "s3,sqs")
    assert "tagging:GetResources" in {call.name for call in run.calls}
    assert taken(run) == taken(import_shop(*TAGGED))


def test_load_balancer_brings_what_it_needs_and_what_is_behind_it(shop, import_shop):
    selected = taken(import_shop(*BALANCER))
    own = made(shop.estate, aws_lb="alb", aws_lb_listener="http https test", aws_lb_listener_rule="blue green")
    needed = made(
        shop.estate,
        aws_acm_certificate="web",
        aws_security_group="alb",
        aws_subnet="public-a public-c",
        aws_route_table="public",
        aws_internet_gateway="main",
        aws_vpc="main",
    )
    behind = made(
        shop.estate,
        aws_lb_target_group="blue green",
        aws_ecs_service="web",
        aws_ecs_cluster="main",
        aws_ecs_task_definition="web",
        aws_iam_role="task",
        aws_iam_role_policy="task-app-access",
        aws_db_instance="db",
        aws_sqs_queue="jobs jobs-dlq",
    )
    assert (own | needed | behind) - selected == set()


def test_load_balancer_leaves_its_users_and_its_neighbours(shop, import_shop):
    users = made(
        shop.estate, aws_cloudfront_distribution="web", aws_route53_record="app", aws_cloudwatch_metric_alarm="alb-5xx"
    )
    neighbours = made(
        shop.estate, aws_lb="nlb", aws_lb_target_group="tcp", aws_instance="bastion", aws_iam_role="worker ec2"
    )
    assert users | neighbours <= taken(shop.run) - taken(import_shop(*BALANCER))


def test_seeds_are_ids_arns_or_names_and_add_up(shop, out):
    estate = shop.estate
    seeds = (estate.id("aws_subnet", "public-a"), estate.queue_arn, "shop-dev-sessions", "shop-dev-public-c")
    run = import_estate(estate, out, *(f"--from={seed}" for seed in seeds), "--excludes", "route_table,service:iam")
    assert taken(run) == made(
        estate,
        aws_subnet="public-a public-c",
        aws_vpc="main",
        aws_sqs_queue="jobs jobs-dlq",
        aws_dynamodb_table="sessions",
    )


def test_excludes_ends_the_walk_and_resources_filters_its_result(shop, generate):
    queues = (*BALANCER, *QUEUES)
    assert taken(generate(*queues)) == made(shop.estate, aws_sqs_queue="jobs jobs-dlq")
    assert taken(generate(*queues, "--excludes", "aws_ecs_service")) == set()


def test_seed_that_matches_nothing_is_an_error(shop, out):
    run = import_estate(shop.estate, out, *BALANCER, "--from", "shop-dev-albb", "--excludes", "service:ec2,iam")
    assert unclear(run, f"--from shop-dev-albb matches no resource in {shop.estate.region}") == []
    assert list(out.parent.iterdir()) == []


def test_seed_that_is_skipped_is_an_error_with_the_reason(shop, generate):
    (default,) = (note["id"] for note in shop.run.report["notes"] if note.get("type") == "aws_vpc")
    assert unclear(generate("--from", default), f"{default} is left out: AWS's default VPC") == []


def test_name_of_unrelated_resources_is_an_error_that_lists_them(shop, generate):
    run = generate("--from", "shop-dev-web")
    assert unclear(run, "give the id of one") == []
    assert shop.estate.id("aws_ecs_task_definition", "web") in run.stderr


@pytest.mark.parametrize(
    "options", [WITHOUT_FOUNDATIONS, pytest.param(ONLY_USERS, marks=pytest.mark.full)], ids=["excluded", "named"]
)
def test_what_is_unselected_becomes_a_variable_and_the_plan_only_imports(shop, import_shop, tmp_path, options):
    run = import_shop(*options)
    root = files.copy(run.out, tmp_path / "planned")
    plan = Plan(shop.account, root)
    assert plan.unclean() == []
    assert len(plan.changes) == len(taken(run))
    estate = shop.estate
    names = {estate.bucket_arn, estate.queue_arn.rpartition(":")[2], estate.targets["blue"].partition("/")[2]}
    assert names <= {*variables(run).values()}
    assert [name for name, value in variables(run).items() if shop.account.id in value] == ["account_id"]
    (root / "terraform.tfvars").unlink()
    assert shop.plan.literal_ids(files.code(root)) == []


def test_companions_without_their_owners_and_their_variables_get_telling_names(import_shop):
    run = import_shop(*ONLY_USERS)
    labels = {each["address"] for each in run.report["resources"] if each["type"] == "aws_lb_listener"}
    assert labels == {f"aws_lb_listener.{label}" for label in ("http", "http_8080", "https", "tcp")}
    assert {"shop_dev_alb_load_balancer_id", "shop_dev_blue_target_group_id", "zone_id"} <= variables(run).keys()


def test_part_of_an_unselected_resource_derives_from_its_variable(shop, import_shop):
    run = import_shop(*ONLY_USERS)
    assert variables(run)["table_name"] == shop.estate.table_arn.rpartition("/")[2]
    for part in (':table/${var.table_name}/index/*"', '"${var.bucket_arn}/*"'):
        assert part in files.code(run.out)


def test_default_vpc_stays_a_data_source(lab, out):
    estate = Estate(lab.account("default-vpc"))
    (vpc,) = estate.aws("ec2").describe_vpcs()["Vpcs"]
    estate.security_group("web", vpc["VpcId"], **tagged("security-group", {"team": "web"}))
    import_estate(estate, out, "--tag", "team=web", "--resources", "sg,vpc").succeeded()
    assert re.search(r"vpc_id\s*= data\.aws_vpc\.default\.id", files.code(out))


def test_selection_by_type_calls_only_its_service(import_shop):
    calls = import_shop(*QUEUES).calls
    assert {call.name for call in calls if call.service != "sqs"} == {
        "sts:GetCallerIdentity",
        "cloudformation:ListStacks",
    }
    assert {call.region for call in calls} == {"ap-northeast-1"}


@pytest.mark.parametrize(
    ("options", "needless"),
    [
        (TAGGED, {"ec2:DescribeVpcAttribute", "elasticloadbalancing:DescribeLoadBalancerAttributes"}),
        (BALANCER, {"s3:GetBucketPolicy", "lambda:GetFunction", "cloudfront:GetDistribution", "iam:GetUser"}),
    ],
    ids=["tag", "from"],
)
def test_what_cannot_be_selected_is_listed_but_not_read(shop, import_shop, options, needless):
    whole, narrow = ({call.name for call in run.calls} for run in (shop.run, import_shop(*options)))
    assert needless - (whole - narrow) == set()


def test_denial_counts_only_within_the_selection(shop, tmp_path, out):
    snapshot = tmp_path / "denied.json"
    with shop.gateway.during("sns:ListTopics", rules.denied):
        assert unclick(shop.account, "scan", "aws", "--resources", "sqs,sns", out=snapshot).status == PARTIAL
    statuses = [unclick(shop.account, "generate", snapshot, "--resources", r, out=out).status for r in ("sqs", "sns")]
    assert statuses == [0, PARTIAL]


@pytest.fixture(scope="module")
def teams(lab):
    """Each of two teams has a queue, a role with a policy, and a VPC."""
    estate = Estate(lab.account("teams"))
    for team in ("web", "data"):
        estate.queue(team, tags={"team": team})
        estate.role(team, "ec2", Tags=[{"Key": "team", "Value": team}])
        estate.grant(team, team, "own", allow("s3:Get*", "*"))
        vpc = estate.aws("ec2").create_vpc(CidrBlock="10.0.0.0/16", **tagged("vpc", {"team": team}))["Vpc"]["VpcId"]
        estate.record("aws_vpc", team, vpc)
    return estate


@pytest.mark.full(but="sqs:GetQueueAttributes")
@pytest.mark.parametrize("failing", ["sqs:GetQueueAttributes", "iam:ListRolePolicies", "ec2:DescribeVpcAttribute"])
def test_a_failure_counts_under_a_tag_only_if_its_resource_may_have_it(teams, tmp_path, failing):
    def deny_the_data_teams(call, send):
        is_theirs = call.mentions("data") or call.mentions(teams.id("aws_vpc", "data"))
        return rules.denied(call, send) if is_theirs else send(call)

    account, snapshot = teams.account, tmp_path / "all.json"
    with account.gateway.during(failing, deny_the_data_teams):
        assert unclick(account, "scan", "aws", "--format", "terraform", out=snapshot).status == PARTIAL
        for team, status in (("web", 0), ("data", PARTIAL)):
            for command in (("import", "aws"), ("generate", snapshot)):
                run = unclick(account, *command, "--tag", f"team={team}", out=tmp_path / f"{team}-{command[0]}")
                assert run.status == status, run.stderr


def test_diff_takes_nothing_that_a_selection_left_out_for_removed(teams, tmp_path):
    whole, narrow = tmp_path / "whole.json", tmp_path / "narrow.json"
    unclick(teams.account, "scan", "aws", out=whole).succeeded()
    unclick(teams.account, "scan", "aws", "--tag", "team=web", out=narrow).succeeded()
    run = unclick_in(teams.account, tmp_path, "diff", whole, narrow, "--json")
    assert (run.status, json.loads(run.stdout)["removed"]) == (0, [])
    assert teams.id("aws_sqs_queue", "data") in [gap["id"] for gap in json.loads(run.stdout)["not_compared"]]


def test_the_report_names_the_services_that_were_not_searched(shop):
    (note,) = shop.run.notes("uncovered", "were not looked at")
    assert "--long-tail" in note["reason"] and "GameLift" in note["reason"] and "SQS" not in note["reason"]


@pytest.mark.parametrize("options", [QUEUES, WITHOUT_FOUNDATIONS, ONLY_USERS, TAGGED, BALANCER], ids=" ".join)
def test_selecting_at_generate_equals_selecting_at_import(import_shop, generate, options):
    assert files.differences(import_shop(*options).out, generate(*options).succeeded().out) == []


def test_narrow_scan_then_generate_equals_import_and_keeps_only_its_own_secrets(shop, import_shop, tmp_path, out):
    snapshot = tmp_path / "narrow.json"
    unclick(shop.account, "scan", "aws", *BALANCER, out=snapshot).succeeded()
    unclick(shop.account, "generate", snapshot, out=out).succeeded()
    assert files.differences(import_shop(*BALANCER).out, out) == []
    assert {*re.findall(r"CANARY[\w-]+", (tmp_path / "secrets.narrow.json").read_text())} == {"CANARY-ecs-env"}


@pytest.mark.parametrize("options", [QUEUES, WITHOUT_FOUNDATIONS, ONLY_USERS, TAGGED, BALANCER], ids=" ".join)
def test_the_policy_of_a_selection_allows_its_calls(shop, import_shop, options):
    assert Policy(shop.account, "--format", "terraform", "--exact", *options).lacks(import_shop(*options).calls) == []


@pytest.mark.parametrize("options", [("--resources", "sqs,vpc,aws_s3_bucket"), TAGGED], ids=["by type", "by tag"])
def test_list_shows_what_an_import_takes(shop, import_shop, tmp_path, options):
    run = unclick_in(shop.account, tmp_path, "list", "aws", "--region", shop.estate.region, *options, "--json")
    assert run.status == 0, run.stderr
    listed = json.loads(run.stdout)["resources"]
    assert any(call.is_providers for call in run.calls) == (options == TAGGED)
    assert not any(call.writes for call in run.calls) and list(tmp_path.iterdir()) == []
    imported = import_shop(*options).report["resources"]
    assert sorted((each["type"], each["id"]) for each in listed) == sorted((r["type"], r["id"]) for r in imported)
    assert any(each.get("name", "").startswith("shop-dev") for each in listed)
