"""The bar that the import of any account must clear."""

import re

import pytest

from lab.judges import files, plan
from lab.judges.policy import Policy


def test_exits_0_with_a_complete_report(imported):
    assert imported.run.status == 0, imported.run.stderr
    report = imported.run.report
    assert report["problems"] == []
    assert (report["version"], report["complete"], report["account"]) == (1, True, imported.account.id)


def test_only_reads(imported):
    assert imported.run.calls
    assert [call.name for call in imported.run.calls if call.writes] == []


@pytest.mark.parametrize("exact", [(), ("--exact",)], ids=["short", "exact"])
def test_the_policy_allows_every_call(imported, exact):
    policy = Policy(imported.account, "--format", "terraform", *exact, *imported.estate.everything)
    assert policy.lacks(imported.run.calls) == []


def test_imports_everything_that_was_made_once(imported):
    assert imported.plan.missing(imported.estate.manifest) == []


def test_imports_nothing_else(imported):
    assert imported.plan.strays(imported.estate.manifest) == []


@pytest.mark.full(but="shop")
def test_validates_without_warnings(imported):
    assert plan.diagnostics(imported.account, imported.root) == []


def test_is_already_formatted(imported):
    done = imported.account.run("terraform", "fmt", "-check", "-recursive", cwd=imported.root)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_passes_tflint(imported):
    assert plan.tflint(imported.account, imported.root) == []


def test_plan_only_imports(imported):
    assert imported.plan.unclean() == []


def test_no_assigned_id_is_a_literal(imported):
    assert imported.plan.literal_ids(imported.code) == []


def test_secrets_stay_in_private_files(imported):
    assert imported.code
    assert files.leaked_secrets(imported.root) == []
    assert not files.CANARY.search((imported.run.stdout + imported.run.stderr).encode())


@pytest.mark.full(but="shop")
def test_ignore_changes_hides_no_live_setting(imported):
    assert plan.masked(imported.account, imported.root, imported.estate.invented) == []


def test_report_lists_what_the_plan_imports(imported):
    reported = {(each["address"], each["status"]) for each in imported.run.report["resources"]}
    assert reported == {(change["address"], "proven") for change in imported.plan.changes}


def test_every_ignored_argument_says_how_to_change_it(imported):
    assert plan.unexplained_ignores(imported.code) == []


def test_nothing_tells_a_destroy_to_skip_a_safeguard(imported):
    assert re.findall(r"^  (?:skip_final|force_de|force_over)\w+ += true$", imported.code, re.M) == []


@pytest.mark.full(but="shop")
def test_the_first_apply_writes_nothing_prints_no_secret_and_leaves_nothing_to_plan(imported):
    applied = imported.applied
    assert (applied.writes, applied.printed_secrets(), applied.second_plan) == ([], [], "")
    assert f" {applied.updates()} to change" in (imported.root / "README.md").read_text()
