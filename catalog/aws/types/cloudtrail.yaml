aws_cloudtrail:
  list: {call: cloudtrail:DescribeTrails, with: {includeShadowTrails: false}, items: trailList}
  id: "{TrailARN}"
  reads: [cloudtrail:DescribeTrails, cloudtrail:GetEventSelectors, cloudtrail:GetInsightSelectors, cloudtrail:GetTrailStatus, cloudtrail:ListTags]
  arn: "{TrailARN}"
  skip:
    - {when: "split(TrailARN, ':')[4] != _account", because: "the organisation's account {split(TrailARN, ':')[4]} owns it"}
    - {when: "like(Name, 'aws-controltower-*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::CloudTrail::Trail
    name: TrailName
    details:
      - {as: IsLogging, call: cloudtrail:GetTrailStatus, with: {Name: "{TrailARN}"}, items: IsLogging}
      - {as: Selectors, if: HasCustomEventSelectors, call: cloudtrail:GetEventSelectors, with: &trail {TrailName: "{TrailARN}"}}
      - as: InsightSelectors
        if: HasInsightSelectors
        call: cloudtrail:GetInsightSelectors
        with: *trail
        items: InsightSelectors
        absent: [InsightNotEnabledException]
      - {as: Tags, call: cloudtrail:ListTags, with: {ResourceIdList: ["{TrailARN}"]}, items: "ResourceTagList[0].TagsList"}
    lift: [Selectors]
    ref: "{Name}"
    facts: {is_organization_trail: IsOrganizationTrail}
    attributes: {Arn: "{TrailARN}"}
    settings:
      - rename: {LogFileValidationEnabled: EnableLogFileValidation, Name: TrailName}
        ignore: [Has*Selectors, HomeRegion]
        off: [EnableLogFileValidation, IsMultiRegionTrail, IsOrganizationTrail]
      - {drift_only: true, defaults: {EventSelectors.IncludeManagementEvents: true, EventSelectors.ReadWriteType: All}}
    code: {links: {S3BucketName: aws_s3_bucket.id, SnsTopicName: aws_sns_topic.TopicName}}
  code:
    file: audit
    words: [cloudtrail, trail]
    first: [name, s3_bucket_name, s3_key_prefix]
    links: {s3_bucket_name: aws_s3_bucket.bucket, sns_topic_name: aws_sns_topic.name}
    waits:
      - for: [aws_s3_bucket_policy, aws_sns_topic_policy, aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [[aws_s3_bucket, aws_sns_topic, aws_iam_role]]
        because: CloudTrail checks that it may deliver to each destination.
      - for: aws_organizations_organization
        if: {is_organization_trail: true}
        because: CloudTrail needs trusted access to the organisation.

aws_cloudtrail_event_data_store:
  list: {call: cloudtrail:ListEventDataStores, items: EventDataStores}
  details:
    - {as: Store, call: cloudtrail:GetEventDataStore, with: {EventDataStore: "{EventDataStoreArn}"}}
  id: "{EventDataStoreArn}"
  reads: [cloudtrail:GetEventDataStore, cloudtrail:ListTags]
  arn: "{EventDataStoreArn}"
  skip:
    - {when: "split(EventDataStoreArn, ':')[4] != _account", because: "the organisation's account {split(EventDataStoreArn, ':')[4]} owns it"}
    - {when: Store.Status == 'PENDING_DELETION', because: it is being deleted}
  cloudformation:
    type: AWS::CloudTrail::EventDataStore
    name: Name
    details:
      - {as: Tags, call: cloudtrail:ListTags, with: {ResourceIdList: ["{EventDataStoreArn}"]}, items: "ResourceTagList[0].TagsList"}
    lift: [Store]
    settings:
      - set: {FederationEnabled: Store.FederationStatus == 'ENABLED', IngestionEnabled: "!like(Store.Status, 'STOP*')"}
        ignore: [PartitionKeys]
        off: [FederationEnabled, OrganizationEnabled]
        defaults: {BillingMode: EXTENDABLE_RETENTION_PRICING, IngestionEnabled: true}
      - {drift_only: true, defaults: {MultiRegionEnabled: true, RetentionPeriod: 366, TerminationProtectionEnabled: true}}
  settings:
    - {when: Store.FederationStatus == 'ENABLED', note: the provider has no argument for its federation with Lake Formation}
  code: {file: audit, holds_data: true}
