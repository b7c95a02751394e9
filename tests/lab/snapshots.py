"""Snapshots of accounts that no emulator would let anyone build."""

import json
from pathlib import Path

from lab import Json

# Markup for HTML, Mermaid, Markdown and DOT, and a command to a terminal.
HOSTILE = '</script><img src=x onerror=alert(1)>"]; $$a$$ **b** `c` fa:fa-d &lt; #35; \\N \x1b]0;title\x07<!--'


def load(path: Path) -> Json:
    return dict(json.loads(path.read_text()))


def saved(snapshot: Json, path: Path) -> Path:
    path.write_text(json.dumps(snapshot))
    return path


def first(snapshot: Json, kind: str) -> Json:
    found: Json = next(each for each in snapshot["resources"] if each["key"]["type"] == kind)
    return found


def with_hostile_text(snapshot: Json) -> Json:
    """As the name and a tag of the VPC, and as the id and the reason of a note."""
    first(snapshot, "aws_vpc")["config"]["tags"] |= {"Name": HOSTILE, HOSTILE: HOSTILE}
    snapshot["findings"].append({"kind": "skipped", "type": "aws_vpc", "id": HOSTILE, "reason": HOSTILE})
    return snapshot
