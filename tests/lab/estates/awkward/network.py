"""Rules without ports, with several sources, for IPv4 only, and in a cycle."""

from lab.estates.seed import Estate, Network, named, tcp


def build(estate: Estate, main: Network) -> None:
    front = estate.security_group("front", main.vpc, Description="web")
    back = estate.security_group("back", main.vpc)
    estate.admit("from-front", back, tcp(5432, UserIdGroupPairs=[{"GroupId": front}]))
    estate.admit("esp", back, {"IpProtocol": "50", "IpRanges": [{"CidrIp": "198.51.100.0/24"}]})
    estate.admit(
        "everything",
        front,
        {
            "IpProtocol": "-1",
            "UserIdGroupPairs": [{"GroupId": front, "Description": "itself"}, {"GroupId": back, "Description": "back"}],
            "IpRanges": [{"CidrIp": "192.0.2.0/24", "Description": "office"}],
        },
    )

    ec2 = estate.aws("ec2")
    created = ec2.create_network_acl(VpcId=main.vpc, **named("network-acl", "ipv4-only"))
    ec2.create_network_acl_entry(
        NetworkAclId=estate.record("aws_network_acl", "ipv4-only", created["NetworkAcl"]["NetworkAclId"]),
        RuleNumber=100,
        Protocol="6",
        PortRange={"From": 443, "To": 443},
        RuleAction="allow",
        Egress=False,
        CidrBlock="0.0.0.0/0",
    )
