"""Builds one estate, imports it with the catalogue as it is on disk, and says what is wrong. Needs no Rust build."""

import argparse
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from lab import catalogue, tools
from lab.account import Account, open_lab
from lab.estates import SYSTEMS
from lab.estates.seed import Estate
from lab.estates.systems import System, system
from lab.judges import files, plan
from lab.judges.differences import unexplained
from lab.judges.rebuild import Rebuild, unrecognised
from lab.judges.stacks import Stacks
from lab.product import Run, import_estate, unclick


class Trial:
    def __init__(self, own: System, account: Account, more_types: list[str]) -> None:
        self.system, self.account, self.faults = own, account, 0
        self.estate: Estate = own.build(account)
        self.types = sorted({entry.type for entry in self.estate.manifest} | {*more_types})

    def report(self, title: str, faults: Iterable[object]) -> None:
        for fault in faults:
            self.faults += 1
            print(f"{title}: {fault}", flush=True)

    def run(self, folder: str, *options: str) -> Run:
        run = import_estate(self.estate, self.account.work / folder, "--resources", ",".join(self.types), *options)
        if not run.out.exists():
            sys.exit(run.stderr)
        print(f"{len(run.report['resources'])} resources are in {run.out}", flush=True)
        self.report(
            "problem", (f"{own.get('type')} {own.get('id')}: {own['reason']}" for own in run.report["problems"])
        )
        self.report("secret", files.leaked_secrets(run.out))
        written = {own["type"] for own in run.report["resources"]}
        if unwritten := sorted({entry.type for entry in self.estate.manifest} - written):
            print("made, and not written:", *unwritten)
        return run

    def planned(self, root: Path) -> plan.Plan:
        planned = plan.Plan(self.account, root)
        self.report("missing", planned.missing(self.estate.manifest))
        self.report("stray", planned.strays(self.estate.manifest))
        self.report("unclean", planned.unclean())
        self.report("literal id", planned.literal_ids(files.code(root)))
        return planned

    def stacks(self) -> None:
        stacks = Stacks(self.account, self.run("stacks", "--format", "cloudformation").out)
        self.report("cfn-lint", stacks.unjustified(self.system.justified))
        self.report("import", stacks.import_faults())
        self.report("literal id", stacks.literal_ids(self.estate.manifest))
        self.report("unplaced", sorted(set(stacks.unplaced()) ^ set(self.system.unplaced)))

    def formats(self) -> None:
        options = ("--regions", ",".join(self.estate.regions), "--resources", ",".join(self.types))
        run = unclick(self.account, "scan", "aws", *options, out=self.account.work / "both.json")
        self.report("formats", unexplained(json.loads(run.out.read_text()), self.estate.differences))

    def rebuild(self, root: Path, planned: plan.Plan) -> None:
        (work := self.account.work / "elsewhere").mkdir()
        with open_lab(work) as lab:
            self.system.repair(target := lab.account("empty"))
            self.report("lost", Rebuild(self.account, root, planned, target, self.system).losses())
            self.report("unrecognised", unrecognised(target, self.estate.regions, "--resources", ",".join(self.types)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/try", description=__doc__)
    parser.add_argument("estate", choices=[*SYSTEMS, "canned"])
    parser.add_argument("--also", nargs="*", default=[], metavar="TYPE", help="list these too, which it lacks")
    parser.add_argument("--plan", action="store_true", help="let Terraform plan the code")
    parser.add_argument("--strict", action="store_true", help="look for warnings, and for what ignore_changes hides")
    parser.add_argument("--rebuild", action="store_true", help="plan, and apply the code to an empty account")
    parser.add_argument("--stacks", action="store_true", help="write CloudFormation too, and let cfn-lint judge it")
    parser.add_argument("--formats", action="store_true", help="look for settings that only one format keeps")
    options = parser.parse_args()
    os.environ.setdefault("UNCLICK_CATALOG", str(catalogue.BUILT_IN))
    os.environ.setdefault("GOGC", "400")
    work = tools.scratch(options.estate)
    with open_lab(work, cache=work.parent / "cache") as lab:
        own = system(options.estate)
        trial = Trial(own, lab.account(options.estate, own.region), options.also)
        root = trial.run("generated").out
        if options.stacks:
            trial.stacks()
        if options.formats:
            trial.formats()
        if options.strict:
            trial.report("validate", plan.diagnostics(trial.account, root))
            trial.report("masked", plan.masked(trial.account, root, trial.estate.invented))
        if options.plan or options.rebuild:
            planned = trial.planned(root)
            if options.rebuild:
                trial.rebuild(root, planned)
    print(f"Faults: {trial.faults}")
    return int(trial.faults > 0)


if __name__ == "__main__":
    sys.exit(main())
