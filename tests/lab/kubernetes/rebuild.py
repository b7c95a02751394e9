"""Compares the objects of two clusters, as their API servers give them."""

import json
from collections.abc import Iterator
from typing import Any

from lab.kubernetes.cluster import Cluster
from lab.kubernetes.estate import Name

# What differs between any two clusters, or records only how an object got there.
INCIDENTAL = {
    *("status", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "clusterIPs"),
    *("controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name"),
    *("kubectl.kubernetes.io/last-applied-configuration", "endpoints.kubernetes.io/last-change-trigger-time"),
}
DOUBLING = {"periodSeconds": 15, "type": "Percent", "value": 100}
# The provider spells these out, and each value means what leaving it out does.
SPELT_OUT = {
    "allowPrivilegeEscalation": True,
    "allowVolumeExpansion": False,
    "automountServiceAccountToken": True,
    "backoffLimit": 6,
    "behavior": {
        "scaleDown": {"policies": [DOUBLING], "selectPolicy": "Max"},
        "scaleUp": {
            "policies": [{"periodSeconds": 15, "type": "Pods", "value": 4}, DOUBLING],
            "selectPolicy": "Max",
            "stabilizationWindowSeconds": 0,
        },
    },
    "completions": 1,
    "enableServiceLinks": True,
    "immutable": False,
    "manualSelector": False,
    "mountPropagation": "None",
    "optional": False,
    "parallelism": 1,
    "privileged": False,
    "readOnlyRootFilesystem": False,
    "runAsNonRoot": False,
    "shareProcessNamespace": False,
}
UNORDERED = {"apiGroups", "resources", "supplementalGroups", "verbs"}


def _inherit(value: Any, tokenless: set[str]) -> None:
    """Spells out what a pod takes from its service account, and a container from its pod."""
    if isinstance(value, dict) and "containers" in value:
        value.setdefault("automountServiceAccountToken", value.get("serviceAccountName", "default") not in tokenless)
        for container in value["containers"] + value.get("initContainers", []):
            inherited = value.get("securityContext", {}).get("runAsNonRoot", False)
            container.setdefault("securityContext", {}).setdefault("runAsNonRoot", inherited)
    elif isinstance(value, dict):
        for item in value.values():
            _inherit(item, tokenless)


def _settings(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            is_address = key == "clusterIP" and item != "None"
            if key not in INCIDENTAL and not is_address and (key, item) not in SPELT_OUT.items():
                yield from _settings(item, (*path, key))
    elif isinstance(value, list) and value:
        for index, item in enumerate(sorted(value) if path[-1] in UNORDERED else value):
            yield from _settings(item, (*path, str(index)))
    elif not str(value).startswith("kube-api-access-"):  # admission names this volume at random
        yield ".".join(path), value


def settings(cluster: Cluster, names: set[Name]) -> dict[str, Any]:
    """By object and path."""
    kinds = ",".join({kind for kind, _, _ in names})
    objects = json.loads(cluster.kubectl("get", kinds, "--all-namespaces", "--output=json"))["items"]
    named = {(each["kind"], each["metadata"].get("namespace", ""), each["metadata"]["name"]): each for each in objects}
    tokenless = [name for name, each in named.items() if each.get("automountServiceAccountToken") is False]
    found: dict[str, Any] = {}
    for name in names & named.keys():
        _inherit(named[name], {account for _, namespace, account in tokenless if namespace == name[1]})
        found |= {f"{'/'.join(name)} {path}": value for path, value in _settings(named[name])}
    return found


def differences(one: Cluster, other: Cluster, names: set[Name]) -> list[str]:
    old, new = settings(one, names), settings(other, names)
    return sorted(f"{at}: {old.get(at)!r} -> {new.get(at)!r}" for at in old | new if old.get(at) != new.get(at))
