"""The shop's VPC and security groups."""

from lab.estates.seed import tcp
from lab.estates.shop.context import NET, PREFIX, Shop, named, spec


def network(shop: Shop) -> None:
    ec2 = shop.aws("ec2")
    vpc = ec2.create_vpc(CidrBlock=f"{NET}.0.0/16", **spec("vpc", "vpc"))
    shop.vpc = shop.record("aws_vpc", "main", vpc["Vpc"]["VpcId"])
    ec2.modify_vpc_attribute(VpcId=shop.vpc, EnableDnsHostnames={"Value": True})

    shop.subnets = {"public": [], "private": []}
    for tier, base in (("public", 0), ("private", 10)):
        for offset, zone in enumerate("ac"):
            name = f"{tier}-{zone}"
            subnet = shop.subnet(name, shop.vpc, f"{NET}.{base + offset}.0/24", zone, **spec("subnet", name))
            shop.subnets[tier].append(subnet)
            if tier == "public":
                ec2.modify_subnet_attribute(SubnetId=subnet, MapPublicIpOnLaunch={"Value": True})

    igw = shop.internet_gateway("main", shop.vpc, **spec("internet-gateway", "igw"))
    created = ec2.allocate_address(Domain="vpc", **spec("elastic-ip", "nat-eip"))
    eip = shop.record("aws_eip", "nat", created["AllocationId"])
    created = ec2.create_nat_gateway(
        SubnetId=shop.subnets["public"][0], AllocationId=eip, ConnectivityType="public", **spec("natgateway", "nat")
    )
    nat = shop.record("aws_nat_gateway", "main", created["NatGateway"]["NatGatewayId"])

    for tier, target in (("public", {"GatewayId": igw}), ("private", {"NatGatewayId": nat})):
        created = ec2.create_route_table(VpcId=shop.vpc, **spec("route-table", f"{tier}-rt"))
        table = shop.record("aws_route_table", tier, created["RouteTable"]["RouteTableId"])
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", **target)
        for zone, subnet in zip("ac", shop.subnets[tier], strict=True):
            ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
            shop.record("aws_route_table_association", f"{tier}-{zone}", f"{subnet}/{table}")

    created = ec2.create_network_acl(VpcId=shop.vpc, **spec("network-acl", "private-nacl"))
    nacl = shop.record("aws_network_acl", "private", created["NetworkAcl"]["NetworkAclId"])
    for egress, cidr in ((False, f"{NET}.0.0/16"), (True, "0.0.0.0/0")):
        ec2.create_network_acl_entry(
            NetworkAclId=nacl, RuleNumber=100, Protocol="-1", RuleAction="allow", Egress=egress, CidrBlock=cidr
        )
    for acl in ec2.describe_network_acls(Filters=[{"Name": "vpc-id", "Values": [shop.vpc]}])["NetworkAcls"]:
        for link in acl["Associations"]:
            if link["SubnetId"] in shop.subnets["private"]:
                ec2.replace_network_acl_association(AssociationId=link["NetworkAclAssociationId"], NetworkAclId=nacl)


def security_groups(shop: Shop) -> None:
    """`app` and `db` refer to each other, which is a cycle if rules are written inline."""
    for name in ("alb", "app", "db"):
        shop.groups[name] = shop.security_group(
            name,
            shop.vpc,
            GroupName=named(name),
            Description=f"{name} tier of {PREFIX}",
            **spec("security-group", name),
        )
    for port in (80, 443):
        internet = [{"CidrIp": "0.0.0.0/0", "Description": "internet"}]
        shop.admit(f"alb-{port}", shop.groups["alb"], tcp(port, IpRanges=internet))
    for group, port, source in (("app", 8080, "alb"), ("db", 5432, "app"), ("db", 6379, "app"), ("app", 9000, "db")):
        peers = [{"GroupId": shop.groups[source], "Description": f"from {source}"}]
        shop.admit(f"{group}-{port}", shop.groups[group], tcp(port, UserIdGroupPairs=peers))
