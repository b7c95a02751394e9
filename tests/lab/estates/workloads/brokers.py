"""Amazon MQ for the factory's orders, and Kafka for what the devices report."""

import base64

from lab.estates.seed import Estate, allow, policy, principal
from lab.estates.workloads.site import TAGS, Site

ACTIVEMQ_XML = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<broker xmlns="http://activemq.apache.org/schema/core" schedulerSupport="true">
  <plugins>
    <statisticsBrokerPlugin/>
  </plugins>
</broker>
"""


def fill(estate: Estate, site: Site) -> None:
    _message_brokers(estate, site)
    _kafka(estate, site)


def _message_brokers(estate: Estate, site: Site) -> None:
    mq = estate.aws("mq")
    engine = {"EngineType": "ActiveMQ", "EngineVersion": "5.18"}
    scheduler = mq.create_configuration(Name="scheduler", **engine)["Id"]
    estate.record("aws_mq_configuration", "scheduler", scheduler)
    data = base64.b64encode(ACTIVEMQ_XML.encode()).decode()
    mq.update_configuration(ConfigurationId=scheduler, Data=data, Description="Delayed delivery")
    common = {
        "AuthenticationStrategy": "simple",
        "AutoMinorVersionUpgrade": True,
        "HostInstanceType": "mq.m5.large",
        "MaintenanceWindowStartTime": {"DayOfWeek": "TUESDAY", "TimeOfDay": "02:00", "TimeZone": "UTC"},
        "PubliclyAccessible": False,
        "SecurityGroups": [site.group],
    }
    orders = mq.create_broker(
        BrokerName="orders",
        Configuration={"Id": scheduler, "Revision": 2},
        DeploymentMode="ACTIVE_STANDBY_MULTI_AZ",
        Logs={"General": True},
        StorageType="efs",
        SubnetIds=site.network.subnets,
        Tags=TAGS,
        Users=[{"Username": "factory", "Password": "CANARY-mq-password", "ConsoleAccess": True, "Groups": ["lines"]}],
        **engine,
        **common,
    )
    estate.record("aws_mq_broker", "orders", orders["BrokerId"])
    jobs = mq.create_broker(
        BrokerName="jobs",
        DeploymentMode="SINGLE_INSTANCE",
        EngineType="RabbitMQ",
        EngineVersion="3.13",
        StorageType="ebs",
        SubnetIds=site.network.subnets[:1],
        Users=[{"Username": "admin", "Password": "CANARY-rabbit-password"}],
        **common,
    )
    broker = mq.describe_broker(BrokerId=estate.record("aws_mq_broker", "jobs", jobs["BrokerId"]))
    estate.left_out["jobs-configuration"] = broker["Configurations"]["Current"]["Id"]


def _kafka(estate: Estate, site: Site) -> None:
    kafka = estate.aws("kafka")
    logs = {"CloudWatchLogs": {"Enabled": True, "LogGroup": estate.log_group("/msk/readings")}}
    readings = kafka.create_cluster(
        ClusterName="readings",
        KafkaVersion="3.6.0",
        NumberOfBrokerNodes=2,
        BrokerNodeGroupInfo={
            "BrokerAZDistribution": "DEFAULT",
            "ClientSubnets": site.network.subnets,
            "InstanceType": "kafka.m5.large",
            "SecurityGroups": [site.group],
            "StorageInfo": {"EbsStorageInfo": {"VolumeSize": 500}},
        },
        ClientAuthentication={"Sasl": {"Iam": {"Enabled": True}}},
        EncryptionInfo={"EncryptionInTransit": {"ClientBroker": "TLS", "InCluster": True}},
        EnhancedMonitoring="PER_BROKER",
        LoggingInfo={"BrokerLogs": {**logs, "S3": {"Enabled": True, "Bucket": site.bucket, "Prefix": "kafka/"}}},
        StorageMode="LOCAL",
        Tags=TAGS,
    )["ClusterArn"]
    estate.record("aws_msk_cluster", "readings", readings)
    statement = allow("kafka:CreateVpcConnection", readings, Principal=principal("firehose"))
    kafka.put_cluster_policy(
        ClusterArn=estate.record("aws_msk_cluster_policy", "readings", readings), Policy=policy(statement)
    )
    serverless = {
        "VpcConfigs": [{"SubnetIds": site.network.subnets, "SecurityGroupIds": [site.group]}],
        "ClientAuthentication": {"Sasl": {"Iam": {"Enabled": True}}},
    }
    alerts = kafka.create_cluster_v2(ClusterName="alerts", Serverless=serverless)
    estate.record("aws_msk_serverless_cluster", "alerts", alerts["ClusterArn"])
