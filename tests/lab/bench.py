"""Measures an import of the shop with the provider's schema cached, and `generate` on a very large snapshot."""

import json
import os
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
from lab.large import grown
from lab.tools import UNCLICK

RUNS = 5
MAX_SECONDS = 15
MAX_MEGABYTES = 200
LARGE_SIZE = 10_000
MAX_GENERATE_SECONDS = 5


def measure(account: Account, *arguments: str) -> tuple[float, float, float]:
    """Wall seconds, and the CPU seconds and peak resident megabytes of unclick alone.

    `wait4` would count the provider in, so the kernel's figures are read until the process ends.
    """
    log = account.work / "unclick.log"
    command = [str(UNCLICK), *arguments]
    start, ticks, kibibytes = time.monotonic(), 0, 0
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=account.work, env=account.env(), stdout=output, stderr=output)
    try:
        while process.poll() is None:
            if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                kibibytes = int(peak[1])
            after_name = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
            ticks = int(after_name[11]) + int(after_name[12])  # user and system time
            time.sleep(0.005)
    finally:
        process.terminate()
    if process.returncode:
        sys.exit(f"{log.read_text()}unclick ended with status {process.returncode}")
    return time.monotonic() - start, ticks / os.sysconf("SC_CLK_TCK"), kibibytes * 1024 / 1e6


def report(account: Account, title: str, max_seconds: int, *arguments: str) -> tuple[bool, float]:
    """Whether the median time is within the limit, and the peak megabytes."""
    times, cpu_times, peaks = zip(*(measure(account, *arguments) for _ in range(RUNS)), strict=True)
    seconds = statistics.median(times)
    print(f"{title}, {RUNS} runs, load average {os.getloadavg()[0]:.1f}")
    print(f"  median wall time  {seconds:6.1f} s   (limit {max_seconds} s; {min(times):.1f} to {max(times):.1f} s)")
    print(f"  median CPU time   {statistics.median(cpu_times):6.1f} s   (without the provider)")
    print(f"  peak memory       {max(peaks):6.0f} MB  (without the provider)")
    return seconds < max_seconds, max(peaks)


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the emulator is stopped too
    with tempfile.TemporaryDirectory() as work, open_lab(Path(work)) as lab:
        estate = shop.build(lab.account("shop"))
        account = estate.account
        measure(account, "scan", "aws", "--out", "shop.json")  # also fills the schema cache
        title = f"Importing {len(estate.manifest)} resources, the emulator's time included"
        imports_in_time, megabytes = report(account, title, MAX_SECONDS, "import", "aws")

        title = "The same as CloudFormation"
        report(account, title, MAX_SECONDS, "import", "aws", "--format", "cloudformation")

        large = grown(json.loads((account.work / "shop.json").read_text()), LARGE_SIZE)
        (account.work / "large.json").write_text(json.dumps(large))
        title = f"Generating {len(large['resources'])} resources"
        generates_in_time, _ = report(account, title, MAX_GENERATE_SECONDS, "generate", "large.json")
    return 0 if imports_in_time and generates_in_time and megabytes < MAX_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
