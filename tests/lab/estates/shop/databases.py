"""The shop's database and cache."""

from lab.estates.shop.context import Shop, named, tags


def databases(shop: Shop) -> None:
    rds, cache = shop.aws("rds"), shop.aws("elasticache")
    name = named("db")
    rds.create_db_subnet_group(
        DBSubnetGroupName=name,
        DBSubnetGroupDescription="Private subnets",
        SubnetIds=shop.subnets["private"],
        Tags=tags("db"),
    )
    rds.create_db_parameter_group(
        DBParameterGroupName=name, DBParameterGroupFamily="postgres16", Description="Slow query log"
    )
    rds.modify_db_parameter_group(
        DBParameterGroupName=name,
        Parameters=[
            {"ParameterName": "log_min_duration_statement", "ParameterValue": "500", "ApplyMethod": "immediate"}
        ],
    )
    shop.db_host = rds.create_db_instance(
        DBInstanceIdentifier=name,
        DBName="shop",
        Engine="postgres",
        EngineVersion="16.3",
        DBInstanceClass="db.t3.micro",
        AllocatedStorage=20,
        StorageType="gp3",
        MasterUsername="shop",
        MasterUserPassword="CANARY-db-password",
        MultiAZ=False,
        DBSubnetGroupName=name,
        DBParameterGroupName=name,
        VpcSecurityGroupIds=[shop.groups["db"]],
        StorageEncrypted=True,
        KmsKeyId=shop.key_arn,
        BackupRetentionPeriod=7,
        PubliclyAccessible=False,
        Tags=tags("db"),
    )["DBInstance"]["Endpoint"]["Address"]
    for tf_type in ("aws_db_subnet_group", "aws_db_parameter_group", "aws_db_instance"):
        shop.record(tf_type, "db", name)

    name = named("cache")
    cache.create_cache_subnet_group(
        CacheSubnetGroupName=name, CacheSubnetGroupDescription="Private subnets", SubnetIds=shop.subnets["private"]
    )
    cache.create_cache_cluster(
        CacheClusterId=name,
        Engine="redis",
        EngineVersion="7.1",
        CacheNodeType="cache.t3.micro",
        NumCacheNodes=1,
        Port=6379,
        CacheSubnetGroupName=name,
        SecurityGroupIds=[shop.groups["db"]],
        Tags=tags("cache"),
    )
    for tf_type in ("aws_elasticache_subnet_group", "aws_elasticache_cluster"):
        shop.record(tf_type, "cache", name)
