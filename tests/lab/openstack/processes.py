"""Starts and stops the services, each as one process."""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import requests

from lab import tools
from lab.openstack import offer, services
from lab.openstack.client import direct_session
from lab.openstack.inside import migrations
from lab.workplace import PATIENCE_SECONDS

URLS = "urls.json"  # written last, so it shows that a lab is ready
INSIDE = "lab.openstack.inside"
_SOURCES = b"".join(Path(str(module.__file__)).read_bytes() for module in (migrations, services))
MIGRATED = tools.OPENSTACK / "migrated" / hashlib.sha256(_SOURCES).hexdigest()[:12]


def start(state: Path) -> None:
    """The services outlive this process. Every port listens at once, so a caller waits for a service that starts."""
    if not tools.OPENSTACK.exists():
        raise RuntimeError(f"{tools.OPENSTACK} is missing: run scripts/tools")
    if any((state / service).exists() for service in services.SERVICES):
        raise RuntimeError(f"{state} already holds a lab: stop it and delete the folder, or name another")
    sockets = {service: socket.create_server(("127.0.0.1", 0), backlog=1024) for service in services.SERVICES}
    urls = {service: f"http://127.0.0.1:{own.getsockname()[1]}" for service, own in sockets.items()}
    registered = threading.Event()

    def bring_up(service: str) -> None:
        folder = state / service
        try:
            with sockets[service] as listening:
                services.configure(service, folder, urls)
                _migrate(folder)
                if service == "nova":  # it looks for Placement in the catalogue as it starts
                    registered.wait()
                _spawn(folder, "serve", listening.fileno())
            _await_answer(folder, urls[service])
            if service == "keystone":
                offer.register(urls)
        finally:
            if service == "keystone":
                registered.set()

    with ThreadPoolExecutor(len(urls)) as pool:
        try:
            list(pool.map(bring_up, urls))
            offer.provide(urls)
        except BaseException:
            pool.shutdown()  # so that none starts afterwards
            stop(state)
            raise
    (state / URLS).write_text(json.dumps(urls, indent=2))


def running(state: Path) -> dict[str, int]:
    """By service, the ids of the processes that `start` began there. An id that was used again is left out."""
    found = {}
    for path in sorted(state.glob("*/pid")):
        with suppress(OSError, ValueError):
            process = Path("/proc", str(int(path.read_text())))
            if (process / "cwd").samefile(path.parent) and INSIDE in (process / "cmdline").read_text():
                found[path.parent.name] = int(process.name)
    return found


def stop(state: Path) -> None:
    for process in running(state).values():
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    (state / URLS).unlink(missing_ok=True)


def _spawn(folder: Path, command: str, *descriptors: int) -> subprocess.Popen[bytes]:
    env = {
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], "http://127.0.0.1:1"),
        **dict.fromkeys(["OS_CINDER_DISABLE_EVENTLET_PATCHING", "OS_NOVA_DISABLE_EVENTLET_PATCHING"], "true"),
        "NO_PROXY": "127.0.0.1",
        "EVENTLET_NO_GREENDNS": "yes",
        "HOME": str(folder),
        "PATH": os.defpath,
        "PYTHONPATH": str(tools.REPOSITORY / "tests"),
        "PYTHONWARNINGS": "ignore",
        "UNCLICK_DEV_TOOLS": str(tools.HOME),
    }
    python = str(tools.OPENSTACK / "bin/python")
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(
            [python, "-P", "-u", "-m", INSIDE, command, folder.name, *map(str, descriptors)],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=descriptors,
            start_new_session=True,
        )
    (folder / "pid").write_text(str(process.pid))
    return process


def _failure(folder: Path) -> RuntimeError:
    return RuntimeError(f"{folder.name} did not start. {folder / 'log'} ends:\n{(folder / 'log').read_text()[-3000:]}")


def _migrate(folder: Path) -> None:
    """The first lab leaves its empty databases with the tools, and later ones copy them."""
    if folder.name not in migrations.COMMANDS:
        return
    kept = MIGRATED / folder.name
    if kept.exists():
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        return
    if _spawn(folder, "migrate").wait():
        raise _failure(folder)
    MIGRATED.mkdir(parents=True, exist_ok=True)
    draft = Path(mkdtemp(dir=MIGRATED))
    for path in (path for pattern in migrations.RESULTS for path in folder.glob(pattern)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, draft / path.name)
    try:
        draft.rename(kept)
    except OSError:  # another lab was first
        shutil.rmtree(draft)


def _await_answer(folder: Path, url: str) -> None:
    try:
        direct_session().get(url, timeout=PATIENCE_SECONDS, allow_redirects=False)
    except requests.RequestException as error:
        raise _failure(folder) from error
