"""Merges the recorded replies of a listing, and leaves out what the service would for a request's parameters."""

import json
import re
from dataclasses import replace
from typing import Any

from lab import Json
from lab.gateway.messages import Call
from lab.replay.recordings import ACCOUNT
from lab.replay.requests import Asked


def listed(call: Call, replies: list[Json], echoed: list[Asked]) -> Json | None:
    """Each item once, as it was first seen. None if no item fits."""
    reply = _merged(call, replies, echoed)
    return reply if any(isinstance(own, list | dict) and own for own in reply.values()) else None


def _merged(call: Call, parts: list[Json], echoed: list[Asked]) -> Json:
    whole: Json = {}
    for name in dict.fromkeys(name for part in parts for name in part):
        values = [part[name] for part in parts if name in part]
        if isinstance(values[0], list):
            items: Json = {}
            for item in (own for value in values for each in value for own in _one_by_one(each)):
                if all(own.fits(item) for own in echoed) and _is_in_scope(call, item):
                    items.setdefault(_identity(item, echoed), item)
            whole[name] = list(items.values())
        else:
            whole[name] = _merged(call, values, echoed) if isinstance(values[0], dict) else values[0]
    return whole | ({"Quantity": len(whole.get("Items", []))} if "Quantity" in whole else {})


def _one_by_one(item: Any) -> list[Any]:
    if isinstance(item, dict) and "ReservationId" in item:
        return [{**item, "ReservationId": own["InstanceId"], "Instances": [own]} for own in item.get("Instances", [])]
    return [item]


def _is_in_scope(call: Call, item: Any) -> bool:
    text = json.dumps(item, default=str)
    match call.service, call.params.get("Scope"):
        case "wafv2", scope if scope:
            return (":global/" in text) is (scope == "CLOUDFRONT")
        case "iam", "Local":
            return ":aws:policy/" not in text
    return "self" not in map(str, call.params.values()) or f'"{ACCOUNT}"' in text


def _identity(item: Any, echoed: list[Asked]) -> str:
    """Tests used one name again and again, and a read by that name must find one."""
    if any(own.is_by_own_name for own in echoed):
        return str([name for own in echoed for name in own.names if replace(own, names=frozenset([name])).fits(item)])
    if isinstance(item, dict) and "AliasName" in item:
        return str(item["AliasName"])
    for ending in ("(?<!role)(?<!key)arn", "id|identifier", "name") if isinstance(item, dict) else ():
        if own := [value for name, value in item.items() if re.search(f"(?i)({ending})$", name)]:
            return str(own)
    return str(item)
