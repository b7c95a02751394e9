"""Where the two formats may differ in the types that many estates have, and why."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from lab import Json
from lab.judges.formats import lost_settings
from lab.judges.plan import RECORDED

CLOUDFORMATION_LACKS = {
    "it is CloudFormation's default": [
        "aws_cloudfront_distribution default_cache_behavior.*_methods",
        "aws_cloudfront_distribution default_cache_behavior.forwarded_values.cookies.forward",
        "aws_cloudfront_distribution origin.custom_origin_config.http*_port",
        "aws_cloudfront_distribution restrictions.geo_restriction.restriction_type",
        "aws_cloudfront_distribution viewer_certificate.ssl_support_method",
        "aws_db_instance port",
        "aws_ecs_task_definition container_definitions.portMappings.protocol",
        "aws_elasticache_replication_group auto_minor_version_upgrade",
        "aws_instance associate_public_ip_address",
        "aws_lb_target_group health_check.*healthy_threshold",
        "aws_lb_target_group health_check.matcher",
        "aws_lb_target_group health_check.path",
        "aws_lb_target_group target_group_health.*.minimum_healthy_targets_*",
        "aws_rds_cluster_instance promotion_tier",
        "aws_sqs_queue max_message_size",
        "aws_vpc_security_group_egress_rule *",
    ],
    "it is spelt differently": [
        "aws_*_parameter_group parameter.name",
        "aws_*lb internal",
        "aws_lb_target_group_attachment target_group_arn",
        "aws_route53_record records",
    ],
    "it only tells the provider how to act": [
        *(f"aws_* {name}" for name in sorted(RECORDED)),
        "aws_vpc_peering_connection auto_accept",
    ],
    "CloudFormation or AWS chooses it": [
        "aws_autoscaling_policy name",
        "aws_autoscaling_schedule scheduled_action_name",
        "aws_autoscaling_schedule start_time",
        "aws_elasticache_parameter_group name",
        "aws_lambda_permission statement_id",
        "aws_redshift_subnet_group name",
    ],
    "the report says that it has no such type": ["aws_default_network_acl *", "aws_default_security_group *"],
}
TERRAFORM_LACKS = {
    "it is the provider's default": [
        "aws_autoscaling_group HealthCheckGracePeriod",
        "aws_cloudfront_distribution DistributionConfig.HttpVersion",
        "aws_instance BlockDeviceMappings.Ebs.DeleteOnTermination",
        "aws_lb_listener DefaultActions.RedirectConfig.*",
    ],
    "it is spelt differently": [
        "aws_* *Attributes.Key",
        "aws_*lb Scheme",
        "aws_cloudwatch_metric_alarm Dimensions.Name",
        "aws_dynamodb_table KeySchema.KeyType",
        "aws_launch_template *.Tags.Key",
        "aws_lb_listener_rule Conditions.Field",
        "aws_network_acl_rule Egress",
        "aws_route53_record ResourceRecords",
        "aws_s3_bucket_notification *.Rules.Name",
    ],
    "it follows from the rest": [
        "aws_*_gateway_attachment *GatewayId",
        "aws_appautoscaling_policy ScalingTargetId",
        "aws_default_route_table VpcId",
        "aws_instance BlockDeviceMappings.DeviceName",
        "aws_network_acl_* NetworkAclId",
        "aws_network_interface PrivateIpAddresses.Primary",
        "aws_vpn_gateway Type",
    ],
}
EXPLAINED = [
    f"{name} lacks {pattern}"
    for name, table in (("cloudformation", CLOUDFORMATION_LACKS), ("terraform", TERRAFORM_LACKS))
    for patterns in table.values()
    for pattern in patterns
]


def unexplained(snapshot: Json, more: Iterable[str] = ()) -> list[str]:
    explained = [*EXPLAINED, *more]
    return sorted(lost for lost in lost_settings(snapshot) if not any(fnmatchcase(lost, own) for own in explained))
