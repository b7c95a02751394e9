"""A shop in three look-alike namespaces, two namespaces of odd things, and what they share."""

import json
from pathlib import Path
from string import Template

from lab.kubernetes.cluster import Cluster
from lab.workplace import wait_until

HERE = Path(__file__).parent
STAGES = {
    "dev": {"replicas": 1, "storage": "1Gi", "version": "1.5.0", "log_level": "debug"},
    "staging": {"replicas": 2, "storage": "1Gi", "version": "1.4.2", "log_level": "info"},
    "prod": {"replicas": 3, "storage": "20Gi", "version": "1.4.2", "log_level": "info"},
}
# As people use them. Each leaves other `managedFields`.
WAYS = {"dev": ["create"], "staging": ["apply", "--server-side"], "prod": ["apply"]}

Name = tuple[str, str, str]  # kind, namespace, name


def stage(name: str, values: dict[str, object]) -> str:
    return Template((HERE / "stage.yaml").read_text()).substitute(values, stage=name)


def define(cluster: Cluster) -> Name:
    cluster.kubectl("apply", "--filename", HERE / "definitions.yaml")
    cluster.kubectl("wait", "--for=condition=Established", "crd/backups.example.com")
    return "CustomResourceDefinition", "", "backups.example.com"


def build(cluster: Cluster) -> set[Name]:
    """Returns what people made."""
    made = {define(cluster)}

    def kubectl(*arguments: str | Path) -> None:
        reply = json.loads(cluster.kubectl(*arguments, "--output=json").replace("}\n{", "},{").join("[]"))
        for each in (item for part in reply for item in part.get("items", [part])):
            made.add((each["kind"], each["metadata"].get("namespace", ""), each["metadata"]["name"]))

    kubectl("apply", "--server-side", "--filename", HERE / "shared.yaml")
    kubectl("create", "--filename", HERE / "awkward.yaml")
    for name, values in STAGES.items():
        (cluster.work / f"{name}.yaml").write_text(stage(name, values))
        kubectl(*WAYS[name], "--filename", f"{name}.yaml")
    kubectl("run", "debug", "--image=example.com/debug:1", "--namespace=default", "--restart=Never")
    kubectl("autoscale", "deployment/builder", "--namespace=tools", "--max=3", "--cpu=60%")
    cluster.kubectl("create", "configmap", "charted", "--namespace=tools", "--from-literal=a=b")
    cluster.kubectl("label", "configmap/charted", "--namespace=tools", "app.kubernetes.io/managed-by=Helm")
    pods = "/api/v1/namespaces/shop-prod/pods"
    wait_until("the controllers have made their pods", lambda: len(cluster.request(pods)["items"]) == 4)
    return made
