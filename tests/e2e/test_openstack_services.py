"""What the general tests of OpenStack's estates cannot show of Cinder, Glance, Swift, Barbican, Keystone and Heat."""

import re

import pytest

from lab.judges import files, git
from lab.openstack.imported import import_project
from lab.product import unclick

pytestmark = pytest.mark.full


@pytest.fixture
def extras(openstack_imported):
    return openstack_imported("services_extras")


def reasons(run, kind, about):
    return " ".join(note["reason"] for note in run.notes(kind, about))


def test_a_snapshot_holds_no_key_of_swifts_and_nothing_of_a_stacks(extras, openstack):
    access = openstack.access(extras.estate.project)
    snapshot = access.work / "extras.json"
    run = unclick(access, "scan", "openstack", "--with-secrets", out=snapshot).succeeded()
    assert git.leaks({"snapshot": snapshot.read_bytes()}, [*extras.estate.secrets, "CANARY"]) == []
    assert [call.name for call in run.calls if "index.html" in call.path] == []


def test_what_the_code_cannot_hold_is_named(extras):
    assert "old versions" in reasons(extras.run, "inexpressible", "versioned")
    assert re.search("syncing.*temporary URLs", reasons(extras.run, "inexpressible", "downloads"))
    assert "binary_payload" in reasons(extras.run, "unread", "keymanager_secret")


def test_what_the_cloud_added_is_not_written(extras):
    assert re.findall(r"(attached_mode|readonly|os_hash_\w+|stores|force_destroy) *=", extras.code) == []


def test_a_reader_cannot_see_swifts_acls_so_the_code_leaves_them_alone(extras, openstack):
    access = openstack.access(extras.estate.project, "reader")
    run = import_project(access, "--resources", "openstack_objectstorage_container_v1").succeeded()
    assert "ACLs" in reasons(run, "unread", "site+caf")
    owner = openstack.access(extras.estate.project)
    root = files.copy(run.out, owner.work / "generated")
    owner.must("terraform", "init", cwd=root)
    assert " 0 to change" in owner.must("terraform", "plan", "-no-color", cwd=root)


def test_a_member_finds_the_image_that_is_shared_with_the_project(openstack_imported, openstack):
    operator = openstack_imported("operator")
    access = openstack.access(operator.estate.project)
    types = "openstack_images_image_v2,openstack_images_image_access_accept_v2"
    run = import_project(access, "--resources", types).succeeded()
    assert "data.openstack_images_image_v2.firewall" in files.code(run.out)
    access.must("terraform", "init", cwd=run.out)
    assert " 0 to add, 0 to change, 0 to destroy" in access.must("terraform", "plan", "-no-color", cwd=run.out)


def test_a_quota_does_not_stand_for_its_project(openstack_imported):
    operator = openstack_imported("operator")
    assert operator.run.notes("literal", "") == []
    assert re.findall(r"openstack_\w*quota\w*\.\w+\.id", operator.code) == []
