"""The VPCs, with their flow logs, DHCP options and peerings."""

from dataclasses import dataclass

from lab.estates.seed import Estate, Network, named

FAR = "us-east-1"  # the recovery region, which also keeps what CloudFront and Route 53 use


@dataclass(frozen=True)
class Sites:
    hub: Network
    prod: Network
    dev: Network
    recovery: Network
    offices: str  # a prefix list


def build(estate: Estate) -> Sites:
    hub, prod, dev = (estate.network(name, f"10.{n}") for n, name in enumerate(("hub", "prod", "dev"), 20))
    sites = Sites(hub, prod, dev, _recovery(estate), _offices(estate))
    _flow_logs(estate, sites)
    _dhcp_options(estate, hub)
    _peerings(estate, sites)
    return sites


def route_table(estate: Estate, name: str, vpc: str, routes: list[dict[str, str]], region: str = "") -> None:
    ec2 = estate.aws("ec2", region)
    table = ec2.create_route_table(VpcId=vpc, **named("route-table", name))["RouteTable"]["RouteTableId"]
    estate.record("aws_route_table", name, table, region=region)
    for route in routes:
        ec2.create_route(RouteTableId=table, **route)


def _recovery(estate: Estate) -> Network:
    ec2 = estate.aws("ec2", FAR)
    vpc = ec2.create_vpc(CidrBlock="10.30.0.0/16", **named("vpc", "recovery"))["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(
        VpcId=vpc, CidrBlock="10.30.0.0/24", AvailabilityZone=f"{FAR}a", **named("subnet", "recovery-a")
    )["Subnet"]["SubnetId"]
    estate.record("aws_vpc", "recovery", vpc, region=FAR)
    return Network(vpc, [estate.record("aws_subnet", "recovery-a", subnet, region=FAR)])


def _offices(estate: Estate) -> str:
    entries = [{"Cidr": "192.168.0.0/20", "Description": "Tokyo"}, {"Cidr": "192.168.16.0/20", "Description": "Osaka"}]
    created = estate.aws("ec2").create_managed_prefix_list(
        PrefixListName="offices", AddressFamily="IPv4", MaxEntries=8, Entries=entries
    )
    return estate.record("aws_ec2_managed_prefix_list", "offices", created["PrefixList"]["PrefixListId"])


def _flow_logs(estate: Estate, sites: Sites) -> None:
    ec2 = estate.aws("ec2")
    estate.log_group("hub-flows")
    created = ec2.create_flow_logs(
        ResourceType="VPC",
        ResourceIds=[sites.hub.vpc],
        TrafficType="REJECT",
        LogDestinationType="cloud-watch-logs",
        LogGroupName="hub-flows",
        DeliverLogsPermissionArn=estate.role("flow-logs", "vpc-flow-logs"),
        MaxAggregationInterval=60,
    )
    estate.record("aws_flow_log", "hub", created["FlowLogIds"][0])
    created = ec2.create_flow_logs(
        ResourceType="Subnet",
        ResourceIds=sites.prod.subnets[:1],
        TrafficType="ALL",
        LogDestinationType="s3",
        LogDestination=f"arn:aws:s3:::{estate.bucket('network-flows')}",
        LogFormat="${srcaddr} ${dstaddr} ${bytes}",
    )
    estate.record("aws_flow_log", "prod", created["FlowLogIds"][0])


def _dhcp_options(estate: Estate, hub: Network) -> None:
    ec2 = estate.aws("ec2")
    (default,) = ec2.describe_dhcp_options()["DhcpOptions"]
    estate.left_out["default DHCP options"] = default["DhcpOptionsId"]
    settings = {"domain-name": ["corp.example"], "domain-name-servers": ["10.20.0.53", "10.20.1.53"]}
    options = ec2.create_dhcp_options(
        DhcpConfigurations=[{"Key": key, "Values": values} for key, values in settings.items()]
    )["DhcpOptions"]["DhcpOptionsId"]
    ec2.associate_dhcp_options(DhcpOptionsId=estate.record("aws_vpc_dhcp_options", "corp", options), VpcId=hub.vpc)
    estate.record("aws_vpc_dhcp_options_association", "hub", hub.vpc)


def _peerings(estate: Estate, sites: Sites) -> None:
    peering = estate.aws("ec2").create_vpc_peering_connection(
        VpcId=sites.prod.vpc, PeerVpcId=sites.recovery.vpc, PeerRegion=FAR
    )["VpcPeeringConnection"]["VpcPeeringConnectionId"]
    estate.aws("ec2", FAR).accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    estate.record("aws_vpc_peering_connection", "replication", peering)
    estate.record("aws_vpc_peering_connection_accepter", "replication", peering, region=FAR)
    there, back = (
        {"DestinationCidrBlock": cidr, "VpcPeeringConnectionId": peering} for cidr in ("10.30.0.0/16", "10.21.0.0/16")
    )
    route_table(estate, "prod-replication", sites.prod.vpc, [there])
    route_table(estate, "recovery-replication", sites.recovery.vpc, [back], FAR)
