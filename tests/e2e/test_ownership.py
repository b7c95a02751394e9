"""What AWS, a controller or a stack owns is left out, and the report says why."""

import json

import pytest

from lab.estates.awkward.owners import MANAGED_KEY, MANAGED_POLICY, STACK


def skip_notes(imported, name):
    return imported.run.notes("skipped", imported.estate.left_out[name])


def test_untouched_defaults_are_skipped(awkward):
    assert [kind for kind in awkward.types() if kind.startswith("aws_default_")] == []
    assert skip_notes(awkward, "default VPC")


def test_edited_defaults_are_adopted_with_their_edits(servers):
    table, acl = (servers.resource(f"aws_default_{kind}", "office") for kind in ("route_table", "network_acl"))
    assert servers.address("aws_vpc_peering_connection", "lab") in table.text
    assert [route["cidr_block"] for route in table.values["route"]] == ["10.21.0.0/16"]
    assert '"deny"' in acl.text
    assert servers.address("aws_vpc", "office") in servers.resource("aws_default_security_group", "office").text
    assert '"192.0.2.0/24"' in servers.code


def test_default_vpc_is_reached_through_data_sources(awkward):
    for kind, name, argument, default in (
        ("aws_security_group", "launch-wizard-1", "vpc_id", "default VPC"),
        ("aws_instance", "first", "subnet_id", "default subnet"),
    ):
        resource = awkward.resource(kind, name)
        assert resource.written(argument) == awkward.estate.left_out[default]
        assert any(reference.startswith("data.") for reference in resource.references(argument))
        assert awkward.estate.left_out[default] not in awkward.code


def test_managed_policy_and_key_are_mentioned_but_not_imported(awkward):
    assert awkward.resource("aws_iam_role_policy_attachment", "viewer").written("policy_arn") == MANAGED_POLICY
    encryption = awkward.resource("aws_s3_bucket_server_side_encryption_configuration", "acme-receipts")
    assert MANAGED_KEY in json.dumps(encryption.written("rule"))
    assert awkward.types().count("aws_iam_policy") == 1
    assert not {"aws_kms_key", "aws_kms_alias"} & set(awkward.types())


def test_default_parameter_groups_are_not_imported(backends):
    assert backends.resource("aws_db_instance", "crm").values["parameter_group_name"] == "default.mysql8.0"
    assert [each["id"] for each in backends.run.report["resources"] if each["id"].startswith("default")] == []


def test_stack_keeps_its_queue_and_the_hand_made_one_is_imported(awkward):
    assert awkward.estate.id("aws_sqs_queue", "receipts") in awkward.run.proven("aws_sqs_queue")
    assert awkward.estate.left_out["stack queue"] not in awkward.run.proven("aws_sqs_queue")
    assert STACK in skip_notes(awkward, "stack queue")[0]["reason"]


def test_reserved_tags_show_the_owner_and_are_never_written(awkward):
    (note,) = (note for note in skip_notes(awkward, "stack network") if note["type"] == "aws_vpc")
    assert STACK in note["reason"]
    assert awkward.resource("aws_subnet", "in-stack-vpc").written("vpc_id") == awkward.estate.left_out["stack network"]
    assert "aws:cloudformation" not in awkward.code


@pytest.mark.parametrize(
    ("estate", "name"),
    [
        ("servers", "scaled instance"),
        ("servers", "balancer interface"),
        ("backends", "member cluster"),
        ("awkward", "service-linked role"),
        ("awkward", "terminated instance"),
    ],
)
def test_what_a_controller_made_or_is_gone_is_skipped_with_a_reason(request, estate, name):
    imported = request.getfixturevalue(estate)
    assert imported.estate.left_out[name] not in [each["id"] for each in imported.run.report["resources"]]
    assert skip_notes(imported, name)[0]["reason"]
