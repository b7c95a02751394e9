"""What `unclick types` claims is what the tests show."""

from collections import Counter

import pytest

from lab import coverage
from lab.estates import NAMES
from lab.tools import REPOSITORY


@pytest.fixture(scope="module")
def types():
    return coverage.types()


def test_tested_types_are_those_that_the_estate_shows(imported):
    assert (imported.plan.unclean(), imported.stacks_faults) == ([], [])
    made = {entry.type for entry in imported.estate.manifest}
    shown = sorted(made & set(imported.types())) + sorted({own.body["Type"] for own in imported.stacks.resources})
    name = f"{imported.account.work.name}.txt"
    (derived := imported.account.work / name).write_text("".join(f"{ty}\n" for ty in shown))
    claimed = coverage.TESTED / name
    assert claimed.exists() and claimed.read_text().split() == shown, f"cp {derived} {claimed}"


def test_every_list_of_tested_types_has_its_estate():
    assert sorted(path.name for path in coverage.TESTED.iterdir()) == sorted(f"{name}.txt" for name in NAMES)


def test_status_is_tested_for_just_those(types):
    listed = {ty for path in coverage.TESTED.iterdir() for ty in path.read_text().split()} - coverage.linted()
    assert {own["terraform"] for own in types if own["status"] == "tested"} == listed


def test_coverage_does_not_shrink(types):
    counts = Counter(own["status"] for own in types)
    assert counts["tested"] + counts["declared"] >= 600
    assert counts["tested"] >= 200
    assert len(coverage.linted()) >= 150


def test_the_page_is_up_to_date(types):
    assert coverage.PAGE.read_text() == coverage.page(types), "run scripts/coverage"


def test_the_types_that_are_proven_on_real_replies_are_marked(types):
    listed = (REPOSITORY / "catalog/aws/replayed.txt").read_text().split()
    assert [own["terraform"] for own in types if own["replayed"]] == listed
    assert len(listed) >= 146
