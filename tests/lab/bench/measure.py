"""Times a program, and watches its memory apart from that of the providers that it starts."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lab.workplace import Workplace


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    provider_megabytes: float
    status: int
    output: str


def measure(place: Workplace, *command: str | Path, cwd: Path | None = None) -> Usage:
    """`wait4` would count the provider in, so the kernel's figures are read until the process ends."""
    log = place.work / "measured.log"
    start, ticks, own, providers = time.monotonic(), 0, 0.0, 0.0
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=cwd or place.work, env=place.env(), stdout=output, stderr=output)
    try:
        while process.poll() is None:
            with suppress(OSError):
                folder = Path(f"/proc/{process.pid}")
                own = max(own, _peak_megabytes(folder))
                after_name = (folder / "stat").read_text().rpartition(")")[2].split()
                ticks = int(after_name[11]) + int(after_name[12])  # user and system time
                children = [pid for path in folder.glob("task/*/children") for pid in path.read_text().split()]
                providers = max(providers, sum(_peak_megabytes(Path(f"/proc/{pid}")) for pid in children))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    finally:
        process.terminate()
    seconds = time.monotonic() - start
    return Usage(seconds, ticks / os.sysconf("SC_CLK_TCK"), own, providers, process.returncode, log.read_text())


def terraform_generator(place: Workplace, source: str, imports: list[tuple[str, str]]) -> Callable[[], Usage]:
    """Gives a function that measures `plan -generate-config-out` for these types and ids."""
    root = place.work / "peer"
    blocks = [f"import {{\n  to = {ty}.r{at}\n  id = {json.dumps(own)}\n}}\n" for at, (ty, own) in enumerate(imports)]
    root.mkdir()
    name = source.rpartition("/")[2]
    required = f'terraform {{\n  required_providers {{\n    {name} = {{ source = "{source}" }}\n  }}\n}}\n'
    (root / "imports.tf").write_text("".join(blocks) + required + f'provider "{name}" {{}}\n')
    place.must("terraform", "init", cwd=root)

    def generated() -> Usage:
        (root / "generated.tf").unlink(missing_ok=True)
        # It fails, since the code that it writes does not validate.
        usage = measure(place, "terraform", "plan", "-generate-config-out=generated.tf", cwd=root)
        if usage.output.count(": Refreshing state...") != len(blocks):
            sys.exit(f"{usage.output[-6000:]}Terraform did not read every resource")
        return usage

    return generated


def _peak_megabytes(process: Path) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0.0
