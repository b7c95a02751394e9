"""Edits the code after its first apply, and lists what else changed."""

import json
import re
from pathlib import Path

from lab.judges import files
from lab.judges.first_apply import FirstApply
from lab.judges.plan import apply
from lab.openstack.estate import Estate
from lab.openstack.judges import replies

SUFFIX = "-edited"


def side_effects(estate: Estate, applied: FirstApply, to: Path) -> list[str]:
    """All the estate's edits are made in one apply, and a second one takes them back."""
    place, root = applied.account, files.copy(applied.root, to)
    original = {path: path.read_text() for pattern in ("*.tf", "terraform.tfvars") for path in root.rglob(pattern)}
    texts = re.compile("|".join(re.escape(f'"{text}"') for text in estate.edits.values()))
    for path, code in original.items():
        path.write_text(texts.sub(lambda found: f'{found[0][:-1]}{SUFFIX}"', code))
    before = replies.read(estate.api, estate.reads)
    place.gateway.calls.clear()
    try:
        apply(place, root)
        writes = [call.name for call in place.gateway.calls if call.writes]
        after = replies.read(estate.api, estate.reads)
    finally:
        for path, code in original.items():
            path.write_text(code)
        apply(place, root)

    faults = [f"wrote {name}" for name in writes if not any(own in name for own in estate.edits)]
    for own, text in estate.edits.items():
        entry = next(entry for entry in estate.manifest if entry.id.rpartition("/")[2] == own)
        wanted = json.dumps(before[entry]).replace(json.dumps(text), json.dumps(text + SUFFIX))
        faults += [] if SUFFIX in wanted else [f"no reply for {own} shows {text!r}"]
        before[entry] = json.loads(wanted)
    return faults + replies.changes(before, after)
