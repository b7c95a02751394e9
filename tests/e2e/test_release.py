"""The release archive, unpacked far from the checkout."""

import hashlib
import subprocess
import tarfile
from pathlib import Path

from lab import tools
from lab.estates import small


def test_the_archive_is_whole_and_its_binary_imports_an_account(lab, tmp_path):
    packed = subprocess.run(
        [tools.REPOSITORY / "scripts/release", tools.UNCLICK, tmp_path], stdout=subprocess.PIPE, text=True, check=True
    )
    archive = Path(packed.stdout.strip())
    assert Path(f"{archive}.sha256").read_text().split() == [
        hashlib.sha256(archive.read_bytes()).hexdigest(),
        archive.name,
    ]
    with tarfile.open(archive) as members:
        members.extractall(tmp_path, filter="data")
    root = tmp_path / archive.name.removesuffix(".tar.gz")
    for name in [
        "CHANGELOG.md",
        "LICENSE",
        "NOTICE",
        "README.md",
        "docs/install.md",
        "man/man1/unclick-import.1",
        "completions/_unclick",
    ]:
        assert (root / name).stat().st_size > 0
    ratatui = (root / "THIRD-PARTY-LICENSES").read_text().partition("======== ratatui v")[2].partition("========")[0]
    assert "Permission is hereby granted" in ratatui

    estate = small.build(lab.account("released"), prefix="released")
    done = estate.account.run(root / "unclick", "import", "aws", "--verify", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout == f"generated: the plan only imports: {len(estate.manifest)} resources\n"
