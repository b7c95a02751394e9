"""Rules that several of the repairs share."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from lab import Json
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Rule, Send
from lab.gateway.server import Gateway

Swap = tuple[str, str]  # a regular expression and its replacement


def xml(body: bytes) -> Reply:
    return Reply(200, {"Content-Type": "text/xml"}, body)


def patched(edit: Callable[[Call, Json], object]) -> Rule:
    """Like `rewritten`, for a JSON reply that does not yet follow its model."""

    def rule(call: Call, send: Send) -> Reply:
        reply = send(call)
        if reply.status >= 300:
            return reply
        data = json.loads(reply.body)
        edit(call, data)
        return replace(reply, body=json.dumps(data).encode())

    return rule


def translated(inwards: Swap, outwards: Swap) -> Rule:
    """Shows the caller another spelling of some ids than moto keeps."""

    def rule(call: Call, send: Send) -> Reply:
        target, body = (re.sub(*inwards, text) for text in (call.target, call.body.decode()))
        reply = send(replace(call, target=target, body=body.encode()))
        return replace(reply, body=re.sub(*outwards, reply.body.decode()).encode())

    return rule


def keep_policy(gateway: Gateway, put: str, keys: list[str], member: str, missing: str = "") -> dict[str, str]:
    """For a policy that moto cannot put on an object that it stores. `missing` is AWS's error for none."""
    policies: dict[str, str] = {}

    def answer(call: Call, _: Send) -> Reply:
        key = "/".join(call.params[name] for name in keys)
        if call.name == put:
            policies[key] = call.params[member]
        if key not in policies:
            return wire.error(call, 404, missing, "There is no policy") if missing else wire.encode(call, {})
        shape = wire.output_shape(call)
        known = {**call.params, member: policies[key]}
        return wire.encode(call, {name: known[name] for name in (shape.members if shape else []) if name in known})

    gateway.on(put, answer)
    gateway.on(put.replace(":Put", ":Get"), answer)
    return policies
