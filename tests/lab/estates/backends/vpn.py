"""A site-to-site VPN whose pre-shared keys were chosen by hand."""

from lab.estates.seed import Estate, Network, named


def build(estate: Estate, network: Network) -> None:
    ec2 = estate.aws("ec2")
    created = ec2.create_customer_gateway(
        Type="ipsec.1", BgpAsn=65010, IpAddress="198.51.100.7", **named("customer-gateway", "office")
    )
    customer = estate.record("aws_customer_gateway", "office", created["CustomerGateway"]["CustomerGatewayId"])
    created = ec2.create_vpn_gateway(Type="ipsec.1", AmazonSideAsn=64600, **named("vpn-gateway", "backend"))
    gateway = estate.record("aws_vpn_gateway", "backend", created["VpnGateway"]["VpnGatewayId"])
    ec2.attach_vpn_gateway(VpnGatewayId=gateway, VpcId=network.vpc)

    tunnels = [{"TunnelInsideCidr": f"169.254.{10 + n}.0/30", "PreSharedKey": f"CANARY_tunnel_{n}"} for n in (1, 2)]
    created = ec2.create_vpn_connection(
        Type="ipsec.1",
        CustomerGatewayId=customer,
        VpnGatewayId=gateway,
        Options={"TunnelOptions": tunnels},
        **named("vpn-connection", "office"),
    )
    estate.record("aws_vpn_connection", "office", created["VpnConnection"]["VpnConnectionId"])
