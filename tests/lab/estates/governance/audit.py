"""CloudTrail and Config, which deliver to one bucket."""

import json

from lab import Json
from lab.estates.seed import Estate, allow, pairs, principal

BUCKET = "governance-audit-logs"


def build(estate: Estate) -> None:
    estate.bucket(BUCKET)
    writers = [
        allow("s3:PutObject", f"arn:aws:s3:::{BUCKET}/{service}/*", Principal=principal(service))
        for service in ("cloudtrail", "config")
    ]
    estate.bucket_policy(BUCKET, BUCKET, *writers)
    topic = estate.topic("audit-deliveries")
    _trail(estate)
    _recorder(estate, topic)
    _rules(estate)


def _trail(estate: Estate) -> None:
    streams = estate.arn("logs", f"log-group:{estate.log_group('trail', 'audit-trail')}:*")
    role = estate.role("trail-to-logs", "cloudtrail")
    estate.grant("trail", "trail-to-logs", "write", allow("logs:PutLogEvents", streams))

    client = estate.aws("cloudtrail")
    created = client.create_trail(
        Name="management-events",
        S3BucketName=BUCKET,
        S3KeyPrefix="cloudtrail",
        SnsTopicName="audit-deliveries",
        IsMultiRegionTrail=True,
        IsOrganizationTrail=True,
        EnableLogFileValidation=True,
        CloudWatchLogsLogGroupArn=streams,
        CloudWatchLogsRoleArn=role,
        TagsList=pairs({"Owner": "platform"}),
    )
    trail = estate.record("aws_cloudtrail", "management", created["TrailARN"])
    selector = {"Name": "Management", "FieldSelectors": [{"Field": "eventCategory", "Equals": ["Management"]}]}
    client.put_event_selectors(TrailName=trail, AdvancedEventSelectors=[selector])
    client.put_insight_selectors(TrailName=trail, InsightSelectors=[{"InsightType": "ApiCallRateInsight"}])
    client.start_logging(Name=trail)
    tower = client.create_trail(Name="aws-controltower-BaselineCloudTrail", S3BucketName=BUCKET)
    estate.left_out["Control Tower's trail"] = tower["TrailARN"]


def _recorder(estate: Estate, topic: str) -> None:
    client = estate.aws("config")
    client.put_configuration_recorder(
        ConfigurationRecorder={
            "name": estate.record("aws_config_configuration_recorder", "default", "default"),
            "roleARN": estate.role("config-recorder", "config"),
            "recordingGroup": {"allSupported": True, "includeGlobalResourceTypes": True},
        }
    )
    client.put_delivery_channel(
        DeliveryChannel={
            "name": estate.record("aws_config_delivery_channel", "default", "default"),
            "s3BucketName": BUCKET,
            "s3KeyPrefix": "config",
            "snsTopicARN": topic,
            "configSnapshotDeliveryProperties": {"deliveryFrequency": "Six_Hours"},
        }
    )
    client.start_configuration_recorder(ConfigurationRecorderName="default")
    estate.record("aws_config_configuration_recorder_status", "default", "default")
    client.put_retention_configuration(RetentionPeriodInDays=400)
    estate.record("aws_config_retention_configuration", "default", "default")


def _rules(estate: Estate) -> None:
    client = estate.aws("config")

    def rule(name: str, identifier: str, settings: Json) -> str:
        source = {"Owner": "AWS", "SourceIdentifier": identifier}
        client.put_config_rule(ConfigRule={"ConfigRuleName": name, "Source": source, **settings})
        return name

    rotation = {"InputParameters": json.dumps({"maxAccessKeyAge": "60"}), "MaximumExecutionFrequency": "Twelve_Hours"}
    estate.record("aws_config_config_rule", "keys", rule("keys-rotated", "ACCESS_KEYS_ROTATED", rotation))
    volumes = {"Description": "Disks are encrypted", "Scope": {"ComplianceResourceTypes": ["AWS::EC2::Volume"]}}
    estate.record("aws_config_config_rule", "volumes", rule("volumes-encrypted", "ENCRYPTED_VOLUMES", volumes))
    estate.left_out["Control Tower's rule"] = rule("AWSControlTower_AWS-GR_ENCRYPTED_VOLUMES", "ENCRYPTED_VOLUMES", {})

    client.put_configuration_aggregator(
        ConfigurationAggregatorName=estate.record("aws_config_configuration_aggregator", "all", "all-accounts"),
        OrganizationAggregationSource={"RoleArn": estate.role("config-aggregator", "config"), "AllAwsRegions": True},
        Tags=pairs({"Owner": "platform"}),
    )
    client.put_aggregation_authorization(AuthorizedAccountId="999988887777", AuthorizedAwsRegion="eu-west-1")
    estate.record("aws_config_aggregate_authorization", "auditor", "999988887777:eu-west-1")
