"""Two systems in one shared network. One has two environments, and the other reaches into a second region."""

from lab.account import Account
from lab.estates.seed import Estate, Network, allow, tagged

SECOND_REGION = "eu-west-1"


def build(account: Account, suffix: str = "") -> Estate:
    """All accounts share the names of buckets, so a second one needs its own `suffix`."""
    estate = Estate(account)
    network = estate.network("company", "10.50")
    alerts = estate.topic("on-call")
    for system in ("crm-dev", "crm-prod"):
        _system(estate, system, network, [alerts], suffix)
    backups = estate.bucket(f"wiki-backups{suffix}", SECOND_REGION)
    _system(estate, "wiki", network, [alerts, f"arn:aws:s3:::{backups}/*"], suffix)
    return estate


def _system(estate: Estate, name: str, network: Network, used: list[str], suffix: str) -> None:
    group = estate.security_group(f"{name}-servers", network.vpc)
    tags = tagged("instance", {"Name": f"{name}-app", "Team": "sales" if name.startswith("crm") else "docs"})
    estate.instance(f"{name}-app", network.subnets[0], SecurityGroupIds=[group], **tags)
    role, bucket = f"{name}-runner", estate.bucket(f"{name}-files{suffix}")
    estate.role(role, "ec2")
    estate.grant(name, role, "work", allow("*", [f"arn:aws:s3:::{bucket}", *used]))
