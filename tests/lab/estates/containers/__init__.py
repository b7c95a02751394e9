"""A container platform: EKS, an ECS service with discovery and scaling, Batch, and the operations around them."""

from lab.estates.containers import capacity, jobs, kubernetes, operations, releases, services
from lab.estates.containers.base import found_platform
from lab.estates.containers.repairs import repair
from lab.estates.seed import Estate
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    platform = found_platform(estate)
    for subject in (kubernetes, services, jobs, operations, releases, capacity):
        subject.build(estate, platform)


SYSTEM = System(fill, repair)
