"""What the whole platform stands on: a network, a key, a bucket and the image registry."""

import json
from dataclasses import dataclass

from lab.estates.seed import Estate, Network, allow, policy

BUCKET = "containers-artifacts"
EXPIRY = {
    "rulePriority": 1,
    "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 50},
    "action": {"type": "expire"},
}


@dataclass(frozen=True)
class Platform:
    network: Network
    group: str
    key: str
    repository: str  # its URI


def found_platform(estate: Estate) -> Platform:
    network = estate.network("platform", "10.60")
    key = estate.key("platform", "platform")
    estate.bucket(BUCKET)
    return Platform(network, estate.security_group("workloads", network.vpc), key, _registry(estate))


def _registry(estate: Estate) -> str:
    ecr, account = estate.aws("ecr"), estate.account.id
    created = ecr.create_repository(
        repositoryName=estate.record("aws_ecr_repository", "orders", "orders"), imageTagMutability="IMMUTABLE"
    )
    ecr.put_lifecycle_policy(repositoryName="orders", lifecyclePolicyText=json.dumps({"rules": [EXPIRY]}))
    estate.record("aws_ecr_lifecycle_policy", "orders", "orders")

    ecr.put_registry_scanning_configuration(
        scanType="BASIC",
        rules=[{"scanFrequency": "SCAN_ON_PUSH", "repositoryFilters": [{"filter": "*", "filterType": "WILDCARD"}]}],
    )
    estate.record("aws_ecr_registry_scanning_configuration", "registry", account)
    ecr.put_replication_configuration(
        replicationConfiguration={"rules": [{"destinations": [{"region": "eu-north-1", "registryId": account}]}]}
    )
    estate.record("aws_ecr_replication_configuration", "registry", account)
    from_build_account = allow(
        "ecr:ReplicateImage",
        f"arn:aws:ecr:{estate.region}:{account}:repository/*",
        Sid="Replicate",
        Principal={"AWS": "arn:aws:iam::210987654321:root"},
    )
    ecr.put_registry_policy(policyText=policy(from_build_account))
    estate.record("aws_ecr_registry_policy", "registry", account)
    return str(created["repository"]["repositoryUri"])
