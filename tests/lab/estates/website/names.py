"""Names that several parts of the website use."""

DOMAIN = "example.org"
ASSETS, LOGS, UPLOADS, INBOX = (f"website-{purpose}" for purpose in ("assets", "logs", "uploads", "inbox"))
PARTNER = "arn:aws:iam::444455556666:root"
TAGS = {"team": "web"}


def bucket_arn(bucket: str) -> str:
    return f"arn:aws:s3:::{bucket}"
