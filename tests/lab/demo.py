"""Imports an emulated shop into ./generated, and shows what Terraform makes of it."""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from lab.account import open_lab
from lab.estates import shop
from lab.judges import files
from lab.tools import UNCLICK


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the emulator is stopped too
    out = Path("generated")
    with tempfile.TemporaryDirectory() as work, open_lab(Path(work)) as lab:
        print("Building a web shop in an emulated AWS account on loopback.", flush=True)
        account = shop.build(lab.account("shop")).account

        arguments = ["import", "aws", "--regions", account.region]
        print("\n$ unclick", *arguments, flush=True)
        if status := subprocess.run([UNCLICK, *arguments], env=account.env()).returncode:
            return status

        print("\n$ terraform init && terraform plan", flush=True)
        copy = files.copy(out, account.work / "generated")  # init would tie the original to this run's mirror
        account.must("terraform", "init", cwd=copy)
        plan = account.must("terraform", "plan", cwd=copy)
    (summary,) = (line for line in plan.splitlines() if line.startswith("Plan:"))
    print(f"{summary}\n\nThe code is in ./{out}. The emulated account is gone.")
    return 0 if "0 to add, 0 to change, 0 to destroy" in summary else 1


if __name__ == "__main__":
    sys.exit(main())
