aws_networkfirewall_firewall:
  list: {call: network-firewall:ListFirewalls, items: Firewalls}
  details:
    - {as: _Described, call: network-firewall:DescribeFirewall, with: {FirewallArn: "{FirewallArn}"}}
  id: "{FirewallArn}"
  reads: [network-firewall:DescribeFirewall]
  arn: "{FirewallArn}"
  skip:
    - {when: "like(FirewallName, 'FMManaged*')", because: Firewall Manager made it}
    - {when: "split(FirewallArn, ':')[4] != _account", because: another account shares it with this one}
    - {when: "like(_Described.FirewallStatus.Status, ['DELETING', 'FAILED'])", because: "its status is {_Described.FirewallStatus.Status}"}
  cloudformation:
    type: AWS::NetworkFirewall::Firewall
    name: FirewallName
    details:
      - {as: Firewall, items: _Described.Firewall}
    lift: [Firewall]
    settings:
      - ignore: ["*OwnerAccountId", ContextStoreId]
        off: ["*Protection"]
        defaults: {EncryptionConfiguration: &owned_key {Type: AWS_OWNED_KMS_KEY}, SubnetMappings.IPAddressType: IPV4}
  settings:
    - defaults: {encryption_configuration: &own_key {type: AWS_OWNED_KMS_KEY}, subnet_mapping.ip_address_type: IPV4}
  code: {file: firewall, words: [network, nfw, anfw]}

aws_networkfirewall_logging_configuration:
  parent: aws_networkfirewall_firewall
  part: true
  list: {call: network-firewall:DescribeLoggingConfiguration, with: {FirewallArn: "{_parent.FirewallArn}"}}
  only: LoggingConfiguration.LogDestinationConfigs
  id: "{_parent.FirewallArn}"
  reads: [network-firewall:DescribeLoggingConfiguration]
  cloudformation:
    type: AWS::NetworkFirewall::LoggingConfiguration
    noun: FirewallLogging
    settings:
      - off: [EnableMonitoringDashboard]
    code:
      links:
        LoggingConfiguration.LogDestinationConfigs.LogDestination.bucketName: aws_s3_bucket.id
        LoggingConfiguration.LogDestinationConfigs.LogDestination.logGroup: aws_cloudwatch_log_group.id
  settings:
    - defaults: {enable_monitoring_dashboard: false}
  code:
    file: firewall
    first: [firewall_arn]
    links:
      logging_configuration.log_destination_config.log_destination.bucketName: aws_s3_bucket.bucket
      logging_configuration.log_destination_config.log_destination.logGroup: aws_cloudwatch_log_group.name

aws_networkfirewall_firewall_policy:
  <<: &named
    id: "{Arn}"
    arn: "{Arn}"
    skip:
      - {when: "like(Name, 'FMManaged*')", because: Firewall Manager made it}
      - {when: "split(Arn, ':')[4] != _account", because: another account shares it with this one}
    settings:
      - defaults: {encryption_configuration: *own_key}
    code: {file: firewall, words: [firewall, rule, rules, nfw, anfw]}
  list: {call: network-firewall:ListFirewallPolicies, items: FirewallPolicies}
  reads: [network-firewall:DescribeFirewallPolicy]
  cloudformation:
    type: AWS::NetworkFirewall::FirewallPolicy
    name: FirewallPolicyName
    noun: FirewallPolicy
    details:
      - {as: _Described, call: network-firewall:DescribeFirewallPolicy, with: {FirewallPolicyArn: "{Arn}"}}
      - {as: FirewallPolicy, items: _Described.FirewallPolicy}
      - {as: Response, items: _Described.FirewallPolicyResponse}
    lift: [Response]
    settings:
      - &response
        ignore: [Name, Analysis*, Certificate*, Consumed*, NumberOfAssociations]
        defaults: {EncryptionConfiguration: *owned_key}
      - ignore: [Errors]
        off: [FirewallPolicy.EnableTLSSessionHolding, FirewallPolicy.StatefulRuleGroupReferences.DeepThreatInspection]
  settings:
    - defaults: {encryption_configuration: *own_key, firewall_policy.enable_tls_session_holding: false}

aws_networkfirewall_rule_group:
  <<: *named
  list: {call: network-firewall:ListRuleGroups, with: {Scope: ACCOUNT}, items: RuleGroups}
  reads: [network-firewall:DescribeRuleGroup]
  cloudformation:
    type: AWS::NetworkFirewall::RuleGroup
    name: RuleGroupName
    noun: RuleGroup
    details:
      - {as: _Described, call: network-firewall:DescribeRuleGroup, with: {RuleGroupArn: "{Arn}"}}
      - {as: RuleGroup, items: _Described.RuleGroup}
      - {as: Response, items: _Described.RuleGroupResponse}
    lift: [Response]
    settings: [*response, {ignore: [SnsTopic, SourceMetadata, VendorName]}]

aws_networkfirewall_tls_inspection_configuration:
  <<: *named
  list: {call: network-firewall:ListTLSInspectionConfigurations, items: TLSInspectionConfigurations}
  reads: [network-firewall:DescribeTLSInspectionConfiguration]
  cloudformation:
    type: AWS::NetworkFirewall::TLSInspectionConfiguration
    name: TLSInspectionConfigurationName
    noun: TlsInspection
    details:
      - {as: _Described, call: network-firewall:DescribeTLSInspectionConfiguration, with: {TLSInspectionConfigurationArn: "{Arn}"}}
      - {as: TLSInspectionConfiguration, items: _Described.TLSInspectionConfiguration}
      - {as: Response, items: _Described.TLSInspectionConfigurationResponse}
    lift: [Response]
    settings:
      - *response
      - defaults: {"*.*.DefaultDecryptionBehavior": BYPASS, "*.*.Scopes.DecryptionAction": DECRYPT}

aws_networkfirewall_resource_policy:
  parent: [aws_networkfirewall_firewall_policy, aws_networkfirewall_rule_group]
  part: true
  list: {call: network-firewall:DescribeResourcePolicy, with: {ResourceArn: "{_parent.Arn}"}, absent: [ResourceNotFoundException]}
  only: Policy
  id: "{_parent.Arn}"
  reads: [network-firewall:DescribeResourcePolicy]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for the policy that shares a rule group or a firewall policy
  code: {file: firewall, first: [resource_arn]}
