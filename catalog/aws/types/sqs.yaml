version: 2
service: sqs
file: messaging

aws_sqs_queue:
  list: ListQueues
  arn: "arn:{_partition}:sqs:{_region}:{_account}:{split(_value, '/')[-1]}"
  managed:
    forms:
      - {type: aws_sqs_queue_redrive_policy, takes: [redrive_policy]}
      - {type: aws_sqs_queue_redrive_allow_policy, takes: [redrive_allow_policy]}
  cloudformation:
    known_as: ["{split(_value, '/')[-1]}"]
    details:
      - {as: Attributes, call: GetQueueAttributes, with: {AttributeNames: [All]}}
      - {call: ListQueueTags, with: {QueueUrl: "{_value}"}}
    lift: [Attributes]
    attributes: {Arn: "{Attributes.QueueArn}", QueueName: "{split(_value, '/')[-1]}"}
    set: {QueueName: "split(_value, '/')[-1]"}
    omit: [Approximate*, Policy, "*Timestamp"]
    off: [ContentBasedDeduplication, DelaySeconds, FifoQueue, ReceiveMessageWaitTimeSeconds]
    defaults:
      DeduplicationScope: queue
      FifoThroughputLimit: perQueue
      KmsDataKeyReusePeriodSeconds: 300
      MaximumMessageSize: 1048576
      MessageRetentionPeriod: 345600
      SqsManagedSseEnabled: true
      VisibilityTimeout: 30
    cases:
      - {when: Attributes.KmsMasterKeyId, omit: [SqsManagedSseEnabled]}
      # A queue keeps the defaults of its day: 256 KiB until August 2025, and no encryption until October 2022.
      - {only_for: drift, when: "to_number(Attributes.CreatedTimestamp) < `1756684800`", defaults: {MaximumMessageSize: 262144}}
      - {only_for: drift, when: "to_number(Attributes.CreatedTimestamp) < `1664582400`", off: [SqsManagedSseEnabled]}
    code: {identifiers: [id]}
  omit: {policy: aws_sqs_queue_policy}
  defaults:
    deduplication_scope: queue
    fifo_throughput_limit: perQueue
    kms_data_key_reuse_period_seconds: 300
    sqs_managed_sse_enabled: true
  cases: {when: _state.kms_master_key_id, omit: [sqs_managed_sse_enabled]}
  code:
    words: [sqs]
    identifiers: [url]
    links: {kms_master_key_id: aws_kms_alias.name}
    lookup: {with: {name: name}, gives: [name, arn, url]}
    outputs: [url]

aws_sqs_queue_policy:
  part_of: aws_sqs_queue
  list:
    call: GetQueueAttributes
    with: {QueueUrl: "{_parent._value}", AttributeNames: [Policy]}
  only: Policy
  managed: {forms: {type: aws_sqs_queue, arguments: policy, all_of: "{id}"}}
  cloudformation:
    type: AWS::SQS::QueueInlinePolicy
    noun: QueuePolicy
    takes: [Policy]
    rename: {Policy: PolicyDocument}
    set: {Queue: _parent._value}
  code: {first: [queue_url]}
