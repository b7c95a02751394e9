"""What the gateway can do with a call instead of just passing it on."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode, urlsplit

from lab import Json
from lab.gateway.messages import Reply
from lab.openstack.messages import Call, Rule, Send

# The calls that take a `limit`. Keystone has none.
LISTINGS = re.compile(
    r"nova:GET .*/(servers|flavors|os-keypairs|os-server-groups)(/detail)?"
    r"|cinder:GET .*/(volumes|snapshots|backups|types)(/detail)?"
    r"|(neutron|octavia):GET /v2.*/[a-z7_-]+s"
    r"|glance:GET /v2/images"
    r"|designate:GET .*/(zones|recordsets)"
    r"|barbican:GET /v1/(secrets|containers|orders)"
    r"|heat:GET .*/stacks"
    r"|swift:GET /v1/[^/]+(/[^/]+)?"
)


def failing(status: int) -> Rule:
    error = {"code": status, "title": HTTPStatus(status).phrase, "message": HTTPStatus(status).description}
    return lambda *_: Reply(status, {"Content-Type": "application/json"}, json.dumps({"error": error}).encode())


denied = failing(403)


def read_only(call: Call, send: Send) -> Reply:
    return denied(call, send) if call.writes else send(call)


def paged(size: int) -> Rule:
    """As if the operator had set that as the longest page. The pages and their links are the service's own."""

    def rule(call: Call, send: Send) -> Reply:
        query = parse_qsl(urlsplit(call.target).query, keep_blank_values=True)
        asked = dict(query).get("limit")
        # Swift never gives fewer than were asked for: it refuses a limit that is too high.
        if not LISTINGS.fullmatch(call.name.removesuffix("/")) or (asked and call.service == "swift"):
            return send(call)
        limit = min(size, int(asked)) if asked and asked != "max" else size  # Designate takes that word
        query = [*(pair for pair in query if pair[0] != "limit"), ("limit", str(limit))]
        return send(replace(call, target=f"{call.path}?{urlencode(query)}"))

    return rule


def without(*services: str) -> Rule:
    """For Keystone's calls. It drops these from the catalogue, by name or by type."""
    return _with_catalogue(
        lambda listed: [each for each in listed if {each["name"], each["type"]}.isdisjoint(services)]
    )


def moved_to(region: str, service: str) -> Rule:
    """For Keystone's calls. The catalogue then has the service in that region alone."""

    def moved(each: Json) -> Json:
        return each | {"endpoints": [own | {"region": region, "region_id": region} for own in each["endpoints"]]}

    return _with_catalogue(lambda listed: [moved(each) if each["name"] == service else each for each in listed])


def retyped(service: str, kind: str) -> Rule:
    """For Keystone's calls. The catalogue then lists the service as one of another type."""
    return _with_catalogue(lambda listed: [own | {"type": kind} if own["name"] == service else own for own in listed])


def _with_catalogue(change: Callable[[list[Json]], list[Json]]) -> Rule:
    def rule(call: Call, send: Send) -> Reply:
        reply = send(call)
        if b'"catalog"' not in reply.body:
            return reply
        data = json.loads(reply.body)
        holder = data.get("token", data)
        holder["catalog"] = change(holder["catalog"])
        return replace(reply, body=json.dumps(data).encode())

    return rule
