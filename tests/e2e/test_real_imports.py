"""`unclick stack` in the emulator that really imports, retains, deletes and detects drift."""

import json

import pytest

from lab.estates import storefront
from lab.estates.seed import Estate, allow, policy
from lab.product import CLOUDFORMATION, FINDINGS, unclick
from lab.stack_commands import create_stack, deploy, stack, statuses

TEMPLATE = """\
Resources:
  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {LogGroupName: web}
  Jobs:
    Type: AWS::SQS::Queue
    Properties: {QueueName: jobs, VisibilityTimeout: 60}
"""


@pytest.fixture
def account(lab):
    return lab.ministack_account("ministack")


@pytest.fixture
def queue(account):
    """The URL of a queue that the stack `web` made."""
    create_stack(account, "web", TEMPLATE)
    return account.client("sqs").get_queue_url(QueueName="jobs")["QueueUrl"]


def generate(account, out):
    options = ("--resources", storefront.TYPES, "--excludes", "aws_sns_topic_policy,aws_s3_bucket_policy")
    return unclick(account, "import", "aws", *CLOUDFORMATION, *options, out=out).succeeded()


def test_adopted_stacks_own_everything_and_show_no_drift(account, out, tmp_path):
    storefront.build(account)
    stack(account, "adopt", generate(account, out).out, "--yes").succeeded()
    assert statuses(account) == dict.fromkeys(["shared", "orders", "reviews"], "UPDATE_COMPLETE")
    assert generate(account, tmp_path / "again").report["resources"] == []
    # The two policies were left out, so the stack does not declare them.
    resources = json.loads(stack(account, "drift", "orders", "--json").stdout)["resources"]
    found = [each for own in resources for each in own["differences"] + own["unmentioned"] + own["undeclared"]]
    assert [each["type"] for each in found] == ["AWS::SNS::TopicInlinePolicy", "AWS::S3::BucketPolicy"]


def test_resources_join_an_existing_stack(account, queue, out):
    account.client("sns").create_topic(Name="events")
    run = stack(account, "adopt", generate(account, out).out, "--stack", "web", "--yes").succeeded()
    assert statuses(account) == {"web": "UPDATE_COMPLETE"}
    assert run.stdout.startswith("web: no drift in 3 resource")


def test_a_queue_made_again_under_its_name_keeps_its_message(account, queue):
    sqs = account.client("sqs")
    sqs.delete_queue(QueueUrl=queue)
    assert "Jobs (AWS::SQS::Queue) is deleted" in stack(account, "drift", "web").stdout
    sqs.create_queue(QueueName="jobs", Attributes={"VisibilityTimeout": "60"})
    sqs.send_message(QueueUrl=queue, MessageBody="precious")

    run = stack(account, "adopt", "--stack", "web", "--recreated", "--yes").succeeded()
    assert "Remove Jobs" in run.stderr
    assert "Import Jobs" in run.stderr
    assert statuses(account) == {"web": "UPDATE_COMPLETE"}
    assert [each["Body"] for each in sqs.receive_message(QueueUrl=queue)["Messages"]] == ["precious"]


def test_drift_shows_changed_and_unmentioned_settings(account, queue):
    assert stack(account, "drift", "web").status == 0
    account.client("sqs").set_queue_attributes(
        QueueUrl=queue, Attributes={"VisibilityTimeout": "90", "DelaySeconds": "5"}
    )
    account.client("logs").put_retention_policy(logGroupName="web", retentionInDays=7)

    run = stack(account, "drift", "web", "--json")
    jobs, logs = json.loads(run.stdout)["resources"]
    assert jobs["differences"] == [{"path": "VisibilityTimeout", "kind": "NOT_EQUAL", "expected": "60", "actual": "90"}]
    assert jobs["unmentioned"] == [{"path": "DelaySeconds", "value": 5}]
    assert (logs["status"], logs["unmentioned"]) == ("IN_SYNC", [{"path": "RetentionInDays", "value": 7}])
    assert run.status == FINDINGS
    assert (
        "  ~ VisibilityTimeout: 60 in the template, 90 live\n  ? DelaySeconds: 5 live"
        in stack(account, "drift", "web").stdout
    )


def test_from_the_import_through_a_deployment_to_a_change_by_hand(account, out):
    estate = Estate(account)
    estate.function("worker", estate.role("worker", "lambda"), Environment={"Variables": {"API_KEY": "CANARY-whole"}})
    uploads = estate.bucket("uploads")
    resources = ("--resources", "aws_lambda_function,aws_iam_role,aws_s3_bucket")
    assert unclick(account, "import", "aws", *CLOUDFORMATION, *resources, out=out).status == 0
    stack(account, "adopt", out, "--bucket", uploads, "--yes").succeeded()
    for name in statuses(account):
        assert "No changes to deploy" in deploy(account, name, out / name)
        assert stack(account, "drift", name).status == 0

    account.client("s3").put_bucket_policy(Bucket=uploads, Policy=policy(allow("s3:*", "*", Principal="*")))
    runs = [stack(account, "drift", name) for name in statuses(account)]
    (drifted,) = (run for run in runs if run.status)
    assert (drifted.status, "+ AWS::S3::BucketPolicy uploads is in no stack" in drifted.stdout) == (FINDINGS, True)


def test_resources_that_were_given_no_settings_have_not_drifted(account, request):
    create_stack(account, "bare", (request.path.parent / "fixtures/bare.yaml").read_text())
    run = stack(account, "drift", "bare")
    assert (run.status, run.stdout.partition(" in ")[0]) == (0, "bare: no drift"), run.stdout


def test_a_changed_queue_in_a_nested_stack_is_drift(account):
    account.client("s3").put_object(Bucket=Estate(account).bucket("templates"), Key="inner.yaml", Body=TEMPLATE)
    nested = {"TemplateURL": "https://s3.amazonaws.com/templates/inner.yaml"}
    body = json.dumps({"Resources": {"Inner": {"Type": "AWS::CloudFormation::Stack", "Properties": nested}}})
    create_stack(account, "outer", body)
    sqs = account.client("sqs")
    stack(account, "drift", "outer").succeeded()
    sqs.set_queue_attributes(
        QueueUrl=sqs.get_queue_url(QueueName="jobs")["QueueUrl"], Attributes={"VisibilityTimeout": "90"}
    )
    run = stack(account, "drift", "outer")
    assert (run.status, "no drift" in run.stdout) == (FINDINGS, False)
    assert "~ VisibilityTimeout: 60 in the template, 90 live" in run.stdout
