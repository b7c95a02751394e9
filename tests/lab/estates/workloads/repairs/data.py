"""Repairs to Amazon MQ, MSK, MemoryDB and DMS."""

import json

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered


def repair(gateway: Gateway) -> None:
    gateway.on("mq:DescribeBroker", rewritten(_complete_broker))
    gateway.on("kafka:*Cluster*", rewritten(_settle_kafka))
    gateway.on("kafka:GetBootstrapBrokers", canned(_bootstrap_brokers))
    gateway.on("memorydb:DescribeClusters", rewritten(_name_the_engine))
    gateway.on("dms:*", rewritten(_settle_dms))
    _keep_subnets(gateway)


def _complete_broker(_: Call, broker: Json) -> None:
    """moto fills in no default. RabbitMQ keeps its users itself."""
    broker.setdefault("AuthenticationStrategy", "simple")
    if broker["EngineType"] == "RabbitMQ":
        broker.pop("Users", None)


def _settle_kafka(_: Call, data: Json) -> None:
    """moto's clusters are never ready, and hold placeholders where AWS has nothing."""
    for cluster in data.get("ClusterInfoList", [data["ClusterInfo"]] if "ClusterInfo" in data else []):
        cluster["State"] = "ACTIVE"
        del cluster["ActiveOperationArn"], cluster["StateInfo"]
        brokers = cluster.get("Provisioned", cluster)
        if software := brokers.get("CurrentBrokerSoftwareInfo"):
            brokers.setdefault("StorageMode", "LOCAL")
            brokers["CurrentBrokerSoftwareInfo"] = {"KafkaVersion": software["KafkaVersion"]}
        if not brokers.get("OpenMonitoring"):
            brokers.pop("OpenMonitoring", None)


def _bootstrap_brokers(call: Call) -> Json:
    """moto lacks the operation."""
    return {"BootstrapBrokerStringSaslIam": f"b-1.{call.params['clusterArn'][-12:]}.kafka.example.com:9098"}


def _name_the_engine(_: Call, data: Json) -> None:
    """moto predates Valkey and IPv6. The provider reads a topic only if its status is in capitals."""
    for cluster in data["Clusters"]:
        cluster |= {"Engine": "redis", "NetworkType": "ipv4", "IpDiscovery": "ipv4"}
        if "SnsTopicStatus" in cluster:
            cluster["SnsTopicStatus"] = "ACTIVE"


def _settle_dms(_: Call, data: Json) -> None:
    """moto's times are text, and nothing becomes ready. AWS has types in capitals, and names a task's logs."""
    for endpoint in data.get("Endpoints", []):
        endpoint.setdefault("SslMode", "none")
        endpoint |= {"Status": "active", "EndpointType": endpoint["EndpointType"].upper()}
    for task in data.get("ReplicationTasks", []):
        settings = json.loads(task["ReplicationTaskSettings"])
        settings["Logging"] |= {"CloudWatchLogGroup": "dms-tasks-copier", "CloudWatchLogStream": "dms-task-1"}
        task |= {"Status": "ready", "ReplicationTaskSettings": json.dumps(settings)}


def _keep_subnets(gateway: Gateway) -> None:
    """moto gives every replication subnet group the same made-up subnet."""
    asked = remembered(gateway, "dms:CreateReplicationSubnetGroup", "ReplicationSubnetGroupIdentifier")

    def restore(_: Call, data: Json) -> None:
        for group in data["ReplicationSubnetGroups"]:
            subnets = asked[group["ReplicationSubnetGroupIdentifier"]]["SubnetIds"]
            group["Subnets"] = [{"SubnetIdentifier": own} for own in subnets]

    gateway.on("dms:DescribeReplicationSubnetGroups", rewritten(restore))
