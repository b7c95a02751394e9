aws_vpclattice_service_network:
  list: {call: vpc-lattice:ListServiceNetworks, items: items}
  id: "{id}"
  reads: [vpc-lattice:GetServiceNetwork, vpc-lattice:ListTagsForResource]
  skip:
    - &shared {when: "split(arn, ':')[4] != _account", because: "the account {split(arn, ':')[4]} shares it"}
  cloudformation:
    <<: &named
      name: Name
      ref: "{arn}"
      attributes: {Id: "{id}"}
      lift: [Described]
      code: {identifiers: [Id]}
    type: AWS::VpcLattice::ServiceNetwork
    details:
      - {as: Described, call: vpc-lattice:GetServiceNetwork, with: {serviceNetworkIdentifier: "{id}"}}
      - &tags {as: tags, call: vpc-lattice:ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    settings:
      - {ignore: [numberOf*], defaults: {SharingConfig: {enabled: true}}}
  settings:
    - &no_auth {defaults: {auth_type: NONE}}
  code: {file: load_balancing}

aws_vpclattice_service:
  list: {call: vpc-lattice:ListServices, items: items}
  id: "{id}"
  reads: [vpc-lattice:GetService, vpc-lattice:ListTagsForResource]
  known_as: dnsEntry.domainName
  skip:
    - *shared
    - &gone {when: "like(status, ['DELETE_*', 'CREATE_FAILED'])", because: "its state is {status}"}
  cloudformation:
    <<: *named
    type: AWS::VpcLattice::Service
    details: [{as: Described, call: vpc-lattice:GetService, with: {serviceIdentifier: "{id}"}}, *tags]
    attributes: {Id: "{id}", DnsEntry.DomainName: "{dnsEntry.domainName}", DnsEntry.HostedZoneId: "{dnsEntry.hostedZoneId}"}
    settings:
      - {ignore: [DnsEntry, failure*], defaults: {IdleTimeoutSeconds: 60, maxRequestDurationSeconds: 900}}
    code: {identifiers: [Id, DnsEntry.DomainName], beside: [DnsEntry.HostedZoneId]}
  settings: [*no_auth]
  code: {file: load_balancing, identifiers: [dns_entry.0.domain_name], beside: [dns_entry.0.hosted_zone_id], subpaths: true}

aws_vpclattice_listener:
  parent: aws_vpclattice_service
  part: true
  list: {call: vpc-lattice:ListListeners, with: {serviceIdentifier: "{_parent.id}"}, items: items}
  id: "{_parent.id}/{id}"
  reads: [vpc-lattice:GetListener, vpc-lattice:ListTagsForResource]
  tags: read
  cloudformation:
    <<: *named
    type: AWS::VpcLattice::Listener
    details:
      - {as: Described, call: vpc-lattice:GetListener, with: {serviceIdentifier: "{_parent.id}", listenerIdentifier: "{id}"}}
      - *tags
    settings:
      - set: {ServiceIdentifier: _parent.id}
  settings:
    - restated: [service_arn]
  code: {file: load_balancing, label: ["{_parent}_{name}"], first: [name, service_identifier, protocol, port], identifiers: [listener_id]}

aws_vpclattice_listener_rule:
  parent: aws_vpclattice_listener
  companion: true
  list: {call: vpc-lattice:ListRules, with: {serviceIdentifier: "{_parent._parent.id}", listenerIdentifier: "{_parent.id}"}, items: items}
  only: "!isDefault"
  id: "{_parent._parent.id}/{_parent.id}/{id}"
  reads: [vpc-lattice:GetRule, vpc-lattice:ListTagsForResource]
  tags: read
  cloudformation:
    <<: *named
    type: AWS::VpcLattice::Rule
    details:
      - as: Described
        call: vpc-lattice:GetRule
        with: {serviceIdentifier: "{_parent._parent.id}", listenerIdentifier: "{_parent.id}", ruleIdentifier: "{id}"}
      - *tags
    settings:
      - {set: {ListenerIdentifier: _parent.id, ServiceIdentifier: _parent._parent.id}, ignore: [isDefault]}
  code: {file: load_balancing, first: [name, service_identifier, listener_identifier, priority]}

aws_vpclattice_target_group:
  list: {call: vpc-lattice:ListTargetGroups, items: items}
  details:
    - as: _Targets
      call: vpc-lattice:ListTargets
      with: {targetGroupIdentifier: "{id}"}
      items: "items[?status != 'DRAINING'].{Id: id, Port: port}"
  id: "{id}"
  reads: [vpc-lattice:GetTargetGroup, vpc-lattice:ListTagsForResource]
  skip: [*gone]
  cloudformation:
    <<: *named
    type: AWS::VpcLattice::TargetGroup
    details: [{as: Described, call: vpc-lattice:GetTargetGroup, with: {targetGroupIdentifier: "{id}"}}, *tags]
    takes: [Described, tags]
    settings:
      - ignore: [failure*, serviceArns]
        defaults:
          Config.HealthCheck.HealthCheckIntervalSeconds: 30
          Config.HealthCheck.HealthCheckTimeoutSeconds: 5
          Config.HealthCheck.HealthyThresholdCount: 5
          Config.HealthCheck.Path: /
          Config.HealthCheck.UnhealthyThresholdCount: 2
      - {when: "like(type, ['ALB', 'LAMBDA'])", set: {Targets: _Targets}}
      - when: "_Targets && like(type, ['INSTANCE', 'IP'])"
        note: its targets are left out, because a scaling group or a container service may have registered them
      - drift_only: true
        defaults:
          Config.HealthCheck.Enabled: true
          Config.HealthCheck.Matcher: {HttpCode: "200"}
          Config.HealthCheck.Protocol: "{protocol}"
          Config.HealthCheck.ProtocolVersion: HTTP1
  settings:
    - defaults: {config.ip_address_type: IPV4, config.port: 0, config.protocol_version: HTTP1, config.health_check.port: 0}
    - {when: _Targets, note: "its targets are left out, because the provider cannot import them"}
  code: {file: load_balancing, words: [tg]}

aws_vpclattice_service_network_service_association:
  <<: &association
    parent: aws_vpclattice_service_network
    companion: true
    id: "{id}"
    tags: read
    skip:
      - *gone
      - {when: createdBy && createdBy != _account, because: "the account {createdBy} made it"}
  list: {call: vpc-lattice:ListServiceNetworkServiceAssociations, with: &network {serviceNetworkIdentifier: "{_parent.id}"}, items: items}
  reads: [vpc-lattice:GetServiceNetworkServiceAssociation, vpc-lattice:ListTagsForResource]
  cloudformation:
    type: AWS::VpcLattice::ServiceNetworkServiceAssociation
    noun: Association
    ref: "{arn}"
    details: [*tags]
    takes: [tags]
    settings:
      - set: {ServiceIdentifier: serviceId, ServiceNetworkIdentifier: serviceNetworkId}
    code: {label: ["{ServiceIdentifier}", "{_parent}_{ServiceIdentifier}"]}
  code: {file: load_balancing, label: ["{service_identifier}", "{_parent}_{service_identifier}"], first: [service_network_identifier]}

aws_vpclattice_service_network_vpc_association:
  <<: *association
  list: {call: vpc-lattice:ListServiceNetworkVpcAssociations, with: *network, items: items}
  reads: [vpc-lattice:GetServiceNetworkVpcAssociation, vpc-lattice:ListTagsForResource]
  cloudformation:
    type: AWS::VpcLattice::ServiceNetworkVpcAssociation
    noun: VpcAssociation
    ref: "{arn}"
    details:
      - {as: Described, call: vpc-lattice:GetServiceNetworkVpcAssociation, with: {serviceNetworkVpcAssociationIdentifier: "{id}"}}
      - *tags
    lift: [Described]
    settings:
      - set: {ServiceNetworkIdentifier: serviceNetworkId, VpcIdentifier: vpcId}
        ignore: [createdBy, failure*, lastUpdatedAt]
        off: [PrivateDnsEnabled]
    code: {label: ["{VpcIdentifier}", "{_parent}_{VpcIdentifier}"]}
  settings:
    - defaults: {private_dns_enabled: false}
  code:
    file: load_balancing
    label: ["{vpc_identifier}", "{_parent}_{vpc_identifier}"]
    first: [service_network_identifier, vpc_identifier]

aws_vpclattice_auth_policy:
  <<: &of_either
    parent: [aws_vpclattice_service, aws_vpclattice_service_network]
    part: true
  list: {call: vpc-lattice:GetAuthPolicy, with: {resourceIdentifier: "{_parent.arn}"}, absent: [ResourceNotFoundException]}
  only: policy
  id: "{_parent.arn}"
  reads: [vpc-lattice:GetAuthPolicy]
  cloudformation:
    type: AWS::VpcLattice::AuthPolicy
    physical_ids: ["{_parent.id}"]
    takes: [policy]
    settings:
      - set: {ResourceIdentifier: _parent.arn}
  code: {file: load_balancing, first: [resource_identifier]}

aws_vpclattice_resource_policy:
  <<: *of_either
  list: {call: vpc-lattice:GetResourcePolicy, with: {resourceArn: "{_parent.arn}"}, absent: [ResourceNotFoundException]}
  only: policy
  id: "{_parent.arn}"
  reads: [vpc-lattice:GetResourcePolicy]
  cloudformation:
    type: AWS::VpcLattice::ResourcePolicy
    settings:
      - set: {ResourceArn: _parent.arn}
  code: {file: load_balancing, first: [resource_arn]}

aws_vpclattice_access_log_subscription:
  <<: *of_either
  list: {call: vpc-lattice:ListAccessLogSubscriptions, with: {resourceIdentifier: "{_parent.id}"}, items: items}
  id: "{id}"
  reads: [vpc-lattice:GetAccessLogSubscription, vpc-lattice:ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::VpcLattice::AccessLogSubscription
    ref: "{arn}"
    details: [*tags]
    settings:
      - {set: {ResourceIdentifier: resourceId}, defaults: {ServiceNetworkLogType: SERVICE}}
    code: {label: ["{_parent}", "{_parent}_to_{DestinationArn}"]}
  settings:
    - defaults: {service_network_log_type: SERVICE}
  code: {file: load_balancing, label: ["{_parent}", "{_parent}_to_{destination_arn}"], first: [resource_identifier]}
