version: 2
service: network-firewall
file: firewall

aws_networkfirewall_firewall:
  list: ListFirewalls
  details: {as: _Described, call: DescribeFirewall, with: {FirewallArn: "{FirewallArn}"}}
  arn: "{FirewallArn}"
  skip:
    - {when: "like(FirewallName, 'FMManaged*')", because: Firewall Manager made it}
    - {when: "split(FirewallArn, ':')[4] != _account", because: another account shares it with this one}
    - {when: "like(_Described.FirewallStatus.Status, ['DELETING', 'FAILED'])", because: "its status is {_Described.FirewallStatus.Status}"}
  cloudformation:
    details: {as: Firewall, items: _Described.Firewall}
    lift: [Firewall]
    omit: ["*OwnerAccountId", ContextStoreId]
    off: ["*Protection"]
    defaults: {EncryptionConfiguration: &owned_key {Type: AWS_OWNED_KMS_KEY}, SubnetMappings.IPAddressType: IPV4}
  defaults: {encryption_configuration: &own_key {type: AWS_OWNED_KMS_KEY}, subnet_mapping.ip_address_type: IPV4}
  code: {words: [network, nfw, anfw]}

aws_networkfirewall_logging_configuration:
  part_of: aws_networkfirewall_firewall
  list: {call: DescribeLoggingConfiguration, with: {FirewallArn: "{_parent.FirewallArn}"}, items: "@"}
  only: LoggingConfiguration.LogDestinationConfigs
  id: "{_parent.FirewallArn}"
  cloudformation:
    noun: FirewallLogging
    ref: null
    off: [EnableMonitoringDashboard]
    code:
      links:
        LoggingConfiguration.LogDestinationConfigs.LogDestination.bucketName: aws_s3_bucket.id
        LoggingConfiguration.LogDestinationConfigs.LogDestination.logGroup: aws_cloudwatch_log_group.id
  defaults: {enable_monitoring_dashboard: false}
  code:
    first: [firewall_arn]
    links:
      logging_configuration.log_destination_config.log_destination.bucketName: aws_s3_bucket.bucket
      logging_configuration.log_destination_config.log_destination.logGroup: aws_cloudwatch_log_group.name

aws_networkfirewall_firewall_policy:
  <<: &named
    arn: "{Arn}"
    skip:
      - {when: "like(Name, 'FMManaged*')", because: Firewall Manager made it}
      - {when: "split(Arn, ':')[4] != _account", because: another account shares it with this one}
    cases:
      defaults: {encryption_configuration: *own_key}
    code: {words: [firewall, rule, rules, nfw, anfw]}
  list: ListFirewallPolicies
  cloudformation:
    details:
      - {as: _Described, call: DescribeFirewallPolicy, with: {FirewallPolicyArn: "{Arn}"}}
      - {as: FirewallPolicy, items: _Described.FirewallPolicy}
      - {as: Response, items: _Described.FirewallPolicyResponse}
    lift: [Response]
    cases:
      - &response
        omit: [Name, Analysis*, Certificate*, Consumed*, NumberOfAssociations]
        defaults: {EncryptionConfiguration: *owned_key}
      - omit: [Errors]
        off: [FirewallPolicy.EnableTLSSessionHolding, FirewallPolicy.StatefulRuleGroupReferences.DeepThreatInspection]
  cases:
    defaults: {encryption_configuration: *own_key, firewall_policy.enable_tls_session_holding: false}

aws_networkfirewall_rule_group:
  <<: *named
  list: {call: ListRuleGroups, with: {Scope: ACCOUNT}}
  cloudformation:
    details:
      - {as: _Described, call: DescribeRuleGroup, with: {RuleGroupArn: "{Arn}"}}
      - {as: RuleGroup, items: _Described.RuleGroup}
      - {as: Response, items: _Described.RuleGroupResponse}
    lift: [Response]
    cases: [*response, {omit: [SnsTopic, SourceMetadata, VendorName]}]

aws_networkfirewall_tls_inspection_configuration:
  <<: *named
  list: ListTLSInspectionConfigurations
  cloudformation:
    noun: TlsInspection
    details:
      - {as: _Described, call: DescribeTLSInspectionConfiguration, with: {TLSInspectionConfigurationArn: "{Arn}"}}
      - {as: TLSInspectionConfiguration, items: _Described.TLSInspectionConfiguration}
      - {as: Response, items: _Described.TLSInspectionConfigurationResponse}
    lift: [Response]
    cases:
      - *response
      - defaults: {"*.*.DefaultDecryptionBehavior": BYPASS, "*.*.Scopes.DecryptionAction": DECRYPT}

aws_networkfirewall_resource_policy:
  part_of: [aws_networkfirewall_firewall_policy, aws_networkfirewall_rule_group]
  list: {call: DescribeResourcePolicy, with: {ResourceArn: "{_parent.Arn}"}, absent: [ResourceNotFoundException]}
  only: Policy
  id: "{_parent.Arn}"
  cloudformation:
    cannot_write: CloudFormation has no type for the policy that shares a rule group or a firewall policy
  code: {first: [resource_arn]}
