"""Runs an OpenStack on loopback to work against by hand: `PYTHONPATH=tests python -m lab.openstack`."""

import argparse
import json
import os
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path

from lab import tools
from lab.openstack import estates, processes
from lab.openstack.cloud import RUNNING_LAB, Cloud
from lab.openstack.estate import Estate
from lab.openstack.project import OCTAVIA, TERRAFORMS, write_clouds


def prepare(state: Path, name: str) -> Path:
    """Writes the manifest of an estate, or of a new project, and a script that leads a shell there."""
    folder = state / "estates" / name
    folder.mkdir(parents=True, exist_ok=True)
    cloud = Cloud(state, folder, ExitStack())
    estate = cloud.estate(name) if name in estates.NAMES else Estate(cloud.project(name))
    made = [vars(entry) for entry in estate.manifest]
    manifest = {"project": estate.project.id, "resources": made, "left_out": estate.left_out, "secrets": estate.secrets}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2))
    variables = cloud.shared_env | write_clouds(estate.project, cloud.urls["keystone"], folder, estate.user)
    octavia = " ".join(map("=".join, OCTAVIA.items()))
    lines = [f"export {variable}={shlex.quote(value)}" for variable, value in variables.items()]
    lines += [f'export PATH={shlex.quote(str(tools.PROGRAMS))}:"$PATH"']
    lines += [f'{program}() {{ {octavia} command {program} "$@"; }}' for program in TERRAFORMS]
    (folder / "env.sh").write_text("\n".join(lines) + "\n")
    return folder / "env.sh"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.openstack", description=__doc__)
    default = os.environ.get(RUNNING_LAB) or tools.REPOSITORY / "target/openstack"
    parser.add_argument("--state", type=Path, default=default, help=f"the lab's folder, else ${RUNNING_LAB}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("up", help="start the services")
    commands.add_parser("down", help="stop them, and leave their logs")
    commands.add_parser("estate", help="build one, and print its script").add_argument("name", choices=estates.NAMES)
    commands.add_parser("project", help="make an empty project, and print its script").set_defaults(name="empty")
    options = parser.parse_args()
    state = options.state.resolve()
    try:
        if options.command == "up":
            processes.start(state)
            print(f"export {RUNNING_LAB}={shlex.quote(str(state))}")
        elif options.command == "down":
            processes.stop(state)
        else:
            print(prepare(state, options.name))
    except RuntimeError as error:
        sys.exit(f"error: {error}")


main()
