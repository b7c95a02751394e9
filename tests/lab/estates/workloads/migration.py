"""DMS copies the old ERP's tables into the bucket."""

import json

from lab.estates.seed import Estate
from lab.estates.workloads.site import TAG_LIST, Site

EVERY_TABLE = {
    "rule-type": "selection",
    "rule-id": "1",
    "rule-name": "sales",
    "object-locator": {"schema-name": "sales", "table-name": "%"},
    "rule-action": "include",
}


def fill(estate: Estate, site: Site) -> None:
    dms = estate.aws("dms")
    subnets = estate.record("aws_dms_replication_subnet_group", "migration", "migration")
    dms.create_replication_subnet_group(
        ReplicationSubnetGroupIdentifier=subnets,
        ReplicationSubnetGroupDescription="Both zones",
        SubnetIds=site.network.subnets,
    )
    instance = dms.create_replication_instance(
        ReplicationInstanceIdentifier=estate.record("aws_dms_replication_instance", "copier", "copier"),
        ReplicationInstanceClass="dms.t3.medium",
        ReplicationSubnetGroupIdentifier=subnets,
        AllocatedStorage=100,
        AutoMinorVersionUpgrade=True,
        AvailabilityZone=f"{estate.region}a",
        EngineVersion="3.5.4",
        MultiAZ=False,
        PubliclyAccessible=False,
        VpcSecurityGroupIds=[site.group],
        Tags=TAG_LIST,
    )
    source = dms.create_endpoint(
        EndpointIdentifier=estate.record("aws_dms_endpoint", "erp", "erp"),
        EndpointType="source",
        EngineName="postgres",
        ServerName="erp.example.com",
        Port=5432,
        DatabaseName="erp",
        Username="replicator",
        Password="CANARY-erp-password",
        SslMode="require",
    )
    target = dms.create_endpoint(
        EndpointIdentifier=estate.record("aws_dms_s3_endpoint", "lake", "lake"),
        EndpointType="target",
        EngineName="s3",
        SslMode="none",
        S3Settings={
            "BucketName": site.bucket,
            "BucketFolder": "erp",
            "CompressionType": "GZIP",
            "CsvDelimiter": ",",
            "CsvRowDelimiter": "\\n",
            "DataFormat": "parquet",
            "EnableStatistics": True,
            "Rfc4180": True,
            "ServiceAccessRoleArn": estate.role("lake-writer", "dms"),
        },
    )
    dms.create_replication_task(
        ReplicationTaskIdentifier=estate.record("aws_dms_replication_task", "sales", "sales"),
        MigrationType="full-load",
        ReplicationInstanceArn=instance["ReplicationInstance"]["ReplicationInstanceArn"],
        SourceEndpointArn=source["Endpoint"]["EndpointArn"],
        TargetEndpointArn=target["Endpoint"]["EndpointArn"],
        TableMappings=json.dumps({"rules": [EVERY_TABLE]}),
        ReplicationTaskSettings=json.dumps({"Logging": {"EnableLogging": True}}),
    )
