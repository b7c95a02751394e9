"""What all parts of the platform use."""

from dataclasses import dataclass

from lab.estates.seed import Estate, Network, allow


@dataclass(frozen=True)
class Ground:
    network: Network
    group: str
    key: str  # an ARN
    bucket: str


def lay_ground(estate: Estate) -> Ground:
    network = estate.network("platform", "10.60")
    key = estate.key("platform", "Platform data")
    return Ground(network, estate.security_group("platform", network.vpc), key, estate.bucket("data-lake"))


def lake_role(estate: Estate, ground: Ground, name: str, service: str) -> str:
    """A role that may use the bucket. Returns its ARN."""
    arn = estate.role(name, service)
    estate.grant(name, name, "lake", allow(["s3:GetObject", "s3:PutObject"], f"arn:aws:s3:::{ground.bucket}/*"))
    return arn


def reader(estate: Estate) -> dict[str, str]:
    """The principal of a resource's policy."""
    return {"AWS": f"arn:aws:iam::{estate.account.id}:root"}
