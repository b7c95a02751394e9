"""What all parts of the platform use."""

from dataclasses import dataclass

from lab.estates.seed import Estate, Network, allow, policy


@dataclass(frozen=True)
class Ground:
    network: Network
    group: str
    key: str  # an ARN
    bucket: str


def lay_ground(estate: Estate) -> Ground:
    network = estate.network("platform", "10.60")
    key = estate.aws("kms").create_key(Description="Platform data")["KeyMetadata"]
    estate.record("aws_kms_key", "platform", key["KeyId"])
    return Ground(network, estate.security_group("platform", network.vpc), key["Arn"], estate.bucket("data-lake"))


def lake_role(estate: Estate, ground: Ground, name: str, service: str) -> str:
    """A role that may use the bucket. Returns its ARN."""
    arn = estate.role(name, service)
    document = policy(allow(["s3:GetObject", "s3:PutObject"], f"arn:aws:s3:::{ground.bucket}/*"))
    estate.aws("iam").put_role_policy(RoleName=name, PolicyName="lake", PolicyDocument=document)
    estate.record("aws_iam_role_policy", name, f"{name}:lake")
    return arn


def arn(estate: Estate, service: str, resource: str) -> str:
    return f"arn:aws:{service}:{estate.region}:{estate.account.id}:{resource}"


def reader(estate: Estate) -> dict[str, str]:
    """The principal of a resource's policy."""
    return {"AWS": f"arn:aws:iam::{estate.account.id}:root"}
