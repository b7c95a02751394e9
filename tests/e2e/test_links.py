"""References: present where they are meant, absent where they only look so, and never in a cycle."""

from lab.estates.awkward.links import OTHER_REGION
from lab.estates.awkward.owners import DELETED_KEY_PAIR


def test_groups_that_admit_each_other_have_no_inline_rules(awkward):
    for name in ("front", "back"):
        group = awkward.resource("aws_security_group", name)
        assert "ingress" not in group.text
        assert "egress" not in group.text


def test_role_that_trusts_itself_is_no_cycle(awkward):
    role = awkward.resource("aws_iam_role", "prod")
    assert role.values["arn"] in role.written("assume_role_policy")
    assert role.address not in awkward.plan.waits_for(role.address)


def test_notification_waits_for_the_queue_policy_that_names_its_bucket(awkward):
    policy = awkward.resource("aws_sqs_queue_policy", "arrivals")
    notification = awkward.resource("aws_s3_bucket_notification", "acme-inbox")
    assert awkward.address("aws_s3_bucket", "acme-inbox") in policy.references("policy")
    assert awkward.address("aws_sqs_queue", "arrivals") in notification.references("queue")
    assert policy.address in awkward.plan.waits_for(notification.address)


def test_only_what_is_imported_is_referred_to(awkward):
    instance = awkward.resource("aws_instance", "orphan")
    assert awkward.address("aws_subnet", "main-a") in instance.references("subnet_id")
    assert instance.written("key_name") == DELETED_KEY_PAIR
    assert "aws_key_pair." not in instance.text.replace("data.aws_key_pair.", "")


def test_tag_that_equals_a_role_name_stays_text(awkward):
    queue = awkward.resource("aws_sqs_queue", "arrivals")
    assert queue.written("tags") == {"env": "prod"}
    assert "aws_iam_role" not in queue.text


def test_reference_uses_the_attribute_that_the_field_means(services):
    topic, key = services.resource("aws_sns_topic", "uploads"), services.resource("aws_kms_key", "site")
    assert f"{topic.address}.arn" in services.resource("aws_s3_bucket_notification", "acme-site").references("topic")
    encryption = services.resource("aws_s3_bucket_server_side_encryption_configuration", "acme-site")
    assert f"{key.address}.arn" in encryption.references("rule")
    logs = services.address("aws_s3_bucket", "acme-logs")
    assert {f"{logs}.id", f"{logs}.bucket"} & services.resource("aws_s3_bucket_logging", "acme-site").references(
        "target_bucket"
    )
    assert f"{logs}.arn" in services.resource("aws_s3_bucket_policy", "acme-logs").references("policy")


def test_logging_waits_for_the_policy_of_its_target_alone(services):
    own, target = (services.address("aws_s3_bucket_policy", name) for name in ("acme-site", "acme-logs"))
    awaited = services.waits_for("aws_s3_bucket_logging", "acme-site")
    assert (target in awaited, own in awaited) == (True, False)
    policy = services.declared("aws_s3_bucket_policy", "acme-logs")
    assert services.declared("aws_s3_bucket", "acme-site").depends_on == [policy.name]


def test_function_target_waits_for_its_permission(servers):
    attachment = servers.resource("aws_lb_target_group_attachment", "function")
    assert servers.address("aws_lambda_permission", "status") in servers.plan.waits_for(attachment.address)


def test_two_regions_hold_the_role_once_and_each_bucket_in_its_own(awkward):
    assert awkward.run.proven("aws_iam_role").count("prod") == 1
    reported = {each["address"]: each["region"] for each in awkward.run.report["resources"]}
    for name, region in (("acme-inbox", awkward.estate.region), ("acme-replica", OTHER_REGION)):
        for kind in ("aws_s3_bucket", "aws_s3_bucket_versioning"):
            resource = awkward.resource(kind, name)
            assert (resource.values["region"], reported[resource.address]) == (region, region)
