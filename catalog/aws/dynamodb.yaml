aws_dynamodb_table:
  list: {call: dynamodb:ListTables, items: TableNames}
  id: "{_value}"
  reads: [dynamodb:DescribeContinuousBackups, dynamodb:DescribeTable, dynamodb:DescribeTimeToLive,
    dynamodb:ListTagsOfResource, kms:DescribeKey]
  arn: "arn:{_partition}:dynamodb:{_region}:{_account}:table/{_value}"
  brings: {behind: [aws_appautoscaling_target]}
  managed:
    forms:
      - {type: aws_dynamodb_table, each: replica, id: "{_each.arn}"}
      - {type: aws_dynamodb_table_replica, id: "{arn}"}
  cloudformation:
    type: AWS::DynamoDB::Table
    name: TableName
    details:
      - {as: Table, call: dynamodb:DescribeTable, with: &table {TableName: "{_value}"}, items: Table}
      - {as: _Recovery, call: dynamodb:DescribeContinuousBackups, with: *table, items: ContinuousBackupsDescription.PointInTimeRecoveryDescription}
      - {as: _Expiry, call: dynamodb:DescribeTimeToLive, with: *table, items: TimeToLiveDescription}
      - {as: Tags, call: dynamodb:ListTagsOfResource, with: {ResourceArn: "{Table.TableArn}"}, items: Tags}
    lift: [Table]
    attributes: {Arn: "{Table.TableArn}", StreamArn: "{Table.LatestStreamArn}"}
    settings:
      - rename:
          BillingModeSummary.BillingMode: BillingMode
          TableClassSummary.TableClass: TableClass
        set:
          PointInTimeRecoverySpecification: >-
            _Recovery.PointInTimeRecoveryStatus == 'ENABLED'
            && {PointInTimeRecoveryEnabled: `true`, RecoveryPeriodInDays: _Recovery.RecoveryPeriodInDays} || `null`
          SSESpecification: "Table.SSEDescription.{SSEEnabled: `true`, SSEType: SSEType, KMSMasterKeyId: KMSMasterKeyArn}"
          TimeToLiveSpecification: "like(_Expiry.TimeToLiveStatus, 'ENABL*') && {AttributeName: _Expiry.AttributeName, Enabled: `true`} || `null`"
        # AWS raises the warm throughput with the traffic.
        ignore: [
          ItemCount, LatestStreamLabel, RestoreSummary, StreamSpecification.StreamEnabled, TableId, TableSizeBytes, WarmThroughput,
          ProvisionedThroughput.NumberOfDecreasesToday, "*Indexes.Backfilling", "*Indexes.IndexArn", "*Indexes.IndexSizeBytes",
          "*Indexes.ItemCount", "*Indexes.ProvisionedThroughput.NumberOfDecreasesToday", "*Indexes.WarmThroughput",
        ]
        off: [DeletionProtectionEnabled, DisassociationProtectionEnabled]
        defaults: {PointInTimeRecoverySpecification.RecoveryPeriodInDays: 35, TableClass: STANDARD}
      - when: "Table.BillingModeSummary.BillingMode == 'PAY_PER_REQUEST'"
        ignore: [ProvisionedThroughput, GlobalSecondaryIndexes.ProvisionedThroughput]
      - when: "has(_marks.scaled, join('', ['table/', _value]))"
        note: Auto Scaling changes its ProvisionedThroughput, which will show as drift
    code: {first: [BillingMode, AttributeDefinitions, KeySchema]}
  settings:
    - keep: [billing_mode]
      # AWS raises these with the traffic.
      assigned: [warm_throughput, global_secondary_index.warm_throughput]
      defaults:
        table_class: STANDARD
        read_capacity: 0
        write_capacity: 0
        global_secondary_index.read_capacity: 0
        global_secondary_index.write_capacity: 0
        point_in_time_recovery: {enabled: false}
        point_in_time_recovery.recovery_period_in_days: 35
    - when: "has(_marks.scaled, join('', ['table/', _value]))"
      moved: {arguments: [read_capacity, write_capacity], because: Auto Scaling changes these.}
    - when: "has(_marks.scaled, join('', ['table/', _value, '/index']))"
      moved: {arguments: [global_secondary_index], because: Auto Scaling changes the indexes' capacity.}
  code:
    file: database
    first: [name, billing_mode, hash_key, range_key]
    identifiers: [stream_arn]
    subpaths: true
    holds_data: true
    lookup: {by: {name: name}, gives: [name, arn, stream_arn]}

aws_dynamodb_resource_policy:
  parent: aws_dynamodb_table
  part: true
  list:
    call: dynamodb:GetResourcePolicy
    with: {ResourceArn: &table_arn "arn:{_partition}:dynamodb:{_region}:{_account}:table/{_parent._value}"}
    absent: [PolicyNotFoundException]
  only: Policy
  id: *table_arn
  reads: [dynamodb:GetResourcePolicy]
  cloudformation:
    <<: &in_table {type: AWS::DynamoDB::Table, inline: true}
    takes: [Policy]
    settings:
      - rename: {Policy: ResourcePolicy.PolicyDocument}
  settings:
    - defaults: {confirm_remove_self_resource_access: false}
  code: {file: database, first: [resource_arn]}

aws_dynamodb_kinesis_streaming_destination:
  parent: aws_dynamodb_table
  part: true
  list: {call: dynamodb:DescribeKinesisStreamingDestination, with: {TableName: "{_parent._value}"}, items: KinesisDataStreamDestinations}
  only: "like(DestinationStatus, ['ACTIVE', 'ENABLING', 'UPDATING'])"
  id: "{_parent._value},{StreamArn}"
  reads: [dynamodb:DescribeKinesisStreamingDestination]
  cloudformation:
    <<: *in_table
    takes: [StreamArn, ApproximateCreationDateTimePrecision]
    under: KinesisStreamSpecification
    settings:
      - defaults: {KinesisStreamSpecification.ApproximateCreationDateTimePrecision: MILLISECOND}
  settings:
    - defaults: {approximate_creation_date_time_precision: MILLISECOND}
  code: {file: database, first: [table_name, stream_arn], links: {table_name: _parent.name}}

aws_dynamodb_contributor_insights:
  parent: aws_dynamodb_table
  part: true
  belongs_to: "{TableName}"
  list: {call: dynamodb:ListContributorInsights, items: ContributorInsightsSummaries}
  only: "like(ContributorInsightsStatus, 'ENABL*')"
  id: "name:{TableName}/index:{IndexName || ''}/{_account}"
  reads: [dynamodb:DescribeContributorInsights]
  cloudformation:
    <<: *in_table
    takes: [ContributorInsightsMode]
    settings:
      - rename: {ContributorInsightsMode: ContributorInsightsSpecification.Mode}
        set: {ContributorInsightsSpecification.Enabled: "`true`"}
        defaults: {ContributorInsightsSpecification.Mode: ACCESSED_AND_THROTTLED_KEYS}
      - {when: IndexName, lacks: "it has no type of its own, so add a ContributorInsightsSpecification to the index {IndexName}"}
  settings:
    - defaults: {mode: ACCESSED_AND_THROTTLED_KEYS}
  code: {file: database, label: ["{_parent}_{index_name}", "{_parent}"], first: [table_name], links: {table_name: _parent.name}}
