"""What the operator sets up for every project."""

from dataclasses import dataclass

from lab.openstack.client import Client
from lab.openstack.services import CATALOGUE, REGION, USER_DATA_ROLE

PUBLIC_NETWORK, FLAVOR, IMAGE = "public", "m1.small", "linux"


@dataclass(frozen=True)
class Offer:
    """Their ids."""

    network: str
    flavor: str
    image: str


def find(client: Client) -> Offer:
    def named(service: str, path: str, name: str) -> str:
        (listed,) = (value for key, value in client.get(service, path).items() if key in path)
        return str(next(each["id"] for each in listed if each["name"] == name))

    return Offer(
        named("network", f"/v2.0/networks?name={PUBLIC_NETWORK}", PUBLIC_NETWORK),
        named("compute", "/flavors", FLAVOR),
        named("image", f"/v2/images?name={IMAGE}", IMAGE),
    )


def grant(admin: Client, project: str, user: str, role: str) -> None:
    (found,) = admin.get("identity", f"/roles?name={role}")["roles"]
    admin.call("identity", "PUT", f"/projects/{project}/users/{user}/roles/{found['id']}")


def register(urls: dict[str, str]) -> None:
    """Fills the catalogue."""
    admin = Client(urls, "admin", "admin")
    for kind, (name, path) in CATALOGUE.items():
        service = admin.create("identity", "/services", "service", name=name, type=kind)
        for interface in ("public", "internal"):
            endpoint = {"service_id": service, "interface": interface, "region_id": REGION, "url": urls[name] + path}
            admin.create("identity", "/endpoints", "endpoint", **endpoint)
    admin.create("identity", "/roles", "role", name=USER_DATA_ROLE)
    grant(admin, admin.project_id, admin.user_id, "service")


def add_default_rules(admin: Client) -> None:
    """Those that every new security group gets. They come from a migration of Neutron's, which SQLite cannot run."""
    for direction, scope in (("egress", {}), ("ingress", {"remote_group_id": "PARENT"})):
        groups = {"used_in_default_sg": True, "used_in_non_default_sg": direction == "egress"}
        rule = {"direction": direction, "description": f"Legacy default SG rule for {direction} traffic", **groups}
        for ethertype in ("IPv4", "IPv6"):
            body = {"default_security_group_rule": {"ethertype": ethertype, **rule, **scope}}
            admin.call("network", "POST", "/v2.0/default-security-group-rules", body)


def provide(urls: dict[str, str]) -> None:
    """An external network, a flavour and a public image."""
    admin = Client(urls, "admin", "admin")
    add_default_rules(admin)
    flat = {"router:external": True, "provider:network_type": "flat", "provider:physical_network": "public"}
    network = admin.create("network", "/v2.0/networks", "network", name=PUBLIC_NETWORK, **flat)
    addresses = {"cidr": "198.18.0.0/20", "ip_version": 4, "enable_dhcp": False}
    admin.create("network", "/v2.0/subnets", "subnet", name=PUBLIC_NETWORK, network_id=network, **addresses)
    admin.create("compute", "/flavors", "flavor", name=FLAVOR, vcpus=1, ram=512, disk=1)
    image = {"name": IMAGE, "disk_format": "raw", "container_format": "bare", "visibility": "public"}
    created = admin.call("image", "POST", "/v2/images", image)
    admin.call("image", "PUT", created["file"], bytes(1 << 20))
