aws_sqs_queue:
  list: {call: sqs:ListQueues, items: QueueUrls}
  id: "{_value}"
  reads: [sqs:GetQueueAttributes, sqs:ListQueueTags]
  arn: "arn:{_partition}:sqs:{_region}:{_account}:{split(_value, '/')[-1]}"
  managed:
    forms:
      - {type: aws_sqs_queue_redrive_policy, takes: [redrive_policy]}
      - {type: aws_sqs_queue_redrive_allow_policy, takes: [redrive_allow_policy]}
  cloudformation:
    type: AWS::SQS::Queue
    physical_ids: ["{split(_value, '/')[-1]}"]
    name: QueueName
    details:
      - {as: Attributes, call: sqs:GetQueueAttributes, with: {QueueUrl: "{_value}", AttributeNames: [All]}, items: Attributes}
      - {as: Tags, call: sqs:ListQueueTags, with: {QueueUrl: "{_value}"}, items: Tags}
    lift: [Attributes]
    attributes: {Arn: "{Attributes.QueueArn}", QueueName: "{split(_value, '/')[-1]}"}
    settings:
      - set: {QueueName: "split(_value, '/')[-1]"}
        ignore: [Approximate*, Policy, "*Timestamp"]
        off: [ContentBasedDeduplication, DelaySeconds, FifoQueue, ReceiveMessageWaitTimeSeconds]
        defaults:
          DeduplicationScope: queue
          FifoThroughputLimit: perQueue
          KmsDataKeyReusePeriodSeconds: 300
          MaximumMessageSize: 1048576
          MessageRetentionPeriod: 345600
          SqsManagedSseEnabled: true
          VisibilityTimeout: 30
      - {when: Attributes.KmsMasterKeyId, ignore: [SqsManagedSseEnabled]}
      # A queue keeps the defaults of its day: 256 KiB until August 2025, and no encryption until October 2022.
      - {drift_only: true, when: "to_number(Attributes.CreatedTimestamp) < `1756684800`", defaults: {MaximumMessageSize: 262144}}
      - {drift_only: true, when: "to_number(Attributes.CreatedTimestamp) < `1664582400`", off: [SqsManagedSseEnabled]}
    code: {identifiers: [id], links: {KmsMasterKeyId: aws_kms_alias.id}}
  settings:
    - elsewhere: {policy: aws_sqs_queue_policy}
      defaults:
        deduplication_scope: queue
        fifo_throughput_limit: perQueue
        kms_data_key_reuse_period_seconds: 300
        sqs_managed_sse_enabled: true
    - {when: _state.kms_master_key_id, restated: [sqs_managed_sse_enabled]}
  code:
    file: messaging
    words: [sqs]
    identifiers: [url]
    links: {kms_master_key_id: aws_kms_alias.name}
    lookup: {by: {name: name}, gives: [name, arn, url]}
    outputs: [url]

aws_sqs_queue_policy:
  parent: aws_sqs_queue
  part: true
  list:
    call: sqs:GetQueueAttributes
    with: {QueueUrl: "{_parent._value}", AttributeNames: [Policy]}
    items: Attributes
  only: Policy
  id: "{_parent._value}"
  reads: [sqs:GetQueueAttributes]
  managed: {forms: [{type: aws_sqs_queue, argument: policy, all_of: "{id}"}]}
  cloudformation:
    type: AWS::SQS::QueueInlinePolicy
    noun: QueuePolicy
    takes: [Policy]
    settings:
      - {rename: {Policy: PolicyDocument}, set: {Queue: _parent._value}}
  code: {file: messaging, first: [queue_url]}
