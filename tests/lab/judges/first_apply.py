"""What the first apply of a generated folder does to the account."""

import re
from pathlib import Path

from lab.gateway.router import Watched
from lab.judges import files, plan


class FirstApply:
    """It works on a copy, which then has a state and no import blocks."""

    def __init__(self, account: Watched, generated: Path, to: Path, program: str = "terraform") -> None:
        self.account, self.root = account, files.copy(generated, to)
        account.must(program, "init", cwd=self.root)
        account.gateway.calls.clear()
        self.printed = account.must(program, "apply", "-auto-approve", "-parallelism=20", cwd=self.root)
        self.writes = [call.name for call in account.gateway.calls if call.writes]
        next(self.root.glob("imports.tf*")).unlink()
        self.second_plan = plan.pending(account, self.root, program)

    def printed_secrets(self) -> list[str]:
        return [line.strip() for line in self.printed.splitlines() if files.CANARY.search(line.encode())]

    def updates(self) -> int:
        (count,) = re.findall(r"^Plan: .* (\d+) to change", self.printed, re.M)
        return int(count)
