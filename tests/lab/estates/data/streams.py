"""Clicks go through Kinesis, to Firehose and on into the lake, and to a Flink application."""

from lab.estates.data.context import Ground, lake_role, reader
from lab.estates.seed import Estate, allow, pairs, policy


def build(estate: Estate, ground: Ground) -> None:
    stream = _kinesis(estate, ground)
    _firehose(estate, ground, stream)
    _flink(estate, ground, stream)


def _kinesis(estate: Estate, ground: Ground) -> str:
    kinesis, stream = estate.aws("kinesis"), estate.arn("kinesis", "stream/clicks")
    clicks = {"StreamName": estate.record("aws_kinesis_stream", "clicks", "clicks")}
    kinesis.create_stream(**clicks, ShardCount=2)
    kinesis.increase_stream_retention_period(**clicks, RetentionPeriodHours=72)
    kinesis.start_stream_encryption(**clicks, EncryptionType="KMS", KeyId=ground.key)
    kinesis.enable_enhanced_monitoring(**clicks, ShardLevelMetrics=["IncomingBytes"])
    kinesis.add_tags_to_stream(**clicks, Tags={"Team": "insight"})
    kinesis.put_resource_policy(
        ResourceARN=estate.record("aws_kinesis_resource_policy", "clicks", stream),
        Policy=policy(allow("kinesis:GetRecords", stream, Principal=reader(estate))),
    )
    consumer = kinesis.register_stream_consumer(StreamARN=stream, ConsumerName="scoring")["Consumer"]
    estate.record("aws_kinesis_stream_consumer", "scoring", consumer["ConsumerARN"])
    estate.left_out["activity stream"] = "aws-rds-das-cluster-EXAMPLE"
    kinesis.create_stream(StreamName=estate.left_out["activity stream"], ShardCount=1)
    return stream


def _firehose(estate: Estate, ground: Ground, stream: str) -> None:
    firehose, role = estate.aws("firehose"), lake_role(estate, ground, "lake-delivery", "firehose")
    bucket = {"RoleARN": role, "BucketARN": f"arn:aws:s3:::{ground.bucket}"}
    logs = estate.log_group("delivery", "/aws/kinesisfirehose/clicks")
    archive = firehose.create_delivery_stream(
        DeliveryStreamName="clicks-archive",
        DeliveryStreamType="KinesisStreamAsSource",
        KinesisStreamSourceConfiguration={"KinesisStreamARN": stream, "RoleARN": role},
        ExtendedS3DestinationConfiguration={
            **bucket,
            "Prefix": "events/clicks/day=!{timestamp:yyyy-MM-dd}/",
            "ErrorOutputPrefix": "errors/",
            "BufferingHints": {"SizeInMBs": 128, "IntervalInSeconds": 600},
            "CloudWatchLoggingOptions": {"Enabled": True, "LogGroupName": logs, "LogStreamName": "S3Delivery"},
            "DataFormatConversionConfiguration": {
                "Enabled": True,
                "InputFormatConfiguration": {"Deserializer": {"OpenXJsonSerDe": {}}},
                "OutputFormatConfiguration": {"Serializer": {"ParquetSerDe": {}}},
                "SchemaConfiguration": {
                    "RoleARN": role,
                    "DatabaseName": "events",
                    "TableName": "clicks",
                    "VersionId": "LATEST",
                },
            },
        },
        Tags=pairs({"Team": "insight"}),
    )
    estate.record("aws_kinesis_firehose_delivery_stream", "archive", archive["DeliveryStreamARN"])
    audit = firehose.create_delivery_stream(
        DeliveryStreamName="audit-trail",
        SplunkDestinationConfiguration={
            "HECEndpoint": "https://splunk.example.com:8088",
            "HECEndpointType": "Event",
            "HECToken": "CANARY-splunk-token",
            "HECAcknowledgmentTimeoutInSeconds": 300,
            "RetryOptions": {"DurationInSeconds": 600},
            "S3BackupMode": "FailedEventsOnly",
            "S3Configuration": {**bucket, "Prefix": "undelivered/", "CompressionFormat": "GZIP"},
        },
    )
    estate.record("aws_kinesis_firehose_delivery_stream", "audit", audit["DeliveryStreamARN"])


def _flink(estate: Estate, ground: Ground, stream: str) -> None:
    code = {"S3ContentLocation": {"BucketARN": f"arn:aws:s3:::{ground.bucket}", "FileKey": "apps/sessions.jar"}}
    parallelism = {"ConfigurationType": "CUSTOM", "Parallelism": 4, "ParallelismPerKPU": 2, "AutoScalingEnabled": False}
    created = estate.aws("kinesisanalyticsv2").create_application(
        ApplicationName="sessions",
        RuntimeEnvironment="FLINK-1_20",
        ServiceExecutionRole=lake_role(estate, ground, "sessions", "kinesisanalytics"),
        ApplicationConfiguration={
            "ApplicationCodeConfiguration": {"CodeContentType": "ZIPFILE", "CodeContent": code},
            "EnvironmentProperties": {"PropertyGroups": [{"PropertyGroupId": "input", "PropertyMap": {"arn": stream}}]},
            "FlinkApplicationConfiguration": {
                "CheckpointConfiguration": {"ConfigurationType": "DEFAULT"},
                "MonitoringConfiguration": {"ConfigurationType": "CUSTOM", "LogLevel": "WARN", "MetricsLevel": "TASK"},
                "ParallelismConfiguration": parallelism,
            },
        },
    )
    estate.record("aws_kinesisanalyticsv2_application", "sessions", created["ApplicationDetail"]["ApplicationARN"])
