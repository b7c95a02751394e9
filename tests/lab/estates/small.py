"""A few resources in several services, for tests that import many times."""

from lab.account import Account
from lab.estates.seed import Estate, allow, principal


def build(account: Account, prefix: str = "small") -> Estate:
    """All accounts share the names of buckets, so a second one needs its own `prefix`."""
    estate = Estate(account)
    estate.network("main", "10.50", zones="a")
    estate.role("app", "ec2")
    for name in ("inbound", "outbound"):
        estate.queue(name)
    estate.key("backups", "Backups", KeyUsage="ENCRYPT_DECRYPT", KeySpec="SYMMETRIC_DEFAULT")
    for name in (f"{prefix}-open", f"{prefix}-guarded"):
        read = allow("s3:GetObject", f"arn:aws:s3:::{name}/*", Principal=principal("cloudfront"))
        estate.bucket_policy(name, estate.bucket(name), read)
    return estate
