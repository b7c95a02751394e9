"""Runs unclick, and looks things up in what it wrote."""

import json
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

from lab import Json
from lab.account import Account
from lab.estates.seed import Estate
from lab.gateway import rules
from lab.gateway.messages import Call
from lab.gateway.router import Watched
from lab.judges import files
from lab.judges.first_apply import FirstApply
from lab.judges.plan import Plan, references
from lab.judges.stacks import Declared, Stacks
from lab.kubernetes.cluster import Cluster
from lab.tools import PLUGINS_5, UNCLICK
from lab.workplace import EnvChanges

FAILED, WRONG_USAGE, PARTIAL, FINDINGS = 1, 2, 3, 4  # exit statuses
CLOUDFORMATION = ("--format", "cloudformation")
PROVIDER_5 = {"UNCLICK_PLUGIN_DIR": str(PLUGINS_5)}
# Options for the tests that are not about waiting.
UNPACED = ("--max-rate", "off")
UNCACHED = ("--no-cache",)  # so that the gateway sees every call of the provider's
QUICKLY = ("--retry-sleep-ms", "10")


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    calls: list[Call]
    out: Path

    def ended_with(self, status: int) -> Self:
        assert self.status == status, f"status {self.status}, not {status}\n{self.stderr}{self.stdout}"
        return self

    def succeeded(self) -> Self:
        return self.ended_with(0)

    @cached_property
    def report(self) -> Json:
        if not (self.out / "report.json").exists():
            raise FileNotFoundError(f"unclick ended with status {self.status} and no report:\n{self.stderr}")
        return dict(json.loads((self.out / "report.json").read_text()))

    def proven(self, kind: str) -> list[str]:
        """The import ids of one type."""
        return sorted(r["id"] for r in self.report["resources"] if (r["type"], r["status"]) == (kind, "proven"))

    def notes(self, kind: str, about: str) -> list[Json]:
        return [note for note in self.report["notes"] if note["kind"] == kind and about in json.dumps(note)]


def unclick(account: Watched, *arguments: str | Path, out: Path, env: EnvChanges | None = None) -> Run:
    return replace(unclick_in(account, account.work, *arguments, "--out", out, env=env), out=out)


def unclick_in(account: Watched, folder: Path, *arguments: str | Path, env: EnvChanges | None = None) -> Run:
    """Exactly these arguments, run in `folder`."""
    account.gateway.calls.clear()
    done = account.run(UNCLICK, *arguments, cwd=folder, env=env)
    with (account.work / "unclick.log").open("a") as log:
        print("$ unclick", *arguments, f"\n{done.stdout}{done.stderr}status {done.returncode}", file=log)
    return Run(done.returncode, done.stdout, done.stderr, list(account.gateway.calls), folder / "generated")


def unclick_on(cluster: Cluster, *arguments: str | Path, out: Path | None = None, env: EnvChanges | None = None) -> Run:
    """Its calls are the audit log's entries, which must all be reads."""
    command: Sequence[str | Path] = [*arguments, "--out", out] if out else arguments
    with cluster.audited() as requests:
        done = cluster.run(UNCLICK, *command, env=env)
    assert {request["verb"] for request in requests} <= {"get", "list"}
    return Run(done.returncode, done.stdout, done.stderr, cast(list[Call], requests), out or cluster.work / "generated")


def import_stacks(account: Account, out: Path, types: str, *options: str) -> Stacks:
    unclick(account, "import", "aws", *CLOUDFORMATION, "--resources", types, *options, out=out).succeeded()
    return Stacks(account, out)


def import_estate(estate: Estate, out: Path, *options: str | Path, env: EnvChanges | None = None) -> Run:
    return unclick(estate.account, "import", "aws", "--regions", ",".join(estate.regions), *options, out=out, env=env)


def living_processes() -> dict[int, int]:
    """The parent of each process by id, without the dead that nobody has collected."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


@dataclass(frozen=True)
class Held:
    """An import whose provider is waiting for a reply."""

    process: subprocess.Popen[str]
    providers: set[int]
    released: threading.Event


@contextmanager
def held_import(estate: Estate, out: Path, *options: str, at: str, env: EnvChanges | None = None) -> Iterator[Held]:
    """`at` is a pattern for the calls that are held."""
    account, reached, released = estate.account, threading.Event(), threading.Event()
    command = [str(UNCLICK), "import", "aws", "--regions", estate.region, *options, "--out", str(out)]
    providers: set[int] = set()
    with account.gateway.during(at, rules.for_the_provider(rules.held(reached, released))):
        process = subprocess.Popen(
            command,
            cwd=account.work,
            env=account.env(env),
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        try:
            while not reached.wait(0.1):
                if process.poll() is not None:
                    raise RuntimeError(f"unclick ended before the provider called {at}:\n{process.communicate()[1]}")
            providers = {pid for pid, parent in living_processes().items() if parent == process.pid}
            yield Held(process, providers, released)
        finally:
            released.set()
            process.kill()
            process.communicate()
            for pid in providers & living_processes().keys():
                os.kill(pid, signal.SIGKILL)


@dataclass(frozen=True)
class Resource:
    """One imported resource, as the plan and the code show it."""

    address: str
    import_id: str
    values: Json  # once the plan is applied
    expressions: Json  # the arguments and blocks that the code sets
    text: str

    @property
    def label(self) -> str:
        return self.address.rpartition(".")[2]

    def written(self, argument: str) -> Any:
        """The value of an argument that the code must set itself."""
        if argument not in self.expressions:
            raise LookupError(f"`{argument}` is not set in\n{self.text}")
        return self.values[argument]

    def references(self, argument: str) -> set[str]:
        return references(self.expressions.get(argument))


class Imported:
    """One import of an estate and one plan of it, shared by many tests."""

    def __init__(self, estate: Estate) -> None:
        self.estate = estate
        self.account = estate.account
        self.gateway = estate.account.gateway
        self.root = self.account.work / "generated"
        self.run = import_estate(estate, self.root, *estate.everything)

    @cached_property
    def _planned(self) -> Plan | RuntimeError:
        if not self.root.exists():
            return RuntimeError(f"unclick ended with status {self.run.status} and wrote nothing:\n{self.run.stderr}")
        try:
            return Plan(self.account, self.root)
        except RuntimeError as error:  # kept, so that a failing plan runs once too
            return error

    @property
    def plan(self) -> Plan:
        if isinstance(self._planned, RuntimeError):
            raise RuntimeError(*self._planned.args)
        return self._planned

    @cached_property
    def applied(self) -> FirstApply:
        return FirstApply(self.account, self.root, self.account.work / "applied")

    @cached_property
    def stacks_run(self) -> Run:
        """The same import as CloudFormation, with no provider to be found."""
        out, nowhere = self.account.work / "stacks", str(self.account.work / "no-provider")
        options = (*CLOUDFORMATION, *self.estate.everything)
        return import_estate(self.estate, out, *options, env={"UNCLICK_PLUGIN_DIR": nowhere})

    @cached_property
    def stacks(self) -> Stacks:
        if not self.stacks_run.out.exists():
            raise RuntimeError(self.stacks_run.stderr)
        return Stacks(self.account, self.stacks_run.out)

    @cached_property
    def stacks_faults(self) -> list[str]:
        """What cfn-lint finds."""
        return self.stacks.unjustified(self.estate.justified)

    def declared(self, kind: str, name: str) -> Declared:
        """By its name in the estate's manifest."""
        return self.stacks.declared(self.estate.entry(kind, name))

    @property
    def code(self) -> str:
        return files.code(self.root)

    def address(self, kind: str, name: str) -> str:
        return str(self.plan.change(self.estate.entry(kind, name))["address"])

    def waits_for(self, kind: str, name: str) -> set[str]:
        return self.plan.waits_for(self.address(kind, name))

    def resource(self, kind: str, name: str) -> Resource:
        """By its name in the estate's manifest."""
        change = self.plan.change(self.estate.entry(kind, name))
        return Resource(
            change["address"],
            change["change"]["importing"]["id"],
            change["change"]["after"],
            self.plan.resources[change["address"].partition("[")[0]].get("expressions", {}),
            files.block(self.root, "resource", kind, change["name"]),
        )

    def types(self) -> list[str]:
        return [change["type"] for change in self.plan.changes]
