version: 2
service: ec2
file: vpn

aws_ec2_client_vpn_endpoint:
  list: DescribeClientVpnEndpoints
  skip: &gone
    - {when: "like(Status.Code, ['delet*', 'disassociat*', 'revoking', '*failed'])", because: "its state is {Status.Code}"}
  cloudformation:
    noun: ClientVpn
    rename:
      AuthenticationOptions.MutualAuthentication.ClientRootCertificateChain: AuthenticationOptions.MutualAuthentication.ClientRootCertificateChainArn
    set:
      SelfServicePortal: "SelfServicePortalUrl && 'enabled' || `null`"
      DevicePostureOptions.Enabled: "DevicePostureOptions.TrustProviders && `true` || `null`"
      TagSpecifications: "Tags && [{ResourceType: 'client-vpn-endpoint', Tags: Tags}] || `null`"
    omit: [AssociatedTargetNetworks, CreationTime, DeletionTime, DnsName, VpnProtocol, TransitGatewayConfiguration.TransitGatewayAttachmentId]
    off: [SplitTunnel, ClientRouteEnforcementOptions.Enforced, ConnectionLogOptions.IncludeAuthorizationPolicyContext]
    defaults:
      "*IpAddressType": ipv4
      ClientConnectOptions: {Enabled: false}
      ClientLoginBannerOptions: {Enabled: false}
      SessionTimeoutHours: 24
      TransportProtocol: udp
      VpnPort: 443
    cases:
      - {when: TransitGatewayConfiguration.AvailabilityZones, omit: [TransitGatewayConfiguration.AvailabilityZoneIds]}
      - {only_for: drift, defaults: {DisconnectOnSessionTimeout: true}}
  defaults:
    client_connect_options: {enabled: false}
    client_login_banner_options: {enabled: false}
    client_route_enforcement_options: {enforced: false}
    endpoint_ip_address_type: ipv4
    traffic_ip_address_type: ipv4
  cases:
    - {when: "like(ConnectionLogOptions.CloudwatchLogStream, 'cvpn-endpoint-*')", omit: [connection_log_options.cloudwatch_log_stream]}
    - {when: DevicePostureOptions.TrustProviders, note: the provider has no argument for its device posture checks}
  code:
    label: ["{tags.Name}", "{description#3}"]
    words: [client, vpn, cvpn]
    links: {connection_log_options.cloudwatch_log_group: aws_cloudwatch_log_group.name}
    outputs: [dns_name]

aws_ec2_client_vpn_network_association:
  part_of: aws_ec2_client_vpn_endpoint
  list: DescribeClientVpnTargetNetworks
  # An endpoint on a transit gateway has zones instead.
  only: "like(TargetNetworkId, 'subnet-*')"
  id: "{ClientVpnEndpointId},{AssociationId}"
  skip: *gone
  managed: {id: "{client_vpn_endpoint_id},{id}"}
  cloudformation:
    type: AWS::EC2::ClientVpnTargetNetworkAssociation
    noun: ClientVpnAssociation
    rename: {TargetNetworkId: SubnetId}
    omit: [AvailabilityZone*, SecurityGroups, VpcId]
  code: {label: ["{_parent}_{subnet_id}"]}

aws_ec2_client_vpn_authorization_rule:
  part_of: aws_ec2_client_vpn_endpoint
  list: DescribeClientVpnAuthorizationRules
  id: "{ClientVpnEndpointId},{DestinationCidr}{GroupId && join('', [',', GroupId]) || ''}"
  skip: *gone
  cloudformation: &own_id
    cannot_write: CloudFormation knows it only by an id that it makes up itself, so it cannot import one
  code: {label: ["{_parent}_{description#4}", "{_parent}_{target_network_cidr}"], first: [client_vpn_endpoint_id, target_network_cidr]}

aws_ec2_client_vpn_route:
  part_of: aws_ec2_client_vpn_endpoint
  # The others come with a subnet's association.
  list: DescribeClientVpnRoutes
  only: Origin == 'add-route'
  id: "{ClientVpnEndpointId},{TargetSubnet || ''},{DestinationCidr}"
  skip: *gone
  cloudformation: *own_id
  code:
    label: ["{_parent}_to_{destination_cidr_block}"]
    first: [client_vpn_endpoint_id, destination_cidr_block]
    waits:
      for: aws_ec2_client_vpn_network_association
      via: [aws_ec2_client_vpn_endpoint]
      because: A route can use only a subnet that is associated.
