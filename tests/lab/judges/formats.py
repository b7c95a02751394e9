"""Compares what the two halves of a snapshot say of each resource, so that neither format loses a setting alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lab import Json
from lab.judges.plan import decoded

Key = tuple[str, str, str]
Setting = tuple[str, str]  # a path without indexes, and a value in lower case

ON = {"true", "enabled"}
OFF = {"false", "disabled", "0", ""}


def lost_settings(snapshot: Json) -> set[str]:
    """Each as `FORMAT lacks TYPE PATH`. A resource counts with its parent and children."""
    halves = {"terraform": snapshot["resources"], "cloudformation": snapshot["cloudformation"]["resources"]}
    parents = {
        _key(each["key"]): _key(each["parent"]) for half in halves.values() for each in half if each.get("parent")
    }
    lost = set()
    for (_, own), (other_name, other) in zip(halves.items(), reversed(halves.items()), strict=True):
        families: dict[Key, set[Setting]] = defaultdict(set)
        for each in other:
            key = _key(each["key"])
            for member in {key, parents.get(key, key)}:
                families[member] |= {*_settings(each["config"])}
        for each in own:
            key = _key(each["key"])
            kin = families[key] | families[parents.get(key, key)]
            lost |= {
                f"{other_name} lacks {key[0]} {path}"
                for path, value in _settings(each["config"])
                if value not in OFF and not _is_among(path, value, kin)
            }
    return lost


def _key(key: Json) -> Key:
    return key["type"], key.get("region") or "", key["id"]


def _settings(value: Any, path: str = "") -> Iterator[Setting]:
    value = decoded(value)
    if isinstance(value, dict):
        for name, inner in value.items():
            if name not in ("$secret", "$unreadable"):
                yield from _settings(inner, path if name.startswith("$") else f"{path}.{name}".lstrip("."))
    elif isinstance(value, list):
        for inner in value:
            yield from _settings(inner, path)
    elif value is not None:
        yield path, str(value).lower()


def _is_among(path: str, value: str, settings: set[Setting]) -> bool:
    """A switch must be on under a like name. Another value may be named differently, or be an ARN's last part."""
    if value in ON:
        is_alike = (_words(path) & _words(at) or value == other == "enabled" for at, other in settings if other in ON)
        return any(is_alike) or (not _words(path) and any(other in ON for _, other in settings))
    return any(value == other or _ends(value, other) or _ends(other, value) for _, other in settings)


def _ends(whole: str, part: str) -> bool:
    return whole.endswith((f"/{part}", f":{part}"))


def _words(path: str) -> set[str]:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", path)
    return {word.lower() for word in words} - {
        "enable",
        "enabled",
        "configuration",
        "config",
        "distribution",
        "is",
        "on",
    }
