"""What `git add -A` would stage."""

import base64
import gzip
import re
from contextlib import suppress
from pathlib import Path

from lab.workplace import Workplace


def staged(place: Workplace, root: Path) -> dict[str, bytes]:
    """By path. The repository is kept outside the folder, which so stays as it is."""
    git = ("git", f"--git-dir={place.work / 'judge.git'}", f"--work-tree={root}")
    place.must(*git, "init", "--quiet", cwd=root)
    names = place.must(*git, "ls-files", "-z", "--others", "--exclude-standard", cwd=root).split("\0")
    return {name: (root / name).read_bytes() for name in names if name}


def leaks(contents: dict[str, bytes], secrets: list[str]) -> list[str]:
    """The files with a secret in them, also within base64 and gzip."""
    decoded = {name: text + b"".join(_decoded(text)) for name, text in contents.items()}
    return [f"{name}: {secret}" for name, text in decoded.items() for secret in secrets if secret.encode() in text]


def _decoded(text: bytes) -> list[bytes]:
    found = []
    for word in re.findall(rb"[0-9A-Za-z+/]{16,}=*", text):
        with suppress(ValueError, OSError, EOFError):
            found.append(base64.b64decode(word))
            found.append(gzip.decompress(found[-1]))
    return found
