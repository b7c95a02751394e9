"""Imports an emulated shop into ./generated, and has Terraform take it over."""

import subprocess
import sys
import tempfile
from pathlib import Path

from lab.account import open_lab
from lab.estates import shop
from lab.judges.first_apply import FirstApply
from lab.tools import UNCLICK


def main() -> int:
    out = Path("generated")
    with tempfile.TemporaryDirectory() as work, open_lab(Path(work)) as lab:
        print("Building a web shop in an emulated AWS account on loopback.", flush=True)
        account = shop.build(lab.account("shop")).account

        arguments = ["import", "aws", "--regions", account.region]
        print("\n$ unclick", *arguments, flush=True)
        if status := subprocess.run([UNCLICK, *arguments], env=account.env()).returncode:
            return status

        print("\n$ terraform init && terraform apply", flush=True)
        applied = FirstApply(account, out, account.work / "generated")  # init would tie the original to this run
    print(*(line for line in applied.printed.splitlines() if line.startswith(("Plan:", "Apply complete"))), sep="\n")
    print(f"Calls that wrote to the account: {len(applied.writes)}", *applied.writes, sep="\n  ")
    print(applied.second_plan or "The next plan has no changes.")
    print(f"\nThe code is in ./{out}. The emulated account is gone.")
    return 1 if applied.writes or applied.second_plan else 0


if __name__ == "__main__":
    sys.exit(main())
