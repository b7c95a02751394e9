"""The parameters of a query call, nested again by its API model."""

from typing import Any

from lab import Json
from lab.gateway.messages import Call


def nested(call: Call) -> Json:
    if call.operation is None:
        raise LookupError(f"no API model describes {call.name}")
    tree: Json = {}
    for key, value in call.params.items():
        *parents, last = key.split(".")
        node = tree
        for step in parents:
            node = node.setdefault(step, {})
        node[last] = value
    return dict(_shaped(call.operation.input_shape, tree))


def _shaped(shape: Any, node: Any) -> Any:
    match shape.type_name:
        case "structure":
            return {name: _shaped(member, node[name]) for name, member in shape.members.items() if name in node}
        case "list":
            return [_shaped(shape.member, item) for item in (node["member"].values() if node else [])]
        case "map":
            return {entry["key"]: entry["value"] for entry in node["entry"].values()}
    return node
