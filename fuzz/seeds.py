"""Makes a target's seeds and dictionary from the fixtures, the tests' literals and the catalogue.

python3 fuzz/seeds.py TARGET FOLDER    writes FOLDER/seeds and FOLDER/dictionary
python3 fuzz/seeds.py                  lists the targets
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
FIXTURES = "crates/unclick/tests/fixtures/v1"
SEPARATOR = "\x1e"
LITERAL = re.compile(r'//.*|\'\\?.\'|r#"(?P<raw>[\s\S]*?)"#|"(?P<plain>(?:[^"\\]|\\[\s\S])*)"')
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}

Seeds = Iterator[str | bytes]


def texts(*globs: str) -> list[str]:
    return [path.read_text() for glob in globs for path in sorted(ROOT.glob(glob))]


def literals(*globs: str) -> list[str]:
    """The strings in Rust files."""
    found = [match for text in texts(*globs) for match in LITERAL.finditer(text) if match.lastgroup]
    return [
        match["raw"] or re.sub(r"(?s)\\(.)", lambda own: ESCAPES.get(own[1], own[1]), match["plain"] or "")
        for match in found
    ]


def documents(*globs: str) -> Iterator[Any]:
    """The objects in Rust files that are JSON, once trailing commas are gone and variables are quoted."""
    for text in texts(*globs):
        text = re.sub(r'": &?([A-Za-z_]+)(?<!null)(?<!true)(?<!false)(?=[,}])', r'": "\1"', text)
        text = re.sub(r",\s*(?=[]}])", "", text)
        for start in re.finditer(r'\{\s*"', text):
            try:
                yield json.JSONDecoder().raw_decode(text, start.start())[0]
            except ValueError:
                continue


def fixture(name: str) -> Any:
    return json.loads((ROOT / FIXTURES / name).read_text())


def reply() -> Seeds:
    for case in json.loads(texts("crates/clouds/aws-api/tests/fixtures/canned_replies.json")[0]):
        first = case["replies"][0]
        head = [f"{case['call'][0]} {case['call'][1]} {first.get('status', 200)}"]
        head += [f"{name}: {value}" for name, value in first.get("headers", {}).items()]
        yield SEPARATOR.join(["\n".join(head), *(page["body"] for page in case["replies"][:2])])


def query() -> Seeds:
    for text in texts("catalog/aws/types/*.yaml"):
        for quoted, bare in re.findall(r'"([^"\n]*[({[][^"\n]*)"|when: ([^"\n,]+)', text):
            words = re.findall(r"\w+", quoted or bare)
            for leaf in ["a/b:1", [dict.fromkeys(words, "a")]]:
                yield (quoted or bare) + SEPARATOR + json.dumps(dict.fromkeys(words, leaf))


def value() -> Seeds:
    library = fixture("library.json")
    for resource in library["resources"]:
        yield (
            json.dumps(library["schemas"][resource["key"]["type"]]["block"]) + SEPARATOR + json.dumps(resource["state"])
        )
    kinds = ["string", "number", "dynamic", {"set": "dynamic"}, {"map": "bool"}, {"tuple": ["number", "string"]}]
    blocks: list[Any] = [{"attributes": {"it": {"type": kind}}} for kind in kinds]
    blocks += [{"blocks": {"it": {"nesting": nesting, "block": blocks[1]}}} for nesting in ["group", "set", "map"]]
    packed = [b"\xc0", b"\x91\x81\xa2it\x01", b'\x92\xc4\x11["list","string"]\x91\xa1a']
    for block in blocks:
        for encoded in [b'{"it": {"type": ["set", "number"], "value": [1]}}', *(b"\x81\xa2it" + own for own in packed)]:
            yield (json.dumps(block) + SEPARATOR).encode() + encoded


def schema() -> Seeds:
    """No fixture holds a schema as the wire has it."""

    def field(number: int, content: bytes) -> bytes:
        return bytes([number << 3 | 2, len(content)]) + content

    plain = field(1, b"a") + field(2, b'["object",{"b":["set","string"]}]')
    nested = field(1, b"c") + field(10, field(1, plain) + b"\x18\x02")
    yield field(2, field(2, nested))
    yield field(2, field(2, plain) + field(3, field(1, b"d") + field(2, field(2, plain)) + b"\x18\x05"))


def state() -> Seeds:
    for part in documents("crates/terraform/state/tests/state/*.rs"):
        yield json.dumps(part)
        head = {"mode": "managed", "type": "toy_box", "name": "a", "provider": 'provider["h/hashicorp/aws"]'}
        resource = {**head, **(part if "instances" in part else {"instances": [{"index_key": 0, **part}]})}
        yield json.dumps({"version": 4, "serial": 1, "lineage": "l", "resources": [resource]})
        old = {"t.a.0": {"primary": {"id": "1", "attributes": part}}}
        yield json.dumps({"version": 3, "modules": [{"path": ["root"], "resources": old}]})


def project() -> Seeds:
    named = 'variable "a" { default = "x" }\nlocals { a = { k = var.a } }\n'
    caller = 'module "m" { source = "./m" }\n'
    for text in literals("crates/terraform/project/tests/project/*.rs") + texts(
        "crates/terraform/writer/tests/writer/*.tf"
    ):
        yield text
        yield SEPARATOR.join([caller, text])
        yield SEPARATOR.join([caller, f'resource "t" "a" {{}}\noutput "o" {{\n value = {text}\n}}'])
        yield f'{named}provider "aws" {{\n region = {text}\n}}'
        yield f'provider "aws" {{ region = var.a }}\nvariable "a" {{\n{text}\n}}{SEPARATOR * 3}a = "x"'
    for document in documents("crates/terraform/project/tests/project/*.rs"):
        yield SEPARATOR * 2 + json.dumps(document)


def template() -> Seeds:
    """The tests of `check` write a resource as `Name Type Properties`, and spread a template over literals."""
    found = literals("crates/cloudformation/template/tests/check/*.rs")
    yield from found
    lines = [re.findall(r"(?m)^\s*(\w+) (\w+::\w+) ?([^;\n]*)", text) for text in found]
    resources = ["".join(f"  {a}:\n    Type: AWS::{b}\n    Properties: {{{c}}}\n" for a, b, c in own) for own in lines]
    resources = [own for own in resources if own]
    for at, own in enumerate(resources):
        yield from (f"Resources:\n{other}{own}" for other in [*resources[:4], resources[at - 1]])
    yield from (f"Resources:\n  A:\n    Type: T\n{text}" for text in found)
    yield from (
        json.dumps({"Resources": {"A": own}}) for own in documents("crates/cloudformation/template/tests/check/*.rs")
    )


def snapshot() -> Seeds:
    """Whole, and cut to three resources, which run many times faster."""
    for name in ["archive.json", "library.json"]:
        whole, secrets = fixture(name), json.dumps(fixture(f"secrets.{name}"))
        yield json.dumps(whole) + SEPARATOR + secrets
        for at in range(len(whole["resources"])):
            kept = whole["resources"][at : at + 3]
            schemas = {own["key"]["type"]: whole["schemas"][own["key"]["type"]] for own in kept}
            yield json.dumps(whole | {"resources": kept, "schemas": schemas}) + SEPARATOR + secrets


def names() -> Seeds:
    whole = fixture("names.json")
    yield json.dumps(whole, indent=2)
    yield json.dumps(
        whole | {"names": [own | {"folder": "a/b", "earlier": [f"{own['type']}.b"]} for own in whole["names"]]}
    )


def notations() -> Seeds:
    yield from literals(*(f"crates/{path}.rs" for path in NOTATIONS))


NOTATIONS = [
    "core/model/src/address",
    "core/model/src/value",
    "terraform/plugin/src/handshake",
    "terraform/plugin/src/locate/cli_config",
    "unclick/src/arguments/terraformer",
]

# Each target's seeds, and the code whose short literals are its dictionary.
TARGETS: dict[str, tuple[Callable[[], Seeds], list[str]]] = {
    "reply": (reply, ["clouds/aws-api/src/reply/*"]),
    "query": (query, ["clouds/aws/src/query", "clouds/aws/src/query/*"]),
    "value": (value, ["terraform/plugin/src/codec/*"]),
    "schema": (schema, ["terraform/plugin/src/codec/types"]),
    "state": (state, ["terraform/state/**/*"]),
    "project": (project, ["terraform/project/**/*"]),
    "template": (template, ["cloudformation/template/**/*"]),
    "snapshot": (snapshot, ["core/model/src/*", "unclick/tests/cli/bad_snapshots"]),
    "names": (names, ["core/model/src/address"]),
    "notations": (notations, NOTATIONS),
}


def write(target: str, folder: Path) -> None:
    seeds, code = TARGETS[target]
    (folder / "seeds").mkdir()
    for number, seed in enumerate(dict.fromkeys(seeds())):
        (folder / "seeds" / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    words = {word.encode() for word in literals(*(f"crates/{path}.rs" for path in code))}
    spelt = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words) if 0 < len(word) <= 40)
    (folder / "dictionary").write_text("".join(f'"{word}"\n' for word in spelt))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(*TARGETS)
    else:
        write(sys.argv[1], Path(sys.argv[2]))
