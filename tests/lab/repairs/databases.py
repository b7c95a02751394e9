"""Repairs to RDS and ElastiCache."""

from itertools import cycle

from lab import Json
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import users_parameters


def repair(gateway: Gateway, account_id: str) -> None:
    CacheParameterGroups(account_id).serve(gateway)
    gateway.on("rds:DescribeOptionGroups", _list_option_groups)
    gateway.on("rds:DescribeDBParameters", rewritten(name_the_source))
    gateway.on("rds:DescribeDBClusters", rewritten(_drop_what_aurora_lacks))
    gateway.on("elasticache:DescribeReplicationGroups", rewritten(_place_nodes_in_region))
    _add_member_clusters(gateway)


def _list_option_groups(call: Call, send: Send) -> Reply:
    """moto fails when no name is given, and when there is no group to list."""
    if "OptionGroupName" in call.params:
        return send(call)
    reply = send(call.with_params({**call.params, "OptionGroupName": ""}))
    return wire.encode(call, {"OptionGroupsList": []}) if b"OptionGroupNotFound" in reply.body else reply


def name_the_source(_: Call, data: Json) -> None:
    """moto keeps only what users set, and does not say so. A refresh passes over a parameter that has no source."""
    for parameter in data["Parameters"]:
        parameter["Source"] = "user"


def _drop_what_aurora_lacks(_: Call, data: Json) -> None:
    for cluster in data["DBClusters"]:
        cluster.pop("StorageType", None)
        if not cluster["StorageEncrypted"]:
            cluster.pop("KmsKeyId", None)
        if cluster["EngineMode"] != "serverless":
            cluster.pop("ScalingConfigurationInfo", None)


def _place_nodes_in_region(call: Call, data: Json) -> None:
    for group in data["ReplicationGroups"]:
        for shard in group["NodeGroups"]:
            for node, zone in zip(shard["NodeGroupMembers"], cycle("ac")):
                node["PreferredAvailabilityZone"] = call.region + zone


class CacheParameterGroups:
    """moto has none of these operations."""

    def __init__(self, account_id: str) -> None:
        self._account_id = account_id
        self._groups: dict[tuple[str, str], Json] = {}  # by region and name
        self._parameters: dict[tuple[str, str], list[Json]] = {}

    def serve(self, gateway: Gateway) -> None:
        gateway.on("elasticache:CreateCacheParameterGroup", canned(self._create))
        gateway.on("elasticache:ModifyCacheParameterGroup", canned(self._modify))
        gateway.on("elasticache:DescribeCacheParameterGroups", self._describe)
        gateway.on("elasticache:DescribeCacheParameters", canned(self._describe_parameters))
        gateway.on("elasticache:ListTagsForResource", canned(lambda _: {"TagList": []}), about=":parametergroup:")

    def _group(self, region: str, name: str, description: str, family: str = "redis7") -> Json:
        return {
            "CacheParameterGroupName": name,
            "CacheParameterGroupFamily": family,
            "Description": description,
            "IsGlobal": False,
            "ARN": f"arn:aws:elasticache:{region}:{self._account_id}:parametergroup:{name}",
        }

    def _create(self, call: Call) -> Json:
        name, family = call.params["CacheParameterGroupName"], call.params["CacheParameterGroupFamily"]
        self._groups[call.region, name] = self._group(call.region, name, call.params["Description"], family)
        return {"CacheParameterGroup": self._groups[call.region, name]}

    def _modify(self, call: Call) -> Json:
        name = call.params["CacheParameterGroupName"]
        self._parameters[call.region, name] = users_parameters(call)
        return {"CacheParameterGroupName": name}

    def _describe(self, call: Call, _: Send) -> Reply:
        groups = [self._group(call.region, "default.redis7", "Default parameter group for redis7")]
        groups += [group for (region, _name), group in self._groups.items() if region == call.region]
        if name := call.params.get("CacheParameterGroupName"):
            groups = [group for group in groups if group["CacheParameterGroupName"] == name]
        if not groups:
            return wire.error(call, 404, "CacheParameterGroupNotFound", f"CacheParameterGroup {name} not found.")
        return wire.encode(call, {"CacheParameterGroups": groups})

    def _describe_parameters(self, call: Call) -> Json:
        return {"Parameters": self._parameters.get((call.region, call.params["CacheParameterGroupName"]), [])}


def _add_member_clusters(gateway: Gateway) -> None:
    """AWS lists each node of a replication group as a cluster, where the provider reads the group's settings."""
    members: list[tuple[str, Json]] = []

    def remember(call: Call, data: Json) -> None:
        group = data["ReplicationGroup"]
        members.extend((call.region, _member(call, group, name)) for name in group["MemberClusters"])

    def describe(call: Call, send: Send) -> Reply:
        here = [member for region, member in members if region == call.region]
        if "CacheClusterId" not in call.params:
            return rewritten(lambda _, data: data.setdefault("CacheClusters", []).extend(here))(call, send)
        found = [member for member in here if member["CacheClusterId"] == call.params["CacheClusterId"]]
        return wire.encode(call, {"CacheClusters": found}) if found else send(call)

    gateway.on("elasticache:CreateReplicationGroup", rewritten(remember))
    gateway.on("elasticache:DescribeCacheClusters", describe)


def _member(call: Call, group: Json, name: str) -> Json:
    same = ("Engine", "CacheNodeType", "CacheSubnetGroupName", "PreferredMaintenanceWindow", "ReplicationGroupId")
    return {
        **{key: call.params[key] for key in same},
        "CacheClusterId": name,
        "ARN": f"{group['ARN'].partition(':replicationgroup:')[0]}:cluster:{name}",
        "CacheClusterStatus": "available",
        "EngineVersion": f"{call.params['EngineVersion']}.0",
        "NumCacheNodes": 1,
        "AutoMinorVersionUpgrade": True,
        "AtRestEncryptionEnabled": False,
        "TransitEncryptionEnabled": False,
        "CacheParameterGroup": {"CacheParameterGroupName": call.params["CacheParameterGroupName"]},
        "SecurityGroups": [{"SecurityGroupId": id_, "Status": "active"} for id_ in call.listed("SecurityGroupIds")],
    }
