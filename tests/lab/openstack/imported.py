"""One import of an estate, with its plan and its first apply, shared by many tests."""

from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from lab.judges import files
from lab.judges.first_apply import FirstApply
from lab.judges.plan import Plan
from lab.openstack import rules
from lab.openstack.estate import Estate, Recipe
from lab.openstack.project import Access
from lab.product import Run, unclick
from lab.workplace import EnvChanges


def import_project(access: Access, *options: str, env: EnvChanges | None = None) -> Run:
    """Into `generated` in its folder. It must make no call that writes."""
    run = unclick(access, "import", "openstack", *options, out=access.work / "generated", env=env)
    assert [call.name for call in run.calls if call.writes] == []
    return run


class Imported:
    def __init__(self, estate: Estate, recipe: Recipe, access: Access) -> None:
        self.estate, self.recipe, self.access = estate, recipe, access
        self.run = unclick(access, "import", "openstack", *recipe.arguments, out=access.work / "generated")

    @property
    def root(self) -> Path:
        if not self.run.out.exists():
            raise RuntimeError(f"unclick ended with status {self.run.status} and wrote nothing:\n{self.run.stderr}")
        return self.run.out

    @property
    def code(self) -> str:
        return files.code(self.root)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.access, self.root)

    @cached_property
    def applied(self) -> FirstApply:
        return self.first_apply("terraform")

    def first_apply(self, program: str) -> FirstApply:
        """A write is refused, so that wrong code fails here and leaves the estate whole for other tests."""
        to = Path(mkdtemp(prefix=f"applied-{program}-", dir=self.access.work)) / "root"
        with self.access.gateway.during("*", rules.read_only):
            return FirstApply(self.access, self.root, to, program)
