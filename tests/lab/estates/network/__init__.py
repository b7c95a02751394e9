"""A hub and two spokes on a transit gateway, with a recovery region, an office, firewalls and hybrid DNS."""

from lab.estates.network import dns, firewalls, repairs, services, transit, vpcs
from lab.estates.seed import Estate
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    sites = vpcs.build(estate)
    transit.build(estate, sites)
    balancer = services.build(estate, sites)
    firewalls.build(estate, sites, balancer)
    dns.build(estate, sites)


SYSTEM = System(
    fill,
    repairs.repair,
    # The ids of a default table and of a VPN's attachment are new, and no resource has them as its own.
    not_rebuilt={
        "aws_ec2_transit_gateway_route": {"transit_gateway_route_table_id"},
        "aws_ec2_transit_gateway_route_table_association": {"transit_gateway_attachment_id"},
    },
    differences={
        "CloudFormation has no type for the side that accepts": ["cloudformation lacks aws_*_accepter *"],
        "one format writes it within its parent": [
            "cloudformation lacks aws_route53_query_log zone_id",
            "terraform lacks aws_route RouteTableId",
            "terraform lacks aws_vpc_endpoint_service_allowed_principal ServiceId",
        ],
        "the provider takes off the final dot": [
            "cloudformation lacks aws_route53_resolver_rule domain_name",
            "terraform lacks aws_route53_resolver_rule DomainName",
        ],
        "CloudFormation requires what the provider works out": [
            "terraform lacks aws_ec2_transit_gateway_peering_attachment PeerAccountId",
            "terraform lacks aws_flow_log ResourceType",
        ],
    },
)
