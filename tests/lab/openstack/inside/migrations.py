"""Makes a service's empty databases and keys. They name no port and no folder, so any lab can start from a copy."""

import importlib
import os
import sys
from multiprocessing import get_context
from pathlib import Path

from lab.openstack.services import PASSWORD, REGION, configuration_file

_OWNER = f"--keystone-user {os.getuid()} --keystone-group {os.getgid()}"
# The arguments of each run of `SERVICE-manage`.
COMMANDS = {
    "keystone": [
        "db_sync",
        f"fernet_setup {_OWNER}",
        f"credential_setup {_OWNER}",
        f"bootstrap --bootstrap-password {PASSWORD} --bootstrap-region-id {REGION}",
    ],
    "nova": [
        "api_db sync",
        "cell_v2 map_cell0 --database_connection sqlite:///cell0.sqlite",
        "cell_v2 create_cell --name cell1",
        "db sync",
    ],
    "glance": ["db sync"],
    "cinder": ["db sync"],
    "designate": ["database sync"],
    "heat": ["db_sync"],
}
RESULTS = ["*.sqlite", "fernet", "credential"]


def migrate(service: str) -> None:
    """A command reads its arguments once in a process, so each gets a fork, which need not import again."""
    manage = importlib.import_module(f"{service}.cmd.manage")
    for command in COMMANDS[service]:
        sys.argv = [f"{service}-manage", "--config-file", str(Path(configuration_file(service)).resolve())]
        sys.argv += command.split()
        child = get_context("fork").Process(target=lambda: sys.exit(manage.main()))
        child.start()
        child.join()
        if child.exitcode:
            sys.exit(f"`{service}-manage {command}` ended with status {child.exitcode}")
