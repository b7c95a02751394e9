"""Which resources a request picks, and whether a reply is about them. Both are told from the names of members."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from lab.gateway import wire
from lab.gateway.messages import Call
from lab.replay.recordings import ACCOUNT, short, texts

NO_ID = re.compile(
    r"(?i)(action|version|max\w*|limit|\w*token|marker|owner\w*|\w*accountid|catalogid|registryid|attribute\w*|include"
    r"|embed|qualifier|versions?)(\.|$)"
)
PICKS = re.compile(r"(?<!owner)[-_](id|name|arn)$")  # the name of a filter


@dataclass(frozen=True)
class Asked:
    """A parameter that picks resources."""

    action: str
    parameter: str
    names: frozenset[str]

    def is_echoed_in(self, shape: wire.Shape) -> bool:
        return any(_is_echo(self.action, self.parameter, name) for name in _texts_near_top(shape))

    @property
    def is_by_own_name(self) -> bool:
        """Whether it names what the call lists, and not the parent of that."""
        return _noun(self.action).endswith(_stem(self.parameter))

    def fits(self, value: Any) -> bool:
        """The echo that is nearest to the top decides, since a deeper one refers to something else."""
        echoes = [(at, text) for at, text in texts(value) if at and _is_echo(self.action, self.parameter, at[-1])]
        nearest = min((len(at) for at, _ in echoes), default=0)
        return any(len(at) == nearest and short(text) in self.names for at, text in echoes)


def asked_by(call: Call) -> list[Asked]:
    names: dict[str, set[str]] = {}
    for parameter, value in _ids(call):
        names.setdefault(_plain(parameter), set()).add(short(value))
    # A rule's replies leave the default bus unsaid.
    if len(names) > 1 and names.get(_plain("EventBusName")) == {"default"}:
        del names[_plain("EventBusName")]
    return [Asked(call.action, parameter, frozenset(own)) for parameter, own in names.items()]


def is_listing(call: Call) -> bool:
    members = shape.members if (shape := wire.output_shape(call)) else {}
    is_plural = call.action.startswith("List") or re.search("(s|V2|List)$", call.action)
    return bool(is_plural) and any(own.type_name == "list" or name.endswith("List") for name, own in members.items())


def _ids(call: Call) -> Iterator[tuple[str, str]]:
    shape = call.operation.input_shape if call.operation else None
    members = {_plain(own.serialization.get("name", name)): own for name, own in shape.members.items()} if shape else {}
    for own in given if isinstance(given := call.params.get("Filters"), list) else []:
        yield from ((own["Name"], value) for value in own.get("Values", []) if PICKS.search(own.get("Name", "")))
    for place, value in texts(call.params):
        path = ".".join(place)
        if by := re.fullmatch(r"(Filters?(?:\.\w+)?\.\d+)\.Values?\b.*", path):
            parameter = call.params[f"{by[1]}.Name"].rpartition(".")[2].removeprefix("db-")
            if PICKS.search(parameter):
                yield parameter, value
        elif (member := members.get(_plain(path.partition(".")[0]))) is not None:
            member = member.member if member.type_name == "list" else member
            if member.type_name == "string" and not (member.enum or NO_ID.match(path) or value == ACCOUNT):
                yield path.partition(".")[0].removesuffix("Prefix"), value


@cache
def _plain(name: str) -> str:
    """The same for `DBInstanceIdentifier`, `db-instance-id` and `DbInstanceIds`."""
    return re.sub("(list|s)$", "", re.sub("[^a-z0-9]", "", name.lower())).replace("identifier", "id")


def _noun(action: str) -> str:
    return _plain(re.sub("^(Batch)?(Get|Describe|List)", "", action))


def _stem(name: str) -> str:
    return re.sub("(name|id|arn|url)$", "", name)


@cache
def _is_echo(action: str, parameter: str, member: str) -> bool:
    member, noun = _plain(member), _noun(action)
    return member == parameter or ((_stem(member) or noun) == (_stem(parameter) or noun) and member != noun)


@cache
def _texts_near_top(shape: wire.Shape, depth: int = 3) -> frozenset[str]:
    if shape is None or depth == 0:
        return frozenset()
    if shape.type_name == "list":
        return _texts_near_top(shape.member, depth)
    members = shape.members.items() if shape.type_name == "structure" else []
    own = {name for name, member in members if member.type_name == "string"}
    return frozenset(own.union(*(_texts_near_top(member, depth - 1) for _, member in members)))
