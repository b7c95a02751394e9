aws_sns_topic:
  list: {call: sns:ListTopics, items: Topics}
  id: "{TopicArn}"
  reads: [sns:GetTopicAttributes, sns:ListTagsForResource]
  arn: "{TopicArn}"
  skip:
    - {when: "like(TopicArn, '*:aws-controltower-*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::SNS::Topic
    name: TopicName
    details:
      - {as: Attributes, call: sns:GetTopicAttributes, with: {TopicArn: "{TopicArn}"}, items: Attributes}
      - {as: Tags, call: sns:ListTagsForResource, with: {ResourceArn: "{TopicArn}"}, items: Tags}
    lift: [Attributes]
    attributes: {TopicName: "{split(TopicArn, ':')[-1]}"}
    settings:
      - set:
          TopicName: "split(TopicArn, ':')[-1]"
          DeliveryStatusLogging: >-
            Attributes.[
            ['application', ApplicationSuccessFeedbackRoleArn, ApplicationSuccessFeedbackSampleRate, ApplicationFailureFeedbackRoleArn],
            ['firehose', FirehoseSuccessFeedbackRoleArn, FirehoseSuccessFeedbackSampleRate, FirehoseFailureFeedbackRoleArn],
            ['http/s', HTTPSuccessFeedbackRoleArn, HTTPSuccessFeedbackSampleRate, HTTPFailureFeedbackRoleArn],
            ['lambda', LambdaSuccessFeedbackRoleArn, LambdaSuccessFeedbackSampleRate, LambdaFailureFeedbackRoleArn],
            ['sqs', SQSSuccessFeedbackRoleArn, SQSSuccessFeedbackSampleRate, SQSFailureFeedbackRoleArn]
            ] | [?[1] || [3]].{Protocol: [0], SuccessFeedbackRoleArn: [1], SuccessFeedbackSampleRate: [2], FailureFeedbackRoleArn: [3]}
        ignore: [BeginningArchiveTime, EffectiveDeliveryPolicy, Policy, Subscriptions*]
        off: [ContentBasedDeduplication, FifoTopic]
        defaults: {FifoThroughputScope: Topic, SignatureVersion: 1, TracingConfig: PassThrough}
      - {drift_only: true, defaults: {MaximumMessageSize: 262144}}
    code: {links: {KmsMasterKeyId: aws_kms_alias.id}}
  settings:
    - elsewhere: {policy: aws_sns_topic_policy}
      defaults: {signature_version: 0, tracing_config: PassThrough, fifo_throughput_scope: Topic}
  code:
    file: messaging
    words: [sns]
    links: {kms_master_key_id: aws_kms_alias.name}
    lookup: {by: {name: name}, gives: [name, arn]}
    outputs: [arn]

aws_sns_topic_policy:
  parent: aws_sns_topic
  part: true
  list: {call: sns:GetTopicAttributes, with: {TopicArn: "{_parent.TopicArn}"}, items: Attributes}
  # The policy that every topic gets lets only its own account in.
  only: >-
    Policy && !(length(json(Policy).Statement) == `1` && json(Policy).Statement[0].Sid == '__default_statement_ID'
    && json(Policy).Statement[0].Effect == 'Allow' && json(Policy).Statement[0].Principal.AWS == '*'
    && length(json(Policy).Statement[0].Action) >= `8` && json(Policy).Statement[0].Condition.*.*[] == [_account])
  id: "{_parent.TopicArn}"
  reads: [sns:GetTopicAttributes]
  managed:
    forms:
      - type: aws_sns_topic
        argument: policy
        # Every topic has the default one.
        each: "!(json(policy).Statement[].Sid == ['__default_statement_ID'] && json(policy).Statement[0].Condition.*.*[] == [owner]) && policy"
        all_of: "{id}"
  cloudformation:
    type: AWS::SNS::TopicInlinePolicy
    noun: TopicPolicy
    takes: [Policy, TopicArn]
    settings:
      - rename: {Policy: PolicyDocument}
  code: {file: messaging}

aws_sns_topic_subscription:
  parent: aws_sns_topic
  list: {call: sns:ListSubscriptionsByTopic, with: {TopicArn: "{_parent.TopicArn}"}, items: Subscriptions}
  id: "{like(SubscriptionArn, 'arn:*') && SubscriptionArn || join(' ', [TopicArn, Protocol])}"
  reads: [sns:GetSubscriptionAttributes, sns:ListSubscriptionsByTopic]
  tags: parents
  skip:
    - {when: "!like(SubscriptionArn, 'arn:*')", because: "it has no ARN to import by: {SubscriptionArn}"}
    - {when: "like(TopicArn, '*:aws-controltower-*')", because: Control Tower owns it}
  managed: {borrows_arn: true}
  cloudformation:
    type: AWS::SNS::Subscription
    details:
      - {as: Attributes, call: sns:GetSubscriptionAttributes, with: {SubscriptionArn: "{SubscriptionArn}"}, items: Attributes}
    lift: [Attributes]
    settings:
      - ignore: [ConfirmationWasAuthenticated, EffectiveDeliveryPolicy, Owner, SubscriptionPrincipal]
        off: [RawMessageDelivery]
        defaults: {FilterPolicyScope: MessageAttributes}
  settings:
    - masked: [endpoint]
      to_change: {endpoint: "To change it, set its variable and remove it here. That replaces the subscription."}
  code: {file: messaging, label: ["{_parent}_to_{protocol}"], first: [topic_arn, protocol, endpoint]}

aws_sns_topic_data_protection_policy:
  parent: aws_sns_topic
  part: true
  list:
    if: "!like(_parent.TopicArn, '*.fifo')"
    call: sns:GetDataProtectionPolicy
    with: {ResourceArn: "{_parent.TopicArn}"}
    disabled: [InvalidParameter]
  only: DataProtectionPolicy
  id: "{_parent.TopicArn}"
  reads: [sns:GetDataProtectionPolicy]
  managed: {borrows_arn: true}
  cloudformation: {type: AWS::SNS::Topic, inline: true}
  code: {file: messaging, first: [arn]}

aws_sns_platform_application:
  list: {call: sns:ListPlatformApplications, items: PlatformApplications}
  id: "{PlatformApplicationArn}"
  reads: [sns:GetPlatformApplicationAttributes]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a platform application
  settings:
    - unreadable: [platform_credential]
    - {when: "!like(PlatformApplicationArn, '*:app/GCM/*')", unreadable: [platform_principal]}
  code: {file: messaging, label: ["{name}", "{name}_{platform}"]}
