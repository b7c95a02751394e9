"""Snapshots and their schedules, a cluster's parameters, and the ways into a file system."""

from lab import Json
from lab.estates.canned.replies import ONCE, answer, some
from lab.estates.seed import Estate, allow, pairs, policy
from lab.gateway.messages import Call
from lab.gateway.rules import rewritten


def build(estate: Estate) -> None:
    _databases(estate)
    _warehouse(estate)
    _volume_snapshots(estate)
    _file_system(estate)


def _databases(estate: Estate) -> None:
    taken = {"SnapshotType": "manual", "Status": "available", "SnapshotCreateTime": ONCE, "AllocatedStorage": 20}
    snapshot = {
        "DBSnapshotIdentifier": estate.record("aws_db_snapshot", "orders", "orders-before-upgrade"),
        "DBSnapshotArn": estate.arn("rds", "snapshot:orders-before-upgrade"),
        "DBInstanceIdentifier": "orders",
        "Engine": "postgres",
    }
    answer(estate, "rds:DescribeDBSnapshots", DBSnapshots=[snapshot | taken])
    shared = [{"AttributeName": "restore", "AttributeValues": ["999988887777"]}]
    answer(estate, "rds:DescribeDBSnapshotAttributes", DBSnapshotAttributesResult={"DBSnapshotAttributes": shared})
    snapshot = {
        "DBClusterSnapshotIdentifier": estate.record("aws_db_cluster_snapshot", "ledger", "ledger-year-end"),
        "DBClusterSnapshotArn": estate.arn("rds", "cluster-snapshot:ledger-year-end"),
        "DBClusterIdentifier": "ledger",
        "Engine": "aurora-postgresql",
    }
    answer(estate, "rds:DescribeDBClusterSnapshots", DBClusterSnapshots=[snapshot | taken])
    private = {"DBClusterSnapshotAttributes": [{"AttributeName": "restore", "AttributeValues": []}]}
    answer(estate, "rds:DescribeDBClusterSnapshotAttributes", DBClusterSnapshotAttributesResult=private)

    group = {
        "DBClusterParameterGroupName": estate.record("aws_rds_cluster_parameter_group", "ledger", "ledger"),
        "DBClusterParameterGroupArn": estate.arn("rds", "cluster-pg:ledger"),
        "DBParameterGroupFamily": "aurora-postgresql16",
        "Description": "Only over TLS",
    }
    answer(estate, "rds:DescribeDBClusterParameterGroups", DBClusterParameterGroups=[group])
    forced = {"ParameterName": "rds.force_ssl", "ParameterValue": "1", "Source": "user", "ApplyMethod": "immediate"}
    answer(estate, "rds:DescribeDBClusterParameters", Parameters=[forced])
    answer(estate, "rds:ListTagsForResource", TagList=[])


def _warehouse(estate: Estate) -> None:
    cluster = estate.record("aws_redshift_cluster", "facts", "facts")
    login = {"MasterUsername": "analyst", "MasterUserPassword": "CANARY-facts-Passw0rd", "Encrypted": True}
    size = {"NodeType": "ra3.large", "ClusterType": "multi-node", "NumberOfNodes": 2}
    upkeep = {"PreferredMaintenanceWindow": "sat:04:00-sat:04:30", "AllowVersionUpgrade": True}
    estate.aws("redshift").create_cluster(ClusterIdentifier=cluster, DBName="facts", **login, **size, **upkeep)
    schedule = {
        "ScheduleIdentifier": estate.record("aws_redshift_snapshot_schedule", "twice", "twice-a-day"),
        "ScheduleDefinitions": ["rate(12 hours)"],
        "AssociatedClusters": [{"ClusterIdentifier": cluster, "ScheduleAssociationState": "ACTIVE"}],
    }
    answer(estate, "redshift:DescribeSnapshotSchedules", SnapshotSchedules=[schedule])

    def scheduled(_: Call, reply: Json) -> None:
        for own in reply["Clusters"]:
            own["SnapshotScheduleIdentifier"] = "twice-a-day"

    estate.account.gateway.on("redshift:DescribeClusters", rewritten(scheduled))
    estate.record("aws_redshift_snapshot_schedule_association", "facts", "facts/twice-a-day")
    subscription = {
        "CustomerAwsId": estate.account.id,
        "CustSubscriptionId": estate.record("aws_redshift_event_subscription", "errors", "facts-errors"),
        "SnsTopicArn": estate.topic("warehouse-events"),
        "Status": "active",
        "SourceType": "cluster",
        "SourceIdsList": [cluster],
        "Severity": "ERROR",
        "Enabled": True,
    }
    answer(estate, "redshift:DescribeEventSubscriptions", EventSubscriptionsList=[subscription])


def _volume_snapshots(estate: Estate) -> None:
    own = estate.record("aws_dlm_lifecycle_policy", "nightly", "policy-0a1b2c3d4e5f67890")
    nightly = {"Interval": 24, "IntervalUnit": "HOURS", "Times": ["02:00"], "Location": "CLOUD"}
    details = {
        "PolicyType": "EBS_SNAPSHOT_MANAGEMENT",
        "PolicyLanguage": "STANDARD",
        "ResourceTypes": ["VOLUME"],
        "ResourceLocations": ["CLOUD"],
        "TargetTags": pairs({"Backup": "nightly"}),
        "Schedules": [{"Name": "nightly", "CopyTags": True, "CreateRule": nightly, "RetainRule": {"Count": 7}}],
    }
    whole = {
        "PolicyId": own,
        "PolicyArn": estate.arn("dlm", f"policy/{own}"),
        "Description": "Nightly snapshots",
        "State": "ENABLED",
        "ExecutionRoleArn": estate.role("nightly-snapshots", "dlm"),
        "PolicyDetails": details,
    }
    answer(estate, "dlm:GetLifecyclePolicies", Policies=[some(whole, "PolicyId", "Description", "State")])
    answer(estate, "dlm:GetLifecyclePolicy", Policy=whole)


def _file_system(estate: Estate) -> None:
    created = estate.aws("efs").create_file_system(CreationToken="shared", Tags=pairs({"Name": "shared"}))
    own = estate.record("aws_efs_file_system", "shared", created["FileSystemId"])
    root = {"Path": "/reports", "CreationInfo": {"OwnerUid": 1000, "OwnerGid": 1000, "Permissions": "0750"}}
    point = {
        "AccessPointId": estate.record("aws_efs_access_point", "reports", "fsap-0f1e2d3c4b5a69788"),
        "AccessPointArn": estate.arn("elasticfilesystem", "access-point/fsap-0f1e2d3c4b5a69788"),
        "FileSystemId": own,
        "Name": "reports",
        "Tags": pairs({"Name": "reports"}),
        "PosixUser": {"Uid": 1000, "Gid": 1000},
        "RootDirectory": root,
        "OwnerId": estate.account.id,
        "LifeCycleState": "available",
    }
    answer(estate, "elasticfilesystem:DescribeAccessPoints", AccessPoints=[point])
    mount = allow("elasticfilesystem:ClientMount", "*", Principal={"AWS": "*"})
    text = policy(mount | {"Condition": {"Bool": {"aws:SecureTransport": "true"}}})
    answer(estate, "elasticfilesystem:DescribeFileSystemPolicy", FileSystemId=own, Policy=text)
    estate.record("aws_efs_file_system_policy", "shared", own)
