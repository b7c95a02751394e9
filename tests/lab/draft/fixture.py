"""Writes an estate module that creates one resource, and records its import id."""

import subprocess
import sys
from typing import Any

from botocore import xform_name

from lab.draft import api, provider
from lab.draft.api import Item, Shape
from lab.draft.listing import Listing, reply
from lab.tools import REPOSITORY

NAME = "example"
MODULE = '''"""One {kind}."""

from lab.estates.seed import Estate


def build(estate: Estate) -> None:
    # TODO: {todo}give it tags, and settings that are not the defaults.
    {assignment}estate.aws("{service}").{method}({arguments})
    estate.record("{kind}", "{name}", {import_id})
'''


def text(listing: Listing) -> str:
    create, item = listing.create, listing.item
    given = {name: _value(listing, name, own) for name, own in _wanted(listing, create.input_shape).items()}
    path, shape = reply(create)
    place = "created" + "".join(f"[{step!r}]" for step in path.split(".") if step)
    returned = {} if api.is_plural(create) else {name: f"{place}[{name!r}]" for name in api.texts(shape)}
    made = Item(item.noun, {name: given[name] for name in api.texts(create.input_shape) if name in given} | returned)
    parts = [made.own(name) or repr("TODO") for name in listing.id_parts] or ["estate.region"]
    module = MODULE.format(
        kind=listing.kind,
        name=NAME,
        todo=f"build the {listing.parent} first. Then " if listing.parent else "",
        assignment="created = " * any(part.startswith("created") for part in parts),
        service=create.service_model.service_name,
        method=xform_name(create.name),
        arguments=", ".join(f"{name}={value}" for name, value in given.items()),
        import_id=parts[0] if len(parts) == 1 else f"'/'.join(map(str, [{', '.join(parts)}]))",
    )
    formatter = [sys.executable, "-m", "ruff", "format", "--config", str(REPOSITORY / "pyproject.toml"), "-"]
    return subprocess.run(formatter, input=module, stdout=subprocess.PIPE, text=True, check=True).stdout


def _wanted(listing: Listing, shape: Shape) -> dict[str, Shape]:
    """What the API or the provider requires, and its name. botocore makes up the tokens."""
    names = {"name", f"{listing.item.noun}name", *map(api.flat, provider.required(listing.kind))}
    names = names if shape is listing.create.input_shape else set()
    return {
        name: own
        for name, own in api.members(shape).items()
        if (name in api.required(shape) or api.flat(name) in names) and not own.metadata.get("idempotencyToken")
    }


def _value(listing: Listing, name: str, shape: Shape, depth: int = 0) -> str:
    """As Python."""
    match shape.type_name:
        case "structure":
            inner = _wanted(listing, shape) if depth < 8 else {}  # a shape can hold itself
            return "{" + ", ".join(f"{own!r}: {_value(listing, own, inner[own], depth + 1)}" for own in inner) + "}"
        case "list":
            return f"[{_value(listing, name, shape.member, depth + 1)}]"
        case "string" if shape.enum:
            return repr(shape.enum[0])
        case "string" if api.flat(name).endswith("rolearn"):
            return f"estate.role({NAME + '-' + api.flat(name)!r}, {listing.create.service_model.signing_name!r})"
        case "string" if api.flat(name).endswith("accountid"):
            return "estate.account.id"
        case "string" if name in listing.parameters and listing.parameters[name] == listing.parent_id:
            return f"estate.id({listing.parent!r}, {NAME!r})"
        case "string":
            return repr("TODO" if api.split(name)[1] in ("arn", "id", "url") else NAME)
    samples: dict[str, Any] = {"map": {}, "boolean": False, "blob": b"{}", "timestamp": "2030-01-01"}
    return repr(samples.get(shape.type_name, max(1, shape.metadata.get("min", 1))))
