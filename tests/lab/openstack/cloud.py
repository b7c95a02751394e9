"""A running control plane, in which tests open projects."""

import hashlib
import json
import os
import pickle
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from lab.account import shared_env
from lab.openstack import authority, estates, processes
from lab.openstack.estate import Estate
from lab.openstack.gateway import Gateway
from lab.openstack.project import AUTHORITY, Access, Project, new_project

RUNNING_LAB = "UNCLICK_OPENSTACK_LAB"  # the variable that names the folder of a lab that is up


class Cloud:
    """`state` is the services' folder, and `work` is for what runs against them."""

    def __init__(self, state: Path, work: Path, cleanup: ExitStack) -> None:
        if not (state / processes.URLS).exists() or not processes.running(state):
            raise RuntimeError(f"no lab is running in {state}")
        self.urls: dict[str, str] = json.loads((state / processes.URLS).read_text())
        self._state, self._work, self._cleanup = state, work, cleanup
        self.shared_env = shared_env(work, work / "cache")

    def project(self, stem: str, *, has_own_domain: bool = False) -> Project:
        return new_project(self.urls, stem, has_own_domain=has_own_domain)

    def access(self, project: Project, user: str = "member", *, tls: bool = False) -> Access:
        """Its calls and its faults are its own."""
        work = Path(mkdtemp(prefix=f"{project.name}-", dir=self._work))
        gateway = Gateway(self.urls, authority.server_context(work / AUTHORITY) if tls else None)
        return Access(project, user, self._cleanup.enter_context(gateway.running()), work, self.shared_env)

    def estate(self, name: str) -> Estate:
        """A lab builds it once for each version of its source, so a test must leave it as it was."""
        here = Path(__file__).parent
        sources = [here / "estate.py", here / f"estates/{name}.py", *sorted(here.glob(f"estates/{name}/*.py"))]
        version = hashlib.sha256(b"".join(path.read_bytes() for path in sources if path.exists())).hexdigest()
        kept = self._state / "built" / f"{name}-{version[:12]}"
        if kept.exists():
            estate: Estate = pickle.loads(kept.read_bytes())
            return estate
        project = self.project(name, has_own_domain=estates.recipe(name).has_own_domain)
        estate = estates.build(name, project)
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(pickle.dumps(replace(estate, project=Project(self.urls, project.name, project.domain))))
        return estate


@contextmanager
def open_cloud(work: Path) -> Iterator[Cloud]:
    """It starts the services and stops them, unless the variable names a lab that is up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the services are stopped too
    running = os.environ.get(RUNNING_LAB)
    state = Path(running).resolve() if running else work / "services"
    with ExitStack() as cleanup:
        if not running:
            cleanup.callback(processes.stop, state)
            processes.start(state)
        yield Cloud(state, work, cleanup)
