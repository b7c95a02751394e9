"""A written state and a merged one plan "No changes", and a name map moves what it renames."""

import json

import pytest

from lab.estates import halves
from lab.judges import files
from lab.judges.plan import Plan, pending
from lab.product import import_estate, unclick_in

FIRST_HALF = ("--resources", "vpc,subnet,sg,sns")


@pytest.fixture(scope="module")
def estate(lab):
    return halves.build(lab.account("stated"))


@pytest.fixture(scope="module")
def half(estate):
    return import_estate(estate, estate.account.work / "half", "--tfstate", *FIRST_HALF).succeeded()


def state_in(root):
    return json.loads((root / "terraform.tfstate").read_text())


@pytest.mark.full(but="terraform")
@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_a_written_state_needs_no_import(shop, out, program):
    run = import_estate(shop.estate, out, "--tfstate").succeeded()
    assert "terraform.tfstate holds secrets" in run.stderr
    assert not (out / "imports.tf").exists()
    assert (out / "terraform.tfstate").stat().st_mode & 0o777 == 0o600
    assert files.leaked_secrets(out) == ["terraform.tfstate"]
    assert pending(shop.account, files.copy(out, out.with_name(program)), program) == ""


@pytest.mark.full(but="tofu")
@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_a_merged_state_keeps_its_lineage_and_its_addresses(estate, half, out, program):
    before = files.contents(half.out)
    run = import_estate(estate, out, "--merge", half.out / "terraform.tfstate").succeeded()
    assert files.contents(half.out) == before
    old, new = state_in(half.out), state_in(out)
    assert (new["lineage"], new["serial"]) == (old["lineage"], old["serial"] + 1)
    assert len(run.notes("managed", "holds it already")) == len(half.report["resources"])
    assert not (out / "moved.tf").exists()
    assert pending(estate.account, files.copy(out, out.with_name(program)), program) == ""


def test_appending_with_overwrite_replaces_the_projects_state_after_a_backup(estate, half, out):
    old = (files.copy(half.out, out) / "terraform.tfstate").read_bytes()
    run = unclick_in(estate.account, out, "import", "aws", "--append", "--merge", "terraform.tfstate", "--overwrite")
    assert run.status == 0, run.stderr
    assert [path.read_bytes() for path in out.glob("terraform.tfstate.*.backup")] == [old]
    assert sum(len(each["instances"]) for each in state_in(out)["resources"]) == len(estate.manifest)
    assert pending(estate.account, out) == ""


def test_an_edited_name_map_only_moves(estate, half, out):
    names = files.copy(half.out, out.with_name("earlier")) / "names.json"
    edited = json.loads(names.read_text())
    topic = next(entry for entry in edited["names"] if entry["type"] == "aws_sns_topic")
    was, topic["address"] = topic["address"], "aws_sns_topic.renamed"
    names.write_text(json.dumps(edited))
    assert import_estate(estate, out, "--names", names).status == 0
    (out / "terraform.tfstate").write_bytes((half.out / "terraform.tfstate").read_bytes())
    plan = Plan(estate.account, out)
    assert plan.changed() == []
    moves = {each["previous_address"]: each["address"] for each in plan.changes if "previous_address" in each}
    assert moves.pop(was) == "aws_sns_topic.renamed"
    # The topic has left a module, so the other caller's must leave it too.
    assert [address.partition(".")[0] for address in moves.values()] == ["aws_sns_topic"]
