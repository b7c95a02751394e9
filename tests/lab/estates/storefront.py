"""Two systems and a key that they share, of the types that ministack can build from a template and import."""

import json

from lab.account import Account
from lab.estates.seed import Estate, allow, pairs

TYPES = "aws_s3_bucket,aws_iam_role,aws_sqs_queue,aws_sns_topic,aws_kms_key,aws_dynamodb_table,aws_cloudwatch_log_group"


def build(account: Account) -> Estate:
    estate = Estate(account)
    key = estate.key("data", "Shared data")
    estate.aws("kms").enable_key_rotation(KeyId=estate.id("aws_kms_key", "data"))
    for project in ("orders", "reviews"):
        _system(estate, project, key)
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
    estate.topic(project, Name=f"{project}-events", Attributes={"DisplayName": "yes"}, Tags=pairs(tags))

    estate.table(project, f"{project}-items", Tags=pairs(tags))
    group = estate.log_group(project, f"{project}-worker", tags=tags)
    estate.aws("logs").put_retention_policy(logGroupName=group, retentionInDays=14)

    role = estate.role(
        f"{project}-worker", "lambda", Description="Works: through the queue, #1 first", Tags=pairs(tags)
    )
    grant = allow("s3:GetObject", f"arn:aws:s3:::{bucket}/${{aws:userid}}/*", Principal={"AWS": role})
    estate.bucket_policy(project, bucket, grant)
