aws_iot_thing:
  list: {call: iot:ListThings, items: things}
  id: "{thingName}"
  reads: [iot:DescribeThing]
  cloudformation:
    type: AWS::IoT::Thing
    name: ThingName
    attributes: {Arn: "{thingArn}"}
    settings:
      - {rename: {attributes: AttributePayload.Attributes}, ignore: [version]}
  code: {file: iot, links: {thing_type_name: aws_iot_thing_type.name}}

aws_iot_thing_type:
  list: {call: iot:ListThingTypes, items: thingTypes}
  id: "{thingTypeName}"
  reads: [iot:DescribeThingType, iot:ListTagsForResource]
  cloudformation:
    type: AWS::IoT::ThingType
    name: ThingTypeName
    details:
      - {<<: &tags {as: Tags, call: iot:ListTagsForResource, items: tags}, with: {resourceArn: "{thingTypeArn}"}}
    attributes: {Arn: "{thingTypeArn}"}
    settings:
      - {rename: {thingTypeMetadata.deprecated: DeprecateThingType}, off: [DeprecateThingType]}
  settings:
    - {when: thingTypeProperties.mqtt5Configuration.propagatingAttributes, note: the provider has no argument for its propagating attributes}
  code: {file: iot, words: [type]}

aws_iot_thing_group:
  list: {call: iot:ListThingGroups, items: thingGroups}
  details:
    - {as: Group, call: iot:DescribeThingGroup, with: {thingGroupName: "{groupName}"}}
  id: "{groupName}"
  reads: [iot:DescribeThingGroup, iot:ListTagsForResource]
  cloudformation:
    type: AWS::IoT::ThingGroup
    name: ThingGroupName
    details: [{<<: *tags, with: {resourceArn: "{groupArn}"}}]
    lift: [Group]
    attributes: {Arn: "{groupArn}"}
    settings:
      - rename: {thingGroupMetadata.parentGroupName: ParentGroupName}
        ignore: [indexName, queryVersion, thingGroupArn, thingGroupId, thingGroupMetadata, thingGroupProperties.attributePayload.merge, version]
    code: {links: {ParentGroupName: aws_iot_thing_group.id}}
  settings:
    - {when: Group.queryString, note: "the provider has no argument for a dynamic group's query, so a rebuilt one would be static"}
  code: {file: iot, words: [group], links: {parent_group_name: aws_iot_thing_group.name}}

aws_iot_thing_group_membership:
  parent: aws_iot_thing_group
  part: true
  list:
    if: "!(_parent.Group.queryString)"
    call: iot:ListThingsInThingGroup
    with: {thingGroupName: "{_parent.groupName}"}
    items: things
  id: "{_parent.groupName}/{_value}"
  reads: [iot:ListThingGroupsForThing]
  cloudformation:
    settings:
      - lacks: CloudFormation cannot add a thing to a group
  code:
    file: iot
    label: ["{thing_name}_in_{_parent}"]
    links: {thing_group_name: _parent.name, thing_name: aws_iot_thing.name}

aws_iot_billing_group:
  list: {call: iot:ListBillingGroups, items: billingGroups}
  id: "{groupName}"
  reads: [iot:DescribeBillingGroup, iot:ListTagsForResource]
  cloudformation:
    type: AWS::IoT::BillingGroup
    name: BillingGroupName
    details:
      - {as: BillingGroupProperties, call: iot:DescribeBillingGroup, with: {billingGroupName: "{groupName}"}, items: billingGroupProperties}
      - {<<: *tags, with: {resourceArn: "{groupArn}"}}
    attributes: {Arn: "{groupArn}"}
    settings:
      - rename: {groupName: BillingGroupName}
  code: {file: iot, words: [billing, group]}

aws_iot_policy:
  list: {call: iot:ListPolicies, items: policies}
  id: "{policyName}"
  reads: [iot:GetPolicy, iot:ListTagsForResource]
  cloudformation:
    type: AWS::IoT::Policy
    name: PolicyName
    noun: IotPolicy
    details:
      - {as: PolicyDocument, call: iot:GetPolicy, with: {policyName: "{policyName}"}, items: policyDocument}
      - {<<: *tags, with: {resourceArn: "{policyArn}"}}
    attributes: {Arn: "{policyArn}"}
  code: {file: iot, words: [iot, policy]}

aws_iot_role_alias:
  list: {call: iot:ListRoleAliases, items: roleAliases}
  id: "{_value}"
  reads: [iot:DescribeRoleAlias, iot:ListTagsForResource]
  cloudformation:
    type: AWS::IoT::RoleAlias
    name: RoleAlias
    details:
      - {as: Alias, call: iot:DescribeRoleAlias, with: {roleAlias: "{_value}"}, items: roleAliasDescription}
      - {<<: *tags, with: {resourceArn: "{Alias.roleAliasArn}"}}
    lift: [Alias]
    attributes: {RoleAliasArn: "{Alias.roleAliasArn}"}
    settings:
      - ignore: [owner]
    code: {label: ["{RoleAlias}"]}
  code: {file: iot, label: ["{alias}"], words: [alias], first: [alias, role_arn]}

aws_iot_topic_rule:
  list: {call: iot:ListTopicRules, items: rules}
  details:
    # Only the answer is kept, since such an action may hold a token.
    - as: _HasOtherAction
      <<: &get_rule {call: iot:GetTopicRule, with: {ruleName: "{ruleName}"}}
      items: "length([rule.actions, [rule.errorAction]][] | [?influxDB || iotSiteWise || location || openSearch || salesforce]) > `0`"
  id: "{ruleName}"
  reads: [iot:GetTopicRule, iot:ListTagsForResource, iot:ListTopicRules]
  cloudformation:
    type: AWS::IoT::TopicRule
    name: RuleName
    details:
      - {<<: *get_rule, as: TopicRulePayload, items: rule}
      - {<<: *tags, with: {resourceArn: "{ruleArn}"}}
    attributes: {Arn: "{ruleArn}"}
    settings:
      - ignore: [ruleDisabled, topicPattern]
        off: [TopicRulePayload.RuleDisabled, TopicRulePayload.*.*.BatchMode, TopicRulePayload.*.Sqs.UseBase64]
        defaults: {TopicRulePayload.*.Sns.MessageFormat: RAW}
        secret: [TopicRulePayload.*.Http.Headers.Value]
      - {drift_only: true, defaults: {TopicRulePayload.AwsIotSqlVersion: "2015-10-08"}}
    code:
      links:
        TopicRulePayload.*.CloudwatchAlarm.AlarmName: aws_cloudwatch_metric_alarm.id
        TopicRulePayload.*.CloudwatchLogs.LogGroupName: aws_cloudwatch_log_group.id
        TopicRulePayload.*.DynamoDB.TableName: aws_dynamodb_table.id
        TopicRulePayload.*.DynamoDBv2.PutItem.TableName: aws_dynamodb_table.id
        TopicRulePayload.*.Firehose.DeliveryStreamName: aws_kinesis_firehose_delivery_stream.id
        TopicRulePayload.*.Kinesis.StreamName: aws_kinesis_stream.id
        TopicRulePayload.*.S3.BucketName: aws_s3_bucket.id
  settings:
    - secret: [http.http_header.value, error_action.http.http_header.value]
    - when: _HasOtherAction
      note: the provider has no block for one of its actions, and would remove that action when it changes the rule
  code:
    file: iot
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
