"""References that form cycles, cross regions, or only look like references."""

from lab.estates.seed import Estate, allow, policy, principal, trust

OTHER_REGION = "eu-west-1"


def build(estate: Estate) -> None:
    s3 = estate.aws("s3")
    role = estate.role("prod", "s3", Description="Replicates the inbox")
    itself = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": role}}
    estate.aws("iam").update_assume_role_policy(RoleName="prod", PolicyDocument=policy(trust("s3"), itself))

    inbox, replica = estate.bucket("acme-inbox"), estate.bucket("acme-replica", OTHER_REGION)
    url, queue = estate.queue("arrivals", tags={"env": "prod"})
    from_inbox = {"ArnLike": {"aws:SourceArn": f"arn:aws:s3:::{inbox}"}}
    send = allow("sqs:SendMessage", queue, Principal=principal("s3"), Condition=from_inbox)
    estate.aws("sqs").set_queue_attributes(
        QueueUrl=estate.record("aws_sqs_queue_policy", "arrivals", url), Attributes={"Policy": policy(send)}
    )
    arrivals = {"Id": "arrivals", "QueueArn": queue, "Events": ["s3:ObjectCreated:*"]}
    s3.put_bucket_notification_configuration(
        Bucket=estate.record("aws_s3_bucket_notification", inbox, inbox),
        NotificationConfiguration={"QueueConfigurations": [arrivals]},
    )

    estate.versioning(inbox, inbox)
    estate.versioning(replica, replica, OTHER_REGION)
    rule = {"ID": "all", "Status": "Enabled", "Prefix": "", "Destination": {"Bucket": f"arn:aws:s3:::{replica}"}}
    s3.put_bucket_replication(Bucket=inbox, ReplicationConfiguration={"Role": role, "Rules": [rule]})
    estate.record("aws_s3_bucket_replication_configuration", inbox, inbox, required=False)
