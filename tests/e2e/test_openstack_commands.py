"""What the common engine gives an OpenStack project: the other commands, selections, projects, modules and regions."""

import json
import re

import pytest

from lab import tools
from lab.judges import files, git
from lab.judges.plan import Plan, apply, pending
from lab.openstack import rules
from lab.openstack.estate import Estate, Recipe
from lab.openstack.imported import Imported, import_project
from lab.openstack.judges.rebuild import Rebuild
from lab.openstack.services import PASSWORD
from lab.product import FINDINGS, PARTIAL, QUICKLY, UNCACHED, unclick, unclick_in
from lab.terminal import ENTER, in_terminal

WITH_SECRETS = "--with-secrets"
NETWORK, GROUP, RULE = (f"openstack_networking_{name}_v2" for name in ("network", "secgroup", "secgroup_rule"))
BY_HAND = """
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  cloud = "member"
}

locals {
  purpose = "For the team"
}

resource "openstack_networking_network_v2" "team" {
  name        = "team"
  description = local.purpose # as the wiki has it
}

resource "openstack_networking_secgroup_v2" "web" {
  name                 = "team-web"
  description          = "Web servers"
  delete_default_rules = true
}

resource "openstack_networking_secgroup_rule_v2" "ssh" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
}
"""
NO_CLOUD = {"OS_CLOUD": None}


@pytest.fixture
def whole(openstack_imported):
    return openstack_imported("shop")


@pytest.fixture
def access(openstack, whole):
    return openstack.access(whole.estate.project)


@pytest.fixture
def team(openstack):
    """A project whose code a person wrote and applied, and to which a rule and a subnet were then added by hand."""
    estate = Estate(openstack.project("team"))
    access = openstack.access(estate.project)
    (root := access.work / "infra").mkdir()
    (root / "main.tf").write_text(BY_HAND)
    apply(access, root)
    state = json.loads((root / "terraform.tfstate").read_text())["resources"]
    ids = {each["name"]: each["instances"][0]["attributes"]["id"] for each in state}
    https = {"direction": "ingress", "protocol": "tcp", "port_range_min": 443, "port_range_max": 443}
    ids["https"] = estate.make("networking_secgroup_rule_v2", security_group_id=ids["web"], **https)
    addresses = {"cidr": "10.7.0.0/24", "ip_version": 4}
    ids["subnet"] = estate.make("networking_subnet_v2", name="team-a", network_id=ids["team"], **addresses)
    return estate, access, root, ids


def types(run):
    return {each["type"].removeprefix("openstack_") for each in run.report["resources"]}


def ids_of(run):
    return {each["id"] for each in run.report["resources"]}


def test_the_catalogue_fits_the_provider(access):
    assert unclick_in(access, access.work, "types", "openstack", "--check").succeeded().calls == []


def test_a_listing_answers_the_providers_reads_as_the_services_do(whole, access):
    run = import_project(access, WITH_SECRETS, *UNCACHED).succeeded()
    assert files.code(run.out) == whole.code
    assert len(whole.run.calls) < len(run.calls)


def test_sync_writes_a_changed_setting_where_it_is_defined_and_adds_what_belongs(team):
    estate, access, root, ids = team
    estate.api.call("network", "PUT", f"/v2.0/networks/{ids['team']}", {"network": {"description": "For everyone"}})
    estate.network("unrelated", "10.8.0.0/24")
    unclick_in(access, root, "sync", "--check", env=NO_CLOUD).ended_with(FINDINGS)

    run = unclick_in(access, root, "sync", env=NO_CLOUD).succeeded()
    assert [call.name for call in run.calls if call.writes] == []
    code, plan = files.code(root), Plan(access, root)
    assert 'purpose = "For everyone"' in code and "local.purpose # as the wiki has it" in code
    assert {each["change"]["importing"]["id"] for each in plan.changes if "importing" in each["change"]} == {
        ids["https"],
        ids["subnet"],
    }
    assert plan.changed() == []
    assert f"{NETWORK}.team.id" in code and code.count(f"{GROUP}.web.id") == 2


@pytest.mark.full
def test_append_logs_in_as_the_project_and_adds_only_what_it_lacks(team):
    _, access, root, ids = team
    assert ids_of(import_project(access, "--unmanaged", str(root))) == {ids["https"], ids["subnet"]}

    run = unclick(access, "import", "openstack", "--append", out=root, env=NO_CLOUD).succeeded()
    assert (root / "main.tf").read_text() == BY_HAND
    added, plan = files.code(root).replace(BY_HAND, ""), Plan(access, root)
    assert f"{NETWORK}.team.id" in added and f"{GROUP}.web.id" in added
    assert (len(plan.imported()), plan.changed()) == (2, []), run.stderr
    assert "Nothing to add" in unclick(access, "import", "openstack", "--append", out=root).succeeded().stderr


@pytest.mark.full
def test_an_imported_project_is_in_sync_and_has_nothing_unmanaged(whole, access):
    root = files.copy(whole.applied.root, access.work / "applied")
    access.must("terraform", "init", cwd=root)
    unclick_in(access, root, "sync", "--check").succeeded()
    run = import_project(access, WITH_SECRETS, "--unmanaged", str(root / "terraform.tfstate")).succeeded()
    assert run.report["resources"] == []


@pytest.mark.full
def test_verify_and_the_next_step_give_terraform_the_cloud_and_octavia(access):
    options = ("--cloud", "member", "--resources", "openstack_lb_*")
    run = import_project(access, *options, env=NO_CLOUD).succeeded()
    assert "OS_USE_OCTAVIA=true OS_CLOUD=member terraform plan" in run.stderr
    verified = unclick_in(access, access.work, "verify", run.out, "--cloud", "member", env=NO_CLOUD).succeeded()
    assert "only imports" in verified.stdout


@pytest.mark.full
def test_a_state_comes_with_code_that_plans_nothing(access):
    assert pending(access, import_project(access, WITH_SECRETS, "--tfstate").succeeded().out) == ""


def test_doctor_and_list_read_the_project(whole, access):
    with access.gateway.during("designate:*", rules.denied):
        doctor = unclick_in(access, access.work, "doctor", "openstack")
    assert whole.estate.project.name in doctor.stdout and "dns: GET /zones" in doctor.stdout, doctor.stdout
    listed = unclick_in(access, access.work, "list", "openstack").succeeded()
    assert whole.estate.id("compute_instance_v2", "shop-web") in listed.stdout


@pytest.mark.full
def test_snapshots_are_compared_drawn_and_picked_from(team):
    estate, access, _, ids = team
    before, after = access.work / "before.json", access.work / "after.json"
    unclick(access, "scan", "openstack", out=before).succeeded()
    estate.api.call("network", "PUT", f"/v2.0/subnets/{ids['subnet']}", {"subnet": {"dns_nameservers": ["192.0.2.1"]}})
    unclick(access, "scan", "openstack", out=after).succeeded()
    diff = unclick_in(access, access.work, "diff", before, after).ended_with(FINDINGS).stdout
    assert "team-a" in diff and "192.0.2.1" in diff and "team-web" not in diff
    assert "subnet" in unclick_in(access, access.work, "graph", after).succeeded().stdout

    command = [str(tools.UNCLICK), "generate", str(after), "--interactive", "--out", "picked"]
    with in_terminal(command, access.work, access.env()) as terminal:
        terminal.expect("resources picked")
        assert terminal.finish(f"/networking_subnet{ENTER} {ENTER}") == 0, terminal.text
    picked = json.loads((access.work / "picked/report.json").read_text())["resources"]
    assert {each["id"] for each in picked} == {ids["team"], ids["subnet"]}


@pytest.mark.full
def test_a_selection_takes_the_same_from_the_cloud_and_from_a_snapshot(whole, access):
    snapshot, estate = access.work / "shop.json", whole.estate
    unclick(access, "scan", "openstack", out=snapshot).succeeded()

    def selected(*options):
        out = access.work / re.sub(r"\W", "", options[1])
        live = unclick(access, "import", "openstack", *options, out=out)
        later = unclick(access, "generate", snapshot, *options, out=live.out.with_suffix(".later")).succeeded()
        assert files.code(later.out) == files.code(live.succeeded().out)
        assert Plan(access, live.out).changed() == []
        return live

    web, database = (estate.id("compute_instance_v2", name) for name in ("shop-web", "shop-db"))
    assert {web, estate.id("networking_port_v2", "shop-web")} <= ids_of(selected("--tag", "front"))
    assert ids_of(selected("--tag", "role=web")) == {web}
    needed = selected("--from", database)
    assert {"blockstorage_volume_v3", "compute_volume_attach_v2", "networking_subnet_v2"} <= types(needed)
    assert web not in ids_of(needed) and "lb_loadbalancer_v2" not in types(needed)
    assert types(selected("--resources", "service:dns")) == {"dns_zone_v2", "dns_recordset_v2"}


def test_terraformers_command_line_gives_a_root_module_for_each_group(whole, access):
    listed = unclick_in(access, access.work, "import", "openstack", "list").succeeded()
    assert listed.stdout.split() == ["blockstorage", "compute", "networking"]
    group = whole.estate.id("networking_secgroup_v2", "shop-web")
    options = ["--resources=networking,blockstorage", "--regions=RegionOne", f"--filter=networking_secgroup_v2={group}"]
    run = import_project(access, *options, "--path-pattern={output}/{provider}/{service}", "-n", "2", "-m", "10")
    assert (run.succeeded().status, "no effect" in run.stderr) == (0, False)
    roots = {path.parent.name: path.parent for path in run.out.rglob("imports.tf")}
    assert sorted(roots) == ["blockstorage", "networking"]
    assert Plan(access, roots["networking"]).changed() == []
    assert group in (roots["networking"] / "imports.tf").read_text() and "shop-db" not in files.code(
        roots["networking"]
    )


@pytest.mark.full
def test_a_recording_holds_no_secret_and_replays_without_a_login(whole, access):
    recording = access.work / "recording"
    live = import_project(access, "--record", str(recording)).succeeded()
    kept = {str(path): path.read_bytes() for path in recording.rglob("*") if path.is_file()}
    assert kept and git.leaks(kept, [*whole.estate.secrets, PASSWORD]) == []
    nowhere = {"OS_CLIENT_CONFIG_FILE": None, **NO_CLOUD}
    replay = unclick(access, "import", "openstack", "--replay", recording, out=access.work / "again", env=nowhere)
    assert (replay.succeeded().calls, files.code(replay.out)) == ([], files.code(live.out))


@pytest.mark.full
def test_resuming_reads_only_what_a_stopped_service_cost(whole, access):
    with access.gateway.stopped("octavia"):
        import_project(access, WITH_SECRETS, *QUICKLY).ended_with(PARTIAL)
    run = import_project(access, WITH_SECRETS, "--resume").succeeded()
    assert files.code(run.out) == whole.code
    assert len(run.calls) < len(whole.run.calls)


@pytest.mark.full
def test_each_further_region_gets_a_provider_configuration(whole, access):
    options = ("--resources", f"service:dns,{NETWORK},openstack_networking_floatingip_v2")
    with access.gateway.during("keystone:*", rules.moved_to("2nd site", "designate")):
        run = import_project(access, "--regions", "RegionOne,2nd site", *options).succeeded()
        plan = Plan(access, run.out)
    assert (len(plan.imported()), plan.changed()) == (len(run.report["resources"]), [])
    assert re.search(r'alias += "region_2nd_site"\n +region += "2nd site"', files.code(run.out))
    regions = {each["type"]: each["region"] for each in run.report["resources"]}
    assert (regions["openstack_dns_zone_v2"], regions[NETWORK]) == ("2nd site", "RegionOne")


@pytest.mark.full
def test_look_alike_environments_share_a_module_that_imports_and_rebuilds(openstack):
    estate = Estate(openstack.project("stages"))
    for number, stage in enumerate(("dev", "staging", "prod")):
        network, subnet = estate.network(f"blog-{stage}", f"10.{number}.0.0/24")
        group = estate.security_group(f"blog-{stage}-web", "Web servers")
        for port in (80, 443):
            ports = {"protocol": "tcp", "port_range_min": port, "port_range_max": port}
            estate.make("networking_secgroup_rule_v2", security_group_id=group, direction="ingress", **ports)
        address = [{"subnet_id": subnet, "ip_address": f"10.{number}.0.10"}]
        fields = {"network_id": network, "fixed_ips": address, "security_groups": [group]}
        port = estate.make("networking_port_v2", name=f"blog-{stage}-web", **fields)
        estate.server(f"blog-{stage}-web", imageRef=estate.offer.image, networks=[{"port": port}])
        estate.volume(f"blog-{stage}-uploads", 1 + number)
    taken = Imported(estate, Recipe(lambda _: None), openstack.access(estate.project))
    assert all(each["address"].startswith("module.") for each in taken.run.succeeded().report["resources"])
    assert taken.code.count('resource "openstack_compute_instance_v2"') == 1
    assert (taken.applied.writes, taken.applied.second_plan) == ([], "")
    assert Rebuild(taken, openstack.access(openstack.project("rebuilt"))).differences() == []
