"""What the company's systems share."""

from dataclasses import dataclass

from lab.estates.seed import Estate, Network, pairs

TAGS = {"Team": "thermostats"}
TAG_LIST = pairs(TAGS)


@dataclass(frozen=True)
class Site:
    network: Network
    group: str
    bucket: str
    topic: str


def build_site(estate: Estate) -> Site:
    network = estate.network("plant", "10.70")
    group = estate.security_group("backend", network.vpc)
    return Site(network, group, estate.bucket("workloads-telemetry"), estate.topic("operations"))
