"""Makes moto answer as AWS does for the platform's services."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lab import Json
from lab.account import Account
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered
from lab.repairs.databases import name_the_source


def repair(account: Account) -> None:
    gateway = account.gateway
    gateway.on("rds:DescribeDBClusterParameters", rewritten(name_the_source))
    gateway.on("redshift:DescribeClusters", rewritten(_make_available))
    gateway.on("firehose:DescribeDeliveryStream", rewritten(_fill_in_destinations))
    # moto keeps no tags for a consumer, and no policies for a cluster.
    gateway.on("kinesis:ListTagsForResource", canned(lambda _: {"Tags": []}))
    gateway.on("elasticmapreduce:Get*Policy", canned(lambda _: {}))
    gateway.on("kinesisanalytics:*Application", _complete_application)
    gateway.on("emr-serverless:CreateApplication", _take_any_case)
    gateway.on("emr-serverless:GetApplication", rewritten(_complete_serverless))
    gateway.on("elasticmapreduce:AddInstanceGroups", _name_new_groups)
    _list_what_was_made(gateway)
    _complete_connections(gateway)
    _keep_cache_groups(gateway)


def _make_available(_: Call, data: Json) -> None:
    """moto lacks the status that the provider waits for."""
    for cluster in data.get("Clusters", []):
        cluster["ClusterAvailabilityStatus"] = "Available"


def _complete_application(call: Call, send: Send) -> Reply:
    """moto leaves the name out, gives times as text, and never finishes starting."""
    reply = send(call)
    if reply.status >= 300:
        return reply
    own = {name: value for name, value in json.loads(reply.body)["ApplicationDetail"].items() if "Time" not in name}
    own |= {"ApplicationName": call.params["ApplicationName"], "ApplicationStatus": "READY"}
    own |= {"CreateTimestamp": 1.7e9, "LastUpdateTimestamp": 1.7e9}
    return replace(reply, body=json.dumps({"ApplicationDetail": own}).encode())


def _take_any_case(call: Call, send: Send) -> Reply:
    """moto knows an engine only in capitals."""
    return send(replace(call, body=json.dumps({**call.params, "type": call.params["type"].upper()}).encode()))


def _complete_serverless(_: Call, data: Json) -> None:
    """moto keeps no architecture, and starts an application at once."""
    data["application"] |= {"architecture": "X86_64", "state": "CREATED"}


def _name_new_groups(call: Call, send: Send) -> Reply:
    """moto does not return the ids of the groups that it adds."""
    cluster = call.params["JobFlowId"]
    headers = {name: value.replace(call.action, "ListInstanceGroups") for name, value in call.headers.items()}
    listing = replace(call, headers=headers).with_params({"ClusterId": cluster})

    def ids() -> set[str]:
        return {group["Id"] for group in json.loads(send(listing).body)["InstanceGroups"]}

    before = ids()
    send(call)
    return wire.encode(call, {"JobFlowId": cluster, "InstanceGroupIds": sorted(ids() - before)})


def _structures(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        for member in list(value.values()):
            yield from _structures(member)


def _fill_in_destinations(_: Call, data: Json) -> None:
    """moto returns only what it was given, and the provider expects the defaults."""
    defaults = {
        "BufferingHints": {"SizeInMBs": 5, "IntervalInSeconds": 300},
        "CompressionFormat": "UNCOMPRESSED",
        "EncryptionConfiguration": {"NoEncryptionConfig": "NoEncryption"},
        "CloudWatchLoggingOptions": {"Enabled": False},
    }
    (destination,) = data["DeliveryStreamDescription"]["Destinations"]
    for bucket in _structures(destination):
        if "BucketARN" in bucket:
            bucket |= defaults | bucket
    if extended := destination.get("ExtendedS3DestinationDescription"):
        extended.setdefault("S3BackupMode", "Disabled")
    if splunk := destination.get("SplunkDestinationDescription"):
        splunk.setdefault("BufferingHints", {"SizeInMBs": 5, "IntervalInSeconds": 60})


def _list_what_was_made(gateway: Gateway) -> None:
    """moto stores schemas, prepared statements and security configurations, and cannot list them."""
    schemas: list[Json] = []
    statements: list[Json] = []
    configurations: list[Json] = []

    def list_schemas(call: Call) -> Json:
        own = [schema for schema in schemas if schema["RegistryArn"] == call.params["RegistryId"]["RegistryArn"]]
        names = ("RegistryName", "SchemaName", "SchemaArn", "SchemaStatus")
        return {"Schemas": [{name: schema[name] for name in names} for schema in own]}

    def list_statements(call: Call) -> Json:
        own = [statement for statement in statements if statement["WorkGroup"] == call.params["WorkGroup"]]
        return {"PreparedStatements": [{"StatementName": statement["StatementName"]} for statement in own]}

    gateway.on("glue:CreateSchema", rewritten(lambda _, data: schemas.append(data)))
    gateway.on("glue:ListSchemas", canned(list_schemas))
    gateway.on("athena:CreatePreparedStatement", rewritten(lambda call, _: statements.append(call.params)))
    gateway.on("athena:ListPreparedStatements", canned(list_statements))
    gateway.on("elasticmapreduce:CreateSecurityConfiguration", rewritten(lambda _, data: configurations.append(data)))
    gateway.on(
        "elasticmapreduce:ListSecurityConfigurations", canned(lambda _: {"SecurityConfigurations": configurations})
    )


def _complete_connections(gateway: Gateway) -> None:
    """moto does not return a connection's type."""
    asked = remembered(gateway, "glue:CreateConnection", "ConnectionInput", "Name")

    def complete(_: Call, data: Json) -> None:
        for connection in data["ConnectionList"] if "ConnectionList" in data else [data["Connection"]]:
            connection["ConnectionType"] = asked[connection["Name"]]["ConnectionInput"]["ConnectionType"]

    gateway.on("glue:GetConnection*", rewritten(complete))


def _keep_cache_groups(gateway: Gateway) -> None:
    """moto gives a DAX cluster a security group that does not exist."""
    asked = remembered(gateway, "dax:CreateCluster", "ClusterName")

    def complete(_: Call, data: Json) -> None:
        for cluster in data["Clusters"]:
            own = asked[cluster["ClusterName"]]["SecurityGroupIds"]
            cluster["SecurityGroups"] = [{"SecurityGroupIdentifier": group, "Status": "active"} for group in own]

    gateway.on("dax:DescribeClusters", rewritten(complete))
