"""Text and names come out as they went in, under labels that a person can read."""

import base64
import re

import pytest

from lab.estates.awkward.text import GZIPPED_SCRIPT, HOME_FOLDER, INPUT_TEMPLATE, SCRIPTS, TAGS

LABEL = re.compile(r"[a-z_][a-z0-9_]*")


def test_template_markers_are_escaped(awkward):
    home = awkward.resource("aws_iam_policy", "home")
    assert HOME_FOLDER in home.written("policy")
    assert "jsonencode(" in home.text
    assert "$${aws:username}" in home.text


def test_text_that_only_resembles_json_stays_a_string(awkward):
    target = awkward.resource("aws_cloudwatch_event_target", "tick")
    assert target.written("input_transformer")[0]["input_template"] == INPUT_TEMPLATE
    assert "jsonencode" not in target.text


@pytest.mark.parametrize("name", SCRIPTS)
def test_script_keeps_its_bytes(awkward, name):
    instance = awkward.resource("aws_instance", name)
    assert instance.written("user_data") == SCRIPTS[name]
    assert not re.search(r"ignore_changes[^\]]*\buser_data\b", instance.text)


def test_compressed_user_data_is_written_in_base64(awkward):
    instance = awkward.resource("aws_instance", "gzipped")
    assert "user_data_base64" in instance.expressions
    assert "user_data" not in instance.expressions
    side_files = [path.read_bytes() for path in awkward.root.glob("files/**/*") if path.is_file()]
    assert base64.b64encode(GZIPPED_SCRIPT).decode() in awkward.code or GZIPPED_SCRIPT in side_files


def test_awkward_tag_keys_are_quoted_in_one_map(awkward):
    assert awkward.resource("aws_launch_template", "tagged").written("tags") == TAGS
    for key in ("team:app", "Cost Center", "a.b/c"):
        assert f'"{key}"' in awkward.code


def test_non_ascii_names_stay_in_the_tags_and_out_of_the_labels(awkward):
    for name in ("本番", "検証"):
        subnet = awkward.resource("aws_subnet", name)
        assert subnet.written("tags") == {"Name": name}
        assert name in subnet.text
        assert LABEL.fullmatch(subnet.label)


def test_illegal_names_get_readable_labels(awkward):
    assert re.fullmatch(r"[a-z_]+2024_logs", awkward.resource("aws_s3_bucket", "2024.logs").label)
    assert re.fullmatch(r"a_(plus_)?b[a-z_]*", awkward.resource("aws_iam_user", "a+b@example.com").label)


def test_same_names_get_distinct_labels(awkward):
    for kind, names in (("aws_instance", ["web-1", "web-2"]), ("aws_iam_user", ["a.b", "a_b"])):
        labels = {awkward.resource(kind, name).label for name in names}
        assert len(labels) == 2
        assert all(map(LABEL.fullmatch, labels))


def test_services_of_one_name_are_told_apart_by_cluster(awkward):
    for cluster in ("east", "west"):
        assert cluster in awkward.resource("aws_ecs_service", cluster).label
