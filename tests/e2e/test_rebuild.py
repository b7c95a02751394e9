"""The code alone builds the same system in another, empty account."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lab.account import open_lab
from lab.judges.rebuild import rebuild_losses


@pytest.fixture(scope="module")
def rebuilds(request, tmp_path_factory):
    """The selected rebuilds run side by side, because an apply mostly sleeps in the provider's waiters."""
    names = [item.callspec.params["name"] for item in request.session.items if item.module is request.module]
    sources = {name: request.getfixturevalue(name) for name in names}

    def rebuild(source, target):
        return rebuild_losses(source.account, source.root, source.plan, target)

    # Bucket names are global, so the empty accounts need an emulator of their own.
    with open_lab(tmp_path_factory.mktemp("rebuilds", numbered=False)) as lab, ThreadPoolExecutor() as pool:
        yield {name: pool.submit(rebuild, source, lab.account(name)) for name, source in sources.items()}


@pytest.mark.parametrize("name", ["shop", "services", "servers", "stages"])
def test_no_setting_is_lost(rebuilds, name):
    assert rebuilds[name].result() == []
