"""One emulator for the whole run. Each estate is built, imported and planned once, when a test first needs it."""

import gc
import os
import socket
from functools import cache

import pytest

from lab import tools
from lab.account import REGION, endpoint_env, open_lab
from lab.browser import chromium
from lab.estates import NAMES, SYSTEMS, awkward, backends, platform, servers, services, shop, small, stages, systems
from lab.kubernetes import estate as cluster_estate
from lab.kubernetes.cluster import running_cluster
from lab.openstack import estates as openstack_estates
from lab.openstack import imported as openstack_imports
from lab.openstack.cloud import open_cloud
from lab.product import CLOUDFORMATION, Imported, unclick

# Many tests use several of these.
MIXED = {"services", "servers", "backends", "awkward", "stages", "platform"}
# The groups of tests that share an estate. The large ones start first.
GROUPS = ["mixed", "shop", "openstack", *SYSTEMS, "canned"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the cases that are marked `full`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        leave_out_full(config, items)
    items.sort(key=lambda item: GROUPS.index(group(item)) if group(item) in GROUPS else len(GROUPS))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))


def parameters(item):
    """Those that are text, such as the name of an estate."""
    values = item.callspec.params.values() if hasattr(item, "callspec") else []
    return {value for value in values if isinstance(value, str)}


def group(item):
    """Tests that share an estate stay with one worker, which builds and plans it once."""
    if "openstack" in item.fixturenames:
        return "openstack"
    used = {*item.fixturenames} & {*NAMES} or parameters(item)
    return "mixed" if used & MIXED else next((name for name in GROUPS if name in used), item.path.stem)


def leave_out_full(config, items):
    marked = {item: mark.kwargs.get("but") for item in items if (mark := item.get_closest_marker("full"))}
    left_out = {item for item, but in marked.items() if but not in parameters(item)}
    # A renamed parameter must not take a sweep's last case out of the default run.
    kept = {item.function for item in marked.keys() - left_out}
    lost = {item.originalname for item, but in marked.items() if but and item.function not in kept}
    if lost and not any("[" in argument for argument in config.args):
        raise pytest.UsageError(f"`full(but=...)` names no case of {', '.join(sorted(lost))}")
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if not tools.UNCLICK.exists() or not tools.PLUGINS.exists():
        pytest.exit(f"{tools.UNCLICK} or {tools.PLUGINS} is missing: run scripts/test", returncode=1)
    os.environ.setdefault("GOGC", "400")  # Terraform otherwise spends a third of its time collecting garbage
    gc.set_threshold(100_000)  # likewise, with the API models' millions of objects
    with open_lab(tmp_path_factory.mktemp("accounts", numbered=False)) as lab:
        if "PYTEST_XDIST_WORKER" in os.environ:
            warm_up(lab.account("warm-up"))
        yield lab
    gc.freeze()  # pytest ends with several whole collections, of seconds each


def warm_up(account):
    """A first scan makes moto and the gateway load every service. With all workers at it, its calls can time out."""
    unclick(account, "scan", "aws", *CLOUDFORMATION, out=account.work / "snapshot.json")


def imported_estate(name, build, region=REGION):
    @pytest.fixture(scope="session", name=name)
    def fixture(lab):
        return Imported(build(lab.account(name, region)))

    return fixture


imported_shop = imported_estate("shop", shop.build)
imported_services = imported_estate("services", services.build)
imported_servers = imported_estate("servers", servers.build)
imported_backends = imported_estate("backends", backends.build)
imported_awkward = imported_estate("awkward", awkward.build)
imported_stages = imported_estate("stages", stages.build)
imported_platform = imported_estate("platform", platform.build)
imported_small = imported_estate("small", small.build)
for each in [*SYSTEMS, "canned"]:
    globals()[f"imported_{each}"] = imported_estate(each, systems.system(each).build, systems.system(each).region)


@pytest.fixture(scope="session")
def shop_snapshot(shop, tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "shop.json"
    unclick(shop.account, "scan", "aws", "--regions", shop.estate.region, out=path).succeeded()
    return path


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Each file gets its own, since tests change it."""
    work = tmp_path_factory.mktemp("cluster")
    with running_cluster(work, work / "cache") as cluster:
        cluster.made = cluster_estate.build(cluster)
        yield cluster


@pytest.fixture(scope="session")
def openstack(tmp_path_factory):
    with open_cloud(tmp_path_factory.mktemp("openstack", numbered=False)) as cloud:
        yield cloud


@pytest.fixture(scope="session")
def openstack_imported(openstack):
    """Gives the shared import of an estate, by its name."""

    @cache
    def imported(name):
        estate = openstack.estate(name)
        access = openstack.access(estate.project, estate.user)
        return openstack_imports.Imported(estate, openstack_estates.recipe(name), access)

    return imported


@pytest.fixture(params=NAMES)
def imported(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def out(tmp_path):
    """An output folder that does not exist yet, in an empty one."""
    return tmp_path / "generated"


@pytest.fixture
def dead_endpoint():
    """Variables that point every endpoint and proxy at a loopback port that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield endpoint_env(f"http://127.0.0.1:{reserved.getsockname()[1]}")
