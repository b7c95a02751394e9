version: 2
service: firehose
file: streams

aws_kinesis_firehose_delivery_stream:
  list: ListDeliveryStreams
  details:
    - {as: Stream, call: DescribeDeliveryStream}
    - {as: Destination, items: "Stream.Destinations[0]"}
  id: "arn:{_partition}:firehose:{_region}:{_account}:deliverystream/{_value}"
  skip:
    - {when: "like(Stream.DeliveryStreamStatus, ['DELETING*', 'CREATING_FAILED'])", because: "its status is {Stream.DeliveryStreamStatus}"}
  cloudformation:
    details: ListTagsForDeliveryStream
    lift: [Stream, Destination]
    attributes: {Arn: "{Stream.DeliveryStreamARN}"}
    rename:
      AmazonOpenSearchServerlessDestinationDescription: AmazonOpenSearchServerlessDestinationConfiguration
      AmazonopensearchserviceDestinationDescription: AmazonopensearchserviceDestinationConfiguration
      DeliveryStreamEncryptionConfiguration: DeliveryStreamEncryptionConfigurationInput
      ElasticsearchDestinationDescription: ElasticsearchDestinationConfiguration
      ExtendedS3DestinationDescription: ExtendedS3DestinationConfiguration
      HttpEndpointDestinationDescription: HttpEndpointDestinationConfiguration
      IcebergDestinationDescription: IcebergDestinationConfiguration
      RedshiftDestinationDescription: RedshiftDestinationConfiguration
      SnowflakeDestinationDescription: SnowflakeDestinationConfiguration
      Source.DatabaseSourceDescription: DatabaseSourceConfiguration
      Source.DirectPutSourceDescription: DirectPutSourceConfiguration
      Source.KinesisStreamSourceDescription: KinesisStreamSourceConfiguration
      Source.MSKSourceDescription: MSKSourceConfiguration
      SplunkDestinationDescription: SplunkDestinationConfiguration
    cases:
      - rename:
          "*.S3BackupDescription": "*.S3BackupConfiguration"
          "*.S3DestinationDescription": "*.S3Configuration"
          "*.VpcConfigurationDescription": "*.VpcConfiguration"
        # The reply repeats an extended S3 destination in the older form.
        omit: [
          DestinationId, Destinations, HasMoreDestinations, S3DestinationDescription, VersionId, "**.SnapshotInfo", "*.VpcConfiguration.VpcId",
        ]
        keep: ["**.*SerDe"]
        secret: [SplunkDestinationConfiguration.HECToken]
        defaults:
          DeliveryStreamEncryptionConfigurationInput: {Status: DISABLED}
          DeliveryStreamType: DirectPut
          "**.CloudWatchLoggingOptions": {Enabled: false}
          "**.EncryptionConfiguration": {NoEncryptionConfig: NoEncryption}
          "**.CompressionFormat": UNCOMPRESSED
          "*.DataFormatConversionConfiguration": {Enabled: false}
          "*.DynamicPartitioningConfiguration": {Enabled: false}
          "*.ProcessingConfiguration": {Enabled: false}
          "*.S3BackupMode": Disabled
          "*.SecretsManagerConfiguration": {Enabled: false}
          "*.S3*Configuration.BufferingHints": {IntervalInSeconds: 300, SizeInMBs: 5}
          ExtendedS3DestinationConfiguration.BufferingHints: {IntervalInSeconds: 300, SizeInMBs: 5}
          ExtendedS3DestinationConfiguration.CustomTimeZone: UTC
          "*earch*.BufferingHints": {IntervalInSeconds: 300, SizeInMBs: 5}
          "*earch*.IndexRotationPeriod": OneDay
          "*earch*.RetryOptions": {DurationInSeconds: 300}
          "*earch*.S3BackupMode": FailedDocumentsOnly
          HttpEndpointDestinationConfiguration.BufferingHints: {IntervalInSeconds: 300, SizeInMBs: 5}
          RedshiftDestinationConfiguration.RetryOptions: {DurationInSeconds: 3600}
          SplunkDestinationConfiguration.BufferingHints: {IntervalInSeconds: 60, SizeInMBs: 5}
          SplunkDestinationConfiguration.S3BackupMode: FailedEventsOnly
      - when: &has_own_key "!(Destination.*.SecretsManagerConfiguration | [?Enabled])"
        unreadable: [
          HttpEndpointDestinationConfiguration.EndpointConfiguration.AccessKey, RedshiftDestinationConfiguration.Password,
          SnowflakeDestinationConfiguration.PrivateKey,
        ]
      - only_for: drift
        defaults:
          "*.RetryOptions": {DurationInSeconds: 300}
          "*.S3BackupMode": FailedDataOnly
          HttpEndpointDestinationConfiguration.RequestConfiguration.ContentEncoding: NONE
          SplunkDestinationConfiguration.HECAcknowledgmentTimeoutInSeconds: 180
    code:
      links:
        "**.LogGroupName": aws_cloudwatch_log_group.id
        "*.*.SchemaConfiguration.DatabaseName": aws_glue_catalog_database.id
        "*.*.SchemaConfiguration.TableName": aws_glue_catalog_table.id
  omit: [arn, destination_id, version_id]
  secret: [splunk_configuration.hec_token]
  defaults:
    "**.cloudwatch_logging_options": {enabled: false}
    "*.secrets_manager_configuration": {enabled: false}
    "*.*.schema_configuration.catalog_id": "{_account}"
    "*.*.schema_configuration.region": "{_region}"
    iceberg_configuration.append_only: false
  cases:
    - {when: "!like(Stream.DeliveryStreamEncryptionConfiguration.Status, 'ENABL*')", omit: [server_side_encryption]}
    - when: *has_own_key
      unreadable: [http_endpoint_configuration.access_key, redshift_configuration.password, snowflake_configuration.private_key]
    - {when: Stream.Source.DatabaseSourceDescription, note: the provider has no argument for its database source}
  code:
    words: [firehose, delivery, stream]
    first: [name, destination, kinesis_source_configuration]
    links:
      "**.log_group_name": aws_cloudwatch_log_group.name
      "**.database_name": aws_glue_catalog_database.name
      "**.table_name": aws_glue_catalog_table.name
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: Firehose checks its role's permissions.
    lookup: {with: {name: name}, gives: [name, arn]}
