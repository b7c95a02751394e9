version: 2
service: iot

aws_iot_thing:
  list: {call: ListThings, items: things}
  id: "{thingName}"
  reads: [DescribeThing]
  cloudformation:
    type: AWS::IoT::Thing
    attributes: {Arn: "{thingArn}"}
    rename: {attributes: AttributePayload.Attributes}
    omit: [version]
  code: {links: {thing_type_name: aws_iot_thing_type.name}}

aws_iot_thing_type:
  list: {call: ListThingTypes, items: thingTypes}
  id: "{thingTypeName}"
  reads: [DescribeThingType, ListTagsForResource]
  cloudformation:
    type: AWS::IoT::ThingType
    details: {<<: &tags {as: Tags, call: ListTagsForResource, items: tags}, with: {resourceArn: "{thingTypeArn}"}}
    attributes: {Arn: "{thingTypeArn}"}
    rename: {thingTypeMetadata.deprecated: DeprecateThingType}
    off: [DeprecateThingType]
  cases:
    - {when: thingTypeProperties.mqtt5Configuration.propagatingAttributes, note: the provider has no argument for its propagating attributes}
  code: {words: [type]}

aws_iot_thing_group:
  list: {call: ListThingGroups, items: thingGroups}
  details: {as: Group, call: DescribeThingGroup, with: {thingGroupName: "{groupName}"}}
  id: "{groupName}"
  reads: [DescribeThingGroup, ListTagsForResource]
  cloudformation:
    type: AWS::IoT::ThingGroup
    details: {<<: *tags, with: {resourceArn: "{groupArn}"}}
    lift: [Group]
    attributes: {Arn: "{groupArn}"}
    rename: {thingGroupMetadata.parentGroupName: ParentGroupName}
    omit: [indexName, queryVersion, thingGroupArn, thingGroupId, thingGroupMetadata, thingGroupProperties.attributePayload.merge, version]
    code: {links: {ParentGroupName: aws_iot_thing_group.id}}
  cases:
    - {when: Group.queryString, note: "the provider has no argument for a dynamic group's query, so a rebuilt one would be static"}
  code: {words: [group], links: {parent_group_name: aws_iot_thing_group.name}}

aws_iot_thing_group_membership:
  part_of: aws_iot_thing_group
  list:
    when: "!(_parent.Group.queryString)"
    call: ListThingsInThingGroup
    with: {thingGroupName: "{_parent.groupName}"}
    items: things
  id: "{_parent.groupName}/{_value}"
  reads: [ListThingGroupsForThing]
  cloudformation: {cannot_write: CloudFormation cannot add a thing to a group}
  code:
    label: ["{thing_name}_in_{_parent}"]
    links: {thing_group_name: _parent.name, thing_name: aws_iot_thing.name}

aws_iot_billing_group:
  list: {call: ListBillingGroups, items: billingGroups}
  id: "{groupName}"
  reads: [DescribeBillingGroup, ListTagsForResource]
  cloudformation:
    type: AWS::IoT::BillingGroup
    details:
      - {as: BillingGroupProperties, call: DescribeBillingGroup, with: {billingGroupName: "{groupName}"}, items: billingGroupProperties}
      - {<<: *tags, with: {resourceArn: "{groupArn}"}}
    attributes: {Arn: "{groupArn}"}
    rename: {groupName: BillingGroupName}
  code: {words: [billing, group]}

aws_iot_policy:
  list: {call: ListPolicies, items: policies}
  id: "{policyName}"
  reads: [GetPolicy, ListTagsForResource]
  cloudformation:
    type: AWS::IoT::Policy
    noun: IotPolicy
    details:
      - {as: PolicyDocument, call: GetPolicy, with: {policyName: "{policyName}"}, items: policyDocument}
      - {<<: *tags, with: {resourceArn: "{policyArn}"}}
    attributes: {Arn: "{policyArn}"}
  code: {words: [iot, policy]}

aws_iot_role_alias:
  list: {call: ListRoleAliases, items: roleAliases}
  id: "{_value}"
  reads: [DescribeRoleAlias, ListTagsForResource]
  cloudformation:
    type: AWS::IoT::RoleAlias
    name: RoleAlias
    details:
      - {as: Alias, call: DescribeRoleAlias, with: {roleAlias: "{_value}"}, items: roleAliasDescription}
      - {<<: *tags, with: {resourceArn: "{Alias.roleAliasArn}"}}
    lift: [Alias]
    attributes: {RoleAliasArn: "{Alias.roleAliasArn}"}
    omit: [owner]
    code: {label: ["{RoleAlias}"]}
  code: {label: ["{alias}"], words: [alias], first: [alias, role_arn]}

aws_iot_topic_rule:
  list: {call: ListTopicRules, items: rules}
  # Only the answer is kept, since such an action may hold a token.
  details:
    as: _HasOtherAction
    <<: &get_rule {call: GetTopicRule, with: {ruleName: "{ruleName}"}}
    items: "length([rule.actions, [rule.errorAction]][] | [?influxDB || iotSiteWise || location || openSearch || salesforce]) > `0`"
  id: "{ruleName}"
  reads: [GetTopicRule, ListTagsForResource, ListTopicRules]
  cloudformation:
    type: AWS::IoT::TopicRule
    name: RuleName
    details:
      - {<<: *get_rule, as: TopicRulePayload, items: rule}
      - {<<: *tags, with: {resourceArn: "{ruleArn}"}}
    attributes: {Arn: "{ruleArn}"}
    omit: [ruleDisabled, topicPattern]
    off: [TopicRulePayload.RuleDisabled, TopicRulePayload.*.*.BatchMode, TopicRulePayload.*.Sqs.UseBase64]
    defaults: {TopicRulePayload.*.Sns.MessageFormat: RAW}
    secret: [TopicRulePayload.*.Http.Headers.Value]
    cases: {drift_only: true, defaults: {TopicRulePayload.AwsIotSqlVersion: "2015-10-08"}}
    code:
      links:
        TopicRulePayload.*.CloudwatchAlarm.AlarmName: aws_cloudwatch_metric_alarm.id
        TopicRulePayload.*.CloudwatchLogs.LogGroupName: aws_cloudwatch_log_group.id
        TopicRulePayload.*.DynamoDB.TableName: aws_dynamodb_table.id
        TopicRulePayload.*.DynamoDBv2.PutItem.TableName: aws_dynamodb_table.id
        TopicRulePayload.*.Firehose.DeliveryStreamName: aws_kinesis_firehose_delivery_stream.id
        TopicRulePayload.*.Kinesis.StreamName: aws_kinesis_stream.id
        TopicRulePayload.*.S3.BucketName: aws_s3_bucket.id
  secret: [http.http_header.value, error_action.http.http_header.value]
  cases:
    when: _HasOtherAction
    note: the provider has no block for one of its actions, and would remove that action when it changes the rule
  code:
    words: [iot, rule]
    first: [name, description, enabled, sql, sql_version]
    links:
      "**.cloudwatch_alarm.alarm_name": aws_cloudwatch_metric_alarm.alarm_name
      "**.cloudwatch_logs.log_group_name": aws_cloudwatch_log_group.name
      "**.dynamodb.table_name": aws_dynamodb_table.name
      "**.dynamodbv2.put_item.table_name": aws_dynamodb_table.name
      "**.firehose.delivery_stream_name": aws_kinesis_firehose_delivery_stream.name
      "**.kinesis.stream_name": aws_kinesis_stream.name
      "**.s3.bucket_name": aws_s3_bucket.bucket
      "**.step_functions.state_machine_name": aws_sfn_state_machine.name
