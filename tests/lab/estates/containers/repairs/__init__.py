"""Where moto differs from AWS in the platform's services."""

from lab.account import Account
from lab.estates.containers.repairs import clusters, ec2, releases, ssm


def repair(account: Account) -> None:
    for subject in (clusters, ec2, releases, ssm):
        subject.repair(account)
