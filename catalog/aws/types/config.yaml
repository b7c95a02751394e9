aws_config_configuration_recorder:
  list: {call: config:DescribeConfigurationRecorders, items: ConfigurationRecorders}
  id: "{name}"
  reads: [config:DescribeConfigurationRecorders]
  skip:
    - {when: servicePrincipal, because: "{servicePrincipal} manages it"}
    - &control_tower {when: "like(name, 'aws-controltower-*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::Config::ConfigurationRecorder
    name: Name
    noun: Recorder
    settings:
      - ignore: [arn, recordingScope, servicePrincipal]
        off: [RecordingGroup.IncludeGlobalResourceTypes]
        defaults: {RecordingGroup.RecordingStrategy: {useOnly: ALL_SUPPORTED_RESOURCE_TYPES}}
      - {when: "!(recordingGroup.exclusionByResourceTypes.resourceTypes)", ignore: [RecordingGroup.ExclusionByResourceTypes]}
      - {when: "!(recordingMode.recordingModeOverrides)", defaults: {RecordingMode: {recordingFrequency: CONTINUOUS}}}
      - {drift_only: true, defaults: {RecordingGroup.AllSupported: true}}
  settings:
    - when: "!(recordingMode.recordingModeOverrides)"
      defaults: {recording_mode: {recording_frequency: CONTINUOUS}}
    - defaults: {recording_group.recording_strategy: {use_only: ALL_SUPPORTED_RESOURCE_TYPES}}
  code: {file: audit, words: [config, recorder]}

aws_config_configuration_recorder_status:
  parent: aws_config_configuration_recorder
  part: true
  list: {call: config:DescribeConfigurationRecorderStatus, with: {ConfigurationRecorderNames: ["{_parent.name}"]}, items: ConfigurationRecordersStatus}
  id: "{_parent.name}"
  reads: [config:DescribeConfigurationRecorderStatus]
  cloudformation:
    type: AWS::Config::ConfigurationRecorder
    inline: true
    takes: [recording]
    settings:
      - rename: {recording: StartedOnCreate}
  code:
    file: audit
    label: ["{_parent}"]
    links: {name: _parent.name}
    waits:
      - {for: aws_config_delivery_channel, terraform_only: true, because: A recorder cannot start without a delivery channel.}

aws_config_delivery_channel:
  list: {call: config:DescribeDeliveryChannels, items: DeliveryChannels}
  id: "{name}"
  reads: [config:DescribeDeliveryChannels]
  skip: [*control_tower]
  cloudformation:
    type: AWS::Config::DeliveryChannel
    name: Name
    code: {links: {S3BucketName: aws_s3_bucket.id}}
  code:
    file: audit
    words: [config, channel]
    links: {s3_bucket_name: aws_s3_bucket.bucket}
    waits:
      # In a stack the recorder is not complete until there is a channel.
      - {for: aws_config_configuration_recorder, terraform_only: true, because: Config refuses a channel until there is a recorder.}
      - for: [aws_s3_bucket_policy, aws_sns_topic_policy]
        via: [[aws_s3_bucket, aws_sns_topic]]
        because: Config checks that it may deliver to each destination.

aws_config_retention_configuration:
  list: {call: config:DescribeRetentionConfigurations, items: RetentionConfigurations}
  id: "{Name}"
  reads: [config:DescribeRetentionConfigurations]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for Config's retention period
  code: {file: audit, label: [history]}

aws_config_config_rule:
  list: {call: config:DescribeConfigRules, items: ConfigRules}
  details:
    - as: _PolicyText
      if: Source.Owner == 'CUSTOM_POLICY'
      call: config:GetCustomRulePolicy
      with: {ConfigRuleName: "{ConfigRuleName}"}
      items: PolicyText
  id: "{ConfigRuleName}"
  reads: [config:DescribeConfigRules, config:ListTagsForResource]
  arn: "{ConfigRuleArn}"
  skip:
    - &service_made {when: CreatedBy, because: "{CreatedBy} manages it"}
    - {when: "like(ConfigRuleName, 'AWSControlTower*')", because: Control Tower owns it}
    - {when: ConfigRuleState == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Config::ConfigRule
    name: ConfigRuleName
    attributes: {Arn: "{ConfigRuleArn}"}
    settings:
      - set: {Source.CustomPolicyDetails.PolicyText: _PolicyText}
        ignore: [CreatedBy, Scope.ServicePrincipals]
        defaults: {EvaluationModes: [{Mode: DETECTIVE}], RuleEvaluationVisibility: EXTERNAL}
      - when: "(MaximumExecutionFrequency || 'TwentyFour_Hours') == 'TwentyFour_Hours'"
        defaults: {Source.SourceDetails.MaximumExecutionFrequency: TwentyFour_Hours}
      - {drift_only: true, defaults: {MaximumExecutionFrequency: TwentyFour_Hours}}
  settings:
    - {when: "length(EvaluationModes || `[]`) == `1`", defaults: {evaluation_mode: {mode: DETECTIVE}}}
    - {when: _PolicyText, supply: {source.custom_policy_details.policy_text: "{_PolicyText}"}}
  code:
    file: audit
    waits:
      - &recorder {for: aws_config_configuration_recorder, because: Config refuses rules until there is a recorder.}
      - &may_invoke {for: aws_lambda_permission, via: [aws_lambda_function], because: Config checks that it may invoke the function.}

aws_config_remediation_configuration:
  parent: aws_config_config_rule
  part: true
  list: {call: config:DescribeRemediationConfigurations, with: {ConfigRuleNames: ["{_parent.ConfigRuleName}"]}, items: RemediationConfigurations}
  id: "{_parent.ConfigRuleName}"
  reads: [config:DescribeRemediationConfigurations]
  skip:
    - {when: CreatedByService, because: "{CreatedByService} manages it"}
  cloudformation:
    type: AWS::Config::RemediationConfiguration
    noun: Remediation
    settings:
      - {ignore: [Arn, CreatedByService], off: [Automatic]}
    code: {links: {ConfigRuleName: _parent.id}}
  code: {file: audit, links: {config_rule_name: _parent.name}}

aws_config_conformance_pack:
  list: {call: config:DescribeConformancePacks, items: ConformancePackDetails}
  id: "{ConformancePackName}"
  reads: [config:DescribeConformancePacks]
  skip: [*service_made]
  cloudformation:
    type: AWS::Config::ConformancePack
    name: ConformancePackName
    settings:
      - ignore: [ConformancePackId, CreatedBy]
      - {when: "!TemplateSSMDocumentDetails", unreadable: [TemplateBody]}
    code: {links: {DeliveryS3Bucket: aws_s3_bucket.id}}
  settings:
    - unreadable: [template_body]
  code: {file: audit, links: {delivery_s3_bucket: aws_s3_bucket.bucket}, waits: [*recorder]}

aws_config_configuration_aggregator:
  list: {call: config:DescribeConfigurationAggregators, items: ConfigurationAggregators}
  id: "{ConfigurationAggregatorName}"
  reads: [config:DescribeConfigurationAggregators, config:ListTagsForResource]
  arn: "{ConfigurationAggregatorArn}"
  skip:
    - *service_made
    - {when: "like(ConfigurationAggregatorName, 'aws-controltower-*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::Config::ConfigurationAggregator
    name: ConfigurationAggregatorName
    noun: Aggregator
    details:
      - {as: Tags, call: config:ListTagsForResource, with: {ResourceArn: "{ConfigurationAggregatorArn}"}, items: Tags}
    settings:
      - {ignore: [CreatedBy], off: ["*.AllAwsRegions"]}
  settings:
    - {when: AggregatorFilters, note: the provider has no argument for its filters}
  code: {file: audit}

aws_config_aggregate_authorization:
  list: {call: config:DescribeAggregationAuthorizations, items: AggregationAuthorizations}
  id: "{AuthorizedAccountId}:{AuthorizedAwsRegion}"
  reads: [config:DescribeAggregationAuthorizations, config:ListTagsForResource]
  arn: "{AggregationAuthorizationArn}"
  cloudformation:
    type: AWS::Config::AggregationAuthorization
    physical_ids: ["{AggregationAuthorizationArn}", "{AuthorizedAccountId}|{AuthorizedAwsRegion}"]
    details:
      - {as: Tags, call: config:ListTagsForResource, with: {ResourceArn: "{AggregationAuthorizationArn}"}, items: Tags}
    code: {label: ["{tags.Name}", "from_{AuthorizedAwsRegion}"]}
  code: {file: audit, label: ["{tags.Name}", "from_{authorized_aws_region}"]}

aws_config_organization_managed_rule:
  <<: &organization_rule
    list: {call: config:DescribeOrganizationConfigRules, items: OrganizationConfigRules, absent: [OrganizationAccessDeniedException]}
    id: "{OrganizationConfigRuleName}"
    reads: [config:DescribeOrganizationConfigRules]
    cloudformation: {type: AWS::Config::OrganizationConfigRule, name: OrganizationConfigRuleName}
    code:
      file: audit
      waits:
        - &organization {for: aws_organizations_organization, because: Config needs trusted access to the organisation.}
  only: OrganizationManagedRuleMetadata

aws_config_organization_custom_rule:
  <<: *organization_rule
  only: OrganizationCustomRuleMetadata
  code: {file: audit, waits: [*organization, *may_invoke]}

aws_config_organization_custom_policy_rule:
  <<: *organization_rule
  only: OrganizationCustomPolicyRuleMetadata
  reads: [config:DescribeOrganizationConfigRules, config:GetOrganizationCustomRulePolicy]
  cloudformation:
    type: AWS::Config::OrganizationConfigRule
    name: OrganizationConfigRuleName
    details:
      - {as: _Policy, call: config:GetOrganizationCustomRulePolicy, with: {OrganizationConfigRuleName: "{OrganizationConfigRuleName}"}}
    settings:
      - rename: {OrganizationCustomPolicyRuleMetadata.PolicyRuntime: OrganizationCustomPolicyRuleMetadata.Runtime}
        set: {OrganizationCustomPolicyRuleMetadata.PolicyText: _Policy.PolicyText}
        defaults: {OrganizationCustomPolicyRuleMetadata.MaximumExecutionFrequency: TwentyFour_Hours}
