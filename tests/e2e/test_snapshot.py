"""`scan` then `generate` is `import`, and `generate` needs neither AWS nor a provider."""

import json
import shutil

import pytest

from lab.judges import files
from lab.judges.failure import unclear
from lab.product import unclick


@pytest.fixture
def generate(shop, dead_endpoint, tmp_path_factory):
    empty = str(tmp_path_factory.mktemp("empty"))
    offline = {
        **dead_endpoint,
        "UNCLICK_PLUGIN_DIR": empty,
        "UNCLICK_CACHE_DIR": empty,
        "HOME": empty,
        "TF_CLI_CONFIG_FILE": None,
    }
    return lambda snapshot, out: unclick(shop.account, "generate", snapshot, out=out, env=offline)


def test_scan_then_generate_equals_import(shop, shop_snapshot, generate, out):
    generate(shop_snapshot, out).succeeded()
    assert files.differences(shop.root, out) == []


def test_snapshot_holds_no_secret(shop_snapshot):
    assert sorted(path.name for path in shop_snapshot.parent.iterdir()) == [
        ".gitignore",
        "secrets.shop.json",
        "shop.files",
        "shop.json",
    ]
    assert files.CANARY.search(shop_snapshot.with_name("secrets.shop.json").read_bytes())
    assert files.leaked_secrets(shop_snapshot.parent) == []


def test_without_the_secrets_file_the_code_is_the_same(shop, shop_snapshot, generate, tmp_path, out):
    shared = shutil.copytree(shop_snapshot.parent, tmp_path / "shared", ignore=shutil.ignore_patterns("secrets.*"))
    run = generate(shared / shop_snapshot.name, out).succeeded()
    assert files.code(out) == shop.code
    assert not any(map(files.CANARY.search, files.contents(out).values()))
    assert "secrets" in run.stderr


@pytest.mark.parametrize(
    ("spoil", "about"),
    [
        pytest.param(lambda text: text[: len(text) // 2], r"spoilt\.json", id="truncated"),
        pytest.param(lambda text: json.dumps({**json.loads(text), "version": 999}), "version 999", id="newer"),
    ],
)
def test_spoilt_snapshot_is_refused(shop_snapshot, generate, tmp_path, out, spoil, about):
    spoilt = tmp_path / "spoilt.json"
    spoilt.write_text(spoil(shop_snapshot.read_text()))
    assert unclear(generate(spoilt, out), about) == []
    assert list(tmp_path.iterdir()) == [spoilt]
