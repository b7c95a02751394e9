"""`--append` adds to a project that has been applied: the plan only imports, and no old file changes."""

import json
import textwrap

import pytest

from lab.estates import halves
from lab.estates.seed import Estate, tagged, tcp
from lab.judges import files
from lab.judges.plan import Plan, apply, pending
from lab.product import import_estate, unclick_in


def appended(estate, root, *options):
    """The new files by name. All others must be as they were."""
    before = files.contents(root)
    unclick_in(estate.account, root, "import", "aws", "--append", *options).succeeded()
    after = files.contents(root)
    assert [name for name in before if before[name] != after.get(name)] == []
    return {name: text for name, text in after.items() if name not in before}


def code_in(new):
    return files.IMPORT_BLOCK.sub("", "\n".join(text.decode() for name, text in new.items() if name.endswith(".tf")))


def test_the_second_half_joins_the_first(lab):
    estate = halves.build(lab.account("halves"))
    root = estate.account.work / "infra"
    first = import_estate(estate, root, "--resources", "vpc,subnet,sg,sns").succeeded()
    assert any(resource["address"].startswith("module.") for resource in first.report["resources"])
    apply(estate.account, root)
    halves.click_on(estate)

    new = appended(estate, root)
    plan = Plan(estate.account, root)
    assert (plan.changed(), plan.missing(estate.manifest), plan.strays(estate.manifest)) == ([], [], [])
    assert len(plan.imported()) == len(estate.manifest) - len(first.report["resources"])
    assert plan.literal_ids(code_in(new)) == []
    assert files.leaked_secrets(root) == []
    assert estate.account.run("terraform", "fmt", "-check", cwd=root).returncode == 0

    assert appended(estate, root) == {}  # its import blocks count before they are applied
    estate.queue("desk-late")
    assert 'name = "desk-late"' in " ".join(code_in(appended(estate, root, "--resources", "sqs")).split())
    apply(estate.account, root)
    assert pending(estate.account, root) == ""


PROJECT = {
    "main.tf": """
        terraform {
          required_providers {
            aws = { source = "hashicorp/aws", version = "~> MAJOR.0" }
          }
        }
        variable "owner" {}
        locals {
          tags = { Owner = var.owner }
        }
        provider "aws" {
          region = "ap-northeast-1"
          default_tags {
            tags = merge(local.tags, { Managed = true })
          }
          ignore_tags {
            key_prefixes = ["scan:"]
          }
        }
        data "aws_caller_identity" "me" {}
        module "network" {
          source = "./network"
        }
        resource "aws_security_group" "listed" {
          name   = "listed"
          vpc_id = module.network.id
          ingress {
            protocol    = "tcp"
            from_port   = 443
            to_port     = 443
            cidr_blocks = ["10.0.0.0/8"]
          }
        }
        resource "aws_security_group" "bare" {
          for_each = toset(["web"])
          name     = each.key
          vpc_id   = module.network.id
        }
        resource "aws_subnet" "app" {
          vpc_id     = module.network.id
          cidr_block = "10.70.1.0/24"
        }
    """,
    "network/main.tf": """
        resource "aws_vpc" "this" {
          cidr_block = "10.70.0.0/16"
          tags       = { Name = "office" }
        }
        resource "aws_sns_topic" "unexposed" {
          name = "unexposed"
        }
        output "id" {
          value = aws_vpc.this.id
        }
    """,
    "terraform.tfvars": 'owner = "platform"\n',
}


@pytest.mark.full(but="6")
@pytest.mark.parametrize("major", ["5", "6"])
def test_a_project_that_people_wrote(lab, major):
    estate = Estate(lab.account(f"written-{major}"))
    account, root = estate.account, estate.account.work / "infra"
    (root / "network").mkdir(parents=True)
    for name, text in PROJECT.items():
        (root / name).write_text(textwrap.dedent(text).replace("MAJOR", major))
    apply(account, root)
    state = json.loads((root / "terraform.tfstate").read_text())
    ids = {each["name"]: each["instances"][0]["attributes"]["id"] for each in state["resources"]}

    tags = {"Name": "app", "Owner": "data", "Managed": "true", "scan:at": "noon"}
    estate.aws("ec2").create_subnet(VpcId=ids["this"], CidrBlock="10.70.2.0/24", **tagged("subnet", tags))
    estate.admit("web-ssh", ids["bare"], tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24"}]))
    estate.aws("cloudwatch").put_metric_alarm(
        AlarmName="load",
        AlarmActions=[ids["unexposed"]],
        Namespace="App",
        MetricName="Load",
        Statistic="Sum",
        Period=60,
        EvaluationPeriods=1,
        Threshold=1,
        ComparisonOperator="GreaterThanThreshold",
    )
    estate.queue("abroad-not-wanted")
    estate.aws("sns", "eu-west-1").create_topic(Name="abroad")

    new = appended(estate, root, "--regions", "eu-west-1,ap-northeast-1", "--excludes", "sqs")
    plan, code = Plan(account, root), " ".join(code_in(new).split())
    assert plan.changed() == []
    assert sorted(address.split(".")[-2] for address in plan.imported()) == [
        "aws_cloudwatch_metric_alarm",
        "aws_sns_topic",
        "aws_subnet",
        "aws_vpc_security_group_ingress_rule",
    ]
    assert [name for name in new if name.startswith("network/outputs")] == ["network/outputs.tf"]
    for reference in ("module.network.id", 'aws_security_group.bare["web"].id', "module.network.unexposed_topic_arn"):
        assert reference in code
    assert 'Owner = "data"' in code
    assert [text for text in ("Managed", "scan:at") if text in code.rpartition('provider "aws"')[0]] == []
    assert plan.literal_ids(code) == []

    estate.admit("stray", ids["listed"], tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24"}]))
    run = unclick_in(account, root, "import", "aws", "--append", "--resources", "sg")
    assert "Nothing to add" in run.stderr
    assert estate.id("aws_vpc_security_group_ingress_rule", "stray") in run.stderr
    assert "aws_security_group.listed" in run.stderr
