"""What terminals, shells and `man` make of unclick."""

import os
import subprocess

import pytest

from lab.terminal import in_terminal
from lab.tools import UNCLICK

ENV = {"PATH": os.pathsep.join([str(UNCLICK.parent), os.environ["PATH"]])}


@pytest.mark.parametrize("arguments", [["--help"], ["generate", "missing.json"], ["frobnicate"]])
def test_a_terminal_gets_colour_unless_no_color_is_set(tmp_path, arguments):
    def received(**variables):
        with in_terminal([UNCLICK, *arguments], tmp_path, ENV | variables) as terminal:
            terminal.finish()
            return terminal.received

    piped = subprocess.run([UNCLICK, *arguments], cwd=tmp_path, env=ENV, capture_output=True)
    assert b"\x1b[" in received()
    assert b"\x1b" not in received(NO_COLOR="1") + piped.stdout + piped.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ver", "verify"), ("import --inter", "--interactive"), ("graph --format m", "mermaid"), ("stack ad", "adopt")],
)
def test_bash_completes(tmp_path, typed, offered):
    with in_terminal(["bash", "--norc"], tmp_path, ENV) as terminal:
        terminal.press("source <(unclick completions bash); echo $((6 * 7))\r", "42")
        assert offered in terminal.press(f"unclick {typed}\t", offered)


def test_man_finds_a_page_for_each_command(tmp_path):
    subprocess.run([UNCLICK, "man", "--out", tmp_path / "man1"], env=ENV, check=True)
    for page, words in [("unclick", "unclick-verify(1)"), ("unclick-stack-adopt", "--recreated")]:
        shown = subprocess.run(["man", "--warnings", "-M", tmp_path, page], env=ENV, capture_output=True, text=True)
        assert (shown.returncode, shown.stderr) == (0, "")
        assert words in shown.stdout
    assert (
        subprocess.run([UNCLICK, "man"], env=ENV, capture_output=True).stdout
        == (tmp_path / "man1/unclick.1").read_bytes()
    )
