aws_connect_instance:
  list: {call: connect:ListInstances, items: InstanceSummaryList}
  id: "{Id}"
  reads: [connect:DescribeInstance, connect:DescribeInstanceAttribute]
  skip:
    - {when: InstanceStatus == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::Connect::Instance
    name: InstanceAlias
    noun: ContactCenter
    details:
      - {as: _On, call: connect:ListInstanceAttributes, with: {InstanceId: "{Id}"}, items: "entries(Attributes, 'AttributeType', 'Value')"}
      - {as: Tags, call: connect:DescribeInstance, with: {InstanceId: "{Id}"}, items: Instance.Tags}
    ref: "{Arn}"
    attributes: {Id: "{Id}"}
    settings:
      - set:
          Attributes.AutoResolveBestVoices: _On.AUTO_RESOLVE_BEST_VOICES
          Attributes.ContactflowLogs: _On.CONTACTFLOW_LOGS
          Attributes.ContactLens: _On.CONTACT_LENS
          Attributes.EarlyMedia: _On.EARLY_MEDIA
          Attributes.EnhancedChatMonitoring: _On.ENHANCED_CHAT_MONITORING
          Attributes.EnhancedContactMonitoring: _On.ENHANCED_CONTACT_MONITORING
          Attributes.HighVolumeOutBound: _On.HIGH_VOLUME_OUTBOUND
          Attributes.InboundCalls: InboundCallsEnabled
          Attributes.MessageStreaming: _On.MESSAGE_STREAMING
          Attributes.MultiPartyChatConference: _On.MULTI_PARTY_CHAT_CONFERENCE
          Attributes.MultiPartyConference: _On.MULTI_PARTY_CONFERENCE
          Attributes.OutboundCalls: OutboundCallsEnabled
          Attributes.UseCustomTTSVoices: _On.USE_CUSTOM_TTS_VOICES
        ignore: [InstanceAccessUrl]
      - &directory {when: IdentityManagementType == 'EXISTING_DIRECTORY', note: "AWS does not return its directory, which a rebuilt one needs"}
    code: {label: ["{InstanceAlias}"]}
  settings: [*directory]
  code:
    file: contact_center
    label: ["{instance_alias}"]
    first: [instance_alias, identity_management_type]
    subpaths: true
    holds_data: true

aws_connect_hours_of_operation:
  parent: aws_connect_instance
  companion: true
  list: {if: &active _parent.InstanceStatus == 'ACTIVE', call: connect:ListHoursOfOperations, with: &instance {InstanceId: "{_parent.Id}"}, items: HoursOfOperationSummaryList}
  id: &child "{_parent.Id}:{Id}"
  reads: [connect:DescribeHoursOfOperation]
  tags: read
  skip:
    - when: Name == 'Basic Hours'
      because: &built_in every instance comes with it
      lookup:
        <<: &by_name {name: "{Name}", arguments: {instance_id: "{_parent.Id}", name: "{Name}"}}
        data: aws_connect_hours_of_operation
        gives: {arn: "{Arn}", hours_of_operation_id: "{Id}"}
  cloudformation:
    type: AWS::Connect::HoursOfOperation
    name: Name
    details:
      - {as: Described, call: connect:DescribeHoursOfOperation, with: {<<: *instance, HoursOfOperationId: "{Id}"}, items: HoursOfOperation}
    <<: &described {lift: [Described], ref: "{Arn}"}
    settings:
      - &in_instance {set: {InstanceArn: _parent.Arn}, ignore: [Id, LastModifiedRegion]}
      - ignore: [HoursOfOperationId, ParentHoursOfOperations.Arn]
  code:
    <<: &named {file: contact_center, first: [instance_id, name]}
    words: [hours]
    identifiers: [hours_of_operation_id]

aws_connect_queue:
  parent: aws_connect_instance
  companion: true
  list: {if: *active, call: connect:ListQueues, with: {<<: *instance, QueueTypes: [STANDARD]}, items: QueueSummaryList}
  id: *child
  reads: [connect:DescribeQueue, connect:ListQueueQuickConnects]
  tags: read
  skip:
    - when: Name == 'BasicQueue'
      because: *built_in
      lookup: {<<: *by_name, data: aws_connect_queue, gives: {arn: "{Arn}", queue_id: "{Id}"}}
  cloudformation:
    type: AWS::Connect::Queue
    name: Name
    details:
      - {as: Described, call: connect:DescribeQueue, with: &queue {<<: *instance, QueueId: "{Id}"}, items: Queue}
      - {as: QuickConnectArns, call: connect:ListQueueQuickConnects, with: *queue, items: "QuickConnectSummaryList[].Arn"}
    <<: *described
    settings:
      - *in_instance
      - set: {HoursOfOperationArn: "join('/', [_parent.Arn, 'operating-hours', Described.HoursOfOperationId])"}
        ignore: [OutboundCallerConfig.OutboundCallerIdNumberId, OutboundCallerConfig.OutboundFlowId, QueueId, QueueType]
        defaults: {Status: ENABLED}
      - when: Described.OutboundCallerConfig.OutboundFlowId
        set: {OutboundCallerConfig.OutboundFlowArn: "join('/', [_parent.Arn, 'contact-flow', Described.OutboundCallerConfig.OutboundFlowId])"}
      - when: Described.OutboundCallerConfig.OutboundCallerIdNumberId
        set:
          OutboundCallerConfig.OutboundCallerIdNumberArn: >-
            join('', [split(_parent.Arn, 'instance/')[0], 'phone-number/', Described.OutboundCallerConfig.OutboundCallerIdNumberId])
  settings:
    - defaults: {status: ENABLED}
  code: {<<: *named, words: [queue], identifiers: [queue_id]}

aws_connect_routing_profile:
  parent: aws_connect_instance
  companion: true
  list: {if: *active, call: connect:ListRoutingProfiles, with: *instance, items: RoutingProfileSummaryList}
  id: *child
  reads: [connect:DescribeRoutingProfile, connect:ListRoutingProfileQueues]
  tags: read
  skip:
    - {when: Name == 'Basic Routing Profile', because: *built_in}
  cloudformation:
    type: AWS::Connect::RoutingProfile
    name: Name
    details:
      - {as: Described, call: connect:DescribeRoutingProfile, with: &profile {<<: *instance, RoutingProfileId: "{Id}"}, items: RoutingProfile}
      - as: QueueConfigs
        call: connect:ListRoutingProfileQueues
        with: *profile
        items: "RoutingProfileQueueConfigSummaryList[].{Delay: Delay, Priority: Priority, QueueReference: {Channel: Channel, QueueArn: QueueArn}}"
      - as: ManualAssignmentQueueConfigs
        if: Described.AssociatedManualAssignmentQueueIds
        call: connect:ListRoutingProfileManualAssignmentQueues
        with: *profile
        items: "RoutingProfileManualAssignmentQueueConfigSummaryList[].{QueueReference: {Channel: Channel, QueueArn: QueueArn}}"
    <<: *described
    settings:
      - *in_instance
      - set: {DefaultOutboundQueueArn: "join('/', [_parent.Arn, 'queue', Described.DefaultOutboundQueueId])"}
        ignore: [Associated*QueueIds, InstanceId, IsDefault, NumberOf*, RoutingProfileId]
        defaults: {AgentAvailabilityTimer: TIME_SINCE_LAST_ACTIVITY}
  code: {<<: *named, identifiers: [routing_profile_id]}

aws_connect_security_profile:
  parent: aws_connect_instance
  companion: true
  list: {if: *active, call: connect:ListSecurityProfiles, with: *instance, items: SecurityProfileSummaryList}
  id: *child
  reads: [connect:DescribeSecurityProfile, connect:ListSecurityProfilePermissions]
  tags: read
  skip:
    - {when: "Type == 'AWS_MANAGED' || like(Name, ['Admin', 'Agent', 'CallCenterManager', 'QualityAnalyst'])", because: *built_in}
  cloudformation:
    type: AWS::Connect::SecurityProfile
    name: SecurityProfileName
    details:
      - {as: Described, call: connect:DescribeSecurityProfile, with: &security {<<: *instance, SecurityProfileId: "{Id}"}, items: SecurityProfile}
      - {as: Permissions, call: connect:ListSecurityProfilePermissions, with: *security, items: Permissions}
    <<: *described
    settings:
      - *in_instance
      - set: {AllowedAccessControlTags: pairs(Described.AllowedAccessControlTags)}
        ignore: [Name, OrganizationResourceId, Type]
  code: {<<: *named, identifiers: [security_profile_id]}

aws_connect_contact_flow:
  parent: aws_connect_instance
  companion: true
  list: {if: *active, call: connect:ListContactFlows, with: *instance, items: ContactFlowSummaryList}
  id: *child
  reads: [connect:DescribeContactFlow]
  tags: read
  skip:
    - when: "like(Name, ['Default agent *', 'Default customer *', 'Default outbound', 'Default queue transfer', 'Sample *'])"
      because: *built_in
      lookup: {<<: *by_name, data: aws_connect_contact_flow, gives: {arn: "{Arn}", contact_flow_id: "{Id}"}}
    - {when: ContactFlowStatus == 'SAVED', because: "it is not published, and AWS returns only published flows"}
  cloudformation:
    type: AWS::Connect::ContactFlow
    name: Name
    noun: Flow
    details:
      - {as: Described, call: connect:DescribeContactFlow, with: {<<: *instance, ContactFlowId: "{Id}"}, items: ContactFlow}
    <<: *described
    settings:
      - *in_instance
      - {ignore: [ContactFlowType, FlowContentSha256, Version*], defaults: {State: ACTIVE}}
  code: {<<: *named, words: [flow], identifiers: [contact_flow_id]}

aws_connect_lambda_function_association:
  parent: aws_connect_instance
  part: true
  list: {if: *active, call: connect:ListLambdaFunctions, with: *instance, items: LambdaFunctions}
  id: "{_parent.Id},{_value}"
  reads: [connect:ListLambdaFunctions]
  cloudformation:
    type: AWS::Connect::IntegrationAssociation
    noun: Integration
    ref: "{_parent.Arn}|LAMBDA_FUNCTION|{_value}"
    settings:
      - set: {InstanceId: _parent.Arn, IntegrationArn: _value, IntegrationType: "'LAMBDA_FUNCTION'"}
    code: {label: ["{_parent}_{IntegrationArn}"]}
  code: {file: contact_center, label: ["{_parent}_{function_arn}"], first: [instance_id]}

aws_connect_phone_number:
  parent: aws_connect_instance
  companion: true
  list: {if: *active, call: connect:ListPhoneNumbersV2, with: *instance, items: ListPhoneNumbersSummaryList}
  id: "{PhoneNumberId}"
  reads: [connect:DescribePhoneNumber]
  tags: read
  cloudformation:
    type: AWS::Connect::PhoneNumber
    details:
      - {as: Tags, call: connect:DescribePhoneNumber, with: {PhoneNumberId: "{PhoneNumberId}"}, items: ClaimedPhoneNumberSummary.Tags}
    ref: "{PhoneNumberArn}"
    settings:
      - rename: {PhoneNumberCountryCode: CountryCode, PhoneNumberDescription: Description, PhoneNumberType: Type}
        ignore: [InstanceId, PhoneNumber]
  # A number that is released cannot be had back.
  code: {file: contact_center, label: ["{description}", "{_parent}_{country_code}_{type}"], first: [target_arn], holds_data: true}
