aws_ec2_client_vpn_endpoint:
  list: {call: ec2:DescribeClientVpnEndpoints, items: ClientVpnEndpoints}
  id: "{ClientVpnEndpointId}"
  reads: [ec2:DescribeClientVpnEndpoints]
  tags: listed
  skip: &gone
    - {when: "like(Status.Code, ['delet*', 'disassociat*', 'revoking', '*failed'])", because: "its state is {Status.Code}"}
  cloudformation:
    type: AWS::EC2::ClientVpnEndpoint
    noun: ClientVpn
    settings:
      - rename:
          AuthenticationOptions.MutualAuthentication.ClientRootCertificateChain: AuthenticationOptions.MutualAuthentication.ClientRootCertificateChainArn
        set:
          SelfServicePortal: "SelfServicePortalUrl && 'enabled' || `null`"
          DevicePostureOptions.Enabled: "DevicePostureOptions.TrustProviders && `true` || `null`"
          TagSpecifications: "Tags && [{ResourceType: 'client-vpn-endpoint', Tags: Tags}] || `null`"
        ignore: [AssociatedTargetNetworks, CreationTime, DeletionTime, DnsName, VpnProtocol, TransitGatewayConfiguration.TransitGatewayAttachmentId]
        off: [SplitTunnel, ClientRouteEnforcementOptions.Enforced, ConnectionLogOptions.IncludeAuthorizationPolicyContext]
        defaults:
          "*IpAddressType": ipv4
          ClientConnectOptions: {Enabled: false}
          ClientLoginBannerOptions: {Enabled: false}
          SessionTimeoutHours: 24
          TransportProtocol: udp
          VpnPort: 443
      - {when: TransitGatewayConfiguration.AvailabilityZones, ignore: [TransitGatewayConfiguration.AvailabilityZoneIds]}
      - {drift_only: true, defaults: {DisconnectOnSessionTimeout: true}}
    code: {label: ["{tags.Name}", "{Description#3}"], links: {ConnectionLogOptions.CloudwatchLogGroup: aws_cloudwatch_log_group.id}}
  settings:
    - defaults:
        client_connect_options: {enabled: false}
        client_login_banner_options: {enabled: false}
        client_route_enforcement_options: {enforced: false}
        endpoint_ip_address_type: ipv4
        traffic_ip_address_type: ipv4
    - {when: "like(ConnectionLogOptions.CloudwatchLogStream, 'cvpn-endpoint-*')", assigned: [connection_log_options.cloudwatch_log_stream]}
    - {when: DevicePostureOptions.TrustProviders, note: the provider has no argument for its device posture checks}
  code:
    file: vpn
    label: ["{tags.Name}", "{description#3}"]
    words: [client, vpn, cvpn]
    links: {connection_log_options.cloudwatch_log_group: aws_cloudwatch_log_group.name}
    outputs: [dns_name]

aws_ec2_client_vpn_network_association:
  <<: &part {parent: aws_ec2_client_vpn_endpoint, part: true, skip: *gone}
  list: {call: ec2:DescribeClientVpnTargetNetworks, with: &endpoint {ClientVpnEndpointId: "{_parent.ClientVpnEndpointId}"}, items: ClientVpnTargetNetworks}
  # An endpoint on a transit gateway has zones instead.
  only: "like(TargetNetworkId, 'subnet-*')"
  id: "{ClientVpnEndpointId},{AssociationId}"
  reads: [ec2:DescribeClientVpnTargetNetworks]
  managed: {id: "{client_vpn_endpoint_id},{id}"}
  cloudformation:
    type: AWS::EC2::ClientVpnTargetNetworkAssociation
    noun: ClientVpnAssociation
    ref: "{AssociationId}"
    identifier: {AssociationId: "{AssociationId}"}
    settings:
      - {rename: {TargetNetworkId: SubnetId}, ignore: [AvailabilityZone*, SecurityGroups, VpcId]}
    code: {label: ["{_parent}_{SubnetId}"]}
  code: {file: vpn, label: ["{_parent}_{subnet_id}"]}

aws_ec2_client_vpn_authorization_rule:
  <<: *part
  list: {call: ec2:DescribeClientVpnAuthorizationRules, with: *endpoint, items: AuthorizationRules}
  id: "{ClientVpnEndpointId},{DestinationCidr}{GroupId && join('', [',', GroupId]) || ''}"
  reads: [ec2:DescribeClientVpnAuthorizationRules]
  cloudformation: &own_id
    settings:
      - lacks: CloudFormation knows it only by an id that it makes up itself, so it cannot import one
  code: {file: vpn, label: ["{_parent}_{description#4}", "{_parent}_{target_network_cidr}"], first: [client_vpn_endpoint_id, target_network_cidr]}

aws_ec2_client_vpn_route:
  <<: *part
  # The others come with a subnet's association.
  list: {call: ec2:DescribeClientVpnRoutes, with: *endpoint, items: Routes}
  only: Origin == 'add-route'
  id: "{ClientVpnEndpointId},{TargetSubnet || ''},{DestinationCidr}"
  reads: [ec2:DescribeClientVpnRoutes]
  cloudformation: *own_id
  code:
    file: vpn
    label: ["{_parent}_to_{destination_cidr_block}"]
    first: [client_vpn_endpoint_id, destination_cidr_block]
    waits:
      - for: aws_ec2_client_vpn_network_association
        via: [aws_ec2_client_vpn_endpoint]
        because: A route can use only a subnet that is associated.
