version: 2
service: route53resolver
file: dns

aws_route53_resolver_endpoint:
  list: {call: ListResolverEndpoints, items: ResolverEndpoints}
  id: "{Id}"
  reads: [GetResolverEndpoint, ListResolverEndpointIpAddresses, ListTagsForResource]
  arn: "{Arn}"
  skip: &gone {when: "like(Status, ['DELETING', 'FAILED'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverEndpoint
    noun: ResolverEndpoint
    details:
      - &tags {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}
      - as: IpAddresses
        call: ListResolverEndpointIpAddresses
        with: {ResolverEndpointId: "{Id}"}
        items: "sort_by(IpAddresses, &(Ip || Ipv6 || SubnetId))"
    attributes: &arn {Arn: "{Arn}"}
    omit: ["**.*Time", CreatorRequestId, IpAddresses.IpId]
    off: ["*Enabled"]
    defaults: {Protocols: [Do53], ResolverEndpointType: IPV4}
    cases: {drift_only: true, omit: [IpAddresses.Ip, IpAddresses.Ipv6]}
  defaults: {protocols: [Do53], resolver_endpoint_type: IPV4, rni_enhanced_metrics_enabled: false, target_name_server_metrics_enabled: false}
  cases: {when: OutpostArn, note: the provider cannot place it on an outpost}
  code: {label: ["{name}", "{direction}"], words: [resolver], first: [name, direction]}

aws_route53_resolver_rule:
  list: {call: ListResolverRules, items: ResolverRules}
  only: "!like(Id, 'rslvr-autodefined-*')"
  id: "{Id}"
  reads: [GetResolverRule, ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_rule_association]}
  skip:
    - *gone
    - &shared {when: OwnerId && OwnerId != _account, because: "account {OwnerId} shares it with this one"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverRule
    noun: ResolverRule
    details: *tags
    attributes: *arn
    omit: ["*Time", CreatorRequestId]
    defaults: {TargetIps.Port: 53, TargetIps.Protocol: Do53}
  code: {label: ["{name}", "{domain_name}"], words: [resolver], first: [name, domain_name, rule_type]}

aws_route53_resolver_rule_association:
  companion_of: aws_vpc
  belongs_to: "{VPCId}"
  list:
    call: ListResolverRuleAssociations
    items: "ResolverRuleAssociations[?!like(ResolverRuleId, 'rslvr-autodefined-*')]"
  # The default VPC is skipped, and its settings are not.
  id: "{Id}"
  reads: [GetResolverRuleAssociation]
  skip:
    - *gone
    - &shared_vpc {when: _parent.OwnerId && _parent.OwnerId != _account, because: "its VPC belongs to account {_parent.OwnerId}"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverRuleAssociation
    name: null
    noun: RuleAssociation
    code: {label: ["{VPCId}_{ResolverRuleId}", "{Name}", "{VPCId}"]}
  code: {label: ["{vpc_id}_{resolver_rule_id}", "{name}", "{vpc_id}"]}

aws_route53_resolver_query_log_config:
  list: {call: ListResolverQueryLogConfigs, items: ResolverQueryLogConfigs}
  id: "{Id}"
  reads: [GetResolverQueryLogConfig, ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_query_log_config_association]}
  skip:
    - *gone
    - *shared
    - {when: "like(DestinationArn, '*:aws-security-data-lake-*')", because: Security Lake made it}
  cloudformation:
    type: AWS::Route53Resolver::ResolverQueryLoggingConfig
    noun: QueryLog
    details: *tags
    attributes: *arn
  code: {words: [resolver, query, log, logs]}

aws_route53_resolver_query_log_config_association:
  companion_of: aws_vpc
  belongs_to: "{ResourceId}"
  list: {call: ListResolverQueryLogConfigAssociations, items: ResolverQueryLogConfigAssociations}
  id: "{Id}"
  reads: [GetResolverQueryLogConfigAssociation]
  skip: [*gone, *shared_vpc]
  cloudformation:
    type: AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation
    noun: QueryLogAssociation
  code: &vpc_setting {label: ["{resource_id}"], first: [resource_id]}

aws_route53_resolver_config:
  companion_of: aws_vpc
  belongs_to: "{ResourceId}"
  list: {call: ListResolverConfigs, items: ResolverConfigs}
  only: "like(AutodefinedReverse, 'DISABL*')"
  id: "{Id}"
  reads: [ListResolverConfigs]
  skip: *shared_vpc
  cloudformation:
    type: AWS::Route53Resolver::ResolverConfig
    noun: ResolverConfig
    ref: "{ResourceId}"
    set: {AutodefinedReverseFlag: "'DISABLE'"}
  code: *vpc_setting

aws_route53_resolver_dnssec_config:
  companion_of: aws_vpc
  belongs_to: "{ResourceId}"
  list: {call: ListResolverDnssecConfigs, items: ResolverDnssecConfigs}
  only: "like(ValidationStatus, 'ENABL*')"
  id: "{Id}"
  reads: [ListResolverDnssecConfigs]
  skip: *shared_vpc
  cloudformation: {type: AWS::Route53Resolver::ResolverDNSSECConfig, noun: DnssecValidation}
  code: *vpc_setting

aws_route53_resolver_firewall_config:
  companion_of: aws_vpc
  belongs_to: "{ResourceId}"
  list: {call: ListFirewallConfigs, items: FirewallConfigs}
  only: FirewallFailOpen == 'ENABLED'
  id: "{Id}"
  reads: [ListFirewallConfigs]
  skip: *shared_vpc
  cloudformation:
    type: AWS::Route53Resolver::FirewallConfig
    noun: DnsFirewallConfig
    ref: "arn:{_partition}:route53resolver:{_region}:{_account}:firewall-config/{Id}"
  code: *vpc_setting

aws_route53_resolver_firewall_domain_list:
  list: {call: ListFirewallDomainLists, items: FirewallDomainLists}
  only: "!ManagedOwnerName"
  id: "{Id}"
  reads: [GetFirewallDomainList, ListFirewallDomains, ListTagsForResource]
  arn: "{Arn}"
  skip:
    - *gone
    - {when: FirewallRuleGroupId, because: "a rule of {FirewallRuleGroupId} fills it"}
  cloudformation:
    type: AWS::Route53Resolver::FirewallDomainList
    noun: DomainList
    details:
      - *tags
      - {as: Domains, call: ListFirewallDomains, with: {FirewallDomainListId: "{Id}"}, items: Domains}
    attributes: *arn
    omit: [Category, FirewallRuleGroupId, FirewallThreatProtectionId, ManagedListType]
  code: {words: [domain]}

aws_route53_resolver_firewall_rule_group:
  list: {call: ListFirewallRuleGroups, items: FirewallRuleGroups}
  id: "{Id}"
  reads: [GetFirewallRuleGroup, ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_firewall_rule_group_association]}
  skip: *shared
  cloudformation: {type: AWS::Route53Resolver::FirewallRuleGroup, noun: DnsRuleGroup, details: *tags, attributes: *arn}
  code: {words: [rule, rules]}

aws_route53_resolver_firewall_rule:
  part_of: aws_route53_resolver_firewall_rule_group
  list: &rules {call: ListFirewallRules, shared: true, with: {FirewallRuleGroupId: "{_parent.Id}"}, items: FirewallRules}
  details: {<<: *rules, as: _Rules}
  id: "{_parent.Id}:{FirewallDomainListId || FirewallThreatProtectionId || Priority}"
  reads: [ListFirewallRules]
  skip:
    - {when: "!FirewallDomainListId && !FirewallThreatProtectionId", because: "the provider has no form for the kind of rule that {Name} is"}
    - when: "FirewallDomainListId && _Rules && pick(_Rules, 'FirewallDomainListId', FirewallDomainListId).Priority != Priority"
      because: "{Name} shares its domain list with another rule, and the provider knows a rule only by its list"
  cloudformation:
    in_parent: FirewallRules
    omit: [FirewallRules.*Time, FirewallRules.CreatorRequestId, FirewallRules.FirewallRuleGroupId]
    defaults: {FirewallRules.FirewallDomainRedirectionAction: INSPECT_REDIRECTION_DOMAIN}
    cases:
      when: FirewallRuleType.DnsThreatProtection
      set:
        FirewallRules.ConfidenceThreshold: FirewallRuleType.DnsThreatProtection.ConfidenceThreshold
        FirewallRules.DnsThreatProtection: FirewallRuleType.DnsThreatProtection.Value
  code: {first: [name, firewall_rule_group_id, priority, action]}

aws_route53_resolver_firewall_rule_group_association:
  companion_of: aws_vpc
  belongs_to: "{VpcId}"
  list: {call: ListFirewallRuleGroupAssociations, items: FirewallRuleGroupAssociations}
  id: "{Id}"
  reads: [GetFirewallRuleGroupAssociation, ListTagsForResource]
  arn: "{Arn}"
  skip:
    - *gone
    - *shared_vpc
    - {when: ManagedOwnerName, because: "{ManagedOwnerName} made it"}
  cloudformation:
    type: AWS::Route53Resolver::FirewallRuleGroupAssociation
    name: null
    noun: DnsFirewallAssociation
    details: *tags
    defaults: {MutationProtection: DISABLED}
  defaults: {mutation_protection: DISABLED}
  # The console's name for it is made of ids.
  code: {label: ["{vpc_id}_{firewall_rule_group_id}", "{vpc_id}"]}
