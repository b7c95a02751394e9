"""Chooses the calls that create, describe and list a type, its parent, and the parts of its import id."""

import re
from dataclasses import dataclass

from lab import Json
from lab.draft import Undraftable, api, provider
from lab.draft.api import Item, Shape
from lab.gateway.models import Operation


@dataclass(frozen=True)
class Listing:
    kind: str
    create: Operation
    describe: Operation | None
    call: Operation
    parameters: Json
    parent: str | None
    parent_id: str  # the parent's import id, as the child would write it
    path: str
    shape: Shape | None
    item: Item

    @property
    def lacking(self) -> list[str]:
        """An optional parameter counts if it names another thing that the type requires."""
        arguments = {api.flat(name) for name in provider.required(self.kind) if api.split(name)[1]}
        others = [name for name in api.members(self.call.input_shape) if api.flat(name) in arguments]
        others = [name for name in others if not self.item.is_meant_by(api.split(name)[0])]
        wanted = dict.fromkeys(api.required(self.call.input_shape) + others)
        return [name for name in wanted if name not in self.parameters]

    @property
    def each(self) -> list[str]:
        """The values of a required enumeration, for a call each."""
        names = [name for name, value in self.parameters.items() if value == "{_each}"]
        return [value for name in names for value in self.call.input_shape.members[name].enum]

    @property
    def id_parts(self) -> list[str]:
        """The identity, or else what the provider needs to read it. Parents come first in most ids."""
        asked = api.required(self.describe.input_shape) if self.describe else []
        names = provider.identity(self.kind) or [name for name in asked if self.item.find(name) != "_account"]
        if not names:
            usual = ["id", "name", "arn"] if "name" not in provider.required(self.kind) else ["name", "id", "arn"]
            names = [name for name in usual if self.item.find(name)][:1]
        if not names and self.path and api.is_plural(self.call):
            names = ["id"]
        above = self.item.parent
        return sorted(names, key=lambda name: not (above and api.split(name)[0] and above.find(name)))


def find(kind: str, entries: dict[str, Json]) -> Listing:
    changes = [own for call in provider.creates(kind) if (own := api.operation(call))]
    if not changes:
        raise Undraftable(f"no call that creates {kind} shows in the provider's code; see docs/catalogue.md")
    create = max(changes, key=lambda own: api.likeness(api.noun(own.name), kind) + own.name.startswith("Create") / 4)
    service, name = create.service_model.service_name, api.noun(create.name)
    reads = [own for call in provider.reads(kind) if call.startswith(f"{service}:") and (own := api.operation(call))]
    describe = max(
        (own for own in reads if not re.search("Tags(For|Of|$)", own.name)),
        key=lambda own: api.likeness(api.noun(own.name), f"_{name}") + api.likeness(api.noun(own.name), kind),
        default=None,
    )
    nouns = {name, api.noun(describe.name)} if describe else {name}
    listers = [own for own in create.service_model.operation_names if re.match("List|Describe|Get", own)]
    calls = [api.operation(f"{service}:{own}") for own in listers if api.noun(own) in nouns]
    found = []
    for call in calls or filter(None, [describe]):
        parent, above, parameters = _parent(kind, call, entries)
        path, shape = reply(call)
        item = api.item_of(name, path, shape, above)
        parent_id = _id(parent, entries).replace("{", "{_parent.") if parent else ""
        found.append(Listing(kind, create, describe, call, parameters, parent, parent_id, path, shape, item))
    if not found:
        raise Undraftable(f"no call of {service} seems to list {kind}; see docs/catalogue.md")
    return min(found, key=_awkwardness)


def _id(kind: str, entries: dict[str, Json]) -> str:
    """An entry without one most likely goes by its parent's, or by its own id or name."""
    entry, item = entries[kind], _listed(kind, entries, "")
    if "id" in entry or not isinstance(entry["parent"], str):
        return str(entry.get("id") or f"{{{item.own('id') or item.own('')}}}")
    return _id(entry["parent"], entries).replace("{", "{_parent.")


def _awkwardness(own: Listing) -> tuple[bool, int, bool, bool, bool]:
    """Beside a `List`, a `Describe` without names may give only a default."""
    call, create = (re.search("(For|By)[A-Z].*|$", each.name) for each in (own.call, own.create))
    is_narrower = bool(call and create and call[0] != create[0])
    is_other = api.noun(own.call.name) != own.item.noun
    return not api.is_plural(own.call), len(own.lacking), is_narrower, is_other, not own.call.name.startswith("List")


def reply(call: Operation) -> tuple[str, Shape | None]:
    """Where a reply has its item or items, and the shape of one."""
    name, top = api.noun(call.name), api.members(call.output_shape)
    lists = {path: own.member for path, own in api.nested(call.output_shape) if own.type_name == "list"}
    lists = {path: own for path, own in lists.items() if "." not in path or len(top) < 3}
    wrappers = {path: own for path, own in top.items() if own.type_name == "structure"}
    places = lists if lists and api.is_plural(call) else wrappers
    path = max(places, key=lambda own: api.likeness(name, f"_{own}") - own.count("."), default="")
    is_sure = len(top) == 1 or (places is lists and (len(top) == 2 or not call.name.startswith("Get")))
    return (
        (path, places[path]) if path and (is_sure or api.likeness(name, f"_{path}") > 0.6) else ("", call.output_shape)
    )


def _parent(kind: str, call: Operation, entries: dict[str, Json]) -> tuple[str | None, Item | None, Json]:
    """The entry that gives most of what the call needs. An optional parameter counts if the type requires it."""
    needed, arguments = api.required(call.input_shape), set(map(api.flat, provider.required(kind)))
    names = [name for name in api.members(call.input_shape) if name in needed or api.flat(name) in arguments]
    options = []
    for ty, entry in entries.items():
        if entry["list"].get("call", "").startswith(f"{call.service_model.service_name}:") and ty != kind:
            above, is_named_after = _listed(ty, entries, "_parent."), kind.startswith(f"{ty}_")
            stems = {name: api.split(name)[0] for name in names if above.own(name)}
            # A bare `Name` or `ResourceArn` could be anything's.
            vague = [name for name, stem in stems.items() if stem in ("", "resource")]
            meant = [name for name, stem in stems.items() if above.is_meant_by(stem) and name not in vague]
            if meant or (is_named_after and {*vague} & {*needed}):
                given = above.parameters(call, [name for name in names if name in needed + meant])
                rank = (len(given), above.noun in stems.values(), is_named_after, -len(ty))
                options.append((rank, (ty, above, given)))
    if options:
        return max(options, key=lambda own: own[0])[1]
    return None, None, Item("", {}).parameters(call, needed)


def _listed(kind: str, entries: dict[str, Json], prefix: str) -> Item:
    """An existing entry's item, as far as its `items` is a plain path."""
    entry = entries[kind]
    call = api.operation(entry["list"].get("call", "sts:"))
    path = entry["list"].get("items", api.usual_items(call) if call else "")
    shape = call.output_shape if call else None
    for name in re.findall(r"\w+", re.sub(r"\[.*?\]", "", path)):
        shape = api.members(shape).get(name, shape)
        shape = getattr(shape, "member", shape)
    parent = entry.get("parent")
    above = _listed(parent, entries, f"{prefix}_parent.") if isinstance(parent, str) and parent in entries else None
    return api.item_of(api.noun(call.name) if call else kind, path, shape, above, prefix)
