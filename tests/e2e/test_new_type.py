"""`cargo xtask new-type`, whose drafts work unedited."""

import runpy

import pytest

from lab.draft import __main__ as drafter
from lab.estates.seed import Estate
from lab.judges.plan import Plan
from lab.product import import_estate, unclick_in

EXAMPLE = "aws_media_packagev2_channel_group"  # docs/adding-a-type.md needs it to stay without an entry
BUCKET, INDEX = "aws_s3vectors_vector_bucket", "aws_s3vectors_index"


def draft(kind, folder):
    return drafter.main([kind, "--out", str(folder)])


@pytest.fixture(scope="module")
def account(lab):
    return lab.account("new-type")


@pytest.fixture
def no_built_in_entries(monkeypatch, tmp_path):
    monkeypatch.setattr(drafter, "BUILT_IN", tmp_path / "nothing")


def test_the_example_is_created_imported_and_plans_clean(account, out):
    assert draft(EXAMPLE, out) == 0
    estate = Estate(account)
    runpy.run_path(str(out / "fixture.py"))["build"](estate)
    run = import_estate(estate, account.work / "generated", "--catalog", out, "--resources", EXAMPLE)
    assert (run.status, run.proven(EXAMPLE)) == (0, ["example"]), run.stderr
    plan = Plan(account, run.out)
    assert plan.faults(estate.manifest) == []


def test_roots_and_a_child_pass_the_lint(account, out, no_built_in_entries):
    assert [draft(kind, out) for kind in (EXAMPLE, BUCKET, INDEX)] == [0, 0, 0]
    run = unclick_in(account, account.work, "--catalog", out, "types", "--check")
    assert (run.status, run.stdout) == (0, ""), run.stderr
    entries = (out / "s3vectors.yaml").read_text()
    assert f"part_of: {BUCKET}" in entries
    assert 'with: {vectorBucketName: "{_parent.vectorBucketName}"}' in entries
    assert "links: {vector_bucket_name: _parent.vector_bucket_name}" in entries
    assert sorted(path.stem for path in out.glob("*.py")) == [INDEX, BUCKET, "fixture"]


def test_a_child_without_its_parent_says_what_it_lacks(out, no_built_in_entries):
    assert draft(INDEX, out) == 0
    assert "TODO: no entry gives vectorBucketName" in (out / "s3vectors.yaml").read_text()


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("aws_sqs_qeueu", "the provider has no type aws_sqs_qeueu. Near names: aws_sqs_queue"),
        ("aws_ecr_repository", "catalog/aws/types/ecr.yaml"),
        ("aws_alb", "catalog/aws/not_written.yaml rules out aws_alb"),
    ],
)
def test_a_type_that_cannot_be_drafted_is_refused(kind, message, out, capsys):
    assert draft(kind, out) == 2
    assert message in capsys.readouterr().err
    assert not out.exists()


def test_an_edited_draft_is_not_overwritten(out, capsys):
    out.mkdir()
    (edited := out / "mediapackagev2.yaml").write_text(text := f"{EXAMPLE}: {{id: mine}}\n")
    assert draft(EXAMPLE, out) == 2
    assert "already has an entry" in capsys.readouterr().err
    assert edited.read_text() == text
