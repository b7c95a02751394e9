# Log groups are in cloudwatch.yaml.
aws_cloudwatch_log_metric_filter:
  parent: aws_cloudwatch_log_group
  companion: true
  belongs_to: "{logGroupName}"
  list: {call: logs:DescribeMetricFilters, items: metricFilters}
  id: "{logGroupName}:{filterName}"
  reads: [logs:DescribeMetricFilters]
  managed: {id: "{log_group_name}:{name}"}
  cloudformation:
    type: AWS::Logs::MetricFilter
    name: FilterName
    ref: "{filterName}"
    settings:
      - set:
          FilterPattern: filterPattern || ''
          MetricTransformations.Dimensions: "pairs(metricTransformations[0].dimensions)"
        ignore: [creationTime]
        off: [ApplyOnTransformedLogs]
        defaults: {MetricTransformations.Unit: None}
    code: &in_log_group {links: {LogGroupName: _parent.id}}
  settings:
    - defaults: {apply_on_transformed_logs: false}
  code: &filter {file: monitoring, first: [name, log_group_name], links: {log_group_name: _parent.name}}

aws_cloudwatch_log_subscription_filter:
  parent: aws_cloudwatch_log_group
  companion: true
  list:
    if: _parent.logGroupClass != 'INFREQUENT_ACCESS'
    call: logs:DescribeSubscriptionFilters
    with: {logGroupName: "{_parent.logGroupName}"}
    items: subscriptionFilters
  id: "{logGroupName}|{filterName}"
  identity: {log_group_name: "{logGroupName}", name: "{filterName}"}
  reads: [logs:DescribeSubscriptionFilters]
  managed: {id: "{log_group_name}|{name}"}
  cloudformation:
    type: AWS::Logs::SubscriptionFilter
    name: FilterName
    ref: "{filterName}"
    settings:
      - set: {FilterPattern: filterPattern || ''}
        ignore: [creationTime]
        off: [ApplyOnTransformedLogs]
        defaults: {Distribution: ByLogStream}
    code: *in_log_group
  settings:
    - defaults: {apply_on_transformed_logs: false}
  code:
    <<: *filter
    waits:
      - {for: aws_lambda_permission, via: [aws_lambda_function], because: CloudWatch Logs checks that it may invoke the function.}
      - &test_message
        for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: CloudWatch Logs sends a test message with this role.

aws_cloudwatch_log_data_protection_policy:
  parent: aws_cloudwatch_log_group
  part: true
  list:
    if: _parent.dataProtectionStatus == 'ACTIVATED'
    call: logs:GetDataProtectionPolicy
    with: {logGroupIdentifier: "{_parent.logGroupName}"}
  only: policyDocument
  id: "{_parent.logGroupName}"
  reads: [logs:GetDataProtectionPolicy]
  cloudformation:
    type: AWS::Logs::LogGroup
    inline: true
    takes: [policyDocument]
    settings:
      - rename: {policyDocument: DataProtectionPolicy}
    code: {links: {DataProtectionPolicy.**.Bucket: aws_s3_bucket.id, DataProtectionPolicy.**.LogGroup: aws_cloudwatch_log_group.id}}
  code:
    file: monitoring
    links:
      log_group_name: _parent.name
      policy_document.**.LogGroup: aws_cloudwatch_log_group.name
      policy_document.**.Bucket: aws_s3_bucket.bucket

aws_cloudwatch_log_resource_policy:
  list:
    call: logs:DescribeResourcePolicies
    each: [ACCOUNT, RESOURCE]
    with: {policyScope: "{_each}"}
    items: resourcePolicies
    disabled: [InvalidParameterException]
  id: "{policyScope == 'RESOURCE' && resourceArn || policyName}"
  reads: [logs:DescribeResourcePolicies]
  skip:
    - {when: policyName == 'AWSLogDeliveryWrite20150319', because: AWS's log delivery writes it}
  cloudformation:
    type: AWS::Logs::ResourcePolicy
    name: PolicyName
    takes: [policyName, policyDocument]
    settings:
      - {when: policyScope == 'RESOURCE', lacks: "AWS::Logs::ResourcePolicy holds only the policies of a whole account"}
    code: {label: ["{PolicyName}"], first: [PolicyName]}
  code: {file: monitoring, label: ["{policy_name|resource_arn}"], first: [policy_name, resource_arn]}

aws_cloudwatch_log_account_policy:
  list:
    call: logs:DescribeAccountPolicies
    each: [DATA_PROTECTION_POLICY, FIELD_INDEX_POLICY, SUBSCRIPTION_FILTER_POLICY, TRANSFORMER_POLICY]
    with: {policyType: "{_each}"}
    items: accountPolicies
    absent: [ResourceNotFoundException]
    disabled: [InvalidParameterException]
  id: "{policyName}:{policyType}"
  reads: [logs:DescribeAccountPolicies]
  managed: {id: "{policy_name}:{policy_type}"}
  cloudformation:
    type: AWS::Logs::AccountPolicy
    name: PolicyName
    ref: "{_account}|{policyType}|{policyName}"
    identifier: {AccountId: "{_account}"}
    settings:
      - {ignore: [lastUpdatedTime], defaults: {Scope: ALL}}
  code: {file: monitoring, label: ["{policy_name}"], first: [policy_name, policy_type]}

aws_cloudwatch_log_destination:
  list: {call: logs:DescribeDestinations, items: destinations}
  id: "{destinationName}"
  reads: [logs:DescribeDestinations, logs:ListTagsForResource]
  cloudformation:
    type: AWS::Logs::Destination
    name: DestinationName
    details:
      - &tags {as: tags, call: logs:ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    attributes: {Arn: "{arn}"}
    settings:
      - ignore: [accessPolicy, creationTime]
  code: {file: monitoring, waits: [*test_message]}

aws_cloudwatch_log_destination_policy:
  parent: aws_cloudwatch_log_destination
  part: true
  list: {items: "_parent.{policy: accessPolicy}"}
  only: policy
  id: "{_parent.destinationName}"
  reads: [logs:DescribeDestinations]
  cloudformation:
    type: AWS::Logs::Destination
    inline: true
    settings:
      - rename: {policy: DestinationPolicy}
  code: {file: monitoring, first: [destination_name], links: {destination_name: _parent.name}}

aws_cloudwatch_query_definition:
  list: {call: logs:DescribeQueryDefinitions, items: queryDefinitions}
  id: "arn:{_partition}:logs:{_region}:{_account}:query-definition:{queryDefinitionId}"
  reads: [logs:DescribeQueryDefinitions]
  managed: {known_as: ["{split(_id, ':')[-1]}"]}
  cloudformation:
    type: AWS::Logs::QueryDefinition
    name: Name
    ref: "{queryDefinitionId}"
    settings:
      - ignore: [lastModified]
    code: {links: {LogGroupNames: aws_cloudwatch_log_group.id}}
  settings:
    - {when: "(queryLanguage || 'CWLI') != 'CWLI'", note: "the provider cannot say that the query is in {queryLanguage}"}
    - {when: parameters, note: the provider has no argument for its parameters}
  code: {file: monitoring, links: {log_group_names: aws_cloudwatch_log_group.name}}

aws_cloudwatch_log_anomaly_detector:
  list: {call: logs:ListLogAnomalyDetectors, items: anomalyDetectors, disabled: [HttpConnectionTimeoutException]}
  id: "{anomalyDetectorArn}"
  reads: [logs:GetLogAnomalyDetector, logs:ListTagsForResource]
  skip:
    - {when: anomalyDetectorStatus == 'DELETED', because: it is deleted}
  cloudformation:
    type: AWS::Logs::LogAnomalyDetector
    settings:
      - {drift_only: true, defaults: {AnomalyVisibilityTime: 21, EvaluationFrequency: FIVE_MIN}}
    code: {label: ["{DetectorName|LogGroupArnList}"]}
  code: {file: monitoring, label: ["{detector_name|log_group_arn_list}"], first: [detector_name]}

aws_cloudwatch_log_delivery_source:
  list: {call: logs:DescribeDeliverySources, items: deliverySources}
  id: "{name}"
  reads: [logs:GetDeliverySource, logs:ListTagsForResource]
  skip:
    - {when: statusReason == 'RESOURCE_DELETED', because: the resource whose logs it names is deleted}
  managed: &by_name {id: "{name}"}
  cloudformation:
    type: AWS::Logs::DeliverySource
    name: Name
    details: [*tags]
    attributes: {Arn: "{arn}"}
    settings:
      - set: {ResourceArn: "resourceArns[0]"}
  settings:
    - supply: {resource_arn: "{resourceArns[0]}"}
  code: {file: monitoring}

aws_cloudwatch_log_delivery_destination:
  list: {call: logs:DescribeDeliveryDestinations, items: deliveryDestinations}
  id: "{name}"
  reads: [logs:GetDeliveryDestination, logs:ListTagsForResource]
  managed: *by_name
  cloudformation:
    type: AWS::Logs::DeliveryDestination
    name: Name
    details: [*tags]
    lift: [deliveryDestinationConfiguration]
    attributes: {Arn: "{arn}"}
    settings:
      - {when: deliveryDestinationType != 'XRAY', ignore: [DeliveryDestinationType]}
  settings:
    - {when: deliveryDestinationType != 'XRAY', restated: [delivery_destination_type]}
  code: {file: monitoring}

aws_cloudwatch_log_delivery_destination_policy:
  parent: aws_cloudwatch_log_delivery_destination
  part: true
  list:
    call: logs:GetDeliveryDestinationPolicy
    with: {deliveryDestinationName: "{_parent.name}"}
    items: policy
    absent: [ResourceNotFoundException]
  only: deliveryDestinationPolicy
  id: "{_parent.name}"
  reads: [logs:GetDeliveryDestinationPolicy]
  managed: {id: "{delivery_destination_name}"}
  cloudformation:
    type: AWS::Logs::DeliveryDestination
    inline: true
    under: DeliveryDestinationPolicy
    settings:
      - set: {DeliveryDestinationPolicy.DeliveryDestinationName: _parent.name}
  code: {file: monitoring, first: [delivery_destination_name], links: {delivery_destination_name: _parent.name}}

aws_cloudwatch_log_delivery:
  parent: aws_cloudwatch_log_delivery_source
  part: true
  belongs_to: "{deliverySourceName}"
  list: {call: logs:DescribeDeliveries, items: deliveries}
  id: "{id}"
  reads: [logs:GetDelivery, logs:ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::Logs::Delivery
    details: [*tags]
    settings:
      - rename:
          s3DeliveryConfiguration.enableHiveCompatiblePath: S3EnableHiveCompatiblePath
          s3DeliveryConfiguration.suffixPath: S3SuffixPath
        off: [S3EnableHiveCompatiblePath]
      # Each kind of source has its own.
      - {drift_only: true, ignore: [FieldDelimiter, RecordFields, S3SuffixPath]}
    code: {label: ["{_parent}_to_{DeliveryDestinationArn}"], links: {DeliverySourceName: _parent.id}}
  code:
    file: monitoring
    label: ["{_parent}_to_{delivery_destination_arn}"]
    first: [delivery_source_name, delivery_destination_arn]
    links: {delivery_source_name: _parent.name}
