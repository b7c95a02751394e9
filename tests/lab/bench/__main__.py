"""Measures unclick beside Terraform's own generator on copies of an estate, and fails if a figure is over its limit."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from lab.account import Lab, open_lab
from lab.bench import cluster, openstack
from lab.bench.large import grown
from lab.bench.measure import Usage, measure, terraform_generator
from lab.estates import many_reads, shop
from lab.gateway.copies import Copies
from lab.judges import files
from lab.judges.plan import apply
from lab.product import UNPACED
from lab.tools import UNCLICK

RUNS = 3
CALL_SECONDS = 0.05
FEW_COPIES = 5
MEMORY_SIZE = 10_000
GENERATE_SIZE = 100_000
SLOW_READS = 200
SYNC_SIZE = 500


class Bench:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.account = account = shop.build(lab.account("shop")).account
        self.calls_made = 0
        self.passed = True
        account.must(UNCLICK, "scan", "aws", "--format", "terraform", "--out", "shop.json")
        self.snapshot = json.loads((account.work / "shop.json").read_text())
        self.size = len(self.snapshot["resources"])
        self.copies = Copies("shop", [json.dumps([each["key"], each["state"]]) for each in self.snapshot["resources"]])
        account.gateway.on("*", self.copies)
        self.imported(1, *UNPACED)  # fills the replies
        self.copies.delay = CALL_SECONDS

    def imported(self, copies: int, *options: str) -> Usage:
        """Only a run that proves every resource counts."""
        self.copies.count = copies
        self.account.gateway.calls.clear()
        usage = measure(self.account, UNCLICK, "import", "aws", "--out", f"copies{copies}", *options)
        self.calls_made = len(self.account.gateway.calls)
        if usage.status or f"Wrote {copies * self.size} proven" not in usage.output:
            sys.exit(f"{usage.output}expected {copies * self.size} proven resources; the status is {usage.status}")
        return usage

    def judge(self, title: str, figure: float, limit: float, detail: str) -> None:
        self.passed &= figure <= limit
        print(f"{'ok  ' if figure <= limit else 'OVER'} {title}: {figure:.2f} (limit {limit}); {detail}", flush=True)

    def peer(self) -> None:
        """Terraform is handed every id."""
        keys = [each["key"] for each in self.snapshot["resources"]]
        ids = [(key["type"], self.copies.copy(key["id"], copy)) for copy in range(FEW_COPIES) for key in keys]
        generated = terraform_generator(self.account, "hashicorp/aws", ids)
        self.copies.count = FEW_COPIES
        generated()
        rounds = [(generated(), self.imported(FEW_COPIES, *UNPACED), self.imported(FEW_COPIES)) for _ in range(RUNS)]
        theirs, unpaced, paced = (
            statistics.median(usage.seconds for usage in side) for side in zip(*rounds, strict=True)
        )
        against = f"against {theirs:.1f} s for {len(ids)} resources"
        self.judge("Time against Terraform, unpaced", unpaced / theirs, 0.25, f"{unpaced:.1f} s {against}")
        self.judge("Time against Terraform, paced", paced / theirs, 0.4, f"{paced:.1f} s {against}")

    def calls(self) -> None:
        """What the copies have in common, such as the listings that find nothing, is not counted."""
        self.imported(FEW_COPIES, *UNPACED)
        few = self.calls_made
        self.imported(5 * FEW_COPIES, *UNPACED)
        each = (self.calls_made - few) / (4 * FEW_COPIES * self.size)
        self.judge("Calls for each further resource", each, 1.56, f"{few} for {FEW_COPIES} copies")

        account = many_reads.build(self.lab.account("many-reads"), SLOW_READS).account
        account.gateway.calls.clear()
        usage = measure(account, UNCLICK, "import", "aws", "--resources", many_reads.TYPES)
        if usage.status or f"Wrote {2 * SLOW_READS} proven" not in usage.output:
            sys.exit(usage.output)
        title = f"Calls for {SLOW_READS} DNS records and as many log groups"
        self.judge(title, len(account.gateway.calls), 260, f"{usage.seconds:.0f} s, paced")

    def scaling(self) -> None:
        few = statistics.median(self.imported(FEW_COPIES, *UNPACED).seconds for _ in range(RUNS))
        many = self.imported(10 * FEW_COPIES, *UNPACED).seconds
        self.judge("Time for 10 times the resources", many / few, 12, f"{many:.1f} s against {few:.1f} s")

    def memory(self) -> None:
        copies = -(-MEMORY_SIZE // self.size)
        usage = self.imported(copies, *UNPACED)
        times = f"{usage.seconds:.0f} s, with {usage.cpu_seconds:.0f} s of unclick's own CPU time"
        detail = f"the provider {usage.provider_megabytes:.0f} MB; {times}"
        self.judge(f"Megabytes for {copies * self.size} resources", usage.megabytes, 500, detail)

    def generate(self) -> None:
        large = grown(self.snapshot, GENERATE_SIZE)
        (self.account.work / "large.json").write_text(json.dumps(large))
        usage = measure(self.account, UNCLICK, "generate", "large.json")
        if usage.status:
            sys.exit(usage.output)
        cpu = f"{usage.cpu_seconds:.0f} s of CPU time"
        self.judge(f"Seconds to generate {len(large['resources'])} resources", usage.seconds, 15, cpu)
        self.judge("Megabytes for that", usage.megabytes, 1000, "at the peak")

    def sync(self) -> None:
        """Nothing has changed, and the project's state holds every resource of the account."""
        copies = -(-SYNC_SIZE // self.size)
        self.imported(copies, *UNPACED)
        root = files.copy(self.account.work / f"copies{copies}", self.account.work / "synced")
        apply(self.account, root)
        (root / "imports.tf").unlink()

        def quiet(*command: str | Path) -> float:
            usage = measure(self.account, *command, cwd=root)
            if usage.status:
                sys.exit(f"{usage.output[-6000:]}expected no change; the status is {usage.status}")
            return usage.seconds

        plan, sync = ("terraform", "plan", "-detailed-exitcode"), (UNCLICK, "sync", "--check")
        rounds = [(quiet(*plan), quiet(*sync)) for _ in range(RUNS)]
        theirs, ours = (statistics.median(side) for side in zip(*rounds, strict=True))
        detail = f"{ours:.1f} s against {theirs:.1f} s for {copies * self.size} resources"
        self.judge("Time of a sync against one plan", ours / theirs, 1.5, detail)

    def kubernetes(self) -> None:
        ours, theirs, megabytes = cluster.race(self.account.work / "cluster")
        detail = f"{ours:.1f} s against {theirs:.1f} s for {cluster.OBJECTS} objects; {megabytes:.0f} MB"
        self.judge("Time against Terraform, Kubernetes", ours / theirs, 0.5, detail)

    def openstack(self) -> None:
        ours, theirs, calls = openstack.race(self.account.work / "openstack")
        detail = f"{ours:.1f} s and {calls} calls against {theirs:.1f} s for {openstack.RESOURCES} resources"
        self.judge("Time against Terraform, OpenStack", ours / theirs, 1, detail)


def main() -> int:
    of_aws = (Bench.peer, Bench.calls, Bench.scaling, Bench.memory, Bench.generate, Bench.sync)
    parts = {part.__name__: part for part in (*of_aws, Bench.kubernetes, Bench.openstack)}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder, and leave it there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work, open_lab(arguments.keep or Path(work)) as lab:
        print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}", flush=True)
        bench = Bench(lab)
        for name in arguments.only:
            parts[name](bench)
    return 0 if bench.passed else 1


if __name__ == "__main__":
    sys.exit(main())
