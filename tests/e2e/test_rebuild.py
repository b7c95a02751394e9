"""The code alone builds the same system in another, empty account. Its resources are the imported ones' twins."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from lab.account import open_lab
from lab.estates import SYSTEMS
from lab.estates.systems import system
from lab.judges.parity import Side, Twins
from lab.judges.rebuild import Rebuild, unrecognised
from lab.judges.unlike import unexcused

SIDE_BY_SIDE = ["services", "servers", "stages"]  # one worker has them all
EDITS = 3  # for each resource

pytestmark = pytest.mark.full(but="shop")


@pytest.fixture(scope="module")
def side_by_side(request, tmp_path_factory):
    """The selected rebuilds run at once, because an apply mostly sleeps in the provider's waiters."""
    selected = {item.callspec.params.get("rebuilt") for item in request.session.items if hasattr(item, "callspec")}
    sources = {name: request.getfixturevalue(name) for name in SIDE_BY_SIDE if name in selected}
    # Bucket names are global, so the empty accounts need an emulator of their own.
    with open_lab(tmp_path_factory.mktemp("rebuilds", numbered=False)) as lab, ThreadPoolExecutor() as pool:
        yield {
            name: pool.submit(Rebuild, source.account, source.root, source.plan, lab.account(name))
            for name, source in sources.items()
        }


@pytest.fixture(scope="module", params=["shop", *SIDE_BY_SIDE, *SYSTEMS])
def rebuilt(request, lab, tmp_path_factory):
    source = request.getfixturevalue(request.param)
    if request.param in SIDE_BY_SIDE:
        yield SimpleNamespace(source=source, copy=request.getfixturevalue("side_by_side")[request.param].result())
        return
    with open_lab(tmp_path_factory.mktemp(request.param), lab.cache) as elsewhere:
        own, target = system(request.param) if request.param in SYSTEMS else None, elsewhere.account("empty")
        if own:
            own.repair(target)
        yield SimpleNamespace(source=source, copy=Rebuild(source.account, source.root, source.plan, target, own))


@pytest.fixture(scope="module")
def twins(rebuilt):
    source, copy = rebuilt.source, rebuilt.copy
    return Twins(Side(source.account, source.applied.root), Side(copy.account, copy.root), copy.rename)


def test_no_setting_is_lost(rebuilt):
    assert rebuilt.copy.losses() == []


def test_the_state_accounts_for_all_that_it_built(rebuilt):
    estate = rebuilt.source.estate
    selection = ("--resources", ",".join(estate.named)) if estate.named else ()
    assert unrecognised(rebuilt.copy.account, estate.regions, *selection) == []


@pytest.mark.parametrize("rebuilt", ["shop"], indirect=True)
def test_the_first_edit_sends_what_it_sends_for_a_created_twin(twins):
    compared = twins.compared
    assert not (faults := unexcused(twins.first_edit_differences())), "\n".join(faults)
    assert twins.compared > compared


@pytest.mark.full
def test_an_edit_sends_what_it_sends_for_a_created_twin(twins):
    compared = twins.compared
    assert not (faults := unexcused(twins.edit_differences(EDITS))), "\n".join(faults)
    assert twins.compared > compared


def test_a_destroy_sends_what_it_sends_for_a_created_twin(twins):
    compared = twins.compared
    assert not (faults := unexcused([*twins.retire_differences(), *twins.unset_defaults()])), "\n".join(faults)
    assert twins.compared > compared
