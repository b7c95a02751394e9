"""A second range and another account's zone on a VPC, Direct Connect, and a cluster of hardware security modules."""

from lab import Json
from lab.estates.canned.replies import ONCE, answer, uuid
from lab.estates.seed import Estate, Network


def build(estate: Estate, network: Network) -> None:
    added = estate.aws("ec2").associate_vpc_cidr_block(VpcId=network.vpc, CidrBlock="100.64.0.0/16")
    estate.record("aws_vpc_ipv4_cidr_block_association", "pods", added["CidrBlockAssociation"]["AssociationId"])
    zone = {
        "HostedZoneId": "Z04471932PQ6WJ8EXAMPL",
        "Name": "corp.example.",
        "Owner": {"OwningAccount": "999988887777"},
    }
    answer(estate, "route53:ListHostedZonesByVPC", network.vpc, HostedZoneSummaries=[zone], MaxItems="100")
    estate.record("aws_route53_zone_association", "corp", f"{zone['HostedZoneId']}:{network.vpc}:{estate.region}")
    _direct_connect(estate)
    _security_modules(estate, network)


def _direct_connect(estate: Estate) -> None:
    gateway = {
        "directConnectGatewayId": estate.record("aws_dx_gateway", "office", uuid(0xD8)),
        "directConnectGatewayName": "office",
        "amazonSideAsn": 64600,
        "ownerAccount": estate.account.id,
        "directConnectGatewayState": "available",
    }
    answer(estate, "directconnect:DescribeDirectConnectGateways", directConnectGateways=[gateway])
    private = {"directConnectGatewayId": gateway["directConnectGatewayId"], "mtu": 1500, "siteLinkEnabled": False}
    interfaces = [
        _interface(estate, "private", 101, "169.254.10") | private,
        _interface(estate, "public", 102, "198.51.100") | {"routeFilterPrefixes": [{"cidr": "198.51.100.0/24"}]},
    ]
    answer(estate, "directconnect:DescribeVirtualInterfaces", virtualInterfaces=interfaces)
    for own in interfaces:
        answer(
            estate, "directconnect:DescribeVirtualInterfaces", str(own["virtualInterfaceId"]), virtualInterfaces=[own]
        )
    answer(estate, "directconnect:DescribeTags", resourceTags=[{"tags": []}])


def _interface(estate: Estate, kind: str, vlan: int, prefix: str) -> Json:
    peer = {
        "asn": 65010,
        "authKey": f"CANARY-bgp-{kind}-8f2kQ",
        "amazonAddress": f"{prefix}.1/30",
        "customerAddress": f"{prefix}.2/30",
        "addressFamily": "ipv4",
    }
    return peer | {
        "bgpPeers": [peer | {"bgpPeerState": "available"}],
        "ownerAccount": estate.account.id,
        "virtualInterfaceId": estate.record(f"aws_dx_{kind}_virtual_interface", kind, f"dxvif-fg5k2{vlan}"),
        "connectionId": "dxcon-fh6ayh1d",
        "virtualInterfaceType": kind,
        "virtualInterfaceName": f"office-{kind}",
        "virtualInterfaceState": "available",
        "vlan": vlan,
        "amazonSideAsn": 64600,
        "region": estate.region,
    }


def _security_modules(estate: Estate, network: Network) -> None:
    own = estate.record("aws_cloudhsm_v2_cluster", "keys", "cluster-igklspoyj5v")
    module = {
        "HsmId": estate.record("aws_cloudhsm_v2_hsm", "first", "hsm-lgavqitns2a"),
        "ClusterId": own,
        "AvailabilityZone": f"{estate.region}a",
        "SubnetId": network.subnets[0],
        "EniId": "eni-0a4b7c1d2e3f45678",
        "EniIp": "10.70.0.14",
        "State": "ACTIVE",
    }
    cluster = {
        "ClusterId": own,
        "HsmType": "hsm2m.medium",
        "Mode": "FIPS",
        "Hsms": [module],
        "State": "ACTIVE",
        "SecurityGroup": "sg-0c1d2e3f4a5b6c7d8",
        "SubnetMapping": {estate.region + zone: subnet for zone, subnet in zip("ac", network.subnets, strict=True)},
        "VpcId": network.vpc,
    }
    answer(estate, "cloudhsm:DescribeClusters", Clusters=[cluster | {"CreateTimestamp": ONCE, "Certificates": {}}])
