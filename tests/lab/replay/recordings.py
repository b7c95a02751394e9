"""Replies that were recorded without their requests, and the ways to find one by the ids in it."""

import base64
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lab import Json
from lab.gateway.wire import Shape
from lab.replay.gaps import ADDED, REPLACED
from lab.stand_in.samples import PAGING

ACCOUNT = "644160558196"  # that of most recordings
REGION = "us-east-1"
ANY_REGION = re.compile(r"(?<![a-z])(?:us|eu|ap|ca|sa)-[a-z]+-\d")
MISTYPED_ACCOUNT = re.compile(r"(?<=[\d:]:)(\d{8,11}|\d{13})(?=:)")  # in an ARN that someone made anonymous
OLD_QUEUE_HOST = re.compile(rf"//({REGION}\.)?queue\.")  # SQS gave such URLs only to SDKs that called it there
Place = tuple[str, ...]  # the operation, and the members down to a value


@dataclass(frozen=True)
class Recorded:
    test: str
    status: int
    reply: Json


class Recordings:
    """Each line of the file has a `test`, an `operation`, a `status`, and the `reply` as botocore parsed it."""

    def __init__(self, path: Path) -> None:
        self._by_operation: dict[str, list[Recorded]] = defaultdict(list)
        self._values: dict[tuple[str, Place], dict[str, None]] = defaultdict(dict)
        self._places: dict[str, dict[tuple[str, Place], str]] = defaultdict(dict)
        with gzip.open(path, "rt") as lines:
            for line in lines:
                own = json.loads(
                    OLD_QUEUE_HOST.sub(f"//sqs.{REGION}.", ANY_REGION.sub(REGION, MISTYPED_ACCOUNT.sub(ACCOUNT, line)))
                )
                self._by_operation[own["operation"]].append(Recorded(own["test"], own["status"], own["reply"]))
                for place, value in texts(own["reply"], (own["operation"],)):
                    self._values[own["test"], place][value] = None
                    self._places[short(value)][own["test"], place] = value

    def of(self, operation: str) -> list[Recorded]:
        return self._by_operation.get(operation, [])

    def operations(self, service: str) -> list[str]:
        return [name.partition(":")[2] for name in self._by_operation if name.startswith(f"{service}:")]

    def by_test(self, operation: str, name: str) -> Recorded | None:
        """The reply of a test that asked about this thing alone, or about each of several in turn."""
        by_test: dict[str, list[Recorded]] = defaultdict(list)
        for own in self.of(operation):
            by_test[own.test].append(own)
        found = []
        for (test, place), value in self._places.get(short(name), {}).items():
            siblings, replies = list(self._values[test, place]), by_test[test]
            if replies and place[0] != operation and len(siblings) in (1, len(replies)):
                found.append(replies[-1] if len(siblings) == 1 else replies[siblings.index(value)])
        return min(found, key=lambda own: own.status, default=None)


def texts(value: Any, place: Place = ()) -> Iterator[tuple[Place, str]]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from texts(member, (*place, name))
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, place)
    elif isinstance(value, str) and value:
        yield place, value


def short(name: str) -> str:
    """What a name has in common with its ARN or URL."""
    return (
        re.split("[/:]", re.sub(r":(\d{1,4})$", r"#\1", name.removesuffix(":*").removesuffix(":$LATEST")))[-1] or name
    )


def conformed(operation: str, shape: Shape, reply: Json) -> Json:
    """The reply as today's model has it, and as the only page. Some are years old, and some were edited by hand."""
    return _last_page(_conformed(operation.partition(":")[0], shape, reply)) if shape else {}


def _last_page(reply: Json, depth: int = 2) -> Json:
    kept = {name: own for name, own in reply.items() if not (isinstance(own, str) and PAGING.fullmatch(name))}
    kept |= {name: False for name in kept if re.search("(?i)truncated|^hasmore", name)}
    return {name: _last_page(own, 1) if isinstance(own, dict) and depth > 1 else own for name, own in kept.items()}


def _conformed(service: str, shape: Shape, value: Any) -> Any:
    """None for what does not fit."""
    match shape.type_name, value:
        case "structure", _ if shape.is_document_type:
            return value
        case "structure", dict():
            known = ((name, own) for name, own in value.items() if name in shape.members)
            members = {name: _conformed(service, shape.members[name], own) for name, own in known}
            fitting, name = {name: own for name, own in members.items() if own is not None}, f"{service}:{shape.name}"
            return ADDED.get(name, {}) | fitting | REPLACED.get(name, {})
        case "list", list():
            return [own for item in value if (own := _conformed(service, shape.member, item)) is not None]
        case "map", dict():
            members = {key: _conformed(service, shape.value, item) for key, item in value.items()}
            return {key: own for key, own in members.items() if own is not None}
        case "timestamp", _:
            return datetime.fromisoformat(value) if re.match(r"\d{4}-\d\d-", str(value)) else datetime.now(UTC)
        case "blob", str():
            return base64.b64decode(value) if re.fullmatch(r"([\w+/]{4})*([\w+/=]{4})", value) else value.encode()
        case "string", dict():
            return json.dumps(value)  # botocore parses IAM's policies
        case (
            ("string", str())
            | ("boolean", bool())
            | ("integer" | "long", int())
            | ("float" | "double", int() | float())
        ):
            return value
    return None
