"""The estates that cover a family of services each. They bring their own repairs, and say what is expected of them."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, field

from lab.account import REGION, Account
from lab.estates.seed import Estate


@dataclass(frozen=True)
class System:
    fill: Callable[[Estate], None]
    repair: Callable[[Account], None]  # for the account that is rebuilt into, too
    # By type, why `terraform apply` cannot make it here. What depends on one must be named too.
    unbuildable: dict[str, str] = field(default_factory=dict)
    # By type, the settings that AWS picks afresh in a new account, or that the emulator does not keep.
    not_rebuilt: dict[str, set[str]] = field(default_factory=dict)
    # As `TYPE: PATH is`, the settings that the report names as having no CloudFormation property.
    unplaced: list[str] = field(default_factory=list)
    # By the start of a warning of cfn-lint, why it is right.
    justified: dict[str, str] = field(default_factory=dict)
    # By reason, globs for `FORMAT lacks TYPE PATH`: settings that only the other format has to write.
    differences: dict[str, list[str]] = field(default_factory=dict)
    # As `TYPE.PATH`, what AWS never returns and the provider's import makes up.
    invented: list[str] = field(default_factory=list)
    region: str = REGION

    def build(self, account: Account) -> Estate:
        self.repair(account)
        estate = Estate(account)
        self.fill(estate)
        estate.named = sorted({entry.type for entry in estate.manifest})
        estate.justified = list(self.justified)
        estate.differences = [glob for globs in self.differences.values() for glob in globs]
        estate.invented = self.invented
        return estate


def system(name: str) -> System:
    found: System = importlib.import_module(f"lab.estates.{name}").SYSTEM
    return found
