"""Several regions make one root module, scanned together or apart. Several accounts make one each."""

import json
import re
import shutil
import tomllib

import pytest

from lab.estates import company
from lab.estates.company import AMERICA, EUROPE
from lab.estates.seed import Estate
from lab.gateway import rules
from lab.judges import files
from lab.judges.failure import unclear
from lab.judges.plan import Plan
from lab.product import PARTIAL, Imported, unclick

HOME, CLOSED = "ap-northeast-1", "af-south-1"


@pytest.fixture(scope="module")
def production(lab):
    return Imported(company.production(lab.account("production")))


@pytest.fixture(scope="module")
def auditing(lab, production):
    return company.auditing(lab.account("auditing"), production.estate)


@pytest.fixture(scope="module")
def snapshots(production):
    """By region."""
    return {region: scan(production.account, region, "--regions", region) for region in (HOME, EUROPE, AMERICA)}


@pytest.fixture(scope="module")
def accounts(production, auditing, snapshots):
    """The folder that holds the code of both."""
    audit = scan(auditing.account, "audit")
    return generate(production.account, auditing.account.work / "accounts", audit, *snapshots.values()).out


def scan(account, name, *options, status=0):
    return unclick(account, "scan", "aws", *options, out=account.work / f"{name}.json").ended_with(status).out


def generate(account, out, *arguments, status=0):
    return unclick(account, "generate", *arguments, out=out).ended_with(status)


def placed(run, kind):
    return sorted((each["region"], each["id"]) for each in run.report["resources"] if each["type"] == kind)


def test_regions_plan_as_one_root_module_that_only_imports(production):
    plan, manifest = production.plan, production.estate.manifest
    assert production.run.status == 0, production.run.stderr
    assert plan.faults(manifest) == []
    assert plan.literal_ids(production.code) == []


def test_references_cross_regions_and_tell_namesakes_apart(production):
    home, europe = (production.address("aws_sqs_queue", place) for place in ("home", "europe"))
    subscribed = production.resource("aws_sns_topic_subscription", "europe").references("endpoint")
    assert subscribed & {home, europe} == {europe}
    assert {home, europe} <= production.resource("aws_iam_role_policy", "worker").references("policy")


def test_global_services_are_read_once(production):
    assert [call.name for call in production.run.calls].count("iam:ListRoles") == 1
    assert placed(production.run, "aws_iam_role") == [(None, "worker")]


def test_each_bucket_is_read_and_written_in_its_own_region(production):
    for place, region in (("home", HOME), ("europe", EUROPE), ("america", AMERICA)):
        name = f"company-{place}"
        assert production.resource("aws_s3_bucket", name).values["region"] == region
        calls = [call for call in production.run.calls if call.mentions(name) and call.action != "GetBucketLocation"]
        assert {call.region for call in calls} == {region}


def test_bucket_of_a_region_that_is_not_scanned_is_a_note(production, snapshots, out):
    run = generate(production.account, out, snapshots[EUROPE])
    assert placed(run, "aws_s3_bucket") == [(EUROPE, "company-europe")]
    assert [note["reason"] for note in run.notes("skipped", "company-home")] == [
        f"it is in {HOME}, which was not scanned"
    ]


def test_all_is_the_regions_that_are_enabled(production, out):
    statuses = {AMERICA: "opt-in-not-required", CLOSED: "not-opted-in", EUROPE: "opted-in", HOME: "opt-in-not-required"}
    regions = {"Regions": [{"RegionName": name, "OptInStatus": status} for name, status in statuses.items()]}
    with production.gateway.during("ec2:DescribeRegions", rules.canned(lambda _: regions)):
        run = unclick(production.account, "import", "aws", "--regions", "all", out=out)
    assert files.differences(production.root, out) == [], run.stderr
    # These global services answer only in Oregon.
    regional = (call for call in run.calls if call.service != "globalaccelerator" and "MultiRegion" not in call.action)
    assert {call.region for call in regional} == {HOME, EUROPE, AMERICA}


def test_all_fails_if_the_regions_cannot_be_listed(production, out):
    with production.gateway.during("ec2:DescribeRegions", rules.denied):
        run = unclick(production.account, "import", "aws", "--regions", "all", out=out)
    assert unclear(run, "ec2:DescribeRegions") == []


@pytest.mark.parametrize("order", [(HOME, EUROPE, AMERICA), (AMERICA, EUROPE, HOME, EUROPE)], ids=",".join)
def test_merged_regions_equal_one_import_of_them(production, snapshots, out, order):
    generate(production.account, out, *(snapshots[region] for region in order))
    assert files.differences(production.root, out) == []


def test_each_snapshot_brings_its_own_secrets(production, snapshots, tmp_path, out):
    without_secrets = shutil.copy(snapshots[HOME], tmp_path)
    run = generate(production.account, out, without_secrets, snapshots[EUROPE])
    assert re.findall(r"CANARY-\w+", (out / "secrets.auto.tfvars").read_text()) == ["CANARY-europe"]
    assert [note["id"] for note in run.notes("unread", "needs a value")] == ["/home/password"]


def test_seed_leads_into_another_regions_snapshot(production, snapshots, out):
    run = generate(production.account, out, *snapshots.values(), "--from", "events")
    assert placed(run, "aws_sqs_queue") == [(EUROPE, production.estate.id("aws_sqs_queue", "europe"))]


def test_narrow_snapshots_link_to_each_other(production, out):
    topics = scan(production.account, "topics", "--resources", "sns")
    queues = scan(production.account, "queues", "--resources", "sqs", "--regions", EUROPE)
    assert re.search(
        r"endpoint\s*= .arn:.*:\$\{var\.\w+_name\}", files.code(generate(production.account, out, topics).out)
    )
    assert re.search(r"endpoint\s*= aws_sqs_queue\.", files.code(generate(production.account, out, topics, queues).out))


def test_denial_is_a_problem_until_another_snapshot_makes_the_call(production, snapshots, out):
    with production.gateway.during("sqs:ListQueues", rules.denied):
        denied = scan(production.account, "denied", "--resources", "sqs", status=PARTIAL)
    run = generate(production.account, out, denied, snapshots[EUROPE], status=PARTIAL)
    assert [(each["action"], each["region"]) for each in run.report["problems"]] == [("sqs:ListQueues", HOME)]
    assert generate(production.account, out, denied, snapshots[HOME]).report["problems"] == []


def test_snapshots_that_differ_on_a_resource_say_so(lab, out):
    estate = Estate(lab.account("differing"))
    url, _ = estate.queue("jobs")
    before = scan(estate.account, "before", "--resources", "sqs")
    estate.aws("sqs").set_queue_attributes(QueueUrl=url, Attributes={"VisibilityTimeout": "90"})
    run = generate(estate.account, out, before, scan(estate.account, "after", "--resources", "sqs"))
    assert run.proven("aws_sqs_queue") == [url]
    assert [note["id"] for note in run.notes("unread", "the snapshots differ")] == [url]


def test_snapshots_of_different_providers_are_refused(production, snapshots, tmp_path, out):
    older = json.loads(snapshots[EUROPE].read_text())
    older["provider"]["version"] = "6.0.0"
    (tmp_path / "older.json").write_text(json.dumps(older))
    run = unclick(production.account, "generate", snapshots[HOME], tmp_path / "older.json", out=out)
    assert unclear(run, r"older\.json.*different providers.*6\.0\.0") == []
    assert not out.exists()


def test_each_account_gets_a_root_module(production, auditing, accounts):
    assert {path.name for path in accounts.glob("[!.]*")} == {production.account.id, auditing.account.id}
    assert files.differences(production.root, accounts / production.account.id) == [".unclick-manifest.json"]


@pytest.mark.full
def test_account_that_uses_another_plans_on_its_own(auditing, accounts, tmp_path):
    plan = Plan(auditing.account, files.copy(accounts / auditing.account.id, tmp_path / "planned"))
    assert plan.faults(auditing.manifest) == []


def test_accounts_are_joined_by_variables(production, auditing, accounts):
    root, other = accounts / auditing.account.id, production.account.id
    assert {*tomllib.loads((root / "terraform.tfvars").read_text()).values()} == {
        auditing.account.id,
        other,
        f"arn:aws:iam::{other}:role/worker",
        company.queue_arn(production.estate, EUROPE),
        "arn:aws:s3:::company-home",
    }
    policies = (root / "iam.tf").read_text()
    assert [text for text in (other, "company-home", "aws_sqs_queue.jobs.arn") if text in policies] == [
        "aws_sqs_queue.jobs.arn"
    ]
