"""A Redshift cluster that logs to the bucket and copies its snapshots to another region."""

from lab.estates.data.context import Ground
from lab.estates.seed import Estate, allow, principal


def build(estate: Estate, ground: Ground) -> None:
    redshift, name = estate.aws("redshift"), "finance"
    redshift.create_cluster_subnet_group(
        ClusterSubnetGroupName=estate.record("aws_redshift_subnet_group", name, name),
        Description="Platform subnets",
        SubnetIds=ground.network.subnets,
    )
    redshift.create_cluster(
        ClusterIdentifier=estate.record("aws_redshift_cluster", name, name),
        NodeType="ra3.large",
        ClusterType="single-node",
        MasterUsername="finance",
        MasterUserPassword="CANARY-finance-Passw0rd",
        ClusterSubnetGroupName=name,
        VpcSecurityGroupIds=[ground.group],
        PreferredMaintenanceWindow="sat:04:00-sat:04:30",
        AutomatedSnapshotRetentionPeriod=7,
        AllowVersionUpgrade=True,
        Encrypted=False,
        PubliclyAccessible=False,
    )
    writes = allow("s3:PutObject", f"arn:aws:s3:::{ground.bucket}/audit/*", Principal=principal("redshift"))
    estate.bucket_policy("lake", ground.bucket, writes)
    redshift.enable_logging(
        ClusterIdentifier=estate.record("aws_redshift_logging", name, name),
        LogDestinationType="s3",
        BucketName=ground.bucket,
        S3KeyPrefix="audit/",
    )
    redshift.enable_snapshot_copy(
        ClusterIdentifier=estate.record("aws_redshift_snapshot_copy", name, name),
        DestinationRegion="us-west-2",
        RetentionPeriod=14,
    )
    redshift.create_snapshot_copy_grant(
        SnapshotCopyGrantName=estate.record("aws_redshift_snapshot_copy_grant", "inbound", "inbound"),
        KmsKeyId=ground.key,
    )
