"""Runs a program in a real pseudo-terminal, and shows its screen as a terminal would."""

import os
import pty
import select
import signal
import subprocess
import termios
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import pyte

ENTER, ESCAPE, CONTROL_C = "\r", "\x1b", "\x03"
UP, DOWN, RIGHT, LEFT, END = (f"\x1b[{letter}" for letter in "ABCDF")
PATIENCE = 300  # only ends a hang


class Terminal:
    def __init__(self, process: subprocess.Popen[bytes], near: int, far: int, screen: pyte.Screen) -> None:
        self.process = process
        self.received = b""
        self._near, self._far, self._screen = near, far, screen
        self._stream = pyte.ByteStream(screen)

    @property
    def text(self) -> str:
        return "\n".join(self._screen.display)

    @property
    def echoes(self) -> bool:
        """Whether the terminal is as a shell expects it."""
        return bool(termios.tcgetattr(self._far)[3] & termios.ECHO)

    def _read(self) -> bool:
        """False if nothing came for a moment."""
        if not select.select([self._near], [], [], 0.05)[0]:
            return False
        chunk = os.read(self._near, 1 << 16)
        self.received += chunk
        self._stream.feed(chunk)
        return True

    def expect(self, *texts: str, gone: str | None = None) -> str:
        """Waits until the screen has all of them at once, and is at rest."""
        deadline = time.monotonic() + PATIENCE
        while True:
            has_ended = self.process.poll() is not None
            if self._read():
                continue
            if all(text in self.text for text in texts) and not (gone and gone in self.text):
                return self.text
            if has_ended or time.monotonic() > deadline:
                raise AssertionError(f"expected {texts} on this screen:\n{self.text}")

    def press(self, keys: str, *expected: str, gone: str | None = None) -> str:
        os.write(self._near, keys.encode())
        return self.expect(*expected, gone=gone)

    def resize(self, columns: int, lines: int) -> None:
        self._screen.resize(lines, columns)
        termios.tcsetwinsize(self._near, (lines, columns))

    def finish(self, keys: str = "") -> int:
        """The exit status."""
        os.write(self._near, keys.encode())
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            self._read()
        while self._read():
            pass
        return self.process.wait(0)


@contextmanager
def in_terminal(
    command: Sequence[str | Path], folder: Path, env: Mapping[str, str], columns: int = 150, lines: int = 50
) -> Iterator[Terminal]:
    near, far = pty.openpty()
    termios.tcsetwinsize(near, (lines, columns))
    # It makes the terminal the program's own, so that resizing and Ctrl-C reach it as signals.
    session = ["setsid", "--ctty", *command]
    process = subprocess.Popen(session, cwd=folder, env={"TERM": "xterm", **env}, stdin=far, stdout=far, stderr=far)
    try:
        yield Terminal(process, near, far, pyte.Screen(columns, lines))
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(near)
        os.close(far)
