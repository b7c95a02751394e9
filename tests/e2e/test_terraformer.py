"""Terraformer's command lines, with only the program's name changed."""

import json
import shlex

import pytest

from lab.estates.seed import Estate, tagged
from lab.gateway import rules
from lab.judges import files
from lab.judges.plan import Plan
from lab.product import PARTIAL, unclick_in


@pytest.fixture(scope="module")
def estate(lab):
    estate = Estate(lab.account("terraformer"))
    for name, prefix in (("blue", "10.80"), ("green", "10.81")):
        network = estate.network(name, prefix, zones="a")
        group = estate.security_group(name, network.vpc)
        tags = tagged("instance", {"Name": name, "cost:centre": f"{name}:1"})
        estate.instance(name, network.subnets[0], SecurityGroupIds=[group], **tags)
    estate.topic("alerts")
    return estate


@pytest.fixture
def terraformer(estate, tmp_path):
    """Runs a command line where `terraform init` has fetched the provider, which is to be found nowhere else."""
    (tmp_path / "versions.tf").write_text('provider "aws" {}\n')
    estate.account.must("terraform", "init", cwd=tmp_path)

    def run(line, status=0):
        nowhere = {"UNCLICK_PLUGIN_DIR": None, "TF_CLI_CONFIG_FILE": None, "AWS_REGION": None}
        done = unclick_in(estate.account, tmp_path, *shlex.split(line), "--regions=ap-northeast-1", env=nowhere)
        assert done.status == status, done.stderr
        return done

    return run


def found(run):
    return sorted((resource["type"], resource["id"]) for resource in run.report["resources"])


def entries(estate, *wanted):
    """Each is a type, or a type and a name."""
    return sorted((e.type, e.id) for e in estate.manifest if e.type in wanted or (e.type, e.name) in wanted)


def test_groups_give_one_connected_root_module(estate, terraformer):
    run = terraformer("import aws --resources=ec2_instance,sg,subnet --connect=true")
    kinds = ("aws_instance", "aws_security_group", "aws_vpc_security_group_egress_rule", "aws_subnet")
    assert found(run) == entries(estate, *kinds)
    plan = Plan(estate.account, run.out)
    assert (plan.unclean(), plan.literal_ids(files.code(run.out))) == ([], [])


@pytest.mark.full
def test_a_filter_by_id(estate, terraformer):
    run = terraformer(f"import aws --resources=vpc --filter=aws_vpc={estate.id('aws_vpc', 'blue')}")
    assert found(run) == entries(estate, ("aws_vpc", "blue"))
    assert Plan(estate.account, run.out).unclean() == []


def test_filters_by_attribute_leave_other_types_alone(estate, terraformer):
    by_tag = "Type=ec2_instance;Name=tags.cost:centre;Value='green:1':other"
    by_vpc = f"Type=sg;Name=vpc_id;Value={estate.id('aws_vpc', 'blue')}"
    run = terraformer(f'import aws -r ec2_instance,sg,sns --filter="{by_tag}" -f "{by_vpc}"')
    blue = [("aws_security_group", "blue"), ("aws_vpc_security_group_egress_rule", "blue")]
    assert found(run) == entries(estate, ("aws_instance", "green"), *blue, "aws_sns_topic")


def test_everything_but_some_as_compact_json(estate, terraformer, tmp_path):
    options = '--path-output=out --path-pattern={output}/{provider}/ --compact --output json --verbose --profile=""'
    run = terraformer(f'import aws --resources="*" --excludes="sns,iam" {options}')
    root = tmp_path / "out/aws"
    assert not list(root.rglob("*.tf"))
    assert list(root.rglob("resources.tf.json"))
    plan = Plan(estate.account, root)
    assert (plan.unclean(), len(plan.changes)) == ([], len(estate.manifest) - 1)
    assert [change["address"] for change in plan.changes if change["address"] not in run.stderr] == []


def test_a_folder_for_each_service_with_its_state(estate, terraformer, tmp_path):
    terraformer("import aws -r vpc,subnet,sg -p {output}/{provider}/{service}/ --state=local")
    roots = {path.parent.name: path.parent for path in tmp_path.glob("generated/aws/*/terraform.tfstate")}
    assert sorted(roots) == ["sg", "subnet", "vpc"]
    state = json.loads((roots["subnet"] / "terraform.tfstate").read_text())
    assert {resource["type"] for resource in state["resources"]} == {"aws_subnet"}
    plan = Plan(estate.account, roots["subnet"])
    assert (plan.changed(), plan.imported(), len(plan.changes)) == ([], [], 2)
    assert estate.id("aws_vpc", "blue") not in files.code(roots["subnet"])


@pytest.mark.parametrize("attempts", [2, 6])
def test_the_retry_flags_count_attempts(estate, terraformer, attempts):
    with estate.account.gateway.during("sns:ListTopics", rules.failing(503, "ServiceUnavailable")):
        run = terraformer(f"import aws -r sns --retry-number={attempts} --retry-sleep-ms=1", PARTIAL)
    assert [call.name for call in run.calls].count("sns:ListTopics") == attempts
