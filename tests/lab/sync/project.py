"""Applies a project, syncs it, and holds every sync to the promises that are the same for all."""

import difflib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from lab import Json
from lab.account import Account
from lab.judges import files
from lab.judges.plan import Plan
from lab.kubernetes.cluster import Cluster
from lab.sync.server import Server
from lab.tools import UNCLICK
from lab.workplace import EnvChanges, Workplace

IMPORT_TARGET = re.compile(r"^import \{\n(?:  .*\n)*?  to += (.*)", re.M)


def everything(folder: Path) -> dict[str, bytes]:
    """Every file but git's own, so also the state and what `init` fetched."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(path): (folder / path).read_bytes() for path in paths if ".git" not in path.parts}


def write(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def replaced(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise LookupError(f"{old!r} is {text.count(old)} times in\n{text}")
    return text.replace(old, new)


@dataclass(frozen=True)
class Synced:
    """One run of `sync`. Files go by their paths in the repository."""

    status: int
    stdout: str
    stderr: str
    before: dict[str, bytes] = field(repr=False)
    after: dict[str, bytes] = field(repr=False)

    def ended_with(self, status: int) -> Self:
        assert self.status == status, f"status {self.status}, not {status}\n{self.summary}"
        return self

    @property
    def summary(self) -> str:
        """What a failing test shows."""
        if not self.stdout.startswith("{"):
            return self.stderr + self.stdout
        fields = ("result", "address", "setting", "reason")
        changes = [" ".join(str(change[name]) for name in fields) for change in self.outcome["changes"]]
        return "\n".join([self.stderr, *changes, *self.outcome["problems"], *filter(None, self.diffs.values())])

    @cached_property
    def outcome(self) -> Json:
        assert self.stdout.startswith("{"), f"status {self.status}, and no JSON\n{self.stderr}{self.stdout}"
        return dict(json.loads(self.stdout))

    def changes(self, address: str) -> list[Json]:
        return [change for change in self.outcome["changes"] if change["address"] == address]

    def results(self, address: str) -> set[str]:
        return {change["result"] for change in self.changes(address)}

    @property
    def diffs(self) -> dict[str, str | None]:
        """As they are printed."""
        return {file["path"]: file["diff"] for file in self.outcome["files"]}

    @property
    def edited(self) -> list[str]:
        return [name for name in sorted(self.before | self.after) if self.before.get(name) != self.after.get(name)]

    def old(self, name: str) -> str:
        return self.before.get(name, b"").decode()

    def text(self, name: str) -> str:
        return self.after.get(name, b"").decode()

    def lines(self, sign: str, *names: str) -> list[str]:
        """Those that were added (+) or removed (-), in these files or else in all. A new alignment is no change."""

        def words(text: str) -> list[str]:
            return [" ".join(line.split()) for line in text.splitlines()]

        diffs = (difflib.unified_diff(words(self.old(n)), words(self.text(n)), n=0) for n in names or self.edited)
        return [line[1:] for diff in diffs for line in list(diff)[2:] if line[0] == sign and line[1:]]

    def imports(self) -> list[str]:
        """The addresses of the new import blocks."""
        old = {to for name in self.edited for to in IMPORT_TARGET.findall(self.old(name))}
        return sorted({to for name in self.edited for to in IMPORT_TARGET.findall(self.text(name))} - old)


@dataclass(frozen=True)
class Project:
    """A root module in the folder `name` of a repository, from whose top `sync` is run."""

    place: Workplace
    repository: Path
    name: str = "infra"
    server: Server | None = None
    program: str = "terraform"

    @property
    def root(self) -> Path:
        return self.repository / self.name

    def terraform(self, *arguments: str) -> str:
        return self.place.must(self.program, *arguments, cwd=self.root)

    def apply(self, *options: str) -> Self:
        self.terraform("init")
        self.terraform("apply", "-auto-approve", "-parallelism=40", *options)
        return self

    def edit(self, name: str, old: str, new: str) -> None:
        write(self.root, {name: replaced((self.root / name).read_bytes().decode(), old, new)})

    def plan(self) -> Plan:
        plan = Plan(self.place, self.root, self.program)
        for saved in self.root.parent.glob(f"{self.root.name}.plan*"):
            saved.unlink()
        return plan

    def unformatted(self) -> list[str]:
        done = self.place.run(self.program, "fmt", "-check", "-recursive", cwd=self.repository)
        return (done.stdout + done.stderr).splitlines()

    def sync(self, *options: str, shown: str | None = "--json", env: EnvChanges | None = None) -> Synced:
        before = everything(self.repository)
        with self._writes() as writes:
            command = ["sync", self.name, *filter(None, [shown]), *options]
            done = self.place.run(UNCLICK, *command, cwd=self.repository, env=env)
        with (self.place.work / "unclick.log").open("a") as log:
            print("$ unclick", *command, f"\n{done.stdout}{done.stderr}status {done.returncode}", file=log)
        synced = Synced(done.returncode, done.stdout, done.stderr, before, everything(self.repository))
        assert writes == [], f"it wrote to the cloud or the backend: {writes}"
        assert not files.CANARY.search((done.stdout + done.stderr).encode()), "it printed a secret"
        terraforms = [name for name in synced.edited if re.search(r"tfstate|(^|/)\.terraform", name)]
        assert terraforms == [], f"it changed Terraform's own files: {terraforms}"
        return synced

    @contextmanager
    def _writes(self) -> Iterator[list[str]]:
        """Once it ends, the list has the calls that were not reads."""
        writes: list[str] = []
        earlier = len(self.server.writes) if self.server else 0
        if isinstance(self.place, Cluster):
            with self.place.audited() as requests:
                yield writes
            # The provider plans a manifest with a dry run.
            stored = [each for each in requests if "dryRun=All" not in each["requestURI"]]
            writes += [f"{each['verb']} {each['requestURI']}" for each in stored if each["verb"] not in ("get", "list")]
        else:
            assert isinstance(self.place, Account)
            self.place.gateway.calls.clear()
            yield writes
            writes += [call.name for call in self.place.gateway.calls if call.writes]
        writes += self.server.writes[earlier:] if self.server else []


def commit(place: Workplace, folder: Path) -> None:
    place.must("git", "init", "--quiet", cwd=folder)
    place.must("git", "add", "--all", cwd=folder)
    author = ("-c", "user.name=lab", "-c", "user.email=lab@example.com")
    place.must("git", *author, "commit", "--quiet", "--message=Start", cwd=folder)


def fresh_clone(project: Project, to: Path) -> Project:
    """What a CI job has after `terraform init`."""
    project.place.must("git", "clone", "--quiet", project.repository, to)
    clone = Project(project.place, to, project.name, project.server, project.program)
    clone.terraform("init")
    return clone
