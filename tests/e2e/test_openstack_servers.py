"""Servers and ports in the states that no rebuild can show."""

import re

import pytest

from lab.judges import files, plan
from lab.openstack.estate import Estate, Recipe
from lab.openstack.imported import Imported, import_project
from lab.openstack.judges import code
from lab.openstack.judges.rebuild import Rebuild
from lab.product import PARTIAL

pytestmark = pytest.mark.full

NETWORKS = ("zulu", "alpha", "mike")
FLAVOR = "openstack_compute_flavor_v2"


def private_flavor(estate, name, vcpus=1):
    admin, size = estate.project.client("admin"), {"vcpus": vcpus, "ram": 64, "disk": 1}
    fields = {"name": f"{estate.project.name}-{name}", "os-flavor-access:is_public": False, **size}
    flavor = admin.create("compute", "/flavors", "flavor", **fields)
    admin.call("compute", "POST", f"/flavors/{flavor}/action", {"addTenantAccess": {"tenant": estate.project.id}})
    return flavor


@pytest.fixture(scope="module")
def odd(openstack):
    estate = Estate(openstack.project("odd"))
    api, admin = estate.api, estate.project.client("admin")
    networks = [{"uuid": estate.network(name, f"10.{at}.0.0/24")[0]} for at, name in enumerate(NETWORKS)]
    usual = {"imageRef": estate.offer.image, "networks": networks[:1]}
    estate.server("ordered", **usual | {"networks": networks})

    (port,) = api.get("network", f"/v2.0/ports?device_id={estate.server('edited', **usual)}")["ports"]
    pairs = {"allowed_address_pairs": [{"ip_address": "10.0.0.77"}]}
    api.call("network", "PUT", f"/v2.0/ports/{port['id']}", {"port": pairs})

    image = api.call("image", "POST", "/v2/images", {"name": "old", "disk_format": "raw", "container_format": "bare"})
    api.call("image", "PUT", image["file"], bytes(1024))
    estate.server("imageless", **usual | {"imageRef": image["id"]})
    api.call("image", "DELETE", image["self"])

    retired = private_flavor(estate, "retired")
    estate.server("flavorless", flavorRef=retired, **usual)
    admin.call("compute", "DELETE", f"/flavors/{retired}")

    broken = estate.server("broken", **usual)
    admin.call("compute", "POST", f"/servers/{broken}/action", {"os-resetState": {"state": "error"}})
    paused = estate.server("paused", **usual)
    api.call("compute", "POST", f"/servers/{paused}/action", {"pause": None})
    api.wait("compute", f"/servers/{paused}", "server", status="PAUSED")
    huge = private_flavor(estate, "huge", vcpus=2_000_000)
    unbuilt = api.create("compute", "/servers", "server", name="unbuilt", flavorRef=huge, **usual)
    api.wait("compute", f"/servers/{unbuilt}", "server", status="ERROR")
    estate.record("compute_instance_v2", "unbuilt", unbuilt)

    parent = estate.make("networking_port_v2", name="parent", network_id=networks[0]["uuid"])
    api.create("network", "/v2.0/trunks", "trunk", port_id=parent)
    (default,) = api.get("network", "/v2.0/security-groups?name=default")["security_groups"]
    api.call("network", "DELETE", f"/v2.0/security-group-rules/{default['security_group_rules'][0]['id']}")
    yield Imported(estate, Recipe(lambda _: None), openstack.access(estate.project))
    admin.call("compute", "DELETE", f"/flavors/{huge}")


def server_code(taken, name):
    return re.search(rf'^resource "openstack_compute_instance_v2" "{name}" .*?^}}', taken.code, re.M | re.S)[0]


def test_the_first_apply_writes_nothing(odd):
    assert len(odd.run.ended_with(PARTIAL).report["problems"]) == 2
    assert (odd.applied.writes, odd.applied.second_plan) == ([], "")


def test_networks_keep_their_order(odd):
    assert tuple(re.findall(r"network_v2\.(\w+)\.id", server_code(odd, "ordered"))) == NETWORKS


def test_a_port_of_novas_that_someone_edited_is_imported(odd):
    assert '"10.0.0.77"' in odd.code
    assert re.search(r"port *= openstack_networking_port_v2\.", server_code(odd, "edited"))


@pytest.mark.parametrize(
    ("name", "kind", "reason", "is_imported"),
    [
        ("imageless", "inexpressible", "image is deleted", True),
        ("broken", "inexpressible", "status is ERROR", True),
        ("flavorless", "unreadable", "flavour is deleted", False),
        ("paused", "unreadable", "status is PAUSED", False),
        ("unbuilt", "skipped", "failed to build", False),
    ],
)
def test_a_server_in_an_odd_state_is_explained(odd, name, kind, reason, is_imported):
    server = odd.estate.id("compute_instance_v2", name)
    findings = [own for own in odd.run.report["notes"] + odd.run.report["problems"] if own.get("id") == server]
    assert any(own["kind"] == kind and reason in own["reason"] for own in findings)
    assert (server in odd.run.proven("openstack_compute_instance_v2")) == is_imported


def test_a_trunk_and_a_deleted_default_rule_are_named(odd):
    assert odd.run.notes("inexpressible", "cannot import a trunk")
    assert odd.run.notes("skipped", "openstack_networking_trunk_v2")
    assert odd.run.notes("skipped", "first rules were deleted")


def test_flavors_are_imported_only_when_named(odd, openstack):
    assert odd.run.proven(FLAVOR) == []
    named = import_project(openstack.access(odd.estate.project), "--resources", FLAVOR).succeeded()
    assert odd.estate.offer.flavor in named.proven(FLAVOR)


def test_another_projects_network_is_looked_up_and_no_address_on_it_is_asked_for(openstack):
    owner, estate = Estate(openstack.project("owner")), Estate(openstack.project("guest"))
    network, _ = owner.network("backbone", "10.8.0.0/24")
    access = {"object_type": "network", "object_id": network, "action": "access_as_shared"}
    owner.api.create("network", "/v2.0/rbac-policies", "rbac_policy", target_tenant=estate.project.id, **access)
    estate.make("networking_port_v2", name="spare", network_id=network)
    estate.server("guest", imageRef=estate.offer.image, networks=[{"uuid": network}])
    taken = Imported(estate, Recipe(lambda _: None), openstack.access(estate.project))
    assert taken.plan.missing(estate.manifest) + taken.plan.strays(estate.manifest) == []
    assert code.literal_ids(estate, taken.code) + re.findall(r"(?:ip_address|fixed_ip_v4) *=", taken.code) == []
    assert (taken.applied.writes, taken.applied.second_plan) == ([], "")


def test_a_rebuilt_project_can_be_destroyed(openstack, openstack_imported):
    rebuild = Rebuild(openstack_imported("network_extras"), openstack.access(openstack.project("destroyed")))
    access = rebuild.access
    root = files.edited_copy(rebuild.root, access.work / "retired", files.IMPORT_BLOCK, "")
    plan.apply(access, root, "-destroy", "-parallelism=40")
    assert access.project.client("member").get("network", "/v2.0/ports")["ports"] == []
