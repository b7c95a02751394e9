"""Writes docs/types.md from `unclick types --json`."""

import json
import subprocess
from collections import Counter
from operator import itemgetter

from lab import Json
from lab.tools import REPOSITORY, UNCLICK

PAGE = REPOSITORY / "docs/types.md"
TESTED = REPOSITORY / "catalog/aws/tested"
INTRODUCTION = """\
# Resource types

<!-- scripts/coverage writes this page. -->

| Status | Types | Meaning |
|---|---|---|
| `tested` | {tested} | A test imports one from an emulator or canned replies, and the real provider plans it clean |
| `declared` | {declared} | Its entry is [linted](testing.md#types-that-no-emulator-serves), and no test plans it |
| `replaced` | {replaced} | The same objects are written as another type |
| `unsupported` | {unsupported} | The provider cannot import it, its service is retired, or it is no infrastructure |

Of the first two kinds, {replayed} have been proven on [real replies](testing.md#replies-of-real-aws).
Whatever its status, each resource of yours is proven against the provider or reported as unproven. The tests write
{linted} CloudFormation types, in bold below, and cfn-lint passes them. For other types see
[`--long-tail`](commands.md#types-without-an-entry), or [add one](adding-a-type.md).
"""


def types() -> list[Json]:
    return list(
        json.loads(subprocess.run([UNCLICK, "types", "--json"], env={}, check=True, capture_output=True).stdout)
    )


def linted() -> set[str]:
    """The CloudFormation types in the templates of the estates."""
    return {ty for path in TESTED.iterdir() for ty in path.read_text().split() if ty.startswith("AWS::")}


def page(listed: list[Json]) -> str:
    bold = linted()
    counts = Counter(own["status"] for own in listed)
    lines = [INTRODUCTION.format(linted=len(bold), replayed=sum(own["replayed"] for own in listed), **counts)]
    lines += ["| Service | Terraform | Status | CloudFormation, or the reason |", "|---|---|---|---|"]
    for own in sorted(listed, key=itemgetter("service")):
        last = own.get("reason") or own["cloudformation"] or "none"
        status = own["status"] + (", and on real replies" if own["replayed"] else "")
        cells = [own["service"], f"`{own['terraform']}`", status, f"**{last}**" if last in bold else last]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(types()))
