aws_vpn_gateway:
  list: {call: ec2:DescribeVpnGateways, items: VpnGateways}
  id: "{VpnGatewayId}"
  reads: [ec2:DescribeVpnGateways]
  tags: listed
  brings: {behind: [aws_vpn_connection]}
  skip: &deleted
    - {when: "like(State, ['deleted', 'deleting'])", because: "it is {State}"}
  cloudformation:
    type: AWS::EC2::VPNGateway
    settings:
      - {ignore: [VpcAttachments], defaults: {AmazonSideAsn: 64512}}
    code: {label: ["{tags.Name}"]}
  settings:
    - defaults: {amazon_side_asn: "64512"}
  code: {label: ["{tags.Name}", "{vpc_id}"], words: [vgw]}

aws_vpn_gateway_attachment:
  parent: aws_vpn_gateway
  part: true
  list: {items: "_parent.VpcAttachments[?like(State, 'attach*')]"}
  id: "VGW|{VpcId}"
  managed:
    id: "VGW|{vpc_id}"
    forms: [{type: aws_vpn_gateway, argument: vpc_id, id: "VGW|{_each}"}]
  cloudformation:
    type: AWS::EC2::VPCGatewayAttachment
    only: true
    noun: VpnGatewayAttachment
    identifier: {AttachmentType: VPN}
    physical_ids: ["VPN|{VpcId}"]
    settings:
      - set: {VpnGatewayId: _parent.VpnGatewayId}

aws_customer_gateway:
  list: {call: ec2:DescribeCustomerGateways, items: CustomerGateways}
  id: "{CustomerGatewayId}"
  reads: [ec2:DescribeCustomerGateways]
  tags: listed
  skip: *deleted
  cloudformation:
    type: AWS::EC2::CustomerGateway
    settings:
      - keep: [BgpAsn]
  code: {label: ["{tags.Name}", "{device_name}"], words: [cgw]}

aws_vpn_connection:
  list: {call: ec2:DescribeVpnConnections, items: VpnConnections}
  id: "{VpnConnectionId}"
  reads: [ec2:DescribeTransitGatewayAttachments, ec2:DescribeVpnConnections]
  tags: listed
  skip: *deleted
  cloudformation:
    type: AWS::EC2::VPNConnection
    lift: [Options]
    settings:
      - rename: {TunnelOptions: VpnTunnelOptionsSpecifications}
        # The configuration for the customer's router repeats the tunnels' keys.
        ignore: [
          Category, CoreNetworkAttachmentArn, CustomerGatewayConfiguration, Routes, VgwTelemetry,
          VpnTunnelOptionsSpecifications.OutsideIpAddress,
        ]
        secret: [VpnTunnelOptionsSpecifications.PreSharedKey]
        off: [EnableAcceleration, StaticRoutesOnly, VpnTunnelOptionsSpecifications.EnableTunnelLifecycleControl]
        defaults:
          "*Ipv4NetworkCidr": 0.0.0.0/0
          OutsideIpAddressType: PublicIpv4
          TunnelInsideIpVersion: ipv4
          VpnTunnelOptionsSpecifications.LogOptions.CloudwatchLogOptions: {LogEnabled: false}
      - when: PreSharedKeyArn
        set: {PreSharedKeyStorage: "PreSharedKeyArn && 'SecretsManager'"}
        unreadable: [VpnTunnelOptionsSpecifications.PreSharedKey]
      - {drift_only: true, ignore: [VpnTunnelOptionsSpecifications.PreSharedKey, VpnTunnelOptionsSpecifications.TunnelInside*Cidr]}
  settings:
    - defaults:
        enable_acceleration: false
        local_ipv4_network_cidr: 0.0.0.0/0
        remote_ipv4_network_cidr: 0.0.0.0/0
        outside_ip_address_type: PublicIpv4
        preshared_key_storage: Standard
        static_routes_only: false
        tunnel_bandwidth: standard
        tunnel_inside_ip_version: ipv4
    - when: Routes
      note: "the provider cannot import its static routes: {join(', ', Routes[].DestinationCidrBlock)}"
  code: {label: ["{tags.Name}", "{customer_gateway_id}"], words: [vpn], provides: [transit_gateway_attachment_id]}

aws_vpn_connection_route:
  parent: aws_vpn_connection
  part: true
  list: {items: "_parent.Routes[?!like(State, 'delet*')]"}
  id: "{DestinationCidrBlock}|{_parent.VpnConnectionId}"
  managed: {id: "{destination_cidr_block}|{vpn_connection_id}"}
  cloudformation:
    type: AWS::EC2::VPNConnectionRoute
    only: true
    noun: VpnRoute
    settings:
      - {set: {VpnConnectionId: _parent.VpnConnectionId}, ignore: [Source]}
    code: {label: ["{_parent}_to_{DestinationCidrBlock}"]}
