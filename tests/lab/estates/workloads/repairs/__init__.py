"""Where moto differs from AWS in these services."""

from lab.account import Account
from lab.estates.workloads.repairs import data, learning, services


def repair(account: Account) -> None:
    data.repair(account.gateway)
    learning.repair(account.gateway)
    services.repair(account.gateway, account.id)
