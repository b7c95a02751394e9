"""What the APIs say of an estate's objects, and how two sets of replies differ."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lab.estates.seed import Entry
from lab.openstack.client import Client, RefusedError
from lab.openstack.estate import PREFIX, Read
from lab.openstack.judges.code import ID

Replies = dict[Entry, list[Any]]
SWIFT_SETTINGS = re.compile(r"x-(container|object)-(meta|read|write|sync)|x-(versions|history|delete)-|etag", re.I)
# At any depth of any reply, what records when or where an object was made, or how often it was changed.
INCIDENTAL = {
    *("created", "created_at", "updated", "updated_at", "attached_at", "OS-SRV-USG:launched_at"),
    *("revision_number", "serial", "version", "standard_attr_id", "links", "hostId"),
    *("mac_address", "mac_addr", "provider:segmentation_id"),
    *("OS-EXT-SRV-ATTR:instance_name", "OS-EXT-SRV-ATTR:reservation_id"),
}
# By type, what the cloud picks. An address that a person chose is compared on its port.
ASSIGNED = {
    # `addresses` is a cache of the interfaces. The provider cannot set a description, and Nova then copies the name.
    "compute_instance_v2": {"addresses", "description", "ip_address"},
    "compute_keypair_v2": {"id"},
    "networking_router_v2": {"ip_address"},
    "lb_loadbalancer_v2": {"vip_address"},
}
# The end of an IPv6 address or a host name that comes from a MAC address which Neutron picked.
FROM_MAC = re.compile(r"f816[:-]3eff[:-]fe[0-9a-f]{2}[:-][0-9a-f]{1,4}")
ORDERED = {"dns_nameservers"}


def read(client: Client, reads: Mapping[Entry, list[Read]], rename: Callable[[str], str] = str) -> Replies:
    return {entry: [_reply(client, service, rename(path)) for service, path in own] for entry, own in reads.items()}


def _reply(client: Client, service: str, path: str) -> Any:
    accepted = "*/*" if path.endswith("/payload") else "application/json"
    try:
        reply = client.send(service, "GET", path, Accept=accepted)
    except RefusedError as error:
        return {"refused": error.status}
    if service == "object-store":
        return {name.lower(): value for name, value in reply.headers.items() if SWIFT_SETTINGS.match(name)}
    return reply.json() if "json" in reply.headers.get("Content-Type", "") else reply.text


def refused(replies: Replies) -> list[str]:
    """Two refusals would pass for the same reply."""
    return [f"{_title(entry)}: {own}" for entry, all_own in replies.items() for own in all_own if "refused" in own]


def changes(old: Replies, new: Replies) -> list[str]:
    """In one project."""
    ignored = INCIDENTAL | {"addresses"}  # Nova refreshes that cache when it likes
    return [fault for entry in old for fault in _compared(entry, old[entry], new[entry], ignored)]


def differences(
    old: Replies, new: Replies, rename: Callable[[str], str], assigned: Mapping[str, set[str]]
) -> list[str]:
    """Between two projects. `rename` gives the second's ids, and an id that only one project knows is left out."""
    was, now = (json.dumps(list(replies.values())) for replies in (old, new))
    known = {rename(own) for own in ID.findall(was) if rename(own) != own or own in now}

    def masked(text: str) -> Any:
        text = FROM_MAC.sub("mac", text)
        return json.loads(ID.sub(lambda found: found[0] if found[0] in known else "an id", text))

    faults = []
    for entry, one, other in zip(old, masked(rename(was)), masked(now), strict=True):
        kind = entry.type.removeprefix(PREFIX)
        faults += _compared(entry, one, other, INCIDENTAL.union(ASSIGNED.get(kind, ()), assigned.get(kind, ())))
    return faults


def _title(entry: Entry) -> str:
    return f"{entry.type} {entry.name or entry.id}"


def _compared(entry: Entry, old: list[Any], new: list[Any], ignored: set[str]) -> list[str]:
    was, now = (Counter(own for reply in side for own in _settings(_pruned(reply, ignored))) for side in (old, new))
    sides = (("lost", was - now), ("gained", now - was))
    return [f"{_title(entry)} {verb} {setting}" for verb, settings in sides for setting in sorted(settings)]


def _pruned(value: Any, ignored: set[str], key: str = "") -> Any:
    if isinstance(value, dict):
        kept = sorted(name for name, item in value.items() if name not in ignored and item not in (None, ""))
        return {name: _pruned(value[name], ignored, name) for name in kept}
    if isinstance(value, list):
        items = [_pruned(item, ignored) for item in value]
        return json.dumps(items) if key in ORDERED else sorted(items, key=json.dumps)
    return value


def _settings(value: Any, path: str = "") -> Iterator[str]:
    """An item of a list is one setting."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _settings(item, f"{path}.{name}".lstrip("."))
    else:
        yield from (f"{path} = {json.dumps(item)}" for item in (value if isinstance(value, list) else [value]))
