"""A maker of connected thermostats: its devices, brokers, caches, models, live stream and staff desktops."""

from lab.estates.seed import Estate
from lab.estates.systems import System
from lab.estates.workloads import brokers, caches, devices, learning, media, metrics, migration, office
from lab.estates.workloads.repairs import repair
from lab.estates.workloads.site import build_site


def fill(estate: Estate) -> None:
    site = build_site(estate)
    for subject in (brokers, caches, devices, learning, media, metrics, migration, office):
        subject.fill(estate, site)


NO_PASSWORD = "it needs a password, which AWS never returns"
NO_DIRECTORY = "it needs the directory"

SYSTEM = System(
    fill,
    repair,
    unbuildable={
        "aws_directory_service_directory": NO_PASSWORD,
        "aws_directory_service_log_subscription": NO_DIRECTORY,
        "aws_workspaces_directory": NO_DIRECTORY,
        "aws_workspaces_workspace": NO_DIRECTORY,
    },
    unplaced=["aws_iot_thing: thingTypeName is"],
)
