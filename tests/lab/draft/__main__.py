"""Drafts the catalogue entry of a resource type, and a fixture that creates one."""

import argparse
import os
import sys
from difflib import get_close_matches
from pathlib import Path

import yaml

from lab import Json, catalogue
from lab.catalogue import BUILT_IN, Loader
from lab.draft import Undraftable, api, entry, fixture, listing, provider
from lab.tools import REPOSITORY

NEXT_STEPS = """\
Drafted {entries} and {module} in {out}. Next:
  1. Finish the TODOs in both.
  2. unclick --catalog {out} types --check
  3. UNCLICK_CATALOG={out} scripts/probe {kind}
  4. Move the entry to catalog/aws/types/, and the fixture into an estate under tests/lab/estates/.
  5. scripts/try ESTATE --plan --stacks, and add the type to catalog/aws/tested/ESTATE.txt.
docs/adding-a-type.md walks through them."""


def _read(path: Path) -> Json:
    try:
        return dict(yaml.load(path.read_text(), Loader) or {})
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise Undraftable(f"{path} holds no entries: {error}") from error


def draft(kind: str, out: Path) -> str:
    """Entries in `out` count too, so that one of them can be the parent. Nothing there is overwritten."""
    paths = [path for folder in (BUILT_IN, out) for path in sorted(folder.glob("[!.]*"))]
    files = {path: _read(path) for path in paths if path.suffix in (".yaml", ".yml", ".json")}
    homes = {ty: path for path, own in files.items() for ty in own if ty not in catalogue.HEADER}
    entries = catalogue.entries(*files.values())
    if kind in homes:
        raise Undraftable(f"{kind} already has an entry, in {os.path.relpath(homes[kind])}")
    if refusal := _read(REPOSITORY / "catalog/aws/not_written.yaml").get(kind):
        raise Undraftable(f"catalog/aws/not_written.yaml rules out {kind}: {refusal['reason']}")
    if kind not in provider.types():
        near = get_close_matches(kind, provider.types(), 5)
        raise Undraftable(f"the provider has no type {kind}" + (f". Near names: {', '.join(near)}" if near else ""))

    found = listing.find(kind, entries)
    service = homes[found.parent].stem if found.parent else found.call.service_model.service_name.replace("-", "_")
    file, module = out / f"{service}.yaml", out / (f"{kind}.py" if (out / "fixture.py").exists() else "fixture.py")
    code_file = None
    if found.parent:
        code_file = entries[found.parent].get("code", {}).get("file") or files[homes[found.parent]].get("file")
    if header := files.get(file):
        if header.get("version") != entry.VERSION:
            raise Undraftable(f"{file} is not of version {entry.VERSION}; draft into another folder")
        above = file.read_text()
    else:
        header = api.given(
            {"version": entry.VERSION, "service": found.call.service_model.service_name, "file": code_file}
        )
        above = (f"{file.read_text()}\n" if file.exists() else "") + yaml.safe_dump(header, sort_keys=False)
    entry_text, fixture_text = entry.text(found, header, code_file), fixture.text(found)
    out.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{above}\n{entry_text}")
    module.write_text(fixture_text)
    return NEXT_STEPS.format(kind=kind, out=out, entries=file.name, module=module.name)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="cargo xtask new-type", description=__doc__)
    parser.add_argument("type", metavar="TYPE", help="the provider's name for it, such as aws_sqs_queue")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: target/new-type/TYPE")
    options = parser.parse_args(arguments)
    try:
        print(draft(options.type, options.out or Path(os.path.relpath(provider.TARGET / "new-type" / options.type))))
    except (Undraftable, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
