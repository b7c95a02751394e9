"""Repairs to Redshift."""

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import users_parameters


def repair(gateway: Gateway) -> None:
    gateway.on("redshift:DescribeClusters", rewritten(_complete_clusters))
    _keep_parameters(gateway)


def _complete_clusters(_: Call, data: Json) -> None:
    """The provider fails without the first two, and tells a cluster's type from its nodes."""
    for cluster in data.get("Clusters", []):
        count = cluster["NumberOfNodes"]
        roles = ["SHARED"] if count == 1 else ["LEADER", *(f"COMPUTE-{number}" for number in range(count))]
        cluster |= {
            "AvailabilityZoneRelocationStatus": "disabled",
            "MultiAZ": "Disabled",
            "ClusterNodes": [{"NodeRole": role} for role in roles],
            "ClusterSecurityGroups": [],
            "MaintenanceTrackName": "current",
            "ManualSnapshotRetentionPeriod": -1,
        }


def _keep_parameters(gateway: Gateway) -> None:
    """moto cannot change a parameter, and lists the defaults even when asked for the user's."""
    changed: dict[tuple[str, str], list[Json]] = {}  # by region and group

    def modify(call: Call) -> Json:
        group = call.params["ParameterGroupName"]
        changed[call.region, group] = users_parameters(call)
        return {"ParameterGroupName": group}

    def describe(call: Call) -> Json:
        return {"Parameters": changed.get((call.region, call.params["ParameterGroupName"]), [])}

    gateway.on("redshift:ModifyClusterParameterGroup", canned(modify))
    gateway.on("redshift:DescribeClusterParameters", canned(describe))
