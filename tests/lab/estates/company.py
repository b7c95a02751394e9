"""Two accounts that use each other's resources. The first is spread over regions, which refer to each other too."""

from lab.account import Account
from lab.estates.seed import Estate, allow

EUROPE, AMERICA = "eu-west-1", "us-east-1"


def production(account: Account) -> Estate:
    """Each of its two working regions has a queue called `jobs` and a secret. America has only a bucket."""
    estate = Estate(account)
    events = estate.topic("events")
    queues = []
    for place, region in (("home", estate.region), ("europe", EUROPE)):
        url = estate.aws("sqs", region).create_queue(QueueName="jobs")["QueueUrl"]
        estate.record("aws_sqs_queue", place, url, region=region)
        queues.append(queue_arn(estate, region))
        estate.bucket(f"company-{place}", region)
        name = estate.record("aws_ssm_parameter", place, f"/{place}/password", region=region)
        estate.aws("ssm", region).put_parameter(Name=name, Type="String", Value=f"CANARY-{place}")
    estate.bucket("company-america", AMERICA)
    estate.versioning("europe", "company-europe", EUROPE)
    subscribed = estate.aws("sns").subscribe(TopicArn=events, Protocol="sqs", Endpoint=queues[1])
    estate.record("aws_sns_topic_subscription", "europe", subscribed["SubscriptionArn"])
    estate.role("worker", "ec2")
    estate.grant("worker", "worker", "work", allow("sqs:ReceiveMessage", queues))
    return estate


def auditing(account: Account, watched: Estate) -> Estate:
    """A role that the other account's worker assumes, and that reads a queue and a bucket there."""
    estate = Estate(account)
    trusted = [f"arn:aws:iam::{watched.account.id}:{name}" for name in ("role/worker", "root")]
    assume = [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": arn}} for arn in trusted]
    estate.role_trusting("auditor", *assume)
    _, own_queue = estate.queue("jobs")
    used = [own_queue, queue_arn(watched, EUROPE), "arn:aws:s3:::company-home", "arn:aws:s3:::company-home/*"]
    estate.grant("auditor", "auditor", "work", allow(["s3:Get*", "sqs:Get*"], used))
    return estate


def queue_arn(estate: Estate, region: str) -> str:
    return f"arn:aws:sqs:{region}:{estate.account.id}:jobs"
