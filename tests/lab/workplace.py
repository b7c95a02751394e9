"""A folder in which programs run against one account or cluster, and against nothing else."""

import os
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from lab import tools

Finished = subprocess.CompletedProcess[str]
EnvChanges = Mapping[str, str | None]  # None removes a variable
PATIENCE_SECONDS = 300  # only ends a hang


class Workplace(ABC):
    work: Path

    @abstractmethod
    def variables(self) -> dict[str, str]:
        """Those that lead a program there."""

    def env(self, changes: EnvChanges | None = None) -> dict[str, str]:
        variables = {
            **self.variables(),
            "PATH": os.pathsep.join([str(tools.PROGRAMS), str(tools.CLI), str(tools.KUBERNETES), os.environ["PATH"]]),
            "HOME": str(self.work),
            "CHECKPOINT_DISABLE": "1",
            "TF_INPUT": "0",
            "TF_CLI_ARGS": "-no-color",
            "UNCLICK_PLUGIN_DIR": str(tools.PLUGINS),
            **(changes or {}),
        }
        return {name: value for name, value in variables.items() if value is not None}

    def run(self, *command: str | Path, cwd: Path | None = None, env: EnvChanges | None = None) -> Finished:
        return subprocess.run(
            command,
            cwd=cwd or self.work,
            env=self.env(env),
            timeout=900,  # only ends a hang
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def must(self, *command: str | Path, cwd: Path | None = None) -> str:
        done = self.run(*command, cwd=cwd)
        if done.returncode:
            name = " ".join(Path(word).name for word in command[:2])
            raise RuntimeError(f"`{name}` ended with status {done.returncode}\n{(done.stdout + done.stderr)[-6000:]}")
        return done.stdout


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):
            if holds():
                return
        time.sleep(0.2)
    raise TimeoutError(f"gave up waiting until {what}")
