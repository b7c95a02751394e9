"""Compares an imported resource with its twin, which Terraform created: the calls of an edit, and of a destroy.

The gateway refuses every write, so nothing changes and no waiter sleeps. Each resource shows its first write only.
"""

import itertools
import json
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lab import Json
from lab.account import Account
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.judges import files
from lab.judges.plan import all_leaves, apply

STATE = "terraform.tfstate"
RESOURCE = re.compile(r'^resource "(\w+)" "([\w-]+)" \{(?:\}$|$.*?^\}$)', re.M | re.S)
REFERENCE = re.compile(r'(?<![\w."/-])(?=aws_\w+\.[a-z_])')
DEPENDS_ON = re.compile(r"^  depends_on = \[.*?\]$", re.M | re.S)
# The edits that most arguments accept, the most telling first.
EDITS: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (re.compile(r'^ +(?:\w*description|comment) += ".*()"$', re.M), lambda _: "x"),
    (re.compile(r"^ +\w+ += (\d+)$", re.M), lambda number: str(int(number) + 1)),
    (re.compile(r"^ +(?!prevent_destroy)\w+ += (true|false)$", re.M), lambda flag: str(flag == "false").lower()),
    (re.compile(r"^  tags = \{()$", re.M), lambda _: '\n    Edited = "yes"'),
    (re.compile(r'^ +(?!\w*description|comment|error_message)\w+ += ".*()"$', re.M), lambda _: "x"),
]
# Parameters that differ from call to call, or between any two accounts.
INCIDENTAL = re.compile(
    r"(?i)(client|idempotency|lock|update|request)\w*token|CallerReference|RequestId|(current|policy)\w*version"
)


@dataclass(frozen=True)
class Side:
    account: Account
    root: Path  # with a state


@dataclass(frozen=True)
class Outcome:
    writes: list[Call]
    errors: list[Json]  # those that stopped the plan


def refused(side: Side, *arguments: str) -> Outcome:
    """Applies while the gateway refuses every write, and leaves the state as it was."""

    def refuse(call: Call, send: Send) -> Reply:
        return wire.error(call, 400, "Refused", "The judge only records writes") if call.writes else send(call)

    gateway, state = side.account.gateway, (side.root / STATE).read_bytes()
    gateway.calls.clear()
    with gateway.during("*", refuse):
        options = ("-auto-approve", "-refresh=false", "-parallelism=40", "-json", *arguments)
        done = side.account.run("terraform", "apply", *options, cwd=side.root)
    (side.root / STATE).write_bytes(state)
    events = [json.loads(line) for line in done.stdout.splitlines()]
    errors = [event["diagnostic"] for event in events if event["@level"] == "error" and "diagnostic" in event]
    has_started = any(event["type"] == "apply_start" and event["hook"]["action"] != "read" for event in events)
    # The SDK sends a call again if its connection closes early.
    writes = {(call.name, call.method, call.target, call.body): call for call in gateway.calls if call.writes}
    return Outcome(list(writes.values()), [] if has_started else errors)


def _independent(side: Side, known: Json) -> Side:
    """A copy in which no resource waits for another, so that one refusal holds up no other write.

    References read the state's values from `known`, to which they are added.
    """
    root = side.root.with_name("parity")
    shutil.rmtree(root, ignore_errors=True)
    files.edited_copy(side.root, root, DEPENDS_ON, "")
    apply(side.account, root, "-refresh-only", "-parallelism=20")
    for path in root.glob("*.tf"):
        if path.name != "variables.tf":
            path.write_text(REFERENCE.sub("local.known.", path.read_text()))
    state = json.loads((root / STATE).read_text())
    for resource in state["resources"]:
        by_key = {instance.get("index_key"): instance["attributes"] for instance in resource["instances"]}
        if resource["mode"] == "managed" and "module" not in resource:
            known.setdefault(resource["type"], {})[resource["name"]] = by_key.get(None, by_key)
        for instance in resource["instances"]:
            instance.pop("dependencies", None)
    (root / STATE).write_text(json.dumps(state))
    (root / "known.json").write_text(json.dumps(known))
    (root / "known.tf").write_text('locals {\n  known = jsondecode(file("known.json"))\n}\n')
    return Side(side.account, root)


def _objects(side: Side) -> dict[str, Json]:
    """By block of the root module, the state of one instance."""
    resources = json.loads((side.root / STATE).read_text())["resources"]
    own = [each for each in resources if each["mode"] == "managed" and "module" not in each and each["instances"]]
    return {f"{each['type']}.{each['name']}": each["instances"][0]["attributes"] for each in own}


def _drifting(side: Side, addresses: Iterable[str]) -> set[str]:
    """The blocks that would change with no edit, since the emulator has dropped a setting."""
    targets = [f"-target={address}" for address in addresses]
    said = side.account.must("terraform", "plan", "-refresh=false", "-json", *targets, cwd=side.root)
    events = [json.loads(line) for line in said.splitlines()]
    return {each["change"]["resource"]["addr"].partition("[")[0] for each in events if each["type"] == "planned_change"}


def _edited(block: str, turn: int) -> str:
    edits = [(found, edit) for pattern, edit in EDITS for found in pattern.finditer(block)]
    if turn >= len(edits):
        return block
    found, edit = edits[turn]
    return block[: found.start(1)] + edit(found[1]) + block[found.end(1) :]


def _sent(call: Call, rename: Callable[[str], str]) -> frozenset[tuple[str, str]]:
    in_xml = re.findall(r"<(\w+)>([^<]*)</", call.body.decode(errors="replace")) if call.protocol == "rest-xml" else []
    sent = [(re.sub(r"\.\d+\b", "", path), str(value)) for path, value in all_leaves(call.params)] + in_xml
    return frozenset((path, rename(value)) for path, value in sent if not INCIDENTAL.search(path))


class Twins:
    """`rename` puts the created side's ids in place of the imported side's. The code of both must be the same."""

    def __init__(self, imported: Side, created: Side, rename: Callable[[str], str]) -> None:
        known: Json = {}
        self._sides = _independent(imported, known), _independent(created, known)
        self._code = {path.name: path.read_text() for path in self._sides[0].root.glob("*.tf")}
        self._blocks = {f"{own[1]}.{own[2]}": own[0] for text in self._code.values() for own in RESOURCE.finditer(text)}
        self._rename = rename
        self._created = _objects(self._sides[1])
        self._alike = self._created.keys() - _drifting(self._sides[1], self._created)
        self.compared = 0  # the calls so far

    def _write(self, turn: int, edited: set[str]) -> None:
        def edit(found: re.Match[str]) -> str:
            return _edited(found[0], turn) if f"{found[1]}.{found[2]}" in edited else found[0]

        for name, text in self._code.items():
            for side in self._sides:
                (side.root / name).write_text(RESOURCE.sub(edit, text))

    def first_edit_differences(self) -> list[str]:
        """Each resource gets only its most telling edit."""
        return self._edit(0, self._editable(0, self._alike))

    def edit_differences(self, turns: int) -> list[str]:
        """Each resource gets so many edits in turn. One that holds a value which cannot be read gets them all."""
        variables = self._code.get("variables.tf", "")
        unread = set(re.findall(r'variable "(\w+)" \{\n.*cannot be read back', variables))
        holders = {at for at in self._alike if unread & set(re.findall(r"var\.(\w+)", self._blocks[at]))}
        faults = []
        for turn in itertools.count():
            if not (edited := self._editable(turn, self._alike if turn < turns else holders)):
                break
            faults += self._edit(turn, edited)
        return faults

    def _editable(self, turn: int, chosen: set[str]) -> set[str]:
        return {at for at in chosen if _edited(self._blocks[at], turn) != self._blocks[at]}

    def _edit(self, turn: int, edited: set[str]) -> list[str]:
        """Leaves out the edits that the provider or a postcondition stops."""
        while edited:
            self._write(turn, edited)
            targets = [f"-target={address}" for address in sorted(edited)]
            imported = refused(self._sides[0], *targets)
            contexts = [error.get("snippet", {}).get("context") or "" for error in imported.errors]
            stopped = {".".join(found) for text in contexts for found in re.findall(r'resource "(.+)" "(.+)"', text)}
            if not stopped & edited:
                return self._differences(imported, refused(self._sides[1], *targets))
            edited = edited - stopped
        return []

    def retire_differences(self) -> list[str]:
        self._write(0, set())
        targets = [f"-target={address}" for address in sorted(self._created)]
        imported, created = (refused(side, "-destroy", *targets) for side in self._sides)
        return self._differences(imported, created)

    def unset_defaults(self) -> list[str]:
        """The provider's defaults that only the created side's state has. A later call may go by them."""
        imported = _objects(self._sides[0])
        return [
            f"{address.partition('.')[0]}.{name} is unset"
            for address, attributes in self._created.items()
            for name, value in attributes.items()
            if value and isinstance(value, bool | int | str) and imported[address].get(name) is None
            if not re.search(rf"^  {name} +=", self._blocks[address], re.M)
        ]

    def _differences(self, imported: Outcome, created: Outcome) -> list[str]:
        """As `CALL PARAMETER: IMPORTED, not CREATED`."""
        if errors := imported.errors + created.errors:
            raise RuntimeError(json.dumps(errors[:3], indent=2))
        faults = []
        for name in sorted({call.name for call in imported.writes + created.writes}):
            ours = {_sent(call, self._rename) for call in imported.writes if call.name == name}
            theirs = {_sent(call, str) for call in created.writes if call.name == name}
            self.compared += len(ours)
            ours, theirs = ours - theirs, theirs - ours
            while ours and theirs:
                pairs = ((one, other) for one in ours for other in theirs)
                one, other = min(pairs, key=lambda pair: (len(pair[0] ^ pair[1]), sorted(pair[0]), sorted(pair[1])))
                ours, theirs = ours - {one}, theirs - {other}
                for path in sorted({path for path, _ in one ^ other}):
                    left, right = (sorted(v for p, v in a - b if p == path) for a, b in ((one, other), (other, one)))
                    faults.append(f"{name} {path}: {left}, not {right}")
            faults += [f"{name} only when imported: {sorted(call)}" for call in ours]
            faults += [f"{name} only when created: {sorted(call)}" for call in theirs]
        return faults
