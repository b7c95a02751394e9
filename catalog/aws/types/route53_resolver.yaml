aws_route53_resolver_endpoint:
  list: {call: route53resolver:ListResolverEndpoints, items: ResolverEndpoints}
  id: "{Id}"
  reads: [route53resolver:GetResolverEndpoint, route53resolver:ListResolverEndpointIpAddresses, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - &gone {when: "like(Status, ['DELETING', 'FAILED'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverEndpoint
    name: Name
    noun: ResolverEndpoint
    details:
      - &tags {as: Tags, call: route53resolver:ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}
      - as: IpAddresses
        call: route53resolver:ListResolverEndpointIpAddresses
        with: {ResolverEndpointId: "{Id}"}
        items: "sort_by(IpAddresses, &(Ip || Ipv6 || SubnetId))"
    attributes: &arn {Arn: "{Arn}"}
    settings:
      - ignore: ["**.*Time", CreatorRequestId, IpAddresses.IpId]
        off: ["*Enabled"]
        defaults: {Protocols: [Do53], ResolverEndpointType: IPV4}
      - {drift_only: true, ignore: [IpAddresses.Ip, IpAddresses.Ipv6]}
  settings:
    - defaults: {protocols: [Do53], resolver_endpoint_type: IPV4, rni_enhanced_metrics_enabled: false, target_name_server_metrics_enabled: false}
    - {when: OutpostArn, note: the provider cannot place it on an outpost}
  code: {file: dns, label: ["{name}", "{direction}"], words: [resolver], first: [name, direction]}

aws_route53_resolver_rule:
  list: {call: route53resolver:ListResolverRules, items: ResolverRules}
  only: "!like(Id, 'rslvr-autodefined-*')"
  id: "{Id}"
  reads: [route53resolver:GetResolverRule, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_rule_association]}
  skip:
    - *gone
    - &shared {when: OwnerId && OwnerId != _account, because: "account {OwnerId} shares it with this one"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverRule
    name: Name
    noun: ResolverRule
    details: [*tags]
    attributes: *arn
    settings:
      - {ignore: ["*Time", CreatorRequestId], defaults: {TargetIps.Port: 53, TargetIps.Protocol: Do53}}
  code: {file: dns, label: ["{name}", "{domain_name}"], words: [resolver], first: [name, domain_name, rule_type]}

aws_route53_resolver_rule_association:
  # The default VPC is skipped, and its settings are not.
  <<: &of_vpc {parent: aws_vpc, companion: true, id: "{Id}"}
  belongs_to: "{VPCId}"
  list:
    call: route53resolver:ListResolverRuleAssociations
    items: "ResolverRuleAssociations[?!like(ResolverRuleId, 'rslvr-autodefined-*')]"
  reads: [route53resolver:GetResolverRuleAssociation]
  skip:
    - *gone
    - &shared_vpc {when: _parent.OwnerId && _parent.OwnerId != _account, because: "its VPC belongs to account {_parent.OwnerId}"}
  cloudformation:
    type: AWS::Route53Resolver::ResolverRuleAssociation
    noun: RuleAssociation
    code: {label: ["{VPCId}_{ResolverRuleId}", "{Name}", "{VPCId}"]}
  code: {file: dns, label: ["{vpc_id}_{resolver_rule_id}", "{name}", "{vpc_id}"]}

aws_route53_resolver_query_log_config:
  list: {call: route53resolver:ListResolverQueryLogConfigs, items: ResolverQueryLogConfigs}
  id: "{Id}"
  reads: [route53resolver:GetResolverQueryLogConfig, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_query_log_config_association]}
  skip:
    - *gone
    - *shared
    - {when: "like(DestinationArn, '*:aws-security-data-lake-*')", because: Security Lake made it}
  cloudformation:
    type: AWS::Route53Resolver::ResolverQueryLoggingConfig
    name: Name
    noun: QueryLog
    details: [*tags]
    attributes: *arn
  code: {file: dns, words: [resolver, query, log, logs]}

aws_route53_resolver_query_log_config_association:
  <<: *of_vpc
  belongs_to: "{ResourceId}"
  list: {call: route53resolver:ListResolverQueryLogConfigAssociations, items: ResolverQueryLogConfigAssociations}
  reads: [route53resolver:GetResolverQueryLogConfigAssociation]
  skip: [*gone, *shared_vpc]
  cloudformation:
    type: AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation
    noun: QueryLogAssociation
    code: &by_vpc {label: ["{ResourceId}"]}
  code: &vpc_setting {file: dns, label: ["{resource_id}"], first: [resource_id]}

aws_route53_resolver_config:
  <<: *of_vpc
  belongs_to: "{ResourceId}"
  list: {call: route53resolver:ListResolverConfigs, items: ResolverConfigs}
  only: "like(AutodefinedReverse, 'DISABL*')"
  reads: [route53resolver:ListResolverConfigs]
  skip: [*shared_vpc]
  cloudformation:
    type: AWS::Route53Resolver::ResolverConfig
    noun: ResolverConfig
    ref: "{ResourceId}"
    settings:
      - set: {AutodefinedReverseFlag: "'DISABLE'"}
    code: *by_vpc
  code: *vpc_setting

aws_route53_resolver_dnssec_config:
  <<: *of_vpc
  belongs_to: "{ResourceId}"
  list: {call: route53resolver:ListResolverDnssecConfigs, items: ResolverDnssecConfigs}
  only: "like(ValidationStatus, 'ENABL*')"
  reads: [route53resolver:ListResolverDnssecConfigs]
  skip: [*shared_vpc]
  cloudformation: {type: AWS::Route53Resolver::ResolverDNSSECConfig, noun: DnssecValidation, code: *by_vpc}
  code: *vpc_setting

aws_route53_resolver_firewall_config:
  <<: *of_vpc
  belongs_to: "{ResourceId}"
  list: {call: route53resolver:ListFirewallConfigs, items: FirewallConfigs}
  only: FirewallFailOpen == 'ENABLED'
  reads: [route53resolver:ListFirewallConfigs]
  skip: [*shared_vpc]
  cloudformation:
    type: AWS::Route53Resolver::FirewallConfig
    noun: DnsFirewallConfig
    ref: "arn:{_partition}:route53resolver:{_region}:{_account}:firewall-config/{Id}"
    code: *by_vpc
  code: *vpc_setting

aws_route53_resolver_firewall_domain_list:
  list: {call: route53resolver:ListFirewallDomainLists, items: FirewallDomainLists}
  only: "!ManagedOwnerName"
  id: "{Id}"
  reads: [route53resolver:GetFirewallDomainList, route53resolver:ListFirewallDomains, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - *gone
    - {when: FirewallRuleGroupId, because: "a rule of {FirewallRuleGroupId} fills it"}
  cloudformation:
    type: AWS::Route53Resolver::FirewallDomainList
    name: Name
    noun: DomainList
    details:
      - *tags
      - {as: Domains, call: route53resolver:ListFirewallDomains, with: {FirewallDomainListId: "{Id}"}, items: Domains}
    attributes: *arn
    settings:
      - ignore: [Category, FirewallRuleGroupId, FirewallThreatProtectionId, ManagedListType]
  code: {file: dns, words: [domain]}

aws_route53_resolver_firewall_rule_group:
  list: {call: route53resolver:ListFirewallRuleGroups, items: FirewallRuleGroups}
  id: "{Id}"
  reads: [route53resolver:GetFirewallRuleGroup, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_route53_resolver_firewall_rule_group_association]}
  skip: [*shared]
  cloudformation: {type: AWS::Route53Resolver::FirewallRuleGroup, name: Name, noun: DnsRuleGroup, details: [*tags], attributes: *arn}
  code: {file: dns, words: [rule, rules]}

aws_route53_resolver_firewall_rule:
  parent: aws_route53_resolver_firewall_rule_group
  part: true
  list: &rules {call: route53resolver:ListFirewallRules, shared: true, with: {FirewallRuleGroupId: "{_parent.Id}"}, items: FirewallRules}
  details:
    - {<<: *rules, as: _Rules}
  id: "{_parent.Id}:{FirewallDomainListId || FirewallThreatProtectionId || Priority}"
  reads: [route53resolver:ListFirewallRules]
  skip:
    - {when: "!FirewallDomainListId && !FirewallThreatProtectionId", because: "the provider has no form for the kind of rule that {Name} is"}
    - when: "FirewallDomainListId && _Rules && pick(_Rules, 'FirewallDomainListId', FirewallDomainListId).Priority != Priority"
      because: "{Name} shares its domain list with another rule, and the provider knows a rule only by its list"
  cloudformation:
    type: AWS::Route53Resolver::FirewallRuleGroup
    inline: true
    under: FirewallRules
    settings:
      - ignore: [FirewallRules.*Time, FirewallRules.CreatorRequestId, FirewallRules.FirewallRuleGroupId]
        defaults: {FirewallRules.FirewallDomainRedirectionAction: INSPECT_REDIRECTION_DOMAIN}
      - when: FirewallRuleType.DnsThreatProtection
        set:
          FirewallRules.ConfidenceThreshold: FirewallRuleType.DnsThreatProtection.ConfidenceThreshold
          FirewallRules.DnsThreatProtection: FirewallRuleType.DnsThreatProtection.Value
  code: {file: dns, first: [name, firewall_rule_group_id, priority, action]}

aws_route53_resolver_firewall_rule_group_association:
  <<: *of_vpc
  belongs_to: "{VpcId}"
  list: {call: route53resolver:ListFirewallRuleGroupAssociations, items: FirewallRuleGroupAssociations}
  reads: [route53resolver:GetFirewallRuleGroupAssociation, route53resolver:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - *gone
    - *shared_vpc
    - {when: ManagedOwnerName, because: "{ManagedOwnerName} made it"}
  cloudformation:
    type: AWS::Route53Resolver::FirewallRuleGroupAssociation
    noun: DnsFirewallAssociation
    details: [*tags]
    settings:
      - defaults: {MutationProtection: DISABLED}
    code: {label: ["{VpcId}_{FirewallRuleGroupId}", "{VpcId}"]}
  settings:
    - defaults: {mutation_protection: DISABLED}
  # The console's name for it is made of ids.
  code: {file: dns, label: ["{vpc_id}_{firewall_rule_group_id}", "{vpc_id}"]}
