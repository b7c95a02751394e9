"""A public website with its mail, monitoring and file exchange."""

from lab.estates.seed import Estate
from lab.estates.systems import System
from lab.estates.website import buckets, cdn, exchange, file_systems, lattice, mail, monitoring
from lab.estates.website.repairs import repair


def fill(estate: Estate) -> None:
    network = estate.network("site", "10.60")
    group = estate.security_group("site-internal", network.vpc)
    alerts = estate.topic("site-alerts")
    handler = estate.function("site-handler", estate.role("site-handler", "lambda"))
    buckets.build(estate, network)
    distribution = cdn.build(estate)
    monitoring.build(estate, distribution, alerts, handler)
    mail.build(estate, handler)
    exchange.build(estate, handler)
    file_systems.build(estate, network, group)
    lattice.build(estate, network, group)


DIFFERENCES = {
    "CloudFormation has no type for it, as the report says": [
        "cloudformation lacks aws_s3_account_public_access_block *",
        "cloudformation lacks aws_ses_identity_notification_topic *",
        "cloudformation lacks aws_sesv2_email_identity_policy *",
        "cloudformation lacks aws_sns_platform_application *",
    ],
    "a template takes a canary's script from S3": ["cloudformation lacks aws_synthetics_canary zip_file"],
    "it is the provider's default": [
        "terraform lacks aws_cloudfront_function AutoPublish",
        "terraform lacks aws_datasync_task Options.LogLevel",
        "terraform lacks aws_s3_bucket_analytics_configuration *.OutputSchemaVersion",
        "terraform lacks aws_s3_bucket_intelligent_tiering_configuration *.Status",
        "terraform lacks aws_s3_bucket_inventory *.Enabled",
        "terraform lacks aws_s3tables_table WithoutMetadata",
        "terraform lacks aws_ses_receipt_rule *.InvocationType",
        "terraform lacks aws_vpclattice_listener *.Weight",
    ],
    "the provider makes it up": ["terraform lacks aws_cloudfront_public_key *.CallerReference"],
    "the other format says it in another way": [
        "cloudformation lacks aws_fsx_ontap_volume size_in_megabytes",
        "cloudformation lacks aws_ses_receipt_rule *.position",
        "terraform lacks aws_cloudwatch_log_metric_filter *.Dimensions.Key",
        "terraform lacks aws_fsx_*_file_system FileSystemType",
        "terraform lacks aws_fsx_*_volume VolumeType",
        "terraform lacks aws_fsx_ontap_volume *.SizeInBytes",
        "terraform lacks aws_s3_bucket_metric *.TagFilters.Key",
        "terraform lacks aws_ses_receipt_rule Rule.Enabled",
    ],
}

# Ids that AWS assigns, in attributes that the comparison does not know as such.
NOT_REBUILT = {"aws_fsx_openzfs_volume": {"parent_volume_id"}, "aws_vpclattice_listener_rule": {"listener_identifier"}}

SYSTEM = System(fill, repair, not_rebuilt=NOT_REBUILT, differences=DIFFERENCES)
