aws_sqs_queue:
  list: {call: sqs:ListQueues, items: QueueUrls}
  id: "{_value}"
  arn: "arn:{_partition}:sqs:{_region}:{_account}:{split(_value, '/')[-1]}"
  cloudformation: {type: AWS::SQS::Queue, physical_ids: ["{split(_value, '/')[-1]}"]}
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
  code: {file: messaging, first: [queue_url]}
