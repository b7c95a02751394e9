"""Scans the emulated shop into the example snapshot that ships with the project."""

import shutil
import sys
import tempfile
from pathlib import Path

from lab.account import open_lab
from lab.estates import shop
from lab.product import unclick
from lab.tools import REPOSITORY


def main() -> int:
    with tempfile.TemporaryDirectory() as work, open_lab(Path(work)) as lab:
        account = shop.build(lab.account("shop")).account
        run = unclick(account, "scan", "aws", out=account.work / "shop.json")
        print(run.stderr)
        # Its secrets file stays behind, as a user's would.
        shutil.copyfile(account.work / "shop.json", REPOSITORY / "examples/shop.json")
    return run.status


if __name__ == "__main__":
    sys.exit(main())
