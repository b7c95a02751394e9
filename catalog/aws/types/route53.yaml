aws_route53_zone:
  global: true
  list: {call: route53:ListHostedZones, items: HostedZones}
  id: "{split(Id, '/')[-1]}"
  reads: [route53:GetHostedZone, route53:ListResourceRecordSets, route53:ListTagsForResource]
  skip:
    - {when: LinkedService, because: "{LinkedService.ServicePrincipal} owns it"}
  cloudformation:
    type: AWS::Route53::HostedZone
    name: Name
    details:
      - {as: _Zone, call: route53:GetHostedZone, with: {Id: "{Id}"}}
      - {as: Tags, call: route53:ListTagsForResource, with: {ResourceType: hostedzone, ResourceId: "{split(Id, '/')[-1]}"}, items: ResourceTagSet.Tags}
    settings:
      - rename: {Config: HostedZoneConfig}
        set:
          Name: dns_name(Name)
          VPCs: _Zone.VPCs
          DelegationSetId: "split(_Zone.DelegationSet.Id, '/')[-1]"
          HostedZoneFeatures.EnableAcceleratedRecovery: "like(Features.AcceleratedRecoveryStatus, ['ENABLED', 'ENABLING']) || `null`"
        ignore: [HostedZoneConfig.PrivateZone, ResourceRecordSetCount]
    code: {label: ["{Name}", "{Name}_{VPCs.VPCId}_private"], identifiers: [id]}
  settings:
    - defaults: {enable_accelerated_recovery: false}
  code: {file: dns, label: ["{name}", "{name}_{vpc.vpc_id}_private"], identifiers: [zone_id]}

aws_route53_record:
  parent: aws_route53_zone
  list:
    if: "!(_parent.LinkedService)"
    call: route53:ListResourceRecordSets
    with: {HostedZoneId: "{_parent.Id}"}
    items: ResourceRecordSets
  id: "{split(_parent.Id, '/')[-1]}_{dns_name(Name)}_{Type}{SetIdentifier && join('', ['_', SetIdentifier]) || ''}"
  identity: {zone_id: "{split(_parent.Id, '/')[-1]}", name: "{dns_name(Name)}", type: "{Type}", set_identifier: "{SetIdentifier || ''}"}
  reads: [route53:GetHostedZone, route53:ListResourceRecordSets]
  tags: parents
  skip:
    - {when: "like(Type, ['NS', 'SOA']) && dns_name(Name) == dns_name(_parent.Name)", because: Route 53 makes it with the zone}
    - {when: TrafficPolicyInstanceId, because: a traffic policy made it}
  managed:
    id: "{split(zone_id, '/')[-1]}_{dns_name(fqdn)}_{type}{set_identifier && join('', ['_', set_identifier]) || ''}"
    forms:
      - type: aws_route53_records_exclusive
        each: resource_record_set
        id: "{zone_id}_{dns_name(_each.name)}_{_each.type}{_each.set_identifier && join('', ['_', _each.set_identifier]) || ''}"
        all_of: "{zone_id}"
  cloudformation:
    type: AWS::Route53::RecordSet
    physical_ids: ["{dns_name(Name)}", "{Name}"]
    noun: Record
    settings:
      - set: {Name: dns_name(Name), HostedZoneId: "split(_parent.Id, '/')[-1]"}
    code:
      label: ["{Name}_{Type}_{SetIdentifier}", "{Name}_{Type}"]
      first: [HostedZoneId, Name, Type, TTL]
      links: {ResourceRecords: aws_instance.PrivateIp}
  settings:
    - {when: TTL != `null`, keep: [ttl]}
  code:
    file: dns
    label: ["{name}_{type}_{set_identifier}", "{name}_{type}"]
    first: [zone_id, name, type, ttl]
    links: {records: aws_instance.private_ip, cidr_routing_policy.location_name: aws_route53_cidr_location.name}

aws_route53_health_check:
  global: true
  list: {call: route53:ListHealthChecks, items: HealthChecks}
  id: "{Id}"
  reads: [route53:GetHealthCheck, route53:ListTagsForResource]
  skip:
    - {when: LinkedService, because: "{LinkedService.ServicePrincipal} owns it"}
  cloudformation:
    type: AWS::Route53::HealthCheck
    details:
      - {as: Tags, call: route53:ListTagsForResource, with: {ResourceType: healthcheck, ResourceId: "{Id}"}, items: ResourceTagSet.Tags}
    settings:
      - ignore: [CloudWatchAlarmConfiguration, HealthCheckVersion]
        off: [HealthCheckConfig.Disabled, HealthCheckConfig.Inverted, HealthCheckConfig.MeasureLatency]
        defaults: {HealthCheckConfig.FailureThreshold: 3, HealthCheckConfig.RequestInterval: 30}
    code:
      label: ["{tags.Name}", "{HealthCheckConfig.FullyQualifiedDomainName}"]
      links: {HealthCheckConfig.AlarmIdentifier.Name: aws_cloudwatch_metric_alarm.id}
  code: {file: dns, label: ["{tags.Name}", "{fqdn}"], links: {cloudwatch_alarm_name: aws_cloudwatch_metric_alarm.alarm_name}}

# A zone holds its own VPCs. This is the other side: a VPC that uses another account's zone.
aws_route53_zone_association:
  global: true
  parent: aws_vpc
  companion: true
  list:
    if: (_parent.OwnerId || _account) == _account
    call: route53:ListHostedZonesByVPC
    with: {VPCId: "{_parent.VpcId}", VPCRegion: "{_region}"}
    items: HostedZoneSummaries
  only: Owner.OwningAccount && Owner.OwningAccount != _account
  id: "{HostedZoneId}:{_parent.VpcId}:{_region}"
  reads: [route53:ListHostedZonesByVPC]
  managed: {id: "{zone_id}:{vpc_id}:{vpc_region}"}
  cloudformation: &between_accounts
    settings:
      - lacks: CloudFormation cannot join a zone and a VPC of different accounts
  code: {file: dns, label: ["{vpc_id}"], first: [zone_id]}

aws_route53_vpc_association_authorization:
  parent: aws_route53_zone
  part: true
  list: {if: _parent.Config.PrivateZone, call: route53:ListVPCAssociationAuthorizations, with: &zone {HostedZoneId: "{_parent.Id}"}, items: VPCs}
  id: "{split(_parent.Id, '/')[-1]}:{VPCId}"
  reads: [route53:ListVPCAssociationAuthorizations]
  cloudformation: *between_accounts
  code: {file: dns, first: [zone_id]}

aws_route53_delegation_set:
  global: true
  list: {call: route53:ListReusableDelegationSets, items: "DelegationSets[?Id]"}
  id: "{split(Id, '/')[-1]}"
  reads: [route53:GetReusableDelegationSet]
  cloudformation:
    type: AWS::Route53::DelegationSet
    noun: DelegationSet
    ref: "arn:{_partition}:route53:::delegationset/{split(Id, '/')[-1]}"
    attributes: {Id: "{split(Id, '/')[-1]}"}
    code: {identifiers: [Id]}
  code: {file: dns, identifiers: [id]}

aws_route53_query_log:
  parent: aws_route53_zone
  part: true
  belongs_to: "{HostedZoneId}"
  list: {call: route53:ListQueryLoggingConfigs, items: QueryLoggingConfigs}
  id: "{Id}"
  reads: [route53:GetQueryLoggingConfig]
  follows: {aws_cloudwatch_log_group: "split(CloudWatchLogsLogGroupArn, ':')[6]"}
  cloudformation: {type: AWS::Route53::HostedZone, inline: true, takes: [CloudWatchLogsLogGroupArn], under: QueryLoggingConfig}
  code: {file: dns, first: [zone_id]}

aws_route53_key_signing_key:
  parent: aws_route53_zone
  part: true
  list:
    <<: &dnssec {if: "!(_parent.Config.PrivateZone)", call: route53:GetDNSSEC, shared: true, with: *zone}
    items: "KeySigningKeys[?Status != 'DELETING']"
  id: "{split(_parent.Id, '/')[-1]},{Name}"
  reads: [route53:GetDNSSEC]
  follows: {aws_kms_key: "split(KmsArn, '/')[-1]"}
  cloudformation:
    type: AWS::Route53::KeySigningKey
    name: Name
    noun: KeySigningKey
    ref: "{split(_parent.Id, '/')[-1]}|{Name}"
    takes: [Name, KmsArn]
    settings:
      - rename: {KmsArn: KeyManagementServiceArn}
        set: {HostedZoneId: "split(_parent.Id, '/')[-1]", Status: "Status == 'INACTIVE' && 'INACTIVE' || 'ACTIVE'"}
  code: {file: dns, first: [name, hosted_zone_id], outputs: [ds_record]}

aws_route53_hosted_zone_dnssec:
  parent: aws_route53_zone
  part: true
  list: {<<: *dnssec, items: Status}
  only: "!like(ServeSignature, ['NOT_SIGNING', 'DELETING'])"
  id: "{split(_parent.Id, '/')[-1]}"
  reads: [route53:GetDNSSEC]
  cloudformation:
    type: AWS::Route53::DNSSEC
    noun: Dnssec
    settings:
      - {set: {HostedZoneId: "split(_parent.Id, '/')[-1]"}, ignore: [ServeSignature]}
  code:
    file: dns
    waits:
      - {for: aws_route53_key_signing_key, via: [aws_route53_zone], because: A zone can be signed only once it has a key.}

aws_route53_cidr_collection:
  global: true
  list: {call: route53:ListCidrCollections, items: CidrCollections}
  id: "{Id}"
  reads: [route53:ListCidrCollections]
  cloudformation:
    type: AWS::Route53::CidrCollection
    name: Name
    noun: CidrCollection
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore: [Version]
  code: {file: dns}

aws_route53_cidr_location:
  parent: aws_route53_cidr_collection
  part: true
  list: {call: route53:ListCidrLocations, with: {CollectionId: "{_parent.Id}"}, items: CidrLocations}
  id: "{_parent.Id},{LocationName}"
  reads: [route53:ListCidrBlocks]
  cloudformation:
    type: AWS::Route53::CidrCollection
    inline: true
    details:
      - {as: CidrList, call: route53:ListCidrBlocks, with: {CollectionId: "{_parent.Id}", LocationName: "{LocationName}"}, items: "CidrBlocks[].CidrBlock"}
    under: Locations
  code: {file: dns}
