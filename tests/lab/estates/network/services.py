"""The load balancers of production, one of them offered over PrivateLink, and a copy of a server's traffic."""

from lab.estates import balancers
from lab.estates.network.vpcs import Sites
from lab.estates.seed import Estate, Network, named, tcp

PARTNER = "arn:aws:iam::444455556666:root"


def build(estate: Estate, sites: Sites) -> str:
    """Returns the application load balancer's ARN."""
    group = estate.security_group("portal", sites.prod.vpc)
    estate.admit("offices", group, tcp(443, PrefixListIds=[{"PrefixListId": sites.offices}]))
    ledger = balancers.balancer(estate, "ledger", sites.prod.subnets, "network")
    _endpoint_service(estate, ledger, sites.dev)
    _mirror(estate, sites.prod, group, ledger)
    return balancers.balancer(estate, "portal", sites.prod.subnets, SecurityGroups=[group])


def _endpoint_service(estate: Estate, balancer: str, consumer: Network) -> None:
    ec2 = estate.aws("ec2")
    created = ec2.create_vpc_endpoint_service_configuration(
        NetworkLoadBalancerArns=[balancer], AcceptanceRequired=False, **named("vpc-endpoint-service", "ledger")
    )["ServiceConfiguration"]
    service = estate.record("aws_vpc_endpoint_service", "ledger", created["ServiceId"])
    ec2.modify_vpc_endpoint_service_permissions(ServiceId=service, AddAllowedPrincipals=[PARTNER])
    endpoint = ec2.create_vpc_endpoint(
        VpcId=consumer.vpc,
        ServiceName=created["ServiceName"],
        VpcEndpointType="Interface",
        SubnetIds=consumer.subnets,
        SecurityGroupIds=[estate.security_group("ledger-clients", consumer.vpc)],
        PrivateDnsEnabled=False,
        **named("vpc-endpoint", "ledger"),
    )
    estate.record("aws_vpc_endpoint", "ledger", endpoint["VpcEndpoint"]["VpcEndpointId"])


def _mirror(estate: Estate, network: Network, group: str, balancer: str) -> None:
    ec2 = estate.aws("ec2")
    source = ec2.create_network_interface(SubnetId=network.subnets[0], Groups=[group], Description="payments")
    interface = estate.record("aws_network_interface", "payments", source["NetworkInterface"]["NetworkInterfaceId"])
    kept = ec2.create_traffic_mirror_filter(Description="Card traffic")["TrafficMirrorFilter"]["TrafficMirrorFilterId"]
    target = ec2.create_traffic_mirror_target(NetworkLoadBalancerArn=balancer, Description="Sensors")
    session = ec2.create_traffic_mirror_session(
        NetworkInterfaceId=interface,
        TrafficMirrorFilterId=estate.record("aws_ec2_traffic_mirror_filter", "cards", kept),
        TrafficMirrorTargetId=estate.record(
            "aws_ec2_traffic_mirror_target", "sensors", target["TrafficMirrorTarget"]["TrafficMirrorTargetId"]
        ),
        SessionNumber=3,
        PacketLength=256,
        VirtualNetworkId=7100,
        Description="Payments",
    )
    estate.record(
        "aws_ec2_traffic_mirror_session", "payments", session["TrafficMirrorSession"]["TrafficMirrorSessionId"]
    )
