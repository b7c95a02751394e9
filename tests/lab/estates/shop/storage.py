"""The shop's key, bucket, table, logs, queues and topic."""

import json

from lab.estates.shop.context import PREFIX, Shop, named, tag_map, tags


def storage(shop: Shop) -> None:
    kms, s3 = shop.aws("kms"), shop.aws("s3")
    symmetric = {"KeyUsage": "ENCRYPT_DECRYPT", "KeySpec": "SYMMETRIC_DEFAULT"}
    shop.key_arn = shop.key("data", f"{PREFIX} data key", Tags=tags("data", "TagKey", "TagValue"), **symmetric)
    key_id = shop.id("aws_kms_key", "data")
    kms.enable_key_rotation(KeyId=key_id)
    alias = shop.record("aws_kms_alias", "data", f"alias/{named('data')}")
    kms.create_alias(AliasName=alias, TargetKeyId=key_id)

    shop.bucket_name = bucket = named("assets")
    shop.bucket_arn = f"arn:aws:s3:::{bucket}"
    location = {"CreateBucketConfiguration": {"LocationConstraint": shop.region}}
    s3.create_bucket(Bucket=bucket, **({} if shop.region == "us-east-1" else location))
    s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tags("assets")})
    shop.versioning("assets", bucket)
    tls_only = {
        "Sid": "TlsOnly",
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:*",
        "Resource": [shop.bucket_arn, f"{shop.bucket_arn}/*"],
        "Condition": {"Bool": {"aws:SecureTransport": "false"}},
    }
    shop.bucket_policy("assets", bucket, tls_only)
    s3.put_bucket_lifecycle_configuration(
        Bucket=bucket,
        LifecycleConfiguration={
            "Rules": [
                {
                    "ID": "expire-logs",
                    "Status": "Enabled",
                    "Filter": {"Prefix": "logs/"},
                    "Transitions": [{"Days": 30, "StorageClass": "STANDARD_IA"}],
                    "Expiration": {"Days": 400},
                }
            ]
        },
    )
    s3.put_public_access_block(
        Bucket=bucket,
        PublicAccessBlockConfiguration=dict.fromkeys(
            ("BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets"), True
        ),
    )
    for suffix in ("", "_lifecycle_configuration", "_public_access_block"):
        shop.record(f"aws_s3_bucket{suffix}", "assets", bucket)

    table = shop.record("aws_dynamodb_table", "sessions", named("sessions"))
    shop.table_arn = shop.aws("dynamodb").create_table(
        TableName=table,
        BillingMode="PAY_PER_REQUEST",
        Tags=tags("sessions"),
        AttributeDefinitions=[{"AttributeName": n, "AttributeType": "S"} for n in ("id", "user")],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        GlobalSecondaryIndexes=[
            {
                "IndexName": "by-user",
                "Projection": {"ProjectionType": "ALL"},
                "KeySchema": [{"AttributeName": "user", "KeyType": "HASH"}],
            }
        ],
    )["TableDescription"]["TableArn"]

    shop.web_logs = shop.log_group("web", f"/ecs/{named('web')}", tags=tag_map("web"))
    shop.aws("logs").put_retention_policy(logGroupName=shop.web_logs, retentionInDays=7)


def messaging(shop: Shop) -> None:
    _, dlq_arn = _queue(shop, "jobs-dlq", {"MessageRetentionPeriod": "1209600"})
    redrive = json.dumps({"deadLetterTargetArn": dlq_arn, "maxReceiveCount": 5}, separators=(",", ":"))
    shop.queue_url, shop.queue_arn = _queue(shop, "jobs", {"VisibilityTimeout": "60", "RedrivePolicy": redrive})
    shop.topic_arn = shop.topic("alerts", Name=named("alerts"), Tags=tags("alerts"))
    created = shop.aws("sns").subscribe(TopicArn=shop.topic_arn, Protocol="sqs", Endpoint=shop.queue_arn)
    shop.record("aws_sns_topic_subscription", "alerts", created["SubscriptionArn"])


def _queue(shop: Shop, name: str, attributes: dict[str, str]) -> tuple[str, str]:
    return shop.queue(name, QueueName=named(name), Attributes=attributes, tags=tag_map(name))
