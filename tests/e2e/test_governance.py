"""Delivery, audit, backups and the organisation: orderings that AWS enforces, and what other owners made."""

import pytest

from lab.judges import files


def test_a_trail_waits_for_the_permissions_of_its_destinations(governance):
    needed = {
        governance.address("aws_s3_bucket_policy", "governance-audit-logs"),
        governance.address("aws_iam_role_policy", "trail"),
        governance.address("aws_organizations_organization", "main"),
    }
    assert needed <= governance.waits_for("aws_cloudtrail", "management")


def test_config_is_built_as_recorder_then_channel_then_start(governance):
    recorder = governance.address("aws_config_configuration_recorder", "default")
    channel = governance.address("aws_config_delivery_channel", "default")
    assert recorder in governance.waits_for("aws_config_delivery_channel", "default")
    assert recorder in governance.waits_for("aws_config_config_rule", "keys")
    assert channel in governance.waits_for("aws_config_configuration_recorder_status", "default")


def test_in_a_stack_the_channel_does_not_wait_for_the_recorder(governance):
    """The recorder is not complete until there is a channel, so the stack would hang."""
    waited_for = governance.declared("aws_config_delivery_channel", "default").depends_on
    assert not [name for name in waited_for if "Recorder" in name]


def test_units_nest_under_the_root_by_reference(governance):
    organization = governance.address("aws_organizations_organization", "main")
    workloads = governance.resource("aws_organizations_organizational_unit", "Workloads")
    production = governance.resource("aws_organizations_organizational_unit", "Production")
    assert f"{organization}.roots[0].id" in workloads.text
    assert workloads.address in production.references("parent_id")


def test_identity_center_is_reached_through_its_data_source(governance):
    assignment = governance.resource("aws_ssoadmin_account_assignment", "auditors")
    assert "data.aws_ssoadmin_instances.main.arns[0]" in assignment.text
    assert governance.address("aws_identitystore_group", "auditors") in assignment.references("principal_id")
    assert "ssoins-" not in governance.code.replace((governance.root / "imports.tf").read_text(), "")


def test_the_pipeline_refers_to_its_repository_and_project(governance):
    needed = {
        governance.address("aws_codecommit_repository", "handbook"),
        governance.address("aws_codebuild_project", "site"),
    }
    assert needed <= governance.resource("aws_codepipeline", "handbook").references("stage")


def test_tokens_of_builds_and_webhooks_become_variables(governance):
    assert "var." in governance.resource("aws_codebuild_project", "site").text
    assert "var." in governance.resource("aws_codepipeline_webhook", "mirror").text
    assert files.leaked_secrets(governance.root) == []
    assert files.leaked_secrets(governance.stacks.root) == []


def test_a_replica_is_not_also_a_key(governance):
    replica = governance.resource("aws_kms_replica_key", "exports")
    assert replica.import_id not in governance.run.proven("aws_kms_key")
    assert replica.address in governance.resource("aws_kms_alias", "exports").references("target_key_id")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("AWS's policy", "AWS manages it"),
        ("Control Tower's policy", "Control Tower"),
        ("Control Tower's rule", "Control Tower"),
        ("Control Tower's trail", "Control Tower"),
        ("EFS's plan", "EFS made it"),
        ("Identity Center's provider", "Identity Center"),
    ],
)
def test_what_another_owner_made_is_skipped_with_the_reason(governance, name, reason):
    notes = governance.run.notes("skipped", governance.estate.left_out[name])
    assert any(reason in note["reason"] for note in notes)


def test_a_member_account_is_imported_and_the_management_account_is_not(governance):
    member = governance.resource("aws_organizations_account", "audit")
    assert governance.run.proven("aws_organizations_account") == [member.import_id]
    assert "prevent_destroy" in member.text
    assert governance.run.notes("skipped", "it is the management account")


def test_a_vault_holds_its_settings_in_a_template(governance):
    vault = governance.declared("aws_backup_vault", "records").properties
    assert vault["LockConfiguration"] == {"MinRetentionDays": 7, "MaxRetentionDays": 400}
    assert vault["Notifications"]["BackupVaultEvents"] == ["BACKUP_JOB_FAILED"]
    assert vault["AccessPolicy"]["Statement"][0]["Effect"] == "Deny"


def test_a_policy_holds_its_targets_in_a_template(governance):
    targets = governance.declared("aws_organizations_policy", "keep-trails").properties["TargetIds"]
    assert [isinstance(target, dict) for target in targets] == [True, True]
