"""Drafts an entry's `cloudformation` section from the registry's schemas that cfn-lint carries."""

from dataclasses import replace

from cfnlint.schema import PROVIDER_SCHEMA_MANAGER as REGISTRY

from lab import Json, catalogue
from lab.draft import api, provider
from lab.draft.api import Item
from lab.draft.listing import Listing, reply
from lab.gateway.models import Operation
from lab.probe import REGION

TAG_MEMBERS = {"Tags", "tags", "TagList", "TagSet"}


def _schema(listing: Listing) -> Json | None:
    """The type of the same service and noun, or of a like noun if it is made by the same call."""
    service, create = listing.create.service_model, listing.create.name
    names = {service.service_name, service.service_id, service.signing_name, service.endpoint_prefix}
    spellings = {*map(api.flat, names), api.flat(listing.kind.split("_")[1])}
    found = []
    for ty in REGISTRY.get_resource_types(REGION):
        namespace, name = map(api.flat, ["", *ty.split("::")][-2:])
        by_type = api.likeness(name, listing.kind)
        likeness = max(by_type, api.likeness(name, f"_{listing.item.noun}"))
        if ty.startswith("AWS::") and likeness > 0.6:
            schema = REGISTRY.get_resource_schema(REGION, ty).schema
            actions = schema.get("handlers", {}).get("create", {}).get("permissions", [])
            is_made_so = any(f"{own}:{create}" in actions for own in names)
            is_namesake = namespace in spellings and (likeness if create.startswith("Create") else by_type) == 1
            if is_made_so or is_namesake:
                is_own = namespace == api.flat(service.service_id)
                found.append(((is_made_so, likeness, is_own, is_namesake, len(name), ty), schema))
    return max(found, key=lambda own: own[0])[1] if found else None


def _detail(call: Operation, item: Item, path: str) -> list[Json]:
    """A call that requires nothing takes one of several identifiers."""
    choices = [
        name for name in api.members(call.input_shape) if item.is_meant_by(api.split(name)[0]) and item.own(name)
    ]
    names = api.required(call.input_shape) or sorted(choices, key=lambda name: api.split(name)[1] != "arn")[:1]
    given = item.parameters(call, names)
    return (
        [api.fetch(call, given, path)] if names and len(given) == len(names) and "{_each}" not in given.values() else []
    )


def _details(listing: Listing) -> tuple[list[Json], Item, set[str]]:
    """The calls for what the listing lacks, the item with their texts, and all of its members."""
    item, members, details = listing.item, set(api.members(listing.shape)), []
    if (describe := listing.describe) and describe != listing.call:
        path, shape = reply(describe)
        path += "[0]" if path and api.is_plural(describe) else ""
        if api.members(shape).keys() - members and (details := _detail(describe, item, path)):
            item = replace(item, texts=api.texts(shape, f"{catalogue.noun(describe.name)}.") | item.texts)
            members |= api.members(shape).keys()
    for call in provider.reads(listing.kind):
        if "Tag" in call and not members & TAG_MEMBERS and (own := api.operation(call)):
            paths = [path for path, _ in api.nested(own.output_shape) if "tag" in path.lower()]
            if paths and (tags := _detail(own, replace(item, parent=None), paths[0])):
                details, members = details + tags, members | {"Tags"}
    return details, item, members


def section(listing: Listing, import_id: str, label: str | None) -> Json | None:
    if not (schema := _schema(listing)):
        return None
    details, item, members = _details(listing)
    read_only, keys = (
        [path.split("/", 2)[2] for path in schema.get(own, [])] for own in ("readOnlyProperties", "primaryIdentifier")
    )
    settable = [name for name in schema["properties"] if name not in read_only]
    names = [own for own in settable if api.split(own)[1] == "name" and item.is_meant_by(api.split(own)[0])]
    given = {own: f"{{{query}}}" for own in read_only + keys if "/" not in own and (query := item.find(own))}
    ref = listing.item.find(keys[0]) if len(keys) == 1 else None
    unreached = [own for own in schema.get("required", []) + names[:1] if own.lower() not in map(str.lower, members)]
    moved = {own: query for own in unreached if (query := item.find(own))}
    has_label = not label or label.title().replace("_", "") in settable or (label == "name" and names)
    derived = [own for own in (f"{schema['typeName'].split('::')[-1]}Name", "Name") if own in settable]
    found = {
        "type": api.flat(schema["typeName"]) != api.flat(listing.kind) and schema["typeName"],
        "name": next((own for own in names[:1] if own != next(iter(derived), None)), None),
        "details": details,
        "ref": f"{{{ref}}}" if ref and ref != keys[0] and f"{{{ref}}}" != import_id else None,
        # An attribute links wherever its value appears, so a status must not be one.
        "attributes": {own: given[own] for own in read_only if own in given and api.split(own)[1] and [own] != keys},
        "identity": {own: given[own] for own in keys if own in given and len(keys) > 1},
        "set": moved,
        "code": None if has_label else {"label": [f"{{{next(iter(names), 'tags.Name')}}}"]},
    }
    return api.given(found)
