"""A run that is stopped leaves no provider process and no output."""

import os
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from lab.gateway import rules
from lab.tools import UNCLICK


def living_processes():
    """The parent of each process by id, without the dead that nobody has collected."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


@pytest.mark.parametrize(
    "stop",
    [
        pytest.param(lambda pid: os.killpg(pid, signal.SIGINT), id="ctrl-c"),  # a terminal signals the whole group
        pytest.param(lambda pid: os.kill(pid, signal.SIGTERM), id="sigterm"),
    ],
)
def test_stopping_during_a_provider_read(small, out, stop):
    reached, released = threading.Event(), threading.Event()
    hold = rules.held(reached, released)

    def hold_the_provider(call, send):
        return hold(call, send) if "terraform-provider-aws" in call.headers.get("User-Agent", "") else send(call)

    command = [UNCLICK, "import", "aws", "--regions", small.estate.region, "--out", out]
    providers = set()
    with small.gateway.during("sqs:*", hold_the_provider):
        process = subprocess.Popen(
            command, cwd=small.account.work, env=small.account.env(), stdin=subprocess.DEVNULL, start_new_session=True
        )
        try:
            while not reached.wait(0.1):
                assert process.poll() is None, "unclick ended before the provider read a queue"
            providers = {pid for pid, parent in living_processes().items() if parent == process.pid}
            assert providers
            stop(process.pid)

            assert process.wait(timeout=300) not in (0, 3)
            assert providers & living_processes().keys() == set()
            assert list(out.parent.iterdir()) == []
        finally:
            released.set()
            process.kill()
            process.wait()
            for pid in providers & living_processes().keys():
                os.kill(pid, signal.SIGKILL)
