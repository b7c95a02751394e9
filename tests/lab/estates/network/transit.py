"""The hub's gateway has route tables of its own and an office's VPN. The recovery region's has the default table."""

from lab.estates.network.vpcs import FAR, Sites, route_table
from lab.estates.seed import Estate, Network, named, pairs

TABLE = "aws_ec2_transit_gateway_route_table"


def build(estate: Estate, sites: Sites) -> None:
    ec2 = estate.aws("ec2")
    options = {"DefaultRouteTableAssociation": "disable", "DefaultRouteTablePropagation": "disable"}
    created = ec2.create_transit_gateway(
        Description="Joins the spokes", Options={"AmazonSideAsn": 64600, **options}, **named("transit-gateway", "core")
    )
    core = estate.record("aws_ec2_transit_gateway", "core", created["TransitGateway"]["TransitGatewayId"])
    hub = _attach(estate, "hub", core, sites.hub, ApplianceModeSupport="enable")
    prod, dev = _attach(estate, "prod", core, sites.prod), _attach(estate, "dev", core, sites.dev)
    peering = _recovery(estate, core, sites.recovery)
    office = _office(estate, core)

    spokes = _table(estate, "spokes", core, {"prod": prod, "dev": dev}, {"hub": hub})
    _route(estate, "spokes-default", spokes, "0.0.0.0/0", hub)
    _route(estate, "spokes-apart", spokes, "10.21.0.0/16", None)
    shared = _table(estate, "shared", core, {"hub": hub, "recovery": peering, "office": office}, {"prod": prod})
    _route(estate, "shared-recovery", shared, "10.30.0.0/16", peering)

    route_table(estate, "dev-private", sites.dev.vpc, [{"DestinationCidrBlock": "0.0.0.0/0", "TransitGatewayId": core}])
    route_table(
        estate, "hub-private", sites.hub.vpc, [{"DestinationPrefixListId": sites.offices, "TransitGatewayId": core}]
    )
    _direct_connect(estate)


def _attach(estate: Estate, name: str, gateway: str, network: Network, region: str = "", **options: str) -> str:
    created = estate.aws("ec2", region).create_transit_gateway_vpc_attachment(
        TransitGatewayId=gateway,
        VpcId=network.vpc,
        SubnetIds=network.subnets,
        Options=options,
        **named("transit-gateway-attachment", name),
    )
    attachment = created["TransitGatewayVpcAttachment"]["TransitGatewayAttachmentId"]
    return estate.record("aws_ec2_transit_gateway_vpc_attachment", name, attachment, region=region)


def _table(estate: Estate, name: str, gateway: str, associated: dict[str, str], propagating: dict[str, str]) -> str:
    ec2 = estate.aws("ec2")
    created = ec2.create_transit_gateway_route_table(
        TransitGatewayId=gateway, **named("transit-gateway-route-table", name)
    )
    table = estate.record(TABLE, name, created["TransitGatewayRouteTable"]["TransitGatewayRouteTableId"])
    for kind, join, attachments in (
        ("association", ec2.associate_transit_gateway_route_table, associated),
        ("propagation", ec2.enable_transit_gateway_route_table_propagation, propagating),
    ):
        for own, attachment in attachments.items():
            join(TransitGatewayRouteTableId=table, TransitGatewayAttachmentId=attachment)
            estate.record(f"{TABLE}_{kind}", own, f"{table}_{attachment}")
    return table


def _route(estate: Estate, name: str, table: str, cidr: str, attachment: str | None, region: str = "") -> None:
    target = {"TransitGatewayAttachmentId": attachment} if attachment else {"Blackhole": True}
    estate.aws("ec2", region).create_transit_gateway_route(
        TransitGatewayRouteTableId=table, DestinationCidrBlock=cidr, **target
    )
    estate.record("aws_ec2_transit_gateway_route", name, f"{table}_{cidr}", region=region)


def _recovery(estate: Estate, core: str, network: Network) -> str:
    """Returns the attachment that joins the two gateways."""
    far = estate.aws("ec2", FAR)
    created = far.create_transit_gateway(**named("transit-gateway", "recovery"))["TransitGateway"]
    gateway = estate.record("aws_ec2_transit_gateway", "recovery", created["TransitGatewayId"], region=FAR)
    table = estate.left_out["default transit table"] = created["Options"]["AssociationDefaultRouteTableId"]
    _attach(estate, "recovery", gateway, network, FAR)
    peering = estate.aws("ec2").create_transit_gateway_peering_attachment(
        TransitGatewayId=core, PeerTransitGatewayId=gateway, PeerAccountId=estate.account.id, PeerRegion=FAR
    )["TransitGatewayPeeringAttachment"]["TransitGatewayAttachmentId"]
    far.accept_transit_gateway_peering_attachment(TransitGatewayAttachmentId=peering)
    estate.record("aws_ec2_transit_gateway_peering_attachment_accepter", "recovery", peering, region=FAR)
    _route(estate, "recovery-home", table, "10.20.0.0/14", peering, FAR)
    return estate.record("aws_ec2_transit_gateway_peering_attachment", "recovery", peering)


def _office(estate: Estate, core: str) -> str:
    """Returns the attachment that AWS makes for the VPN."""
    ec2 = estate.aws("ec2")
    created = ec2.create_customer_gateway(
        Type="ipsec.1", BgpAsn=65020, IpAddress="198.51.100.20", **named("customer-gateway", "office")
    )
    customer = estate.record("aws_customer_gateway", "office", created["CustomerGateway"]["CustomerGatewayId"])
    tunnels = [{"TunnelInsideCidr": f"169.254.{20 + n}.0/30", "PreSharedKey": f"CANARY_office_{n}"} for n in (1, 2)]
    created = ec2.create_vpn_connection(
        Type="ipsec.1",
        CustomerGatewayId=customer,
        TransitGatewayId=core,
        Options={"TunnelOptions": tunnels},
        **named("vpn-connection", "office"),
    )
    vpn = estate.record("aws_vpn_connection", "office", created["VpnConnection"]["VpnConnectionId"])
    found = ec2.describe_transit_gateway_attachments(Filters=[{"Name": "resource-id", "Values": [vpn]}])
    return str(found["TransitGatewayAttachments"][0]["TransitGatewayAttachmentId"])


def _direct_connect(estate: Estate) -> None:
    dx = estate.aws("directconnect")
    tags = pairs({"Circuit": "TY2-4471"}, "key", "value")
    created = dx.create_connection(location="EqTY2", bandwidth="1Gbps", connectionName="tokyo", tags=tags)
    estate.record("aws_dx_connection", "tokyo", created["connectionId"])
    created = dx.create_lag(location="EqOS1", connectionsBandwidth="10Gbps", lagName="osaka", numberOfConnections=0)
    estate.record("aws_dx_lag", "osaka", created["lagId"])
