"""Provider 5 has no region argument and no regional import ids, and reads only a hash of an instance's script."""

import base64

import pytest

from lab.estates.awkward.text import GZIPPED_SCRIPT
from lab.estates.seed import Estate
from lab.judges import files
from lab.judges.plan import Plan, diagnostics
from lab.judges.policy import Policy
from lab.product import PROVIDER_5, import_estate

OTHER_REGION = "eu-west-1"
SCRIPT = "#!/bin/sh\necho started\n"


@pytest.fixture(scope="module")
def estate(lab):
    estate = Estate(lab.account("provider-5"))
    estate.role("worker", "ec2")
    for region in (estate.region, OTHER_REGION):
        url = estate.aws("sqs", region).create_queue(QueueName="jobs")["QueueUrl"]
        estate.record("aws_sqs_queue", f"jobs-{region}", url, region=region)
        estate.bucket(f"five-{region}", region)  # it has a `region`, which provider 5 only computes
    network = estate.network("main", "10.0", zones="a")
    estate.instance("gzipped", network.subnets[0], UserData=GZIPPED_SCRIPT)
    instance = estate.instance("plain", network.subnets[0], UserData=SCRIPT)
    balancing = estate.aws("elbv2")
    created = balancing.create_target_group(Name="web", Protocol="HTTP", Port=80, VpcId=network.vpc)
    group = estate.record("aws_lb_target_group", "web", created["TargetGroups"][0]["TargetGroupArn"])
    balancing.register_targets(TargetGroupArn=group, Targets=[{"Id": instance}])
    return estate


@pytest.fixture(scope="module")
def run(estate):
    return import_estate(estate, estate.account.work / "generated", env=PROVIDER_5)


@pytest.fixture(scope="module")
def plan(estate, run):
    return Plan(estate.account, run.out)


def test_the_plan_only_imports(estate, run, plan):
    assert run.status == 0, run.stderr
    assert 'version = "5.100.0"' in files.code(run.out)
    assert diagnostics(estate.account, run.out) == []
    assert plan.faults(estate.manifest) == []
    assert plan.literal_ids(files.code(run.out)) == []


def test_the_policy_allows_every_call(estate, run):
    assert Policy(estate.account, "--format", "terraform", "--exact").lacks(run.calls) == []


def test_each_region_has_a_provider_and_plain_import_ids(estate, plan):
    for entry in estate.manifest:
        change = plan.change(entry)
        written = plan.resources[change["address"].partition("[")[0]]
        assert change["change"]["importing"]["id"] == entry.id
        assert "region" not in written["expressions"]
        assert (written["provider_config_key"] != "aws") == (entry.region == OTHER_REGION)


@pytest.mark.parametrize(
    ("name", "text"),
    [("plain", "echo started"), ("gzipped", base64.b64encode(GZIPPED_SCRIPT).decode())],
    ids=["plain", "gzipped"],
)
def test_a_script_is_written_and_not_its_hash(estate, run, plan, name, text):
    code = files.code(run.out)
    assert text in code
    assert plan.change(estate.entry("aws_instance", name))["change"]["before"]["user_data"] not in code


def test_what_provider_5_cannot_take_is_a_note(run):
    assert run.notes("inexpressible", "max_message_size")  # a new queue's is past its limit
    assert run.notes("inexpressible", "5.100.0 of the provider cannot import this type")
