"""After a cluster's first apply, an edit changes what was edited on the real server, and nothing else."""

import json
import re

import pytest

from lab import tools
from lab.judges import files
from lab.judges.plan import apply, pending
from lab.kubernetes import estate
from lab.kubernetes.edits import changes, exact_settings
from lab.product import unclick_on


@pytest.fixture(scope="module")
def taken(cluster):
    """The folder, what its first apply printed, and what that changed."""
    root = cluster.work / "generated"
    cluster.must(tools.UNCLICK, "import", "kubernetes", "--no-modules", "--out", root)
    before = exact_settings(cluster, cluster.made)
    printed = apply(cluster, root)
    (root / "imports.tf").unlink()
    return root, printed, changes(before, exact_settings(cluster, cluster.made))


def edit(cluster, root, pattern, replacement, *options):
    before = exact_settings(cluster, cluster.made)
    for path in root.glob("*.tf"):
        path.write_text(re.sub(pattern, replacement, path.read_text()))
    cluster.must("terraform", "apply", "-auto-approve", *options, cwd=root)
    return changes(before, exact_settings(cluster, cluster.made))


def test_the_first_apply_changes_no_object_prints_no_secret_and_leaves_nothing_to_plan(cluster, taken):
    root, printed, changed = taken
    assert (changed, re.findall(".*CANARY.*", printed), pending(cluster, root)) == ({}, [], "")


@pytest.mark.full
def test_a_new_image_tag_changes_only_the_tag_however_the_object_was_made(cluster, taken):
    cluster.kubectl("scale", "deployment/web", "--namespace=shop-prod", "--replicas=5")  # as its autoscaler would
    changed = edit(cluster, taken[0], r"shop/web:[\d.]+", "shop/web:2.0.0")
    assert set(changed.values()) == {"example.com/shop/web:2.0.0"}
    assert {at.split()[0] for at in changed} == {
        f"{kind}/shop-{stage}/{name}"
        for kind, name in [("CronJob", "report"), ("Deployment", "web")]
        for stage in estate.STAGES
    }


@pytest.mark.full
def test_an_annotation_on_every_object_changes_nothing_else(cluster, taken):
    def annotate(found):
        block = found[0]
        own = re.search(r"^(  metadata \{|    metadata = \{)$.*?^ {2,4}\}$", block, re.M | re.S)
        if re.search(r"^ {4,6}annotations = \{$", own[0], re.M):
            return block.replace("annotations = {", 'annotations = {\nedited = "yes"', 1)
        return block.replace(own[1], own[1] + '\nannotations = { edited = "yes" }', 1)

    changed = edit(cluster, taken[0], r'(?ms)^resource "kubernetes_.*?^\}$', annotate)
    # With its first annotation a typed resource drops those that it hides, as it does on one that it created.
    changed = {at: new for at, new in changed.items() if new or not re.search(r"annotations\.\w+\.kubernetes\.io/", at)}
    assert changed == {f"{'/'.join(name)} metadata.annotations.edited": "yes" for name in cluster.made}


def test_a_field_that_kubectl_set_can_be_removed_after_the_readmes_step(cluster, taken):
    root = taken[0]
    (command,) = re.findall(r"(?s)## Fields that kubectl set.*?```sh\n(.*?)```", (root / "README.md").read_text())
    cluster.must("bash", "-c", f"set -eo pipefail; KIND=deployment NAME=web NAMESPACE=shop-prod; {command}")
    target = "-target=kubernetes_manifest.shop_prod_web_deployment"
    changed = edit(cluster, root, r"(?m)^ +priorityClassName += .*\n", "", target)
    assert changed == {"Deployment/shop-prod/web spec.template.spec.priorityClassName": None}


def test_a_field_that_an_operator_owns_is_never_forced(cluster, taken, out):
    patch = json.dumps({"spec": {"schedule": "0 5 * * *"}})
    cluster.kubectl(
        "patch", "backup/nightly", "-n", "shop-dev", "--type=merge", "-p", patch, "--field-manager=backup-operator"
    )
    cluster.must(tools.UNCLICK, "import", "kubernetes", "-r", "bk", "--no-modules", "--out", out)
    operated, plain = (
        files.block(out, "resource", "kubernetes_manifest", f"shop_{own}_nightly_backup") for own in ("dev", "prod")
    )
    assert "force_conflicts" not in operated and "backup-operator set" in operated
    assert "force_conflicts" in plain


def test_a_workload_that_was_applied_as_a_typed_resource_is_forgotten_and_not_destroyed(cluster, taken, tmp_path, out):
    old = {"type": "kubernetes_cron_job_v1", "id": "shop-dev/report", "address": "kubernetes_cron_job_v1.report"}
    names = tmp_path / "names.json"
    names.write_text(json.dumps({"version": 1, "account": "lab", "shape": "modules", "names": [old]}))
    unclick_on(cluster, "import", "kubernetes", "-n", "shop-dev", "-r", "cj", "--names", names, out=out).succeeded()
    instance = {"schema_version": 0, "attributes": {"id": old["id"]}}
    provider = 'provider["registry.terraform.io/hashicorp/kubernetes"]'
    held = {"mode": "managed", "type": old["type"], "name": "report", "provider": provider, "instances": [instance]}
    state = {"version": 4, "terraform_version": "1.9.1", "serial": 1, "lineage": "lab", "resources": [held]}
    (out / "terraform.tfstate").write_text(json.dumps(state))
    planned = pending(cluster, out)
    assert "will no longer be managed" in planned
    assert "1 to import, 0 to add, 1 to change, 0 to destroy" in planned
