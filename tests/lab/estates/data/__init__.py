"""A data platform: orders in Aurora, clicks through Kinesis into a lake, and the tools that query them."""

from lab.estates.data import clusters, databases, lake, search, streams, warehouse
from lab.estates.data.context import lay_ground
from lab.estates.data.repairs import repair
from lab.estates.seed import Estate
from lab.estates.systems import System

CHECKPOINTS = ["checkpoint_interval", "checkpointing_enabled", "configuration_type", "min_pause_between_checkpoints"]


def fill(estate: Estate) -> None:
    ground = lay_ground(estate)
    for subject in (databases, warehouse, lake, streams, search, clusters):
        subject.build(estate, ground)


SYSTEM = System(
    fill,
    repair,
    unbuildable={"aws_opensearch_domain": "the provider waits ten minutes before it first looks at a new domain"},
    # AWS fills these in from the cluster, or with its defaults, and moto does not.
    not_rebuilt={
        "aws_glue_job": {"execution_property"},
        "aws_kinesisanalyticsv2_application": {
            f"application_configuration.flink_application_configuration.checkpoint_configuration.{name}"
            for name in CHECKPOINTS
        },
        "aws_neptune_cluster_instance": {"neptune_subnet_group_name"},
        "aws_rds_cluster": {"db_cluster_parameter_group_name"},
        "aws_rds_cluster_instance": {"db_subnet_group_name"},
    },
    differences={
        "CloudFormation has no type for it": [
            "cloudformation lacks aws_emr_block_public_access_configuration *",
            "cloudformation lacks aws_glue_resource_policy *",
            "cloudformation lacks aws_lakeformation_data_lake_settings *",
        ],
        "AWS's default, which the provider's differs from or which it always reads": [
            "cloudformation lacks aws_*_cluster_instance promotion_tier",
            "cloudformation lacks aws_glue_job execution_class",
            "cloudformation lacks aws_kinesis_firehose_delivery_stream *.parquet_ser_de.*",
            "cloudformation lacks aws_kinesis_firehose_delivery_stream *.compression_format",
        ],
        "the provider's default": [
            "terraform lacks aws_athena_workgroup *.EnforceWorkGroupConfiguration",
            "terraform lacks aws_docdb_event_subscription Enabled",
            "terraform lacks aws_emr_cluster Instances.KeepJobFlowAliveWhenNoSteps",
            "terraform lacks aws_emr_cluster VisibleToAllUsers",
            "terraform lacks aws_glue_* CatalogId",
            "terraform lacks aws_glue_connection *.ConnectionType",
            "terraform lacks aws_glue_crawler *.UpdateBehavior",
            "terraform lacks aws_glue_trigger *Logical*",
            "terraform lacks aws_glue_trigger StartOnCreation",
            "terraform lacks aws_kinesis_firehose_delivery_stream Splunk*.BufferingHints.*",
            "terraform lacks aws_kinesis_firehose_delivery_stream Splunk*.S3BackupMode",
            "terraform lacks aws_neptune_cluster_instance AutoMinorVersionUpgrade",
            "terraform lacks aws_redshift_cluster *.LogDestinationType",
        ],
        "AWS chooses it, and the provider has no argument": [
            "terraform lacks aws_kinesisanalyticsv2_application *MaintenanceWindowStartTime"
        ],
        "the other format says it in another way": [
            "cloudformation lacks aws_datapipeline_pipeline_definition pipeline_id",
            "cloudformation lacks aws_dax_cluster server_side_encryption.enabled",
            "cloudformation lacks aws_kinesis_firehose_delivery_stream destination",
            "terraform lacks aws_dax_cluster SSESpecification.SSEEnabled",
            "terraform lacks aws_kinesis_firehose_delivery_stream DeliveryStreamType",
        ],
    },
)
