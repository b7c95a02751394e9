"""Shows every change to a cluster's objects. Unlike the rebuild's judge, it excuses no default that is spelt out."""

import json
from collections.abc import Iterator
from typing import Any

from lab.kubernetes.cluster import Cluster
from lab.kubernetes.estate import Name

# What the server or a controller keeps of an object's history.
BOOKKEEPING = {
    *("status", "resourceVersion", "generation", "managedFields"),
    *("deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation"),
}


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in BOOKKEEPING:
                yield from _leaves(item, (*path, str(key)))
    else:
        yield ".".join(path), value


def exact_settings(cluster: Cluster, names: set[Name]) -> dict[str, Any]:
    """By object and path."""
    kinds = ",".join({kind for kind, _, _ in names})
    found: dict[str, Any] = {}
    for each in json.loads(cluster.kubectl("get", kinds, "--all-namespaces", "--output=json"))["items"]:
        name = (each["kind"], each["metadata"].get("namespace", ""), each["metadata"]["name"])
        if name in names:
            found |= {f"{'/'.join(name)} {path}": value for path, value in _leaves(each)}
    return found


def changes(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """The new values. A removed one is None."""
    return {at: after.get(at) for at in sorted(before | after) if before.get(at) != after.get(at)}
