"""An Aurora cluster, a MySQL instance with an option group, and a Redis replication group."""

from lab.estates.seed import Estate, Network


def build(estate: Estate, network: Network, group: str) -> None:
    estate.aws("rds").create_db_subnet_group(
        DBSubnetGroupName=estate.record("aws_db_subnet_group", "data", "data"),
        DBSubnetGroupDescription="Backend subnets",
        SubnetIds=network.subnets,
    )
    _aurora(estate, group)
    _mysql(estate, group)
    _redis(estate, network, group)


def _aurora(estate: Estate, group: str) -> None:
    rds = estate.aws("rds")
    engine = {"Engine": "aurora-postgresql", "EngineVersion": "16.4", "DBSubnetGroupName": "data"}
    cluster = estate.record("aws_rds_cluster", "ledger", "ledger")
    rds.create_db_cluster(
        DBClusterIdentifier=cluster,
        DatabaseName="ledger",
        MasterUsername="ledger",
        MasterUserPassword="CANARY-cluster-password",
        VpcSecurityGroupIds=[group],
        BackupRetentionPeriod=14,
        DBClusterParameterGroupName="default.aurora-postgresql16",
        **engine,
    )
    rds.create_db_instance(
        DBInstanceIdentifier=estate.record("aws_rds_cluster_instance", "ledger", "ledger-1"),
        DBClusterIdentifier=cluster,
        DBInstanceClass="db.r6g.large",
        PromotionTier=1,
        PubliclyAccessible=False,
        **engine,
    )


def _mysql(estate: Estate, group: str) -> None:
    rds = estate.aws("rds")
    options = estate.record("aws_db_option_group", "audit", "audit")
    rds.create_option_group(
        OptionGroupName=options, EngineName="mysql", MajorEngineVersion="8.0", OptionGroupDescription="Audit log"
    )
    audit = {
        "OptionName": "MARIADB_AUDIT_PLUGIN",
        "OptionSettings": [{"Name": "SERVER_AUDIT_EVENTS", "Value": "CONNECT"}],
    }
    rds.modify_option_group(OptionGroupName=options, OptionsToInclude=[audit], ApplyImmediately=True)

    instance = estate.record("aws_db_instance", "crm", "crm")
    rds.create_db_instance(
        DBInstanceIdentifier=instance,
        Engine="mysql",
        EngineVersion="8.0.39",
        DBInstanceClass="db.t3.micro",
        AllocatedStorage=20,
        StorageType="gp3",
        MasterUsername="crm",
        MasterUserPassword="CANARY-mysql-password",
        DBSubnetGroupName="data",
        OptionGroupName=options,
        VpcSecurityGroupIds=[group],
        PubliclyAccessible=False,
    )
    rds.create_event_subscription(
        SubscriptionName=estate.record("aws_db_event_subscription", "failures", "failures"),
        SnsTopicArn=estate.topic("database-events"),
        SourceType="db-instance",
        SourceIds=[instance],
        EventCategories=["failover", "failure"],
        Enabled=True,
    )


def _redis(estate: Estate, network: Network, group: str) -> None:
    cache = estate.aws("elasticache")
    name = "sessions"
    cache.create_cache_subnet_group(
        CacheSubnetGroupName=name, CacheSubnetGroupDescription="Backend subnets", SubnetIds=network.subnets
    )
    cache.create_cache_parameter_group(
        CacheParameterGroupName=name, CacheParameterGroupFamily="redis7", Description="Evicts old sessions"
    )
    cache.modify_cache_parameter_group(
        CacheParameterGroupName=name,
        ParameterNameValues=[{"ParameterName": "maxmemory-policy", "ParameterValue": "allkeys-lru"}],
    )
    cache.create_replication_group(
        ReplicationGroupId=name,
        ReplicationGroupDescription="Login sessions",
        Engine="redis",
        EngineVersion="7.1",
        CacheNodeType="cache.t3.micro",
        NumNodeGroups=1,
        ReplicasPerNodeGroup=1,
        AutomaticFailoverEnabled=True,
        Port=6379,
        CacheSubnetGroupName=name,
        CacheParameterGroupName=name,
        SecurityGroupIds=[group],
        SnapshotRetentionLimit=3,
        SnapshotWindow="02:00-03:00",
        PreferredMaintenanceWindow="sun:05:00-sun:06:00",
    )
    for kind in ("subnet", "parameter", "replication"):
        estate.record(f"aws_elasticache_{kind}_group", name, name)
    estate.left_out["member cluster"] = f"{name}-001"
