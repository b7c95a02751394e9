"""Operations and their items, and which names in the API, the provider and CloudFormation mean the same."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Any

import botocore.session

from lab import Json
from lab.gateway.models import Operation

Shape = Any  # botocore's
# By how a wanted name ends, the endings of the members that can stand for it, the likeliest first.
ENDINGS = {
    "identifier": ["identifier", "id", "arn", "name"],
    "id": ["id", "identifier"],
    "name": ["name"],
    "arn": ["arn"],
    "url": ["url"],
    "": ["name", "id", "identifier", "arn"],
}

model = cache(botocore.session.get_session().get_service_model)


def operation(call: str) -> Operation | None:
    service, _, name = call.partition(":")
    return model(service).operation_model(name) if name in model(service).operation_names else None


def call_of(own: Operation) -> str:
    return f"{own.service_model.service_name}:{own.name}"


def flat(name: str) -> str:
    """In lower case and the singular, without punctuation."""
    word = re.sub(r"[^a-z0-9]", "", name.lower())
    word = re.sub(r"(ss|sh|x|alias|bus|status)es$", r"\1", re.sub("ies$", "y", word))
    return word if word.endswith(("ss", "us", "alias")) else word.removesuffix("s")


def _object(name: str) -> str:
    return re.sub(r"^(Batch|Admin)?[A-Z][a-z]+|(For|By)[A-Z].*|V\d$", "", name)


def noun(name: str) -> str:
    """What an operation acts on: `widget` for `ListWidgetsByOwner`."""
    return flat(_object(name))


def is_plural(call: Operation) -> bool:
    return bool(call.name.startswith("List") or _object(call.name).lower() != noun(call.name))


def likeness(word: str, kind: str) -> float:
    """How well a noun ends a type's name."""
    words = kind.split("_")
    return max(SequenceMatcher(None, word, flat("".join(words[start:]))).ratio() for start in range(1, len(words)))


def split(name: str) -> tuple[str, str]:
    ending = next(ending for ending in ENDINGS if flat(name).endswith(ending))
    return flat(name).removesuffix(ending), ending


def given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def members(shape: Shape | None) -> dict[str, Shape]:
    return dict(getattr(shape, "members", {}))


def required(shape: Shape | None) -> list[str]:
    return list(getattr(shape, "required_members", []))


def nested(shape: Shape | None) -> Iterator[tuple[str, Shape]]:
    """A reply's members by path, and then theirs."""
    yield from members(shape).items()
    for outer, own in members(shape).items():
        yield from ((f"{outer}.{name}", inner) for name, inner in members(own).items())


def usual_items(call: Operation) -> str:
    """What a call without `items` gives: the reply's only list, map or structure, or else all of it."""
    found = [name for name, own in members(call.output_shape).items() if own.type_name in ("list", "map", "structure")]
    return found[0] if len(found) == 1 else ""


def fetch(call: Operation, parameters: Json, path: str, source: str = "") -> Json:
    """A call as an entry writes it, without what is derived. `source` is where it looks for parameters first."""
    needed = required(call.input_shape)
    own = {name: value for name, value in parameters.items() if name not in needed or value != f"{{{source}{name}}}"}
    return given({"call": call_of(call), "with": own, "items": path != usual_items(call) and (path or "@")})


def texts(shape: Shape | None, prefix: str = "") -> dict[str, str]:
    return {
        name: prefix + name for name, own in members(shape).items() if own.type_name in ("string", "integer", "long")
    }


@dataclass(frozen=True)
class Item:
    noun: str
    texts: dict[str, str]  # by a member's name, the expression that gives it
    parent: "Item | None" = None

    def is_meant_by(self, stem: str) -> bool:
        return stem in ("", "resource") or self.noun.endswith(stem) or stem.endswith(self.noun)

    def own(self, name: str) -> str | None:
        """The member of that name, or one that says the same, as `Id` does for `WidgetId`."""
        stem, ending = split(name)
        found = [text for member, text in self.texts.items() if flat(member) == flat(name)]
        for wanted in ENDINGS[ending] if self.is_meant_by(stem) else []:
            fits = [own for own in self.texts if split(own)[1] == wanted and self.is_meant_by(split(own)[0])]
            found += [self.texts[own] for own in sorted(fits, key=lambda own: split(own)[0] not in (self.noun, ""))]
        return next(iter(found), None)

    def find(self, name: str) -> str | None:
        if flat(name) in ("accountid", "awsaccountid", "catalogid"):
            return "_account"
        return self.own(name) or (self.parent.find(name) if self.parent else None)

    def parameters(self, call: Operation, names: list[str]) -> Json:
        """A `with` for those of the names that it can give."""
        found: Json = {}
        for name in names:
            shape = call.input_shape.members[name]
            if query := self.find(name):
                found[name] = [f"{{{query}}}"] if shape.type_name == "list" else f"{{{query}}}"
            elif name.lower() in ("maxresults", "limit"):
                found[name] = shape.metadata.get("max", 50)
            elif getattr(shape, "enum", None) and is_plural(call) and "{_each}" not in found.values():
                found[name] = "{_each}"
        return found


def item_of(name: str, path: str, shape: Shape | None, parent: Item | None, prefix: str = "") -> Item:
    """An item that is a string takes its meaning from its list, such as `clusterArns`."""
    if shape is not None and shape.type_name == "string":
        return Item(name, {name + (split(path.removesuffix("List"))[1] or "name"): f"{prefix}_value"}, parent)
    return Item(name, texts(shape, prefix), parent)
