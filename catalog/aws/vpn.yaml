aws_vpn_gateway:
  list: {call: ec2:DescribeVpnGateways, items: VpnGateways}
  id: "{VpnGatewayId}"
  tags: listed
  brings: {behind: [aws_vpn_connection]}
  skip: &deleted
    - {when: "like(State, ['deleted', 'deleting'])", because: "it is {State}"}
  cloudformation: {type: AWS::EC2::VPNGateway}
  settings:
    - defaults: {amazon_side_asn: "64512"}
  code: {label: ["{tags.Name}", "{vpc_id}"], words: [vgw]}

aws_customer_gateway:
  list: {call: ec2:DescribeCustomerGateways, items: CustomerGateways}
  id: "{CustomerGatewayId}"
  tags: listed
  skip: *deleted
  cloudformation: {type: AWS::EC2::CustomerGateway}
  code: {label: ["{tags.Name}", "{device_name}"], words: [cgw]}

aws_vpn_connection:
  list: {call: ec2:DescribeVpnConnections, items: VpnConnections}
  id: "{VpnConnectionId}"
  tags: listed
  skip: *deleted
  cloudformation: {type: AWS::EC2::VPNConnection}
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
  code: {label: ["{tags.Name}", "{customer_gateway_id}"], words: [vpn]}
