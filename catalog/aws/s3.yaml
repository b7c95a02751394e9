aws_s3_bucket:
  global: true
  # Asked for pages, S3 also gives each bucket's region.
  list: {call: s3:ListBuckets, with: {MaxBuckets: 1000}, items: Buckets}
  details:
    - {as: Location, if: "!BucketRegion", call: s3:GetBucketLocation, with: {Bucket: "{Name}"}, items: LocationConstraint}
  region: "{BucketRegion || Location == 'EU' && 'eu-west-1' || Location || 'us-east-1'}"
  id: "{Name}"
  arn: "arn:{_partition}:s3:::{Name}"
  skip:
    - {when: "like(Name, 'aws-controltower-*')", because: Control Tower owns it}
    - {when: "like(Name, 'elasticbeanstalk-*')", because: Elastic Beanstalk owns it}
  cloudformation: {type: AWS::S3::Bucket}
  settings:
    - defaults: {bucket_namespace: global, object_lock_enabled: false}
      restated: [acl]
      elsewhere:
        acceleration_status: aws_s3_bucket_accelerate_configuration
        cors_rule: aws_s3_bucket_cors_configuration
        grant: aws_s3_bucket_acl
        lifecycle_rule: aws_s3_bucket_lifecycle_configuration
        logging: aws_s3_bucket_logging
        object_lock_configuration: aws_s3_bucket_object_lock_configuration
        policy: aws_s3_bucket_policy
        replication_configuration: aws_s3_bucket_replication_configuration
        request_payer: aws_s3_bucket_request_payment_configuration
        server_side_encryption_configuration: aws_s3_bucket_server_side_encryption_configuration
        versioning: aws_s3_bucket_versioning
        website: aws_s3_bucket_website_configuration
  code:
    file: storage
    label: ["{bucket}"]
    identifiers: [bucket_domain_name, bucket_regional_domain_name]
    subpaths: true
    holds_data: true
    lookup: {by: {bucket: bucket}, gives: [id, bucket, arn, bucket_domain_name, bucket_regional_domain_name]}
    outputs: [bucket]

aws_s3_bucket_versioning:
  <<: &companion
    parent: aws_s3_bucket
    part: true
    id: "{_parent.Name}"
    code: {file: storage, links: {bucket: _parent.id}}
  list: {call: s3:GetBucketVersioning, with: &bucket {Bucket: "{_parent.Name}"}}
  only: Status

aws_s3_bucket_server_side_encryption_configuration:
  <<: *companion
  list:
    call: s3:GetBucketEncryption
    with: *bucket
    items: ServerSideEncryptionConfiguration
    absent: [ServerSideEncryptionConfigurationNotFoundError]
  settings:
    - defaults: {rule.bucket_key_enabled: false}

aws_s3_bucket_public_access_block:
  <<: *companion
  list: {call: s3:GetPublicAccessBlock, with: *bucket, items: PublicAccessBlockConfiguration, absent: [NoSuchPublicAccessBlockConfiguration]}
  settings:
    - keep: [block_public_acls, block_public_policy, ignore_public_acls, restrict_public_buckets]

aws_s3_bucket_ownership_controls:
  <<: *companion
  list: {call: s3:GetBucketOwnershipControls, with: *bucket, items: OwnershipControls, absent: [OwnershipControlsNotFoundError]}

aws_s3_bucket_acl:
  <<: *companion
  list: {call: s3:GetBucketAcl, with: *bucket}
  # The owner's own grant is always there.
  only: "length(Grants || `[]`) > `1`"
  code:
    file: storage
    links: {bucket: _parent.id}
    waits:
      - for: [aws_s3_bucket_ownership_controls, aws_s3_bucket_public_access_block]
        via: [aws_s3_bucket]
        because: A new bucket refuses ACLs until these allow them.

aws_s3_bucket_policy:
  <<: *companion
  list: {call: s3:GetBucketPolicy, with: *bucket, absent: [NoSuchBucketPolicy]}
  cloudformation: {type: AWS::S3::BucketPolicy}
  code:
    file: storage
    links: {bucket: _parent.id}
    waits:
      - for: aws_s3_bucket_public_access_block
        via: [aws_s3_bucket]
        because: S3 refuses a policy while the bucket's public access block is being set.

aws_s3_bucket_lifecycle_configuration:
  <<: *companion
  list: {call: s3:GetBucketLifecycleConfiguration, with: *bucket, absent: [NoSuchLifecycleConfiguration]}
  settings:
    - keep: [rule.filter]
      defaults:
        transition_default_minimum_object_size: all_storage_classes_128K
        rule.expiration.days: 0
        rule.expiration.expired_object_delete_marker: false

aws_s3_bucket_cors_configuration:
  <<: *companion
  list: {call: s3:GetBucketCors, with: *bucket, absent: [NoSuchCORSConfiguration]}

aws_s3_bucket_logging:
  <<: *companion
  list: {call: s3:GetBucketLogging, with: *bucket, items: LoggingEnabled}
  code: {file: storage, links: {bucket: _parent.id, target_bucket: aws_s3_bucket.id}}

aws_s3_bucket_website_configuration:
  <<: *companion
  list: {call: s3:GetBucketWebsite, with: *bucket, absent: [NoSuchWebsiteConfiguration]}
  settings:
    - restated: [routing_rules]
  code: {file: storage, links: {bucket: _parent.id}, identifiers: [website_endpoint]}

aws_s3_bucket_notification:
  <<: *companion
  list: {call: s3:GetBucketNotificationConfiguration, with: *bucket}
  only: TopicConfigurations || QueueConfigurations || LambdaFunctionConfigurations || EventBridgeConfiguration != `null`
  code:
    file: storage
    links: {bucket: _parent.id}
    waits:
      - for: [aws_lambda_permission, aws_sns_topic_policy, aws_sqs_queue_policy]
        via: [[aws_lambda_function, aws_sns_topic, aws_sqs_queue]]
        because: S3 checks that it may deliver to each destination.

aws_s3_bucket_replication_configuration:
  <<: *companion
  list: {call: s3:GetBucketReplication, with: *bucket, items: ReplicationConfiguration, absent: [ReplicationConfigurationNotFoundError]}
  code:
    file: storage
    links: {bucket: _parent.id}
    waits:
      - {for: aws_s3_bucket_versioning, via: [aws_s3_bucket], because: Replication needs versioning on both buckets.}

aws_s3_bucket_object_lock_configuration:
  <<: *companion
  list: {call: s3:GetObjectLockConfiguration, with: *bucket, items: ObjectLockConfiguration.Rule, absent: [ObjectLockConfigurationNotFoundError]}

aws_s3_bucket_accelerate_configuration:
  <<: *companion
  list: {call: s3:GetBucketAccelerateConfiguration, with: *bucket, absent: [MethodNotAllowed, UnsupportedArgument]}
  only: Status

aws_s3_bucket_request_payment_configuration:
  <<: *companion
  list: {call: s3:GetBucketRequestPayment, with: *bucket}
  only: Payer == 'Requester'
