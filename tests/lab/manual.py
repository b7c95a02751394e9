"""Takes the commands out of the manual's pages."""

import re

from lab.tools import REPOSITORY

BLOCK = re.compile(r"(<!-- not run: .+ -->\n)?```(sh|console)\n((?s:.*?))```")


def commands(page: str, *, only_runnable: bool = True) -> list[tuple[str, str]]:
    """Each with what it is said to print. A comment before a block says why it cannot be run here."""
    found = []
    for excuse, language, block in BLOCK.findall((REPOSITORY / page).read_text()):
        lines = "".join(f"$ {line}\n" for line in block.splitlines() if line) if language == "sh" else block
        if not (excuse and only_runnable):
            found += re.findall(r"^\$ (.*?)(?: +# .*)?\n((?:(?!\$ ).*\n)*)", lines, re.M)
    return found


def shape(text: str) -> str:
    """Without the numbers and names that belong to one account."""
    return re.sub(r"\d+|/\S+", "#", " ".join(text.split()))
