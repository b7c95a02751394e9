"""The search service behind the site, reached through VPC Lattice."""

from lab.estates.seed import Estate, Network, allow, policy
from lab.estates.website.names import LOGS, PARTNER, TAGS, bucket_arn


def build(estate: Estate, network: Network, group: str) -> None:
    lattice = estate.aws("vpc-lattice")
    created = lattice.create_service_network(name="backstage", authType="NONE")
    backstage = estate.record("aws_vpclattice_service_network", "backstage", created["id"])
    sharing = allow("vpc-lattice:GetServiceNetwork", created["arn"], Principal={"AWS": PARTNER})
    lattice.put_resource_policy(
        resourceArn=estate.record("aws_vpclattice_resource_policy", "backstage", created["arn"]), policy=policy(sharing)
    )
    created = lattice.create_access_log_subscription(resourceIdentifier=backstage, destinationArn=bucket_arn(LOGS))
    estate.record("aws_vpclattice_access_log_subscription", "backstage", created["id"])
    created = lattice.create_service_network_vpc_association(
        serviceNetworkIdentifier=backstage, vpcIdentifier=network.vpc, securityGroupIds=[group]
    )
    estate.record("aws_vpclattice_service_network_vpc_association", "site", created["id"])
    created = lattice.create_service_network_service_association(
        serviceNetworkIdentifier=backstage, serviceIdentifier=_service(estate, network)
    )
    estate.record("aws_vpclattice_service_network_service_association", "search", created["id"])


def _service(estate: Estate, network: Network) -> str:
    lattice = estate.aws("vpc-lattice")
    created = lattice.create_service(name="search", authType="AWS_IAM", tags=TAGS)
    service = estate.record("aws_vpclattice_service", "search", created["id"])
    lattice.put_auth_policy(
        resourceIdentifier=estate.record("aws_vpclattice_auth_policy", "search", created["arn"]),
        policy=policy(allow("vpc-lattice-svcs:Invoke", f"{created['arn']}/*", Principal={"AWS": PARTNER})),
    )
    settings = {"port": 8080, "protocol": "HTTP", "protocolVersion": "HTTP1", "ipAddressType": "IPV4"}
    created = lattice.create_target_group(name="search", type="IP", config={**settings, "vpcIdentifier": network.vpc})
    targets = {"targetGroupIdentifier": estate.record("aws_vpclattice_target_group", "search", created["id"])}
    listener = lattice.create_listener(
        serviceIdentifier=service,
        name="http",
        protocol="HTTP",
        port=80,
        defaultAction={"forward": {"targetGroups": [{**targets, "weight": 100}]}},
    )["id"]
    name = estate.record("aws_vpclattice_listener", "http", f"{service}/{listener}")
    rule = lattice.create_rule(
        serviceIdentifier=service,
        listenerIdentifier=listener,
        name="no-admin",
        priority=10,
        match={"httpMatch": {"pathMatch": {"match": {"prefix": "/admin"}, "caseSensitive": True}}},
        action={"fixedResponse": {"statusCode": 404}},
    )
    estate.record("aws_vpclattice_listener_rule", "no-admin", f"{name}/{rule['id']}")
    return service
