"""A hub and two spokes on a transit gateway, with a recovery region, an office, firewalls and hybrid DNS."""

from lab.estates.network import dns, firewalls, repairs, services, transit, vpcs
from lab.estates.seed import Estate
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    sites = vpcs.build(estate)
    transit.build(estate, sites)
    balancer = services.build(estate, sites)
    firewalls.build(estate, sites, balancer)
    dns.build(estate, sites)


SYSTEM = System(fill, repairs.repair)
