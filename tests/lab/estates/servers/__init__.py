"""Instances, with what connects, balances and scales them."""

from lab.account import Account
from lab.estates.seed import Estate
from lab.estates.servers import balancing, instances, network, scaling


def build(account: Account) -> Estate:
    estate = Estate(account)
    office = estate.network("office", "10.20")
    group = estate.security_group("servers", office.vpc)
    network.build(estate, office)
    instance = instances.build(estate, office, group)
    balancing.build(estate, office, group, instance)
    scaling.build(estate, office, group)
    return estate
