"""Two systems and a key that they share, of the types that ministack can build from a template and import."""

import json

from lab.account import Account
from lab.estates.seed import Estate, allow, pairs, policy

TYPES = "aws_s3_bucket,aws_iam_role,aws_sqs_queue,aws_sns_topic,aws_kms_key,aws_dynamodb_table,aws_cloudwatch_log_group"


def build(account: Account) -> Estate:
    estate = Estate(account)
    key = estate.aws("kms").create_key(Description="Shared data")["KeyMetadata"]
    estate.aws("kms").enable_key_rotation(KeyId=estate.record("aws_kms_key", "data", key["KeyId"]))
    for project in ("orders", "reviews"):
        _system(estate, project, key["Arn"])
    return estate


def _system(estate: Estate, project: str, key: str) -> None:
    """The bucket has no tags, because the emulator's stacks do not set them."""
    tags = {"Project": project}
    s3, bucket = estate.aws("s3"), estate.bucket(f"{project}-uploads")
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})

    _, failed = estate.queue(f"{project}-failed", Attributes={"MessageRetentionPeriod": "1209600"}, tags=tags)
    redrive = json.dumps({"deadLetterTargetArn": failed, "maxReceiveCount": 4})
    settings = {"VisibilityTimeout": "90", "RedrivePolicy": redrive, "KmsMasterKeyId": key}
    estate.queue(f"{project}-jobs", Attributes=settings, tags=tags)
    created = estate.aws("sns").create_topic(
        Name=f"{project}-events", Attributes={"DisplayName": "yes"}, Tags=pairs(tags)
    )
    estate.record("aws_sns_topic", project, created["TopicArn"])

    estate.aws("dynamodb").create_table(
        TableName=estate.record("aws_dynamodb_table", project, f"{project}-items"),
        BillingMode="PAY_PER_REQUEST",
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        Tags=pairs(tags),
    )
    logs, group = estate.aws("logs"), estate.record("aws_cloudwatch_log_group", project, f"{project}-worker")
    logs.create_log_group(logGroupName=group, tags=tags)
    logs.put_retention_policy(logGroupName=group, retentionInDays=14)

    role = estate.role(
        f"{project}-worker", "lambda", Description="Works: through the queue, #1 first", Tags=pairs(tags)
    )
    grant = allow("s3:GetObject", f"arn:aws:s3:::{bucket}/${{aws:userid}}/*", Principal={"AWS": role})
    s3.put_bucket_policy(Bucket=estate.record("aws_s3_bucket_policy", project, bucket), Policy=policy(grant))
