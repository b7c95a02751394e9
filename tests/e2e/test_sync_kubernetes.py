"""`sync` on the real server, with code that people wrote and with unclick's own."""

import json
import re

import pytest

from lab import tools
from lab.judges import files
from lab.kubernetes.cluster import running_cluster
from lab.kubernetes.edits import changes, exact_settings
from lab.kubernetes.estate import STAGES
from lab.product import FAILED
from lab.sync.project import Project, replaced, write

BY_HAND = {
    "main.tf": """provider "kubernetes" {}

locals {
  image = "example.com/chat:1.0" # set by the release
  rooms = {
    lobby = "10"
    quiet = "2"
    spare = "1"
  }
}

variable "password" {
  type      = string
  sensitive = true
}

resource "kubernetes_namespace_v1" "chat" {
  metadata {
    name = "chat"

    labels = {
      team = "chat"
    }
  }
}
""",
    "config.tf": """resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.chat.metadata[0].name
  }

  data = {
    LOG_LEVEL = "info" # never debug for long
    THEME     = "light"
  }
}

resource "kubernetes_config_map_v1" "room" {
  for_each = local.rooms

  metadata {
    name      = "room-${each.key}"
    namespace = kubernetes_namespace_v1.chat.metadata[0].name
  }

  data = { seats = each.value }
}

resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = kubernetes_namespace_v1.chat.metadata[0].name
  }

  data = { password = var.password }
}
""",
    "workloads.tf": """resource "kubernetes_deployment_v1" "typed" {
  wait_for_rollout = false

  metadata {
    name      = "typed"
    namespace = kubernetes_namespace_v1.chat.metadata[0].name
  }

  spec {
    replicas = 1

    selector {
      match_labels = { app = "typed" }
    }

    template {
      metadata {
        labels = { app = "typed" }
      }

      spec {
        container {
          name  = "chat"
          image = local.image

          env {
            name  = "MODE"
            value = "live"
          }
        }
      }
    }
  }
}

resource "kubernetes_manifest" "scaled" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "scaled", namespace = kubernetes_namespace_v1.chat.metadata[0].name }
    spec = {
      replicas = 2
      selector = { matchLabels = { app = "scaled" } }
      template = {
        metadata = { labels = { app = "scaled" } }
        spec = {
          # Pinned.
          containers = [{ name = "search", image = "example.com/search:7", env = [{ name = "A", value = "1" }] }]
          volumes    = [{ name = "scratch", emptyDir = {} }]
        }
      }
    }
  }
}

resource "kubernetes_manifest" "autoscaler" {
  manifest = {
    apiVersion = "autoscaling/v2"
    kind       = "HorizontalPodAutoscaler"
    metadata   = { name = "scaled", namespace = kubernetes_namespace_v1.chat.metadata[0].name }
    spec = {
      scaleTargetRef = { apiVersion = "apps/v1", kind = "Deployment", name = "scaled" }
      maxReplicas    = 6
    }
  }
}

resource "kubernetes_manifest" "budget" {
  manifest = {
    apiVersion = "policy/v1"
    kind       = "PodDisruptionBudget"
    metadata   = { name = "scaled", namespace = kubernetes_namespace_v1.chat.metadata[0].name }
    spec       = { maxUnavailable = 1, selector = { matchLabels = { app = "scaled" } } }
  }
}
""",
    "secrets.auto.tfvars": 'password = "CANARY-old"\n',
    ".gitignore": ".terraform/\n*.tfstate*\nsecrets.auto.tfvars\n",
}
BUDGET = BY_HAND["workloads.tf"][BY_HAND["workloads.tf"].index('\nresource "kubernetes_manifest" "budget"') :]
MODE = '            value = "live"\n          }\n'
# The arguments of kubectl, and the one right edit.
EDITS = {
    "a label": (
        "label namespace/chat tier=gold",
        ("main.tf", '      team = "chat"\n', '      team = "chat"\n      tier = "gold"\n'),
    ),
    "a local": ("set image deployment/typed chat=example.com/chat:1.1", ("main.tf", "chat:1.0", "chat:1.1")),
    "a typed resource's replicas": (
        "scale deployment/typed --replicas=3",
        ("workloads.tf", "replicas = 1", "replicas = 3"),
    ),
    "a further block": (
        "set env deployment/typed REGION=eu",
        ("workloads.tf", MODE, MODE + '\n          env {\n            name  = "REGION"\n' + MODE.replace("live", "eu")),
    ),
    "a map": ('patch cm/settings -p {"data":{"LOG_LEVEL":"debug"}}', ("config.tf", '"info"', '"debug"')),
    "a for_each map": ('patch cm/room-lobby -p {"data":{"seats":"25"}}', ("main.tf", '"10"', '"25"')),
    "a deleted entry": ("delete cm/room-spare", ("main.tf", '    spare = "1"\n', "")),
    "a new sibling": (
        "create cm room-games --from-literal=seats=8",
        ("main.tf", '    quiet = "2"\n', '    quiet = "2"\n    games = "8"\n'),
    ),
    "a manifest's image": (
        "set image deployment/scaled search=example.com/search:8",
        ("workloads.tf", "search:7", "search:8"),
    ),
    "a further item in a manifest": (
        "set env deployment/scaled B=2",
        ("workloads.tf", 'value = "1" }]', 'value = "1" }, { name = "B", value = "2" }]'),
    ),
    "a manifest's number": (
        'patch hpa/scaled -p {"spec":{"maxReplicas":9}}',
        ("workloads.tf", "maxReplicas    = 6", "maxReplicas    = 9"),
    ),
    "a deleted manifest": ("delete pdb/scaled", ("workloads.tf", BUDGET, "")),
    "a secret": (
        'patch secret/login -p {"stringData":{"password":"CANARY-new"}}',
        ("secrets.auto.tfvars", "CANARY-old", "CANARY-new"),
    ),
}


def scale_as_its_autoscaler(cluster, namespace, name, replicas):
    patch = json.dumps({"spec": {"replicas": replicas}})
    options = ("--subresource=scale", "--type=merge", "--field-manager=kube-controller-manager")
    cluster.kubectl("-n", namespace, "patch", f"deployment/{name}", "-p", patch, *options)


@pytest.fixture(scope="module")
def chat(cluster):
    project = Project(cluster, cluster.work / "by-hand")
    write(project.root, BY_HAND)
    project.apply()
    for command, _ in EDITS.values():
        cluster.kubectl("-n", "chat", *command.split())
    cluster.kubectl("-n", "chat", "create", "service", "clusterip", "typed", "--tcp=80:8080")
    scale_as_its_autoscaler(cluster, "chat", "scaled", 5)
    project.edit("config.tf", '"light"', '"dark"')
    return project


@pytest.fixture(scope="module")
def synced(chat):
    return chat.sync()


@pytest.mark.parametrize("case", EDITS)
def test_a_value_is_edited_where_it_is_defined(synced, case):
    name, old, new = EDITS[case][1]
    text = synced.text(f"infra/{name}")
    assert new in text if new else old not in text, text + synced.stderr


def test_nothing_else_changes_but_for_the_new_object(chat, synced):
    synced.ended_with(0)
    wanted = {name: synced.old(f"infra/{name}") for name in BY_HAND}
    for name, old, new in (edit for _, edit in EDITS.values()):
        wanted[name] = replaced(wanted[name], old, new)
    service = re.compile(r'(?ms)\n^resource "kubernetes_service_v1".*?^\}\n')
    assert {name: service.sub("", synced.text(f"infra/{name}")) for name in BY_HAND} == wanted
    assert chat.unformatted() == []


def test_an_object_that_was_made_in_the_namespace_is_imported_and_linked(chat, synced):
    sibling, service = synced.imports()
    assert sibling == 'kubernetes_config_map_v1.room["games"]'
    added = files.block(chat.root, "resource", *service.split("."))
    assert "kubernetes_namespace_v1.chat.metadata[0].name" in added and "8080" in added


def test_an_autoscalers_replicas_and_code_that_is_ahead_are_all_that_the_plan_has(chat, synced):
    controlled = [change for change in synced.outcome["changes"] if change["result"] == "controlled"]
    assert [(change["address"], change["cloud"]) for change in controlled] == [("kubernetes_manifest.scaled", 5)]
    plan = chat.plan()
    assert sorted(plan.imported()) == synced.imports()
    objects = {change["address"]: change["change"] for change in plan.changes}
    really_updated = [
        address
        for address in plan.updated()
        if any(objects[address]["before"].get(at) != objects[address]["after"].get(at) for at in ("object", "data"))
    ]
    assert really_updated == ["kubernetes_config_map_v1.settings", "kubernetes_manifest.scaled"]
    assert {action for change in objects.values() for action in change["actions"]} == {"no-op", "update"}


def test_a_second_sync_finds_no_diff(chat, synced):
    assert chat.sync("--check").ended_with(0).diffs == {}


@pytest.mark.full
def test_a_project_of_another_cluster_is_refused(chat, tmp_path):
    with running_cluster(tmp_path, chat.place.work / "cache") as other:
        other.kubectl("create", "namespace", "chat")
        run = Project(other, chat.repository).sync().ended_with(FAILED)
    assert run.edited == [] and "cluster" in run.stderr


@pytest.mark.full
def test_changes_in_one_of_three_namespaces_come_back_into_unclicks_own_modules(cluster):
    project = Project(cluster, cluster.work / "own")
    project.repository.mkdir()
    cluster.must(tools.UNCLICK, "import", "kubernetes", "--out", project.root, *(f"-nshop-{n}" for n in STAGES))
    project.apply()
    (project.root / "imports.tf").unlink()
    assert project.sync("--check").ended_with(0).diffs == {}

    for command in [
        "set image deployment/web web=example.com/shop/web:1.4.3",
        "set env deployment/web FEATURE=on SMTP_PASSWORD=CANARY-mail",
        'patch deployment/web --type=json -p [{"op":"add","path":"/spec/template/spec/volumes/-",'
        '"value":{"name":"spool","emptyDir":{}}}]',
        'patch cm/web -p {"data":{"LOG_LEVEL":"warn","BANNER":"Sale"}}',
        'patch hpa/web -p {"spec":{"maxReplicas":12}}',
        'patch secret/db -p {"stringData":{"password":"CANARY-rotated"}}',
        'patch backup/nightly --type=merge -p {"spec":{"schedule":"@daily"}}',
        "delete pdb/web networkpolicy/db",
        "create cm flags --from-literal=search=on",
    ]:
        cluster.kubectl("-n", "shop-prod", *command.split())
    scale_as_its_autoscaler(cluster, "shop-staging", "web", 5)
    run = project.sync().ended_with(0)
    assert [address.partition(".")[0] for address in run.imports()] in (["kubernetes_config_map_v1"], ["module"])
    assert not any("staging" in change["address"] for change in run.outcome["changes"] if change["result"] == "written")
    assert any(re.fullmatch(r"\+? *emptyDir += \{\}", line) for line in run.lines("+")), run.lines("+")
    assert not any(re.fullmatch(r' *namespace = "shop-prod"', line) for line in run.lines("+")), run.lines("+")
    assert len(run.lines("+")) < 120, run.lines("+")
    assert (project.unformatted(), files.leaked_secrets(project.root)) == ([], ["terraform.tfstate"])
    assert project.sync("--check").ended_with(0).diffs == {}

    before = exact_settings(cluster, cluster.made)
    project.apply()
    assert changes(before, exact_settings(cluster, cluster.made)) == {}
    assert project.plan().changed() == []
