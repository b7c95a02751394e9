"""The shop's code as its owner lives with it: in either tool, and after controllers have moved things."""

import json
import re
from dataclasses import replace

import pytest

from lab.gateway import rules
from lab.judges import files
from lab.judges.plan import Plan


def planned_before(plan, shop, kind, name):
    return plan.change(shop.estate.entry(kind, name))["change"]["before"]


def test_folder_has_the_promised_files(shop):
    promised = {"imports.tf", "secrets.auto.tfvars", "README.md", ".gitignore", "report.json", "report.html"}
    assert promised <= files.contents(shop.root).keys()
    assert [path.name for path in shop.root.glob("*.tf") if files.IMPORT_BLOCK.search(path.read_text())] == [
        "imports.tf"
    ]


def test_run_names_the_account_and_the_next_command(shop):
    assert shop.account.id in shop.run.stderr
    assert "terraform plan" in shop.run.stderr


def test_provider_is_pinned_and_holds_no_endpoint_or_key(shop):
    provider = shop.plan.configuration["provider_config"]["aws"]
    assert provider["full_name"].endswith("/hashicorp/aws")
    assert "6.46" in provider["version_constraint"]
    assert not {"endpoints", "access_key", "secret_key"} & provider.get("expressions", {}).keys()
    assert shop.code.count(shop.account.id) == 1
    assert shop.account.id in (shop.root / "terraform.tfvars").read_text()


def test_opentofu_also_plans_only_imports(shop, out):
    plan = Plan(shop.account, files.copy(shop.root, out), "tofu")
    assert plan.missing(shop.estate.manifest) == []
    assert plan.unclean() == []


def test_later_apply_keeps_a_blue_green_deployment(shop, out):
    blue, green = (shop.estate.id("aws_lb_target_group", colour) for colour in ("blue", "green"))
    swapped = {blue.encode(): green.encode(), green.encode(): blue.encode()}

    def swap(call, send):
        reply = send(call)
        return replace(reply, body=re.sub(b"|".join(swapped), lambda found: swapped[found[0]], reply.body))

    def next_revision(_, data):
        for service in data["services"]:
            service["taskDefinition"] = service["taskDefinition"].removesuffix(":1") + ":2"

    with (
        shop.gateway.during("elasticloadbalancing:DescribeRules", swap),
        shop.gateway.during("ecs:DescribeServices", swap),
        shop.gateway.during("ecs:DescribeServices", rules.rewritten(next_revision)),
    ):
        plan = Plan(shop.account, files.copy(shop.root, out))
    assert green in json.dumps(planned_before(plan, shop, "aws_lb_listener_rule", "blue"))
    assert planned_before(plan, shop, "aws_ecs_service", "web")["task_definition"].endswith(":2")
    assert plan.unclean() == []


@pytest.mark.full
def test_later_apply_keeps_a_scaling_action(shop, out):
    more_instances = rules.rewritten(lambda _, data: data["AutoScalingGroups"][0].update(DesiredCapacity=2))
    more_tasks = rules.rewritten(lambda _, data: data["services"][0].update(desiredCount=3))
    with (
        shop.gateway.during("autoscaling:DescribeAutoScalingGroups", more_instances),
        shop.gateway.during("ecs:DescribeServices", more_tasks),
    ):
        plan = Plan(shop.account, files.copy(shop.root, out))
    assert planned_before(plan, shop, "aws_autoscaling_group", "batch")["desired_capacity"] == 2
    assert planned_before(plan, shop, "aws_ecs_service", "web")["desired_count"] == 3
    assert plan.unclean() == []


def test_service_waits_for_the_rule_that_attaches_its_target_group(shop):
    service, rule = shop.resource("aws_ecs_service", "web"), shop.resource("aws_lb_listener_rule", "blue")
    assert rule.address in shop.plan.waits_for(service.address)


def test_deployment_group_keeps_its_blue_green_settings(shop):
    group = shop.resource("aws_codedeploy_deployment_group", "web")
    (settings,) = group.written("blue_green_deployment_config")
    assert settings["terminate_blue_instances_on_deployment_success"][0]["termination_wait_time_in_minutes"] == 5
    assert group.written("deployment_style")[0]["deployment_type"] == "BLUE_GREEN"
    routed = [
        ("aws_lb_target_group", "blue"),
        ("aws_lb_target_group", "green"),
        ("aws_lb_listener", "https"),
        ("aws_lb_listener", "test"),
    ]
    assert {shop.address(*each) for each in routed} <= group.references("load_balancer_info")


def test_resources_that_hold_data_cannot_be_destroyed(shop):
    for kind, name in (("aws_db_instance", "db"), ("aws_s3_bucket", "assets"), ("aws_dynamodb_table", "sessions")):
        assert files.PREVENT_DESTROY.search(shop.resource(kind, name).text), kind
