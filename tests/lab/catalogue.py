"""Reads the files of catalogue entries, for the tools that need to know an entry's calls."""

from pathlib import Path

import yaml

from lab import Json

BUILT_IN = Path(__file__).parents[2] / "catalog/aws/types"
HEADER = ("version", "service", "file")


class Loader(yaml.CSafeLoader):  # type: ignore[misc]  # PyYAML has no types
    """`off` is a field, and no longer a truth value in YAML 1.2."""


Loader.yaml_implicit_resolvers = {
    first: own for first, own in yaml.CSafeLoader.yaml_implicit_resolvers.items() if first not in [*"oOyY"]
}


def files(folder: Path = BUILT_IN) -> dict[str, Json]:
    """By name, each file as it is written."""
    return {path.stem: yaml.load(path.read_text(), Loader) or {} for path in sorted(folder.glob("*.yaml"))}


def entries(*written: Json) -> dict[str, Json]:
    """The entries of these files, with the service in their `list`, `details` and `reads`, and a `parent` if any."""
    return {ty: _expanded(own, file) for file in written for ty, own in file.items() if ty not in HEADER}


def listed(value: Json | list[Json]) -> list[Json]:
    """A list of one may be written as its item."""
    return value if isinstance(value, list) else [value]


def _expanded(entry: Json, file: Json) -> Json:
    def qualified(call: str) -> str:
        return call if ":" in call else f"{file.get('service')}:{call}"

    def fetch(own: Json) -> Json:
        return own | {"call": qualified(own["call"])} if "call" in own else own

    return entry | {
        "parent": entry.get("parent") or entry.get("part_of") or entry.get("companion_of"),
        "list": fetch(entry.get("list", {})),
        "details": [*map(fetch, listed(entry.get("details", [])))],
        "reads": [*map(qualified, entry.get("reads", []))],
        "cloudformation_only": entry.get("cloudformation_only") or entry.get("cloudformation", {}).get("only"),
    }
