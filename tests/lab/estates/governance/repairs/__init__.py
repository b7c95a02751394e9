"""Where moto differs from AWS in the services of this estate."""

from lab.account import Account
from lab.estates.governance.repairs import backups, delivery, organization, security


def repair(account: Account) -> None:
    backups.repair(account.gateway)
    delivery.repair(account.gateway, account.id)
    organization.repair(account.gateway)
    security.repair(account.gateway, account.id)
