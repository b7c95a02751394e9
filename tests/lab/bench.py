"""Measures an import of the shop with the provider's schema cached."""

import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.account import Account, open_lab
from lab.estates import shop
from lab.tools import UNCLICK

RUNS = 5
MAX_SECONDS = 15
MAX_MEGABYTES = 200


def measure(account: Account) -> tuple[float, float]:
    """Wall seconds, and the peak resident megabytes of unclick alone.

    `wait4` would count the provider in, so the kernel's high-water mark is read until the process ends.
    """
    log = account.work / "unclick.log"
    command = [str(UNCLICK), "import", "aws", "--regions", account.region]
    start, kibibytes = time.monotonic(), 0
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=account.work, env=account.env(), stdout=output, stderr=output)
    try:
        while process.poll() is None:
            if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                kibibytes = int(peak[1])
            time.sleep(0.005)
    finally:
        process.terminate()
    if process.returncode:
        sys.exit(f"{log.read_text()}unclick ended with status {process.returncode}")
    return time.monotonic() - start, kibibytes * 1024 / 1e6


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the emulator is stopped too
    with tempfile.TemporaryDirectory() as work, open_lab(Path(work)) as lab:
        estate = shop.build(lab.account("shop"))
        measure(estate.account)  # fills the schema cache
        times, peaks = zip(*(measure(estate.account) for _ in range(RUNS)), strict=True)
    seconds, megabytes = statistics.median(times), max(peaks)
    print(f"Importing {len(estate.manifest)} resources, {RUNS} runs, the emulator's time included")
    print(f"median wall time  {seconds:6.1f} s   (limit {MAX_SECONDS} s; {min(times):.1f} to {max(times):.1f} s)")
    print(f"peak memory       {megabytes:6.0f} MB  (limit {MAX_MEGABYTES} MB; without the provider)")
    return 0 if seconds < MAX_SECONDS and megabytes < MAX_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
