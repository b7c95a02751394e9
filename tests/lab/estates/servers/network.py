"""A VPC whose defaults were edited, with endpoints and a peer whose defaults were not."""

from lab.estates.seed import Estate, Network, named, tcp


def build(estate: Estate, office: Network) -> None:
    ec2 = estate.aws("ec2")
    peer = estate.network("lab", "10.21", zones="")
    created = ec2.create_vpc_peering_connection(
        VpcId=office.vpc, PeerVpcId=peer.vpc, **named("vpc-peering-connection", "office-lab")
    )
    peering = estate.record(
        "aws_vpc_peering_connection", "lab", created["VpcPeeringConnection"]["VpcPeeringConnectionId"]
    )
    ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    _edit_defaults(estate, office.vpc, peering)
    _endpoints(estate, office)


def _edit_defaults(estate: Estate, vpc: str, peering: str) -> None:
    ec2 = estate.aws("ec2")
    in_vpc = {"Name": "vpc-id", "Values": [vpc]}

    (group,) = ec2.describe_security_groups(Filters=[in_vpc, {"Name": "group-name", "Values": ["default"]}])[
        "SecurityGroups"
    ]
    group_id = estate.record("aws_default_security_group", "office", group["GroupId"])
    ssh = tcp(22, IpRanges=[{"CidrIp": "192.0.2.0/24", "Description": "office"}])
    ec2.authorize_security_group_ingress(GroupId=group_id, IpPermissions=[ssh])
    for rule in estate.rules_of(group_id):
        kind = f"aws_vpc_security_group_{'egress' if rule['IsEgress'] else 'ingress'}_rule"
        estate.record(kind, "default", rule["SecurityGroupRuleId"], required=False)

    (table,) = ec2.describe_route_tables(Filters=[in_vpc])["RouteTables"]
    ec2.create_route(
        RouteTableId=table["RouteTableId"], DestinationCidrBlock="10.21.0.0/16", VpcPeeringConnectionId=peering
    )
    estate.record("aws_default_route_table", "office", vpc)

    (acl,) = ec2.describe_network_acls(Filters=[in_vpc])["NetworkAcls"]
    ec2.create_network_acl_entry(
        NetworkAclId=estate.record("aws_default_network_acl", "office", acl["NetworkAclId"]),
        RuleNumber=90,
        Protocol="6",
        PortRange={"From": 23, "To": 23},
        RuleAction="deny",
        Egress=False,
        CidrBlock="0.0.0.0/0",
    )


def _endpoints(estate: Estate, office: Network) -> None:
    ec2 = estate.aws("ec2")
    created = ec2.create_route_table(VpcId=office.vpc, **named("route-table", "private"))
    table = estate.record("aws_route_table", "private", created["RouteTable"]["RouteTableId"])
    interface = {
        "SubnetIds": office.subnets,
        "SecurityGroupIds": [estate.id("aws_security_group", "servers")],
        "PrivateDnsEnabled": True,
    }
    for service, kind, settings in (
        ("s3", "Gateway", {"RouteTableIds": [table], "PrivateDnsEnabled": False}),
        ("ssm", "Interface", interface),
    ):
        created = ec2.create_vpc_endpoint(
            VpcId=office.vpc, ServiceName=f"com.amazonaws.{estate.region}.{service}", VpcEndpointType=kind, **settings
        )
        estate.record("aws_vpc_endpoint", service, created["VpcEndpoint"]["VpcEndpointId"])
