"""Names that several parts of the website use."""

from lab.estates.seed import Estate

DOMAIN = "example.org"
ASSETS, LOGS, UPLOADS, INBOX = (f"website-{purpose}" for purpose in ("assets", "logs", "uploads", "inbox"))
PARTNER = "arn:aws:iam::444455556666:root"
TAGS = {"team": "web"}


def bucket_arn(bucket: str) -> str:
    return f"arn:aws:s3:::{bucket}"


def regional_arn(estate: Estate, service: str, resource: str) -> str:
    return f"arn:aws:{service}:{estate.region}:{estate.account.id}:{resource}"


def let_invoke(estate: Estate, function: str, service: str) -> None:
    name = function.rpartition(":")[2]
    estate.aws("lambda").add_permission(
        FunctionName=name, StatementId=service, Action="lambda:InvokeFunction", Principal=f"{service}.amazonaws.com"
    )
    estate.record("aws_lambda_permission", service, f"{name}/{service}")


def log_group(estate: Estate, name: str) -> str:
    """Returns the group's name."""
    group = estate.record("aws_cloudwatch_log_group", name, f"/site/{name}")
    estate.aws("logs").create_log_group(logGroupName=group)
    return group
