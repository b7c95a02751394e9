"""`--layout system` writes root modules that each plan on their own, across two regions."""

import json
from pathlib import Path

import pytest

from lab.estates import neighbours
from lab.judges import files
from lab.judges.plan import Plan, tflint
from lab.product import import_estate, unclick_in


@pytest.fixture(scope="module")
def estate(lab):
    return neighbours.build(lab.account("neighbours"))


@pytest.fixture(scope="module")
def run(estate):
    return import_estate(estate, estate.account.work / "generated", "--layout", "system").succeeded()


@pytest.fixture(scope="module")
def plans(estate, run):
    return {path.parent.name: Plan(estate.account, path.parent) for path in run.out.glob("*/imports.tf")}


def folders(estate, plans, kind, name):
    return [folder for folder, plan in plans.items() if not plan.missing([estate.entry(kind, name)])]


def test_a_shared_network_glues_no_systems_together(estate, plans):
    assert sorted(plans) == ["crm_dev", "crm_prod", "shared", "wiki"]
    assert folders(estate, plans, "aws_vpc", "company") == ["shared"]
    assert folders(estate, plans, "aws_sns_topic", "on-call") == ["shared"]
    assert folders(estate, plans, "aws_instance", "wiki-app") == ["wiki"]


def test_each_root_module_only_imports_and_together_they_hold_everything_once(estate, plans):
    assert [fault for plan in plans.values() for fault in plan.unclean()] == []
    assert [entry for entry in estate.manifest if len(folders(estate, plans, entry.type, entry.name)) != 1] == []


def test_each_passes_tflint_which_does_find_an_unused_variable(estate, run, tmp_path):
    assert tflint(estate.account, run.out) == []
    (files.copy(run.out, tmp_path / "copy") / "wiki/extra.tf").write_text('variable "spare" {\n  type = string\n}\n')
    assert tflint(estate.account, tmp_path / "copy") == ['wiki/extra.tf: variable "spare" is declared but not used']


@pytest.mark.full
def test_verify_plans_each_root_module(estate, run, plans, tmp_path):
    kept = ["shared", "wiki"]
    for name in ["modules", *kept]:
        files.copy(run.out / name, tmp_path / name)
    done = unclick_in(estate.account, tmp_path, "verify", ".", "--json")
    verdicts = {Path(each["folder"]).name: each["imports"] for each in json.loads(done.stdout)["modules"]}
    assert (done.status, verdicts) == (0, {name: len(plans[name].changes) for name in kept})


def test_root_modules_are_joined_by_data_sources(run, plans):
    wiki = files.code(run.out / "wiki")
    for kind in ("aws_vpc", "aws_subnet", "aws_sns_topic"):
        assert f'data "{kind}"' in wiki
    assert [literal for plan in plans.values() for literal in plan.literal_ids(files.code(run.out))] == []


def test_look_alikes_still_share_a_module(plans):
    for name in ("crm_dev", "crm_prod", "wiki"):
        call = plans[name].configuration["root_module"]["module_calls"][name]
        assert call["source"] == "../modules/system"
        assert "data.aws_sns_topic.on_call.arn" in call["expressions"]["on_call_topic_arn"]["references"]


def test_a_bucket_in_the_second_region_is_linked_within_its_system(estate, run, plans):
    change = plans["wiki"].change(estate.entry("aws_s3_bucket", "wiki-backups"))
    assert change["change"]["after"]["region"] == neighbours.SECOND_REGION
    assert "${aws_s3_bucket.backups.arn}/*" in files.code(run.out / "wiki")


def test_a_tag_overrides_the_guess(estate, out):
    assert import_estate(estate, out, "--layout", "system", "--group-by", "tag:Team").status == 0
    assert sorted(path.parent.name for path in out.glob("*/imports.tf")) == ["docs", "sales", "shared"]
