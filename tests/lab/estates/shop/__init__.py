"""A web shop as one would build it in the console, from its network to its CDN."""

from lab.account import Account
from lab.estates.seed import Estate
from lab.estates.shop import balancing, compute, databases, edge, identity, network, storage
from lab.estates.shop.context import Shop


def build(account: Account) -> Estate:
    shop = Shop(account)
    network.network(shop)
    network.security_groups(shop)
    storage.storage(shop)
    storage.messaging(shop)
    identity.identity(shop)
    compute.compute(shop)
    balancing.load_balancers(shop)
    databases.databases(shop)
    compute.containers(shop)
    compute.scaling(shop)
    edge.edge(shop)
    edge.monitoring(shop)
    compute.functions(shop)
    return shop
