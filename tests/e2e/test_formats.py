"""The two formats keep the same settings, but for the differences that are explained."""

import json

import pytest

from lab.judges import files
from lab.judges.differences import unexplained
from lab.product import unclick


@pytest.mark.full(but="shop")
def test_neither_format_loses_a_setting_and_the_snapshot_gives_the_same_code(imported, tmp_path, out):
    estate, path = imported.estate, tmp_path / "both.json"
    run = unclick(estate.account, "scan", "aws", "--regions", ",".join(estate.regions), *estate.everything, out=path)
    assert run.status == 0, run.stderr
    assert unexplained(json.loads(path.read_text()), estate.differences) == []
    assert unclick(estate.account, "generate", path, *estate.everything, out=out).status == 0
    assert files.code(out) == imported.code


@pytest.mark.parametrize(
    ("setting", "loss"),
    [
        ("EnableKeyRotation", "cloudformation lacks aws_kms_key enable_key_rotation"),
        ("retention_in_days", "terraform lacks aws_cloudwatch_log_group RetentionInDays"),
    ],
)
def test_a_lost_setting_is_caught(shop_snapshot, setting, loss):
    snapshot = json.loads(shop_snapshot.read_text())
    for resource in [*snapshot["resources"], *snapshot["cloudformation"]["resources"]]:
        resource["config"].pop(setting, None)
    assert unexplained(snapshot) == [loss]
