"""What needs no network: buckets, IAM, events, parameters and a pipeline."""

from lab.account import Account
from lab.estates.seed import Estate
from lab.estates.services import buckets, delivery, events, identity


def build(account: Account) -> Estate:
    estate = Estate(account)
    buckets.build(estate)
    identity.build(estate)
    events.build(estate)
    delivery.build(estate)
    return estate
