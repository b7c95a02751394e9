"""The code alone builds the same system in another, empty account."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lab.account import open_lab
from lab.estates import SYSTEMS
from lab.estates.systems import system
from lab.judges.rebuild import rebuild_losses, unrecognised

ESTATES = ["shop", "services", "servers", "stages"]


@pytest.fixture(scope="module")
def rebuilds(request, tmp_path_factory):
    """The selected rebuilds run side by side, because an apply mostly sleeps in the provider's waiters."""
    names = [item.callspec.params["name"] for item in request.session.items if "rebuilds" in item.fixturenames]
    sources = {name: request.getfixturevalue(name) for name in names}

    def rebuild(source, target):
        losses = rebuild_losses(source.account, source.root, source.plan, target)
        return losses, unrecognised(target, source.estate.regions)

    # Bucket names are global, so the empty accounts need an emulator of their own.
    with open_lab(tmp_path_factory.mktemp("rebuilds", numbered=False)) as lab, ThreadPoolExecutor() as pool:
        yield {name: pool.submit(rebuild, source, lab.account(name)) for name, source in sources.items()}


@pytest.mark.parametrize("name", ESTATES)
def test_no_setting_is_lost(rebuilds, name):
    losses, _ = rebuilds[name].result()
    assert losses == []


@pytest.mark.parametrize("name", ESTATES)
def test_the_state_accounts_for_all_that_it_built(rebuilds, name):
    _, faults = rebuilds[name].result()
    assert faults == []


@pytest.mark.parametrize("imported", SYSTEMS, indirect=True)
def test_a_system_comes_back_whole_and_is_recognised(lab, imported, tmp_path):
    own, estate = system(imported.account.work.name), imported.estate
    with open_lab(tmp_path, lab.cache) as elsewhere:
        own.repair(target := elsewhere.account("empty"))
        assert rebuild_losses(imported.account, imported.root, imported.plan, target, own) == []
        assert unrecognised(target, estate.regions, "--resources", ",".join(estate.named)) == []
