"""MemoryDB for each device's latest state, and the users of the caches."""

from lab.estates.seed import Estate
from lab.estates.workloads.site import TAG_LIST, Site


def fill(estate: Estate, site: Site) -> None:
    memory = estate.aws("memorydb")
    subnets = estate.record("aws_memorydb_subnet_group", "shadows", "shadows")
    memory.create_subnet_group(SubnetGroupName=subnets, Description="Both zones", SubnetIds=site.network.subnets)
    memory.create_cluster(
        ClusterName=estate.record("aws_memorydb_cluster", "shadows", "shadows"),
        Description="The latest state of each device",
        ACLName="open-access",
        NodeType="db.r7g.large",
        NumShards=2,
        NumReplicasPerShard=2,
        SecurityGroupIds=[site.group],
        SnapshotRetentionLimit=7,
        SnsTopicArn=site.topic,
        SubnetGroupName=subnets,
        Tags=TAG_LIST,
    )
    memory.create_user(
        UserName=estate.record("aws_memorydb_user", "ingest", "ingest"),
        AccessString="on ~device:* +@all",
        AuthenticationMode={"Type": "password", "Passwords": ["CANARY-memorydb-password"]},
    )

    cache = estate.aws("elasticache")
    cache.create_user(
        UserId=estate.record("aws_elasticache_user", "dashboard", "dashboard"),
        UserName="dashboard",
        Engine="redis",
        AccessString="on ~* -@all +@read",
        AuthenticationMode={"Type": "iam"},
        Tags=TAG_LIST,
    )
    cache.create_user(
        UserId=estate.record("aws_elasticache_user", "nobody", "nobody"),
        UserName="default",
        Engine="redis",
        AccessString="off -@all",
        NoPasswordRequired=True,
    )
