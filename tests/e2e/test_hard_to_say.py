"""Where the provider's usual form cannot say it, the code uses one that can, or the report says what to do."""

import json
import re
import shutil

import pytest

from lab.account import open_lab
from lab.estates import hard_to_say
from lab.estates.hard_to_say import CORS, FILTER, ROUTING
from lab.judges import files, plan
from lab.judges.parity import Side, refused
from lab.product import PARTIAL, PROVIDER_5, Imported, import_estate, unclick

SITE = "hard-to-say-site"
FILTERS = "aws_cloudwatch_log_subscription_filter"


@pytest.fixture(scope="module")
def taken(lab):
    return Imported(hard_to_say.SYSTEM.build(lab.account("hard-to-say")))


def test_all_is_proven_and_nothing_of_aws_is_imported(taken):
    assert (taken.run.report["problems"], taken.run.status) == ([], 0)
    assert taken.plan.missing(taken.estate.manifest) == []
    assert [own for own in taken.plan.strays(taken.estate.manifest) if FILTERS not in own] == []
    assert taken.run.notes("skipped", "OrganizationAccountAccessRole") and taken.run.notes("skipped", "cf-templates-")


@pytest.mark.full
def test_the_first_apply_writes_nothing_and_leaves_nothing_to_plan(taken):
    assert (taken.applied.writes, taken.applied.second_plan) == ([], "")
    assert plan.unexplained_ignores(taken.code) == []
    taken.account.must("terraform", "fmt", "-check", cwd=taken.root)


@pytest.mark.full
def test_an_agent_can_be_edited_by_the_step_in_its_comment(taken, tmp_path):
    root = shutil.copytree(taken.applied.root, tmp_path / "edited", symlinks=True)
    code = root / "machine_learning.tf"
    code.write_text(code.read_text().replace("ignore_changes = [prepared_at]", ""))
    assert ("prepared_at" in code.read_text(), plan.pending(taken.account, root)) == (False, "")
    code.write_text(code.read_text().replace("politely", "kindly"))
    (call,) = refused(Side(taken.account, root)).writes
    assert call.params["instruction"].endswith("kindly.")


def test_the_templates_are_valid_and_keep_the_order_and_the_empty_prefix(taken):
    assert (taken.stacks_run.status, taken.stacks_faults) == (0, [])
    bucket = taken.declared("aws_s3_bucket", SITE).properties
    assert bucket["WebsiteConfiguration"]["RoutingRules"][0]["RedirectRule"] == {"ReplaceKeyPrefixWith": ""}
    assert [rule["MaxAge"] for rule in bucket["CorsConfiguration"]["CorsRules"]] == [60, 3000]
    assert "AWS::WAFv2::WebACL" in {own.body["Type"] for own in taken.stacks.resources}


@pytest.mark.full
def test_a_rebuilt_bucket_has_its_rules_in_order_and_its_empty_prefix(taken, lab, tmp_path):
    with open_lab(tmp_path, lab.cache) as elsewhere:
        empty = elsewhere.account("empty")
        root = files.edited_copy(taken.root, empty.work / "rebuilt", files.IMPORT_BLOCK, "")
        (values := root / "terraform.tfvars").write_text(values.read_text().replace(taken.account.id, empty.id))
        empty.must("terraform", "init", cwd=root)
        website = taken.address("aws_s3_bucket_website_configuration", "site")
        empty.must("terraform", "apply", "-auto-approve", f"-target={website}", cwd=root)
        assert empty.client("s3").get_bucket_cors(Bucket=SITE)["CORSRules"] == CORS
        assert empty.client("s3").get_bucket_website(Bucket=SITE)["RoutingRules"] == ROUTING


def test_a_name_that_holds_the_separator_is_imported_by_its_identity(taken):
    (change,) = (own["change"] for own in taken.plan.changes if own["type"] == FILTERS)
    assert change["importing"]["identity"].items() >= {"log_group_name": "app", "name": FILTER}.items()
    assert 'required_version = ">= 1.12.0"' in taken.code


@pytest.mark.full
def test_an_import_by_identity_counts_as_managed_and_can_be_written_as_json(taken, out, tmp_path):
    options = ("--resources", f"aws_cloudwatch_log_group,{FILTERS}")
    assert import_estate(taken.estate, out, *options, "--output", "json").status == 0
    assert len(plan.Plan(taken.account, out).imported()) == 2
    again = unclick(taken.account, "import", "aws", *options, "--unmanaged", out, out=tmp_path / "again")
    assert (again.report["resources"], len(again.notes("managed", ""))) == ([], 2)


def test_provider_5_has_no_identities_so_the_filter_is_a_named_problem(taken, out):
    run = import_estate(taken.estate, out, "--resources", FILTERS, env=PROVIDER_5)
    assert (run.status, [own["id"] for own in run.report["problems"]]) == (PARTIAL, [f"app|{FILTER}"])


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("aws_wafv2_web_acl", "the rule layered.*split that rule"),
        ("aws_secretsmanager_secret_rotation", "give it a schedule"),
        ("aws_kinesisanalyticsv2_application", "it has no code"),
        ("aws_s3_bucket_cors_configuration", "`cors_rule` in aws_s3_bucket"),
    ],
)
def test_what_cannot_be_written_has_a_reason_to_act_on(taken, kind, words):
    (note,) = taken.run.notes("inexpressible", json.dumps(kind))
    assert re.search(words, note["reason"])


def test_a_rotation_keeps_its_schedule_and_not_the_days_worked_out_from_it(taken):
    text = taken.resource("aws_secretsmanager_secret_rotation", "hourly").text
    assert ("rate(4 hours)" in text, "automatically_after_days" in text) == (True, False)
