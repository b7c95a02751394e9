aws_service_discovery_private_dns_namespace:
  list: &namespaces {call: servicediscovery:ListNamespaces, items: "Namespaces[?Type == 'DNS_PRIVATE']"}
  details:
    - {as: _Vpcs, call: route53:GetHostedZone, with: {Id: "{Properties.DnsProperties.HostedZoneId}"}, items: VPCs}
  id: "{Id}:{pick(_Vpcs, 'VPCRegion', _region).VPCId || _Vpcs[0].VPCId || ''}"
  <<: &namespace
    reads: [servicediscovery:GetNamespace, servicediscovery:ListTagsForResource]
    arn: "{Arn}"
    skip:
      - {when: ResourceOwner && ResourceOwner != _account, because: "account {ResourceOwner} shares it with this one"}
  known_as: "[Id, Properties.DnsProperties.HostedZoneId]"
  managed: {id: "{id}:{vpc}"}
  cloudformation:
    type: AWS::ServiceDiscovery::PrivateDnsNamespace
    <<: &dns_namespace
      name: Name
      details: [&tags {as: Tags, call: servicediscovery:ListTagsForResource, with: {ResourceARN: "{Arn}"}, items: Tags}]
      ref: "{Id}"
      attributes: {Arn: "{Arn}", HostedZoneId: "{Properties.DnsProperties.HostedZoneId}"}
      code: {identifiers: [id], provides: [HostedZoneId]}
    settings:
      - set: {Vpc: "pick(_Vpcs, 'VPCRegion', _region).VPCId || _Vpcs[0].VPCId"}
        ignore: &derived [Properties.DnsProperties.HostedZoneId, Properties.HttpProperties, ResourceOwner, ServiceCount, Type]
        defaults: {Properties.DnsProperties.SOA.TTL: 15}
      - &more_vpcs {when: "_Vpcs[1]", note: "its zone is associated with more VPCs than the one that a namespace can name"}
  settings: [*more_vpcs]
  code: &with_zone {file: containers, identifiers: [id], provides: [hosted_zone]}

aws_service_discovery_public_dns_namespace:
  <<: *namespace
  list: {<<: *namespaces, items: "Namespaces[?Type == 'DNS_PUBLIC']"}
  id: "{Id}"
  known_as: Properties.DnsProperties.HostedZoneId
  cloudformation:
    <<: *dns_namespace
    type: AWS::ServiceDiscovery::PublicDnsNamespace
    settings:
      - {ignore: *derived, defaults: {Properties.DnsProperties.SOA.TTL: 60}}
  code: *with_zone

aws_service_discovery_http_namespace:
  <<: *namespace
  list: {<<: *namespaces, items: "Namespaces[?Type == 'HTTP']"}
  id: "{Id}"
  cloudformation:
    type: AWS::ServiceDiscovery::HttpNamespace
    name: Name
    details: [*tags]
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore: [Properties, ResourceOwner, ServiceCount, Type]
    code: {identifiers: [id]}
  code: {file: containers, identifiers: [id]}

aws_service_discovery_service:
  list: {call: servicediscovery:ListServices, items: Services}
  details: [*tags]
  id: "{Id}"
  reads: [servicediscovery:GetService, servicediscovery:ListTagsForResource]
  tags: listed
  skip:
    - {when: CreatedByAccount && CreatedByAccount != _account, because: "account {CreatedByAccount} made it in a shared namespace"}
    - {when: "Tags[?Key == 'AmazonECSManaged']", because: ECS Service Connect made it}
  cloudformation:
    type: AWS::ServiceDiscovery::Service
    noun: DiscoveryService
    name: Name
    details:
      - {as: NamespaceId, call: servicediscovery:GetService, with: {Id: "{Id}"}, items: Service.NamespaceId}
      - {as: ServiceAttributes, call: servicediscovery:GetServiceAttributes, with: {ServiceId: "{Id}"}, items: ServiceAttributes.Attributes}
    attributes: {Arn: "{Arn}"}
    settings:
      - {ignore: [DnsConfig.NamespaceId, InstanceCount, ResourceOwner], defaults: {DnsConfig.RoutingPolicy: MULTIVALUE}}
      - {when: "Type != 'HTTP'", ignore: [Type]}
    code: {identifiers: [id]}
  settings:
    - {when: "Type != 'HTTP'", assigned: [type]}
    - {when: _state.dns_config, restated: [namespace_id]}
    # Without this, which is deprecated, the block is empty and the provider drops it.
    - keep: [health_check_custom_config]
  code: {file: containers, words: [svc], identifiers: [id]}

aws_service_discovery_instance:
  parent: aws_service_discovery_service
  part: true
  list: {call: servicediscovery:ListInstances, with: {ServiceId: "{_parent.Id}"}, items: Instances}
  id: "{_parent.Id}/{Id}"
  reads: [servicediscovery:GetInstance]
  skip:
    - {when: Attributes.ECS_CLUSTER_NAME, because: ECS registered it for a task}
  managed: {id: "{service_id}/{instance_id}"}
  cloudformation:
    type: AWS::ServiceDiscovery::Instance
    name: InstanceId
    physical_ids: ["{Id}", "{_parent.Id}|{Id}"]
    settings:
      - {rename: {Attributes: InstanceAttributes, Id: InstanceId}, set: {ServiceId: _parent.Id}}
  code: {file: containers, label: ["{_parent}_{instance_id}"], first: [service_id, instance_id]}
