"""The generated folder as text."""

import re
import shutil
from pathlib import Path

IMPORT_BLOCK = re.compile(r"^import \{$.*?^\}$", re.M | re.S)
PREVENT_DESTROY = re.compile(r"prevent_destroy\s*=\s*true")
CANARY = re.compile(rb"CANARY|Q0FOQVJZ|NBTkFSW|DQU5BUl")  # plain, and in base64 at each offset


def contents(root: Path) -> dict[str, bytes]:
    """Every file by its relative path, without what `terraform init` adds."""
    paths = (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
    return {str(path): (root / path).read_bytes() for path in paths if ".terraform" not in str(path)}


def differences(one: Path, other: Path) -> list[str]:
    left, right = contents(one), contents(other)
    if not left:
        return [f"{one} is empty"]
    return [name for name in sorted({*left, *right}) if left.get(name) != right.get(name)]


def code(root: Path) -> str:
    """Everything the user has to maintain: the code and its plain values, without the import blocks."""
    files = contents(root)
    return "\n".join(
        IMPORT_BLOCK.sub("", text.decode())
        for name, text in files.items()
        if name.endswith((".tf", "terraform.tfvars"))
    )


def block(root: Path, *header: str) -> str:
    """The text of a top-level block, such as ("variable", "name")."""
    opening = " ".join([header[0], *(f'"{label}"' for label in header[1:])])
    found = re.search(rf"^{re.escape(opening)} \{{(\}}$|.*?^\}}$)", code(root), re.M | re.S)
    if not found:
        raise LookupError(f"no `{opening}` in {root}")
    return found[0]


def leaked_secrets(root: Path) -> list[str]:
    """Planted secrets anywhere but in a private file named `secrets.*`."""

    def private(path: Path) -> bool:
        return path.name.startswith("secrets.") and path.stat().st_mode & 0o077 == 0

    return [name for name, text in contents(root).items() if CANARY.search(text) and not private(root / name)]


def copy(root: Path, to: Path) -> Path:
    shutil.copytree(root, to, ignore=shutil.ignore_patterns(".terraform*"))
    return to


def edited_copy(root: Path, to: Path, pattern: re.Pattern[str], replacement: str) -> Path:
    """`prevent_destroy` is turned off too, since it would turn a difference into an error."""
    for path in copy(root, to).rglob("*.tf"):
        path.write_text(PREVENT_DESTROY.sub("prevent_destroy = false", pattern.sub(replacement, path.read_text())))
    return to
