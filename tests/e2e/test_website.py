"""What is particular to content delivery, monitoring, mail and file exchange."""

import json
import re

import pytest

from lab.estates.website.names import DOMAIN
from lab.judges import files
from lab.judges.first_apply import FirstApply
from lab.judges.parity import Side, refused
from lab.product import import_estate


def block_of(resource):
    """Its address without the key that `for_each` gives it."""
    return resource.address.partition("[")[0]


@pytest.mark.parametrize(
    ("user", "argument", "used"),
    [
        (("aws_cloudfront_key_group", "members"), "items", ("aws_cloudfront_public_key", "links")),
        (
            ("aws_cloudfront_function", "index"),
            "key_value_store_associations",
            ("aws_cloudfront_key_value_store", "redirects"),
        ),
        (("aws_synthetics_canary", "home"), "artifact_s3_location", ("aws_s3_bucket", "website-logs")),
        (("aws_sesv2_email_identity", "domain"), "configuration_set_name", ("aws_sesv2_configuration_set", "site")),
        (("aws_transfer_user", "agency"), "home_directory_mappings", ("aws_s3_bucket", "website-uploads")),
        (("aws_fsx_openzfs_volume", "previews"), "parent_volume_id", ("aws_fsx_openzfs_file_system", "builds")),
        (("aws_vpclattice_listener_rule", "no-admin"), "listener_identifier", ("aws_vpclattice_listener", "http")),
    ],
)
def test_a_name_or_id_becomes_a_reference(website, user, argument, used):
    assert argument in website.resource(*user).expressions
    assert f"{website.address(*used)}." in website.resource(*user).text


def test_a_composite_alarm_refers_to_each_alarm_of_its_rule(website):
    composite = website.resource("aws_cloudwatch_composite_alarm", "unhealthy")
    for name in ("site-errors", "site-slow", "site-deploying"):
        assert f"{website.address('aws_cloudwatch_metric_alarm', name)}.alarm_name" in composite.text
    assert "Fn::Sub" in website.declared("aws_cloudwatch_composite_alarm", "unhealthy").properties["AlarmRule"]


def test_receipt_rules_keep_their_order(website):
    store, answer, finish = (website.resource("aws_ses_receipt_rule", name) for name in ("store", "answer", "finish"))
    assert "after" not in store.expressions
    assert f"{store.address}.name" in answer.text
    assert f"{answer.address}.name" in finish.text
    after = website.declared("aws_ses_receipt_rule", "finish").properties["After"]
    assert after == {"Ref": website.declared("aws_ses_receipt_rule", "answer").name}


@pytest.mark.parametrize(
    ("waiting", "awaited"),
    [
        (("aws_ses_receipt_rule", "store"), ("aws_s3_bucket_policy", "inbox")),
        (("aws_cloudwatch_log_subscription_filter", "everything"), ("aws_lambda_permission", "logs")),
        (("aws_secretsmanager_secret_rotation", "printer"), ("aws_lambda_permission", "secretsmanager")),
        (("aws_sesv2_email_identity_feedback_attributes", "domain"), ("aws_ses_identity_notification_topic", "Bounce")),
        (("aws_datasync_location_s3", "assets"), ("aws_iam_role_policy", "copy")),
    ],
)
def test_what_aws_checks_on_creation_comes_first(website, waiting, awaited):
    assert block_of(website.resource(*awaited)) in website.resource(*waiting).text.partition("depends_on")[2]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("default dashboard", "AWS's default dashboard"),
        ("log delivery's policy", "log delivery writes it"),
        ("root of a virtual machine", "came with its storage virtual machine"),
    ],
)
def test_what_aws_made_is_skipped_with_the_reason(website, name, reason):
    (note,) = website.run.notes("skipped", website.estate.left_out[name])
    assert reason in note["reason"]


def test_an_identity_made_through_the_first_api_has_one_owner(website):
    assert website.run.proven("aws_sesv2_email_identity") == ["editor@example.com", DOMAIN]
    assert website.run.proven("aws_sesv2_email_identity_feedback_attributes") == [DOMAIN]
    assert not {"aws_ses_domain_identity", "aws_ses_email_identity", "aws_ses_configuration_set"} & {*website.types()}


def test_each_policy_has_one_owner(website):
    assert "policy" not in website.resource("aws_s3_access_point", "editors").expressions
    assert website.resource("aws_secretsmanager_secret", "printer").written("policy")
    assert "aws_secretsmanager_secret_policy" not in website.types()
    assert [own.body["Type"] for own in website.stacks.resources].count("AWS::SecretsManager::ResourcePolicy") == 1


def test_a_draft_function_stays_unpublished(website):
    assert website.resource("aws_cloudfront_function", "draft").expressions["publish"] == {"constant_value": False}
    assert "AutoPublish" not in website.declared("aws_cloudfront_function", "draft").properties
    assert website.declared("aws_cloudfront_function", "index").properties["AutoPublish"] is True


def test_a_file_system_gets_the_security_groups_of_its_interface(website):
    group = website.resource("aws_security_group", "site-internal")
    assert f"{group.address}.id" in website.resource("aws_fsx_lustre_file_system", "rendering").text
    assert len(website.declared("aws_fsx_lustre_file_system", "rendering").properties["SecurityGroupIds"]) == 1


def test_a_canarys_script_is_saved(website):
    assert "zip_file" in website.resource("aws_synthetics_canary", "home").expressions
    assert not website.run.notes("unreadable", "home-page")


@pytest.mark.parametrize(
    "resource",
    [
        ("aws_datasync_location_smb", "office"),
        ("aws_fsx_windows_file_system", "editing"),
        ("aws_sns_platform_application", "android"),
    ],
)
def test_a_credential_that_aws_keeps_to_itself_is_a_variable(website, resource):
    assert "var." in website.resource(*resource).text
    assert website.run.notes("unread", website.estate.id(*resource))


def test_a_buckets_configurations_are_lists_in_its_template(website):
    bucket = website.declared("aws_s3_bucket", "website-assets").properties
    assert bucket["MetricsConfigurations"] == [
        {"Id": "everything"},
        {"Id": "videos", "Prefix": "videos/", "TagFilters": [{"Key": "public", "Value": "yes"}]},
    ]
    (inventory,) = bucket["InventoryConfigurations"]
    logs = website.declared("aws_s3_bucket", "website-logs")
    assert inventory["ScheduleFrequency"] == "Weekly"
    assert logs.name in json.dumps(inventory["Destination"]["BucketArn"])


@pytest.mark.full
def test_an_edit_that_would_blank_an_ignored_password_stops_until_its_steps_are_taken(website, out):
    assert import_estate(website.estate, out, "--resources", "aws_datasync_location_smb").status == 0
    applied = FirstApply(website.account, out, out.with_name("applied"))
    (variable,) = re.findall(r'variable "(\w+password)"', files.code(out))
    side = Side(website.account, applied.root)
    (path,) = (path for path in side.root.glob("*.tf") if "subdirectory" in path.read_text())
    path.write_text(re.sub(r'(subdirectory += ")', r"\1/moved", path.read_text()))
    stopped = refused(side, f"-var={variable}=given")
    assert (stopped.writes, "remove password from ignore_changes" in stopped.errors[0]["detail"]) == ([], True)
    path.write_text(path.read_text().replace("ignore_changes = [password]", ""))
    (call,) = refused(side, f"-var={variable}=given").writes
    assert call.params["Password"] == "given"


@pytest.mark.full
def test_the_comments_step_publishes_a_function(website, out):
    assert import_estate(website.estate, out, "--resources", "aws_cloudfront_function").status == 0
    assert "or that edit is not published" in files.code(out)
    root = FirstApply(website.account, out, out.with_name("applied")).root
    root = files.edited_copy(root, out.with_name("edited"), re.compile(r"ignore_changes = \[publish\]"), "")
    website.account.must("terraform", "init", cwd=root)
    assert "PublishFunction" in {call.action for call in refused(Side(website.account, root)).writes}
