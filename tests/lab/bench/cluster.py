"""Imports many look-alike namespaces, beside Terraform's own generator."""

import json
import sys
from pathlib import Path

from lab.bench.measure import Usage, measure, terraform_generator
from lab.kubernetes import estate
from lab.kubernetes.cluster import running_cluster
from lab.tools import UNCLICK

NAMESPACES = 100
OBJECTS = 2000


def race(work: Path) -> tuple[float, float, float]:
    """The seconds of unclick and of Terraform, which is handed every id; and unclick's megabytes."""
    with running_cluster(work, work / "cache") as cluster:
        values = estate.STAGES["dev"]
        (work / "all.yaml").write_text("---\n".join(estate.stage(f"n{at}", values) for at in range(NAMESPACES)))
        estate.define(cluster)
        cluster.kubectl("create", "--filename=all.yaml", "--validate=false")

        def imported() -> Usage:
            usage = measure(cluster, UNCLICK, "import", "kubernetes", "--excludes=crds")
            if usage.status or f"Wrote {OBJECTS} proven" not in usage.output:
                sys.exit(f"{usage.output}expected {OBJECTS} proven resources; the status is {usage.status}")
            return usage

        imported()
        resources = json.loads((work / "generated/report.json").read_text())["resources"]
        ids = [(each["type"], each["id"]) for each in resources]
        generated = terraform_generator(cluster, "hashicorp/kubernetes", ids)
        ours = imported()
        return ours.seconds, generated().seconds, ours.megabytes
