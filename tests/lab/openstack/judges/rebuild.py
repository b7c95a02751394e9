"""Applies generated code to an empty project, and compares the APIs' replies with the original's."""

import json
import re
from collections.abc import Iterator

from lab import Json
from lab.judges import files
from lab.judges.plan import apply
from lab.openstack.imported import Imported
from lab.openstack.judges import replies
from lab.openstack.judges.code import ID
from lab.openstack.project import USERS, Access

# By type, what the cloud assigns besides the id, and other resources can refer to.
IDENTIFYING = {"openstack_networking_floatingip_v2": ("address",), "openstack_lb_loadbalancer_v2": ("vip_address",)}


class Rebuild:
    def __init__(self, source: Imported, target: Access) -> None:
        self._source, self.access = source, target
        self.root = files.copy(source.root, target.work / "rebuilt")
        (self.root / "imports.tf").unlink()
        variables = {"project_id": target.project.id, **source.recipe.variables}
        (self.root / "target.auto.tfvars.json").write_text(json.dumps(variables))
        self._unbuildable = {f"openstack_{kind}" for kind in source.recipe.unbuildable}
        changes = [change for change in source.plan.changes if change["type"] not in self._unbuildable]
        self.targets = [f"-target={change['address']}" for change in changes if self._unbuildable]
        apply(target, self.root, "-parallelism=40", *self.targets)

        state = json.loads(target.must("terraform", "show", "-json", cwd=self.root))
        rebuilt = {own["address"]: own["values"] for own in _resources(state["values"]["root_module"])}
        one, other = source.estate.project, target.project
        self._renamed = {one.id: other.id, one.name: other.name}
        self._renamed |= {one.client(user).user_id: other.client(user).user_id for user in USERS}
        for change in changes:
            old, new = change["change"]["before"], rebuilt[change["address"]]
            self._renamed |= dict(zip(ID.findall(old["id"]), ID.findall(new["id"]), strict=False))
            self._renamed |= {old[name]: new[name] for name in IDENTIFYING.get(change["type"], ())}
        self._old = re.compile(rf"(?:{'|'.join(map(re.escape, self._renamed))})(?!\d)")

    def rename(self, text: str) -> str:
        """With the new project's ids in place of the old one's."""
        return self._old.sub(lambda found: self._renamed[found[0]], text)

    def differences(self) -> list[str]:
        estate = self._source.estate
        reads = {entry: own for entry, own in estate.reads.items() if entry.type not in self._unbuildable}
        old = replies.read(estate.api, reads)
        new = replies.read(self.access.project.client(estate.user), reads, self.rename)
        return replies.refused(old) + replies.differences(old, new, self.rename, self._source.recipe.assigned)


def _resources(module: Json) -> Iterator[Json]:
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from _resources(child)
