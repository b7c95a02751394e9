"""Inputs that trip up tools of this kind, in two regions."""

from lab.account import Account
from lab.estates.awkward import dns, links, names, network, owners, text
from lab.estates.seed import Estate


def build(account: Account) -> Estate:
    estate = Estate(account)
    main = estate.network("main", "10.40", zones="a")
    text.build(estate, main)
    names.build(estate, main)
    dns.build(estate, main)
    network.build(estate, main)
    links.build(estate)
    owners.build(estate, main)
    return estate
