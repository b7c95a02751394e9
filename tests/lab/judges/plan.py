"""A plan of a generated folder, and what is wrong with it."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lab import Json
from lab.estates.seed import Entry
from lab.judges import files
from lab.workplace import Workplace

IGNORE_CHANGES = re.compile(r"ignore_changes\s*=\s*(all|\[(?:[^\[\]]|\[[^\]]*\])*\])")
POSTCONDITION = re.compile(r"^    postcondition \{$.*?^    \}$", re.M | re.S)
ASSIGNED_ID = re.compile(r"arn:.*|[a-z]+(-[a-z]+)*-[0-9a-f]{8,17}|[0-9a-f-]{36}|[A-Z0-9]{13,}|.*\.amazonaws\.com.*")
IDENTIFYING = ("id", "arn", "arn_suffix", "dns_name", "address", "url", "allocation_id")
# Arguments that only Terraform keeps. The first apply may record them, since a destroy or an edit goes by the state.
RECORDED = {
    *("deletion_window_in_days", "final_snapshot_identifier", "force_overwrite_replica_secret"),
    *("recovery_window_in_days", "skip_final_snapshot", "rotate_immediately", "wait_for_ready_timeout"),
    *("start_canary", "start_replication", "start_replication_task", "skip_resource_in_use_check"),
}


class Plan:
    def __init__(self, place: Workplace, root: Path, program: str = "terraform") -> None:
        saved = root.with_name(f"{root.name}.plan")
        place.must(program, "init", cwd=root)
        place.must(program, "plan", "-parallelism=20", f"-out={saved}", cwd=root)
        shown = place.must(program, "show", "-json", saved, cwd=root)
        saved.with_suffix(".plan.json").write_text(shown)
        plan = json.loads(shown)
        self.changes: list[Json] = [each for each in plan.get("resource_changes", []) if each["mode"] == "managed"]
        self.configuration: Json = plan["configuration"]
        self.resources: Json = {
            each["address"]: each for each in self.configuration["root_module"].get("resources", [])
        }

    def change(self, entry: Entry) -> Json:
        found = [change for change in self.changes if _imports(change, entry)]
        if len(found) != 1:
            raise LookupError(f"{entry.type} {entry.id} is imported {len(found)} times")
        return found[0]

    def missing(self, manifest: Iterable[Entry]) -> list[str]:
        """What was made by hand, and is not imported exactly once."""
        counts = {entry: sum(_imports(change, entry) for change in self.changes) for entry in manifest}
        return [f"{e.type} {e.id}: {count} times" for e, count in counts.items() if count > 1 or count < e.required]

    def strays(self, manifest: list[Entry]) -> list[str]:
        """Imports that nobody made by hand: AWS's defaults, and what a controller launched."""
        return [change["address"] for change in self.changes if not any(_imports(change, e) for e in manifest)]

    def unclean(self) -> list[str]:
        """Whatever is more than an import, which may also mark a value as sensitive or record one."""
        is_import = [_only_records(own["change"]) and "importing" in own["change"] for own in self.changes]
        return [_fault(resource) for resource, is_clean in zip(self.changes, is_import, strict=True) if not is_clean]

    def faults(self, manifest: list[Entry]) -> list[str]:
        """None if it imports just what was made by hand, and does nothing else."""
        return self.missing(manifest) + self.strays(manifest) + self.unclean()

    def imported(self) -> list[str]:
        return [change["address"] for change in self.changes if "importing" in change["change"]]

    def changed(self) -> list[str]:
        """What an apply would add, change or destroy."""
        return [_fault(resource) for resource in self.changes if not _only_records(resource["change"])]

    def updated(self) -> list[str]:
        return [resource["address"] for resource in self.changes if resource["change"]["actions"] == ["update"]]

    def literal_ids(self, code: str) -> list[str]:
        ids = {value for change in self.changes for value in assigned_ids(change["change"]["before"] or {}).values()}
        return sorted(value for value in ids if value in code)

    def waits_for(self, address: str) -> set[str]:
        """The resources that Terraform creates before this one, by reference or `depends_on`."""
        found: set[str] = set()
        pending = [address.partition("[")[0]]
        while pending:
            resource = self.resources[pending.pop()]
            named = {*resource.get("depends_on", []), *references(resource.get("expressions", {}))}
            new = (named & self.resources.keys()) - found
            found |= new
            pending += new
        return found


def _differing(change: Json) -> list[str]:
    """Once anything changes, SDKv2 spells out each unset `false` too."""
    before, after = change["before"] or {}, change["after"] or {}
    return [name for name, old in before.items() if old != after.get(name) and (old, after.get(name)) != (None, False)]


def _only_records(change: Json) -> bool:
    return change["actions"] == ["no-op"] or (change["actions"] == ["update"] and set(_differing(change)) <= RECORDED)


def _fault(resource: Json) -> str:
    change = resource["change"]
    return f"{resource['address']} {'/'.join(change['actions'])} {' '.join(_differing(change))}"


def _imports(change: Json, entry: Entry) -> bool:
    if change["type"] != entry.type:
        return False
    before = change["change"]["before"] or {}
    import_id = change["change"].get("importing", {}).get("id", "").removesuffix(f"@{entry.region}")
    spellings = {import_id, f"default/{import_id}", import_id.removeprefix("default/")}  # the event bus is optional
    return entry.id in {*spellings, before.get("id"), before.get("arn")}


def references(expression: Any) -> set[str]:
    """Everything that an expression or block of the plan's configuration refers to."""
    if isinstance(expression, list):
        return {name for item in expression for name in references(item)}
    if not isinstance(expression, dict) or "constant_value" in expression:
        return set()
    return {*expression.get("references", []), *references(list(expression.values()))}


def decoded(value: Any) -> Any:
    if isinstance(value, str) and value[:1] in ("{", "["):
        with suppress(ValueError):
            return json.loads(value)
    return value


def all_leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is not null, by its path without indexes, looking inside JSON text too."""
    value = decoded(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from all_leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for item in value:
            yield from all_leaves(item, path)
    elif value is not None:
        yield path, value


def leaves(value: Any) -> Iterator[tuple[str, Any]]:
    """The leaves that are not empty, `false` or 0."""
    return ((path, leaf) for path, leaf in all_leaves(value) if leaf)


def losses(wanted: Any, found: Any, path: str = "") -> set[tuple[str, Any]]:
    """The settings of `wanted` that `found` lacks. A `false` or 0 is lost if it has become anything more."""
    wanted, found = decoded(wanted), decoded(found)
    if list in (type(wanted), type(found)):  # a policy may spell a list of one without its brackets
        offered = (found if isinstance(found, list) else [found]) or [None]
        lost: set[tuple[str, Any]] = set()
        for item in wanted if isinstance(wanted, list) else [wanted]:
            lost |= min((losses(item, other, path) for other in offered), key=len)
        return lost
    if isinstance(wanted, dict):
        inner = found if isinstance(found, dict) else {}
        return {loss for key in wanted for loss in losses(wanted[key], inner.get(key), f"{path}.{key}".lstrip("."))}
    is_kept = wanted in (None, "", found) or not (wanted or found)
    return set() if is_kept else {(path, wanted)}


def assigned_ids(state: Json) -> dict[str, str]:
    return {
        name: state[name]
        for name in IDENTIFYING
        if isinstance(state.get(name), str)
        and state[name]
        and (name == "arn_suffix" or ASSIGNED_ID.fullmatch(state[name]))
    }


def diagnostics(place: Workplace, root: Path) -> list[str]:
    place.must("terraform", "init", cwd=root)
    report = json.loads(place.run("terraform", "validate", "-json", cwd=root).stdout)
    return [f"{each['severity']}: {each.get('address', '')} {each['summary']}" for each in report["diagnostics"]]


def tflint(place: Workplace, root: Path) -> list[str]:
    """What its recommended rules find, in every module."""
    config = place.work / "tflint.hcl"
    config.write_text('plugin "terraform" {\n  enabled = true\n  preset = "recommended"\n}\n')
    options = ["--recursive", "--call-module-type=none", "--format=json", f"--config={config}"]
    found = json.loads(place.run("tflint", *options, cwd=root).stdout)
    return [f"{each.get('range', {}).get('filename')}: {each['message']}" for each in found["issues"] + found["errors"]]


def apply(place: Workplace, root: Path, *options: str) -> str:
    place.must("terraform", "init", cwd=root)
    return place.must("terraform", "apply", "-auto-approve", *options, cwd=root)


def pending(place: Workplace, root: Path, program: str = "terraform") -> str:
    """The plan's text, unless it says "No changes"."""
    place.must(program, "init", cwd=root)
    done = place.run(program, "plan", "-parallelism=20", "-detailed-exitcode", cwd=root)
    return "" if done.returncode == 0 and "No changes" in done.stdout else done.stdout + done.stderr


def unexplained_ignores(code: str) -> list[str]:
    """The comments on `ignore_changes` that do not say what to do."""
    groups = [
        comment
        for above, listed in re.findall(rf"((?:^ *#.*\n)*) *{IGNORE_CHANGES.pattern}", code, re.M)
        for comment in ([above] if above else re.findall(r"(?:^ *#.*\n)+", listed, re.M) or [listed])
    ]
    return [comment for comment in groups if not re.search(r"(?i)remov(e|ing) (it|one|this)", comment)]


def masked(place: Workplace, root: Path, invented: Iterable[str] = ()) -> list[str]:
    """Live settings that would be lost but for `ignore_changes`. Those at `TYPE.PATH` in `invented` are not live."""
    unmasked = files.edited_copy(root, root.with_name("unmasked"), IGNORE_CHANGES, "ignore_changes = []")
    for path in unmasked.rglob("*.tf"):  # one would stop the plan if its resource is now replaced
        path.write_text(POSTCONDITION.sub("", path.read_text()))
    faults = []
    for resource in Plan(place, unmasked).changes:
        change = resource["change"]
        unknown = tuple(path for path, _ in leaves(change["after_unknown"]))
        lost = losses(change["before"], change["after"])
        faults += [
            f"{resource['address']}.{path} = {value}"
            for path, value in sorted(lost, key=str)
            if f"{resource['type']}.{path}" not in invented
            and not path.startswith((*unknown, *RECORDED))
            and "\ufffd" not in str(value)  # JSON cannot show binary values
        ]
    return faults
