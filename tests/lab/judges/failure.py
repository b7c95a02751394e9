"""How a run must end when it cannot go on."""

import re

from lab.product import FAILED, Run


def unclear(run: Run, about: str) -> list[str]:
    """Status 1, and one error whose text matches the pattern `about`."""
    errors = re.findall(r"^error\b", run.stderr, re.M | re.I)
    message = re.split(r"^error\b", run.stderr, maxsplit=1, flags=re.M | re.I)[-1]
    faults = {
        f"status {run.status}": run.status != FAILED,
        f"{len(errors)} errors": len(errors) != 1,
        f"nothing about `{about}`": not re.search(about, message, re.I),
        "a crash": "panicked" in run.stderr,
        "a wall of text": len(message.splitlines()) > 10,
        "output on stdout": bool(run.stdout),
    }
    found = [fault for fault, present in faults.items() if present]
    return [*found, run.stderr] if found else []
