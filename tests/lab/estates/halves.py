"""Two environments of one system, to be imported in parts, and what people click together later."""

from lab.account import Account
from lab.estates.seed import Estate, allow, tcp

STAGES = {"dev": "10.61", "prod": "10.62"}


def build(account: Account) -> Estate:
    estate = Estate(account)
    for stage, prefix in STAGES.items():
        name = f"desk-{stage}"
        network = estate.network(name, prefix)
        group = estate.security_group(f"{name}-web", network.vpc)
        estate.admit(f"{name}-https", group, tcp(443, IpRanges=[{"CidrIp": f"{prefix}.0.0/16"}]))
        topic = estate.topic(f"{name}-events")
        role = estate.role(f"{name}-worker", "lambda")
        estate.grant(name, f"{name}-worker", "publish", allow("sns:Publish", topic))
        estate.function(f"{name}-worker", role, Environment={"Variables": {"API_TOKEN": f"CANARY-{stage}"}})
    return estate


def click_on(estate: Estate) -> None:
    """Adds to what is there."""
    subnet = estate.subnet("desk-prod-d", estate.id("aws_vpc", "desk-prod"), "10.62.9.0/24", "d")
    group = estate.id("aws_security_group", "desk-prod-web")
    estate.admit("desk-prod-ssh", group, tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24"}]))
    estate.instance("desk-prod-jump", subnet, SecurityGroupIds=[group])
