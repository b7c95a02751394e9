"""What the common engine gives a cluster: projects, states, resuming, `doctor` and `list`."""

import json
import re
import shutil

import pytest

from lab.judges import files
from lab.judges.plan import Plan, apply
from lab.product import FAILED, FINDINGS, PARTIAL, UNCACHED, unclick_on

SHOP = ("--namespace", "shop-dev")
BY_HAND = """
terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

provider "kubernetes" {
  config_path    = "cluster.kubeconfig"
  config_context = "team"
}

resource "kubernetes_namespace" "team" {
  metadata {
    name = "team"
  }
}

resource "kubernetes_config_map_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = kubernetes_namespace.team.metadata[0].name
  }
  data = { colour = "blue" }
}

resource "kubernetes_manifest" "written" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "written", namespace = kubernetes_namespace.team.metadata[0].name }
    data       = { size = "large" }
  }
}
"""
LODGER = """
resource "kubernetes_service_account_v1" "robot" {
  metadata {
    name      = "robot"
    namespace = "lodger"
  }

  image_pull_secret {
    name = "kept-out"
  }
}
"""


def read_by_provider(run, kind):
    """The names of the objects that were fetched one by one."""
    return {
        each["objectRef"].get("name") for each in run.calls if each.get("objectRef", {}).get("resource") == kind
    } - {None}


@pytest.fixture(scope="module")
def project(cluster):
    """Applied, and then added to with kubectl."""
    root = cluster.work / "project"
    root.mkdir()
    (root / "main.tf").write_text(BY_HAND)
    settings = cluster.settings({"token": "admin"}, "team") | {"current-context": ""}
    (root / "cluster.kubeconfig").write_text(json.dumps(settings))
    apply(cluster, root)
    cluster.kubectl("-n", "team", "create", "configmap", "clicked", "--from-literal=shape=round")
    cluster.kubectl("-n", "team", "create", "deployment", "web", "--image=web")
    cluster.kubectl("-n", "team", "set", "env", "deployment/web", "--from=configmap/typed")
    return root


def test_unmanaged_leaves_out_each_form_of_an_object_unread(cluster, project, out):
    run = unclick_on(
        cluster, "import", "kubernetes", "-n", "team", "--unmanaged", project / "terraform.tfstate", *UNCACHED, out=out
    )
    assert run.status == 0, run.stderr
    assert sorted(each["id"].rpartition("=")[2] for each in run.report["resources"]) == ["team/clicked", "web"]
    assert {note["id"]: note["reason"].split()[-1] for note in run.notes("managed", "")} == {
        "team": "kubernetes_namespace.team",
        "team/typed": "kubernetes_config_map_v1.typed",
        "team/written": "kubernetes_manifest.written",
    }
    assert read_by_provider(run, "configmaps") == {"clicked"}

    snapshot, later = out.with_name("team.json"), out.with_name("later")
    assert unclick_on(cluster, "scan", "kubernetes", "-n", "team", out=snapshot).status == 0
    assert unclick_on(cluster, "generate", snapshot, "--unmanaged", project, out=later).status == 0
    assert files.code(later) == files.code(out)


def test_append_logs_in_as_the_project_and_refers_to_what_it_has(cluster, project, tmp_path):
    root = shutil.copytree(project, tmp_path / "project", symlinks=True)
    run = unclick_on(cluster, "import", "kubernetes", "-n", "team", "--append", out=root)
    assert run.status == 0 and "through the context team" in run.stderr, run.stderr
    assert (root / "main.tf").read_text() == BY_HAND
    added = files.code(root).replace(BY_HAND, "")
    assert "kubernetes_namespace.team.metadata[0].name" in added and '"team"' not in added
    assert "kubernetes_config_map_v1.typed.metadata[0].name" in added
    plan = Plan(cluster, root)
    assert sorted(plan.imported()) == ["kubernetes_config_map_v1.clicked", "kubernetes_manifest.web_deployment"]
    assert plan.updated() == ["kubernetes_manifest.web_deployment"]

    again = unclick_on(cluster, "import", "kubernetes", "-n", "team", "--append", out=root)
    assert again.status == 0 and "Nothing to add" in again.stderr, again.stderr


def test_sync_leaves_out_a_secret_that_the_code_always_used_and_adds_one_that_it_now_uses(cluster, tmp_path):
    cluster.kubectl("create", "namespace", "lodger")
    for name in ("kept-out", "fresh", "unrelated"):
        cluster.kubectl("-n", "lodger", "create", "secret", "generic", name, "--from-literal=password=CANARY-lodger")
    (tmp_path / "main.tf").write_text(BY_HAND.partition("resource")[0] + LODGER)
    (tmp_path / "cluster.kubeconfig").write_text(json.dumps(cluster.settings({"token": "admin"}, "team")))
    apply(cluster, tmp_path)
    secrets = json.dumps({"imagePullSecrets": [{"name": "kept-out"}, {"name": "fresh"}]})
    cluster.kubectl("-n", "lodger", "patch", "serviceaccount", "robot", "--patch", secrets)

    unclick_on(cluster, "sync", tmp_path).succeeded()
    plan = Plan(cluster, tmp_path)
    assert (plan.imported(), plan.changed()) == (["kubernetes_secret_v1.fresh"], [])
    assert files.leaked_secrets(tmp_path) == []


def test_the_state_of_another_cluster_with_the_same_names_is_refused(cluster, project, out):
    state = out.with_name("staging.tfstate")
    state.write_text(re.sub(r'"uid": "\w', '"uid": "x', (project / "terraform.tfstate").read_text()))
    run = unclick_on(cluster, "import", "kubernetes", "-n", "team", "--unmanaged", state, out=out)
    assert run.status == FAILED and "staging.tfstate is not of what was scanned" in run.stderr, run.stderr
    assert not out.exists()


def test_append_refuses_to_scan_another_cluster_than_the_projects_host(cluster, tmp_path):
    (tmp_path / "main.tf").write_text('provider "kubernetes" {\n  host = "https://127.0.0.1:1"\n}\n')
    run = unclick_on(cluster, "import", "kubernetes", "--append", out=tmp_path)
    assert run.status == FAILED and "name its cluster with --context" in run.stderr, run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["main.tf"]


def test_a_merged_state_keeps_what_it_had_and_plans_no_change(cluster, project, tmp_path):
    root = shutil.copytree(project, tmp_path / "project", symlinks=True)
    merging = ("--append", "--merge", root / "terraform.tfstate", "--overwrite")
    unclick_on(cluster, "import", "kubernetes", "-n", "team", *merging, out=root).succeeded()
    plan = Plan(cluster, root)
    assert (len(plan.changes), plan.imported(), plan.changed(), plan.updated()) == (5, [], [], [])


def test_a_written_state_plans_no_change(cluster, out):
    run = unclick_on(cluster, "import", "kubernetes", "--tfstate", out=out).succeeded()
    plan = Plan(cluster, files.copy(out, out.with_name("planned")))
    assert {"kubernetes_manifest", "kubernetes_secret_v1"} <= {change["type"] for change in plan.changes}
    assert len(plan.changes) == len(run.report["resources"])
    assert (plan.imported(), plan.changed(), plan.updated()) == ([], [], [])
    assert files.leaked_secrets(out) == ["terraform.tfstate"]
    assert (out / "terraform.tfstate").stat().st_mode & 0o077 == 0


def test_a_resumed_scan_reads_only_what_it_lacks_or_what_has_changed(cluster, tmp_path, out):
    cluster.kubectl("create", "namespace", "resumed")
    for name in ("same", "edited"):
        cluster.kubectl("-n", "resumed", "create", "configmap", name, "--from-literal=shape=round")
    cluster.kubectl("-n", "resumed", "create", "secret", "generic", "login", "--from-literal=password=CANARY-resumed")
    cluster.kubectl("-n", "resumed", "create", "role", "reader", "--verb=get,list", "--resource=configmaps,secrets")
    cluster.kubectl("-n", "resumed", "create", "rolebinding", "reader", "--role=reader", "--user=limited")
    options, cache = ("import", "kubernetes", "-n", "resumed"), {"UNCLICK_CACHE_DIR": str(tmp_path / "cache")}
    first = unclick_on(cluster, *options, "--kubeconfig", cluster.kubeconfig("limited"), out=out, env=cache)
    assert first.status == PARTIAL and "--resume does not read 2 resources again" in first.stderr, first.stderr
    assert not any(files.CANARY.search(path.read_bytes()) for path in (tmp_path / "cache").rglob("*.jsonl"))

    cluster.kubectl("-n", "resumed", "label", "configmap", "edited", "tier=web")
    resumed = unclick_on(cluster, *options, "--resume", *UNCACHED, out=out, env=cache).succeeded()
    assert read_by_provider(resumed, "configmaps") == {"edited"}
    fresh = unclick_on(cluster, *options, out=tmp_path / "fresh", env=cache)
    assert files.code(out) == files.code(fresh.out)


def test_doctor_names_what_is_wrong(cluster):
    def diagnoses(run):
        return {subject: word for word, subject in re.findall(r"^(\w+) +(\w+)", run.stdout, re.M)}

    sound = dict.fromkeys(["identity", "provider", "terraform", "permissions"], "ok")
    run = unclick_on(cluster, "doctor", "kubernetes", *SHOP)
    assert (run.status, diagnoses(run)) == (0, sound), run.stdout + run.stderr
    assert len(read_by_provider(run, "configmaps")) == 1 and "Next: unclick import kubernetes" in run.stderr

    denied = unclick_on(cluster, "doctor", "kubernetes", "--kubeconfig", cluster.kubeconfig("limited"), "-r", "cm")
    assert (denied.status, diagnoses(denied)) == (FINDINGS, sound | {"permissions": "failed"}), denied.stdout
    assert "list configmaps" in denied.stdout and "To mend: bind a role" in denied.stdout

    lost = unclick_on(cluster, "doctor", "kubernetes", "--context", "gone")
    assert (lost.status, diagnoses(lost)) == (FINDINGS, sound | {"identity": "failed", "permissions": "untried"})
    assert "has no context 'gone'" in lost.stdout


def test_list_needs_no_provider_and_agrees_with_a_snapshot(cluster, tmp_path):
    def listed(*arguments):
        run = unclick_on(cluster, "list", *arguments, "--json", env={"UNCLICK_PLUGIN_DIR": str(tmp_path / "none")})
        assert run.status == 0, run.stderr
        return json.loads(run.stdout)["resources"]

    few = (*SHOP, "--resources", "cm,deploy,ns")
    assert unclick_on(cluster, "scan", "kubernetes", *few, out=tmp_path / "shop.json").status == 0
    live = listed("kubernetes", *few)
    assert {"account": "lab", "type": "deployments.apps", "id": "shop-dev/web", "name": "web"} in live
    assert live == listed(tmp_path / "shop.json")
