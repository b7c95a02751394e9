"""Where moto differs from AWS in the website's services."""

from lab.account import Account
from lab.estates.website.repairs import cdn, files, lattice, mail, monitoring, storage


def repair(account: Account) -> None:
    cdn.repair(account.gateway)
    files.repair(account.gateway, account.id)
    lattice.repair(account.gateway, account.id)
    mail.repair(account.gateway)
    monitoring.repair(account.gateway, account.id)
    storage.repair(account.gateway, account.id)
