"""An account with one of everything: each reply is made from its API model, with every member set."""

import re
from datetime import UTC, datetime
from typing import Any

from lab import Json
from lab.gateway import rules, wire
from lab.gateway.messages import Call, Reply

ACCOUNT = "111122223333"
MAX_DEPTH = 8
PAGING = re.compile(r"next.*|.*(marker|(pag|continu|start).*token)|position|nexttoken|lastevaluated.*", re.IGNORECASE)
POLICY = '{"Version":"2012-10-17","Statement":[{"Sid":"One","Effect":"Allow","Principal":"*","Action":"*"}]}'
NOT_A_NOUN = re.compile(
    r"^(Get|Describe|List)|(Summary|Description|Details?|Info|Metadata|Type|Response|Result|Output)$"
)


def answer(call: Call) -> Reply:
    """The provider is refused, since its first call shows all that it made of the import id."""
    if call.name == "sts:GetCallerIdentity":
        return wire.encode(call, {"Account": ACCOUNT, "Arn": f"arn:aws:iam::{ACCOUNT}:user/reader", "UserId": "AIDA"})
    if call.is_providers:
        return rules.denied(call, answer)
    if call.operation is None:
        return Reply(200, {}, b"a download")
    return wire.encode(call, _structure(call, call.operation.output_shape, ()) if call.operation.output_shape else {})


def _structure(call: Call, shape: wire.Shape, within: tuple[str, ...]) -> Json:
    members = {
        name: _value(call, member, name, (*within, shape.name))
        for name, member in shape.members.items()
        if "location" not in member.serialization and not (len(within) < 2 and PAGING.fullmatch(name))
    }
    return {name: value for name, value in members.items() if value is not None}


def _value(call: Call, shape: wire.Shape, name: str, within: tuple[str, ...]) -> Any:
    match shape.type_name:
        case "structure" if shape.name in within or len(within) > MAX_DEPTH or shape.is_document_type:
            return None
        case "structure":
            return _structure(call, shape, within)
        case "list" | "map" if shape.name in within:
            return None
        case "list":
            item = _value(call, shape.member, name.removesuffix("List").removesuffix("s"), within)
            return None if item is None else [item]
        case "map":
            item = _value(call, shape.value, "Value", (*within, shape.name))
            return None if item is None else {_text(call, shape.key, "Key", name): item}
        case "string":
            return _text(call, shape, name, within[-1])
        case "boolean":
            return not re.search("truncated|more", name, re.IGNORECASE)
    return {"timestamp": datetime(2020, 1, 1, tzinfo=UTC), "blob": b"{}"}.get(shape.type_name, 7)


def _text(call: Call, shape: wire.Shape, name: str, owner: str) -> str:
    """It spells out its member's name, so that a call shows which member it came from."""
    if shape.enum:
        return str(shape.enum[0])
    if name.lower() in ("id", "name", "arn"):
        name = NOT_A_NOUN.sub("", owner) + name.capitalize()
    word = name.lower().replace("_", "")
    if word.endswith("arn"):
        noun = word.removesuffix("arn")
        return f"arn:aws:{call.service}:{call.region}:{ACCOUNT}:{noun}/{noun}name"
    if re.search(r"policy(document|text|json)?$", word):
        return POLICY
    if re.search(r"(account(id)?|ownerid|catalogid)$", word):
        return ACCOUNT
    return call.region if word.endswith(("region", "regionname")) else word
