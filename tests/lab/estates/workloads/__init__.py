"""A maker of connected thermostats: its devices, brokers, caches, models, live stream and staff desktops."""

from lab.estates.seed import Estate
from lab.estates.systems import System
from lab.estates.workloads import brokers, caches, devices, learning, media, metrics, migration, office
from lab.estates.workloads.repairs import repair
from lab.estates.workloads.site import build_site


def fill(estate: Estate) -> None:
    site = build_site(estate)
    for subject in (brokers, caches, devices, learning, media, metrics, migration, office):
        subject.fill(estate, site)


SYSTEM = System(
    fill,
    repair,
    not_rebuilt={
        "aws_dms_replication_task": {"source_endpoint_arn", "target_endpoint_arn"},  # they end in a random id
        "aws_sagemaker_feature_group": {
            "offline_store_config.data_catalog_config.table_name",
            "offline_store_config.s3_storage_config.resolved_output_s3_uri",
        },
    },
    unplaced=["aws_iot_thing: thingTypeName is"],
    differences={
        "CloudFormation has no such type or property": [
            "cloudformation lacks aws_bedrock_model_invocation_logging_configuration *",
            "cloudformation lacks aws_directory_service_log_subscription *",
            "cloudformation lacks aws_iot_thing thing_type_name",
            "cloudformation lacks aws_iot_thing_group_membership *",
            "cloudformation lacks aws_swf_domain *",
            "cloudformation lacks aws_workspaces_directory *",
        ],
        "that format's default": [
            "cloudformation lacks aws_dms_replication_instance auto_minor_version_upgrade",
            "cloudformation lacks aws_iot_topic_rule enabled",
            "terraform lacks aws_connect_instance Attributes.*",
            "terraform lacks aws_mq_broker DeploymentMode",
            "terraform lacks aws_sagemaker_endpoint_configuration ProductionVariants.InitialVariantWeight",
            "terraform lacks aws_workspaces_workspace WorkspaceProperties.RootVolumeSizeGib",
        ],
        "the resource's type says it": [
            "cloudformation lacks aws_directory_service_directory type",
            "terraform lacks aws_dms_s3_endpoint EngineName",
        ],
        "another spelling": [
            "cloudformation lacks aws_elasticache_user no_password_required",
            "terraform lacks aws_elasticache_user AuthenticationMode.Type",
        ],
    },
)
