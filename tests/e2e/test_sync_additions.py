"""What people made by hand inside a project's systems joins its code, and nothing else does. One sync serves all."""

import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from lab.estates.seed import Estate, allow, pairs, tagged, tcp
from lab.judges import files
from lab.judges.plan import Plan, apply
from lab.product import UNPACED, Run, unclick_in

PROJECT = {
    "main.tf": """
        terraform {
          required_providers {
            aws = { source = "hashicorp/aws" }
          }
        }

        provider "aws" {
          region = "ap-northeast-1"
        }

        locals {
          name = "ferry-prod"
          tags = { Project = "ferry", Environment = "prod" }
        }

        module "network" {
          source = "./network"
        }

        module "kiosk_prod" {
          source = "./kiosk"
          name   = "kiosk-prod"
        }

        module "kiosk_dev" {
          source = "./kiosk"
          name   = "kiosk-dev"
        }
    """,
    "queues.tf": """
        resource "aws_sqs_queue" "work" {
          for_each = {
            bookings = 30
            refunds  = 60
          }

          name                       = "${local.name}-${each.key}"
          visibility_timeout_seconds = each.value
          tags                       = local.tags
        }
    """,
    "functions.tf": """
        resource "aws_iam_role" "notify" {
          name = "${local.name}-notify"
          assume_role_policy = jsonencode({
            Version   = "2012-10-17"
            Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
          })
        }

        resource "aws_cloudwatch_event_rule" "nightly" {
          name                = "${local.name}-nightly"
          schedule_expression = "rate(1 day)"
          role_arn            = aws_iam_role.notify.arn
        }
    """,
    "containers.tf": """
        resource "aws_ecs_cluster" "main" {
          name = local.name
        }

        resource "aws_ecs_task_definition" "web" {
          family = "${local.name}-web"
          # The release pipeline changes the image.
          container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 128, essential = true }])
        }

        resource "aws_ecs_service" "web" {
          name            = "web"
          cluster         = aws_ecs_cluster.main.id
          task_definition = aws_ecs_task_definition.web.arn
          desired_count   = 2
        }

        resource "aws_appautoscaling_target" "web" {
          service_namespace  = "ecs"
          resource_id        = "service/${aws_ecs_cluster.main.name}/${aws_ecs_service.web.name}"
          scalable_dimension = "ecs:service:DesiredCount"
          min_capacity       = 1
          max_capacity       = 9
        }
    """,
    "network/main.tf": """
        resource "aws_vpc" "this" {
          cidr_block = "10.80.0.0/16"
        }

        resource "aws_security_group" "gate" {
          name   = "gate"
          vpc_id = aws_vpc.this.id
        }
    """,
    "kiosk/main.tf": """
        variable "name" {
          type = string
        }

        resource "aws_sqs_queue" "tickets" {
          name = "${var.name}-tickets"
        }
    """,
}
SMALL = ("main.tf", "containers.tf", "network/main.tf", "kiosk/main.tf")
TAGS = {"Project": "ferry", "Environment": "prod"}


def applied(lab, name, only=tuple(PROJECT)):
    estate = Estate(lab.account(name))
    root = estate.account.work / "infra"
    for path in only:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(textwrap.dedent(PROJECT[path]).lstrip())
    apply(estate.account, root)
    return estate, root


def deploy(estate, image):
    containers = [{"name": "web", "image": image, "memory": 128, "essential": True}]
    revision = estate.aws("ecs").register_task_definition(family="ferry-prod-web", containerDefinitions=containers)
    arn = revision["taskDefinition"]["taskDefinitionArn"]
    estate.aws("ecs").update_service(cluster="ferry-prod", service="web", taskDefinition=arn)


def click_around(estate, root):
    state = json.loads((root / "terraform.tfstate").read_text())
    ids = {each["name"]: each["instances"][0]["attributes"] for each in state["resources"]}
    estate.queue("ferry-prod-emails", Attributes={"VisibilityTimeout": "90", "MaximumMessageSize": "262144"}, tags=TAGS)
    estate.queue("ferry-prod-slow", Attributes={"DelaySeconds": "15"}, tags=TAGS | {"Tier": "low"})
    estate.admit("office", ids["gate"]["id"], tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24"}]))
    prod_tickets = estate.arn("sqs", "kiosk-prod-tickets")
    redrive = json.dumps({"deadLetterTargetArn": prod_tickets, "maxReceiveCount": 3})
    estate.queue("receipts", Attributes={"RedrivePolicy": redrive})
    role = estate.role("scheduler", "events")
    estate.aws("events").put_rule(Name="ferry-prod-nightly", ScheduleExpression="rate(1 day)", RoleArn=role)
    runner = estate.role("service-role-x1", "lambda")
    environment = {"Variables": {"API_PASSWORD": "CANARY-ferry"}}
    estate.function("timetable", runner, Tags=TAGS, Environment=environment)
    deploy(estate, "web:2")
    estate.aws("ecs").update_service(cluster="ferry-prod", service="web", desiredCount=7)


def build_strangers(account, vpc):
    """Each shares something with the project, and none belongs to it."""
    others = Estate(account)
    others.security_group("analysts", vpc)
    others.aws("ec2").create_subnet(VpcId=vpc, CidrBlock="10.80.9.0/24", **tagged("subnet", {"Project": "payroll"}))
    others.queue("ferry-staging-bookings")
    others.queue("prod-exports")
    others.role("auditor", "ec2", Tags=pairs({"Environment": "prod"}))
    others.grant("auditor", "auditor", "read", allow("sqs:ReceiveMessage", others.arn("sqs", "ferry-prod-bookings")))
    others.topic("ferry-prod-alerts", Tags=pairs({"ManagedBy": "pulumi"}))
    others.table("payroll", "payroll", Tags=pairs({"Project": "payroll"}))


@dataclass
class Synced:
    estate: Estate
    root: Path
    run: Run
    plan: Plan

    def text(self, path):
        return " ".join((self.root / path).read_text().split())

    def address(self, kind, name):
        return self.plan.change(self.estate.entry(kind, name))["address"]


@pytest.fixture(scope="module")
def synced(lab):
    estate, root = applied(lab, "ferry")
    click_around(estate, root)
    [vpc] = estate.aws("ec2").describe_vpcs(Filters=[{"Name": "cidr", "Values": ["10.80.0.0/16"]}])["Vpcs"]
    build_strangers(estate.account, vpc["VpcId"])
    run = unclick_in(estate.account, root, "sync", "--json", *UNPACED).succeeded()
    return Synced(estate, root, run, Plan(estate.account, root))


def test_just_what_belongs_is_imported(synced):
    plan, manifest = synced.plan, synced.estate.manifest
    assert plan.missing(manifest) == []
    assert set(plan.strays(manifest)) & set(plan.imported()) == {"aws_ecs_task_definition.web_v2"}
    assert plan.literal_ids(files.code(synced.root)) == []
    assert synced.estate.account.run("terraform", "fmt", "-check", "-recursive", cwd=synced.root).stdout == ""


def test_what_cannot_belong_is_not_read_through_the_provider(synced):
    assert "dynamodb:DescribeContinuousBackups" not in {call.name for call in synced.run.calls}
    assert "sqs:GetQueueAttributes" in {call.name for call in synced.run.calls}


def test_a_sibling_joins_the_for_each_if_that_gives_its_settings(synced):
    assert synced.address("aws_sqs_queue", "ferry-prod-emails") == 'aws_sqs_queue.work["emails"]'
    assert "refunds = 60 emails = 90 }" in synced.text("queues.tf")


def test_a_block_uses_its_neighbours_locals(synced):
    assert '"aws_sqs_queue" "slow" { name = "${local.name}-slow" delay_seconds = 15' in synced.text("queues.tf")
    assert 'tags = merge(local.tags, { Tier = "low" })' in synced.text("queues.tf")


def test_a_rule_goes_into_the_module_that_has_its_group(synced):
    kind = "aws_vpc_security_group_ingress_rule"
    assert synced.address(kind, "office") == f"module.network.{kind}.gate_ssh"
    assert "security_group_id = aws_security_group.gate.id" in synced.text("network/main.tf")


def test_what_is_for_one_caller_stays_out_of_the_shared_module(synced):
    assert synced.address("aws_sqs_queue", "receipts") == "aws_sqs_queue.receipts"
    assert "deadLetterTargetArn = module.kiosk_prod.tickets_queue_arn" in synced.text("queues.tf")


def test_a_managed_resource_refers_to_the_role_that_it_now_has(synced):
    assert f"role_arn = {synced.address('aws_iam_role', 'scheduler')}.arn" in synced.text("functions.tf")


def test_a_function_brings_its_package_and_keeps_its_secret_out_of_git(synced):
    assert (synced.root / "files/timetable.zip").read_bytes().startswith(b"PK")
    assert "CANARY-ferry" in synced.text("secrets.auto.tfvars")
    assert files.leaked_secrets(synced.root) == []
    assert "CANARY" not in synced.run.stdout + synced.run.stderr
    assert "files/timetable.zip" in synced.text(".gitignore")


def test_a_deployment_ends_in_the_one_definition_and_is_not_rolled_back(synced):
    code = synced.text("containers.tf")
    assert code.count('resource "aws_ecs_task_definition"') == 1
    assert '# The release pipeline changes the image. container_definitions = jsonencode([{ name = "web"' in code
    assert 'image = "web:2"' in code and "task_definition = aws_ecs_task_definition.web_v2.arn" in code
    scaled, old = synced.plan.changed()
    assert scaled == "aws_ecs_service.web update desired_count"
    assert old.startswith("aws_ecs_task_definition.web forget")


def test_an_autoscaled_count_stays_as_it_is_in_the_code(synced):
    assert "desired_count = 2" in synced.text("containers.tf")
    changes = json.loads(synced.run.stdout)["changes"]
    assert [each["setting"] for each in changes if each["result"] == "controlled"] == ["desired_count"]


def test_a_second_sync_finds_nothing(synced):
    unclick_in(synced.estate.account, synced.root, "sync", "--check", *UNPACED).succeeded()


def test_append_adds_no_second_definition_and_keeps_the_deployment(lab):
    estate, root = applied(lab, "appended", only=SMALL)
    deploy(estate, "web:2")
    before = files.contents(root)
    for said in ("New files: web_service_override.tf", "Nothing to add"):
        run = unclick_in(estate.account, root, "import", "aws", "--append", "--resources", "ecs", *UNPACED).succeeded()
        assert said in run.stderr
    assert [name for name, text in files.contents(root).items() if before.get(name) != text] == [
        "web_service_override.tf"
    ]
    assert Plan(estate.account, root).changed() == []


@pytest.mark.full
def test_each_further_deployment_is_followed_whether_or_not_the_last_was_applied(lab):
    estate, root = applied(lab, "deployments", only=SMALL)
    containers = root / "containers.tf"
    containers.write_text(containers.read_text().replace("  # The release", "  skip_destroy = true\n  # The release"))
    apply(estate.account, root)
    for number, is_applied in [(2, False), (3, True), (4, True)]:
        deploy(estate, f"web:{number}")
        unclick_in(estate.account, root, "sync", *UNPACED).succeeded()
        faults = [fault.split()[1:] for fault in Plan(estate.account, root).changed()]
        assert [fault for fault in faults if fault[0] != "forget"] == [["update", "skip_destroy"]]
        assert f'"web:{number}"' in (root / "containers.tf").read_text()
        if is_applied:
            apply(estate.account, root)
