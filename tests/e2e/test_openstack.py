"""`unclick import openstack`, against the real services."""

import json
import os
import re
import subprocess

import pytest

from lab import tools
from lab.judges import files, git, plan
from lab.judges.failure import unclear
from lab.openstack import estates, rules
from lab.openstack.cloud import RUNNING_LAB
from lab.openstack.estate import Estate, Recipe
from lab.openstack.imported import Imported, import_project
from lab.openstack.judges import code, edits
from lab.openstack.judges.rebuild import Rebuild
from lab.openstack.services import PASSWORD
from lab.product import PARTIAL, QUICKLY, unclick

TESTED = tools.REPOSITORY / "catalog/openstack/tested"
NETWORKS = ("--resources", "openstack_networking_network_v2")
KEY_PAIR, SECRET = "openstack_compute_keypair_v2", "openstack_keymanager_secret_v1"
WITH_SECRETS = "--with-secrets"


@pytest.fixture(params=[pytest.param(name, marks=[] if name == "shop" else pytest.mark.full) for name in estates.NAMES])
def each(request, openstack_imported):
    return openstack_imported(request.param)


@pytest.fixture
def whole(openstack_imported):
    return openstack_imported("shop")


@pytest.fixture
def estate(openstack):
    return openstack.estate("shop")


@pytest.fixture
def access(openstack, estate):
    return openstack.access(estate.project)


def proven(run, but=()):
    """Types and ids, without the types that start with one of `but`."""
    found = {(own["type"], own["id"]) for own in run.report["resources"] if own["status"] == "proven"}
    return {(kind, own) for kind, own in found if not kind.startswith(but)}


def has_the_network(run, estate):
    return run.succeeded().proven(NETWORKS[1]) == [estate.id("networking_network_v2", "shop")]


def test_exits_0_with_a_complete_report(each):
    report = each.run.succeeded().report
    assert (report["problems"], report["complete"], report["account"]) == ([], True, each.estate.project.id)


def test_a_scan_only_logs_in_and_reads(each):
    assert each.run.calls
    assert [call.name for call in each.run.calls if call.writes] == []


def test_the_plan_imports_what_was_made_and_nothing_else(each):
    assert each.plan.missing(each.estate.manifest) + each.plan.strays(each.estate.manifest) == []
    assert len(each.plan.imported()) == len(each.plan.changes)
    assert {own["address"] for own in each.run.report["resources"]} == set(each.plan.imported())


def test_what_no_person_made_is_skipped_with_its_owner(each):
    reasons = {own: [note["reason"] for note in each.run.notes("skipped", own)] for own in each.estate.left_out}
    wrong = {own: said for own, said in reasons.items() if not re.search(each.estate.left_out[own], " ".join(said))}
    assert wrong == {}


def test_no_id_is_a_literal(each):
    assert code.literal_ids(each.estate, each.code) == []


def test_git_would_stage_no_secret(each):
    secrets, staged = [*each.estate.secrets, PASSWORD], git.staged(each.access, each.root)
    assert "imports.tf" in staged
    assert git.leaks(staged | {"what it printed": (each.run.stdout + each.run.stderr).encode()}, secrets) == []
    assert files.leaked_secrets(each.root) == []


def test_the_code_is_valid_and_tidy(each):
    assert plan.diagnostics(each.access, each.root) == []
    assert plan.tflint(each.access, each.root) == []
    assert plan.unexplained_ignores(each.code) == []
    each.access.must("terraform", "fmt", "-check", "-recursive", cwd=each.root)


def test_the_code_uses_nothing_that_provider_3_removed(each):
    assert code.removed_in_version_3(each.code) == []


def test_the_first_apply_writes_nothing_prints_no_secret_and_leaves_nothing_to_plan(each):
    assert (each.applied.writes, each.applied.printed_secrets(), each.applied.second_plan) == ([], [], "")
    assert f" {each.applied.updates()} to change" in (each.root / "README.md").read_text()


def test_an_edit_changes_only_what_was_edited(each, openstack, tmp_path):
    if not each.estate.edits:
        pytest.skip("the estate names no edit")
    if RUNNING_LAB in os.environ:  # other runs may be reading the estate
        own = Estate(openstack.project("edited", has_own_domain=each.recipe.has_own_domain), each.recipe.user)
        each.recipe.fill(own)
        each = Imported(own, each.recipe, openstack.access(own.project, own.user))
    assert "\n".join(edits.side_effects(each.estate, each.applied, tmp_path / "edited")) == ""


def test_the_code_rebuilds_the_same_in_a_second_project(each, openstack):
    rebuild = Rebuild(each, openstack.access(openstack.project("rebuilt"), each.estate.user))
    assert "\n".join(rebuild.differences()) == ""
    if not rebuild.targets:
        assert plan.pending(rebuild.access, rebuild.root) == ""


def test_tested_types_are_those_that_the_estate_shows(each, request):
    assert (each.applied.writes, each.applied.second_plan) == ([], "")
    shown = sorted({entry.type for entry in each.estate.manifest} & {change["type"] for change in each.plan.changes})
    name = f"{request.node.callspec.params['each']}.txt"
    (derived := each.access.work / name).write_text("".join(f"{kind}\n" for kind in shown))
    assert (TESTED / name).exists() and (TESTED / name).read_text().split() == shown, f"cp {derived} {TESTED / name}"


def test_status_is_tested_for_just_the_types_of_the_estates():
    assert sorted(path.name for path in TESTED.iterdir()) == [f"{name}.txt" for name in estates.NAMES]
    listed = subprocess.run([tools.UNCLICK, "types", "openstack", "--json"], env={}, check=True, capture_output=True)
    tested = {own["terraform"] for own in json.loads(listed.stdout) if own["status"] == "tested"}
    assert tested == {kind for path in TESTED.iterdir() for kind in path.read_text().split()}
    assert len(tested) >= 45


def test_the_code_refuses_another_projects_login(whole, openstack):
    other = openstack.access(openstack.project("other"))
    root = files.copy(whole.root, other.work / "generated")
    (root / "imports.tf").unlink()
    other.must("terraform", "init", cwd=root)
    done = other.run("terraform", "plan", cwd=root)
    assert (done.returncode, "postcondition failed" in done.stderr) == (1, True), done.stderr


@pytest.mark.full
def test_destroying_a_server_keeps_the_volume_that_it_booted_from(openstack):
    estate = Estate(openstack.project("kept"))
    network, _ = estate.network("main", "10.0.0.0/24")
    server = estate.server_on_volume("db", networks=[{"uuid": network}])
    taken = Imported(estate, Recipe(lambda _: None), openstack.access(estate.project))
    assert re.findall(r"delete_on_termination *= true", taken.code) == []
    (address,) = (own["address"] for own in taken.run.report["resources"] if own["id"] == server)
    root = files.edited_copy(taken.applied.root, taken.access.work / "retired", files.IMPORT_BLOCK, "")
    plan.apply(taken.access, root, "-destroy", f"-target={address}")
    assert estate.api.get("compute", "/servers")["servers"] == []
    estate.api.wait(
        "volumev3", f"/volumes/{estate.id('blockstorage_volume_v3', 'db-root')}", "volume", status="available"
    )


@pytest.mark.full
def test_opentofu_applies_the_code_without_a_write(whole):
    applied = whole.first_apply("tofu")
    assert (applied.writes, applied.second_plan) == ([], "")


def test_a_snapshot_holds_no_secret_and_gives_the_same_code(whole, access, out):
    snapshot = access.work / "shop.json"
    unclick(access, "scan", "openstack", WITH_SECRETS, out=snapshot).succeeded()
    assert git.leaks({"snapshot": snapshot.read_bytes()}, [*whole.estate.secrets, PASSWORD]) == []
    run = unclick(access, "generate", snapshot, out=out).succeeded()
    assert (run.calls, files.code(out)) == ([], whole.code)


def test_by_default_no_payload_is_fetched_and_hidden_user_data_is_a_note(whole, openstack):
    run = import_project(openstack.access(whole.estate.project, "colleague")).succeeded()
    assert proven(run) == proven(whole.run, but=(KEY_PAIR, SECRET))
    assert [call.name for call in run.calls if "payload" in call.path] == []
    assert run.notes("skipped", WITH_SECRETS)
    notes = run.notes("unread", whole.estate.id("compute_instance_v2", "shop-web"))
    assert any(re.search(r"user.data", json.dumps(note)) for note in notes)
    assert re.search(r"#.*user.data", files.code(run.out))


def test_a_reader_gets_all_that_the_role_can_see(whole, openstack):
    run = import_project(openstack.access(whole.estate.project, "reader"))
    assert proven(run) == proven(whole.run, but=(KEY_PAIR, SECRET))
    assert [own for own in run.report["problems"] if "keymanager" not in own.get("type", "")] == []


def test_an_administrator_gets_only_the_one_project(whole, openstack):
    own = Estate(openstack.project("administered"))
    network, _ = own.network(own.project.name, "10.9.0.0/24")
    own.server_on_volume("db", networks=[{"uuid": network}])
    assert whole.run.report["resources"], "the neighbour has one of everything"
    run = import_project(openstack.access(own.project, "admin"), WITH_SECRETS).succeeded()
    assert proven(run) == {(entry.type, entry.id) for entry in own.manifest}


@pytest.mark.full
def test_a_server_that_an_administrators_provider_cannot_read_is_a_problem(whole, openstack):
    Estate(openstack.project("neighbour")).network("shop", "10.9.0.0/24")
    run = import_project(openstack.access(whole.estate.project, "admin")).ended_with(PARTIAL)
    assert proven(run) >= proven(
        whole.run, but=(KEY_PAIR, SECRET, "openstack_compute_instance", "openstack_compute_vol")
    )
    assert {own["type"] for own in run.report["problems"]} == {"openstack_compute_instance_v2"}
    assert "use a member's login" in run.report["problems"][0]["reason"]


def test_short_pages_give_the_same_code(whole, access):
    with access.gateway.during("*", rules.paged(1)):
        run = import_project(access, WITH_SECRETS).succeeded()
    assert files.code(run.out) == whole.code
    assert {call.service for call in run.calls if call.mentions("marker=")} >= {
        "cinder",
        "designate",
        "neutron",
        "nova",
    }


def test_a_denied_and_a_stopped_service_cost_only_their_own_resources(whole, access):
    with access.gateway.during("octavia:*", rules.denied), access.gateway.stopped("designate"):
        run = import_project(access, WITH_SECRETS, *QUICKLY).ended_with(PARTIAL)
    assert proven(run) == proven(whole.run, but=("openstack_lb_", "openstack_dns_"))
    problems = {(own["kind"], own["type"].split("_")[1]) for own in run.report["problems"]}
    assert problems == {("denied", "lb"), ("unreadable", "dns")}
    assert plan.Plan(access, run.out).imported()


@pytest.mark.full
def test_a_failing_service_costs_only_its_own_resources(whole, access):
    with access.gateway.during("swift:*", rules.failing(503)):
        run = import_project(access, WITH_SECRETS, *QUICKLY).ended_with(PARTIAL)
    assert proven(run) == proven(whole.run, but=("openstack_objectstorage_",))
    assert {own["kind"] for own in run.report["problems"]} == {"unreadable"}


def test_a_service_that_the_catalogue_lacks_is_a_note(whole, access):
    with access.gateway.during("keystone:*", rules.without("designate", "barbican")):
        run = import_project(access).succeeded()
    assert proven(run) == proven(whole.run, but=("openstack_dns_", "openstack_keymanager_"))
    assert run.notes("unavailable", "dns")
    assert {call.service for call in run.calls}.isdisjoint({"designate", "barbican"})


def test_a_service_that_unclick_does_not_read_is_a_note(whole, access):
    assert whole.run.notes("uncovered", "not looked at") == []
    with access.gateway.during("keystone:*", rules.retyped("swift", "shared-file-system")):
        assert import_project(access, "--excludes", "service:compute").notes("uncovered", "at: shared-file-system")


@pytest.mark.parametrize("login", ["password_login", "application_login", "token_login"])
def test_a_login_comes_from_variables(estate, access, login):
    assert has_the_network(
        import_project(access, *NETWORKS, env=access.openrc(getattr(estate.project, login)())), estate
    )


def test_a_password_comes_from_secure_yaml(estate, access):
    entry = access.cloud_entry(estate.project.password_login())
    hidden = {"auth": {"password": entry["auth"].pop("password")}}
    (folder := access.work / ".config/openstack").mkdir(parents=True)
    (folder / "clouds.yaml").write_text(json.dumps({"clouds": {"split": entry}}))
    (folder / "secure.yaml").write_text(json.dumps({"clouds": {"split": hidden}}))
    run = import_project(access, "--cloud", "split", *NETWORKS, env={"OS_CLIENT_CONFIG_FILE": None, "OS_CLOUD": None})
    assert has_the_network(run, estate)


def test_a_wrong_password_gets_a_clear_error_that_does_not_show_it(estate, access):
    run = import_project(access, env=access.openrc(estate.project.password_login() | {"password": "CANARY"}))
    assert (unclear(run, "credentials|password|login"), "CANARY" in run.stderr, run.out.exists()) == ([], False, False)


def test_a_private_authority_is_trusted_only_when_it_is_named(estate, openstack):
    access = openstack.access(estate.project, tls=True)
    unnamed = import_project(access, *NETWORKS, *QUICKLY, env=access.openrc(estate.project.password_login()))
    assert (unclear(unnamed, "certificate"), unnamed.calls) == ([], [])
    assert has_the_network(import_project(access, *NETWORKS), estate)
