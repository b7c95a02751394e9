"""Neutron's and Nova's less common types and awkward settings."""

import base64
import gzip
from typing import Any

from lab.openstack.estate import Collection, Estate, Read, Recipe

PACKED_USER_DATA = gzip.compress(b"#cloud-config\npackages: [htop]\n", mtime=0)
ROUTE = {"destination": "172.16.0.0/16", "nexthop": "10.30.0.5"}


def neutron(path: str, key: str) -> Collection:
    return Collection("network", f"/v2.0/{path}", key)


def fill(estate: Estate) -> None:
    networks = connect(estate)
    route(estate, networks["inside"])
    groups = protect(estate)
    plug(estate, networks["inside"], groups["admin"])
    firewall = firewall_server(estate, networks, groups)
    worker_server(estate, networks["inside"], firewall)
    scratch_server(estate, networks["inside"], groups["twin"])
    share(estate, networks["outside"])


def connect(estate: Estate) -> dict[str, str]:
    def subnet(network: str, cidr: str, **fields: Any) -> str:
        version = 6 if ":" in cidr else 4
        return estate.make("networking_subnet_v2", network_id=network, cidr=cidr, ip_version=version, **fields)

    inside = estate.make("networking_network_v2", name="inside", mtu=1400, dns_domain="inside.example.")
    first = subnet(inside, "10.30.0.0/24", name="inside", host_routes=[ROUTE], dns_nameservers=["9.9.9.9", "1.1.1.1"])
    estate.record("networking_subnet_route_v2", "", f"{first}-route-{ROUTE['destination']}-{ROUTE['nexthop']}")
    estate.tag("networking_subnet_v2", first, "tier=app", "two words")
    subnet(inside, "fd00:30::/64", name="inside-v6", ipv6_address_mode="slaac", ipv6_ra_mode="slaac")

    scope = estate.make(
        "networking_addressscope_v2", neutron("address-scopes", "address_scope"), name="campus", ip_version=4
    )
    ranges = {"prefixes": ["10.40.0.0/16", "10.50.0.0/16"], "default_prefixlen": 24, "address_scope_id": scope}
    pool = estate.make("networking_subnetpool_v2", neutron("subnetpools", "subnetpool"), name="campus", **ranges)
    outside = estate.make("networking_network_v2", name="outside")
    subnet(outside, "10.40.1.0/24", name="outside", subnetpool_id=pool, gateway_ip="10.40.1.254")

    lab = estate.make("networking_network_v2", name="lab", port_security_enabled=False)
    subnet(lab, "10.31.0.0/28", gateway_ip=None, enable_dhcp=False, description='No "gateway" ${here}')
    estate.make("networking_network_v2", admin_state_up=False)
    return {"inside": inside, "outside": outside, "lab": lab}


def route(estate: Estate, inside: str) -> None:
    def join(router: str, **end: str) -> None:
        port = estate.api.call("network", "PUT", f"/v2.0/routers/{router}/add_router_interface", end)["port_id"]
        estate.record("networking_router_interface_v2", "", port, Read("network", f"/v2.0/ports/{port}"))

    gateway = {"network_id": estate.offer.network}
    edge = estate.make("networking_router_v2", name="edge", external_gateway_info=gateway)
    subnet = estate.id("networking_subnet_v2", "inside")
    join(edge, subnet_id=subnet)
    join(edge, subnet_id=estate.id("networking_subnet_v2", "inside-v6"))
    estate.api.call("network", "PUT", f"/v2.0/routers/{edge}", {"router": {"routes": [ROUTE]}})
    estate.record("networking_router_route_v2", "", f"{edge}-route-{ROUTE['destination']}-{ROUTE['nexthop']}")

    address = [{"subnet_id": subnet, "ip_address": "10.30.0.250"}]
    port = estate.make("networking_port_v2", network_id=inside, fixed_ips=address, security_groups=[])
    transit = estate.make("networking_router_v2", name="transit", description="To the branches")
    join(transit, port_id=port)
    estate.edits[transit] = "To the branches"  # provider 1.31 would clear the other router's routes in any edit


def protect(estate: Estate) -> dict[str, str]:
    def allow(group: str, **fields: Any) -> None:
        estate.make("networking_secgroup_rule_v2", security_group_id=group, **{"direction": "ingress", **fields})

    admin = estate.security_group("admin", "Administration")
    estate.tag("networking_secgroup_v2", admin, "audited")
    allow(admin, protocol="icmp", port_range_min=8)
    allow(admin, protocol="ipv6-icmp", ethertype="IPv6", remote_ip_prefix="::/0")
    allow(admin, protocol="udp", port_range_min=60000, port_range_max=61000)
    allow(admin, protocol="112", remote_group_id=admin)

    only_v4 = estate.security_group("only-v4", "One of its first rules is deleted", egress=False)
    allow(only_v4, direction="egress", ethertype="IPv4")
    twin, _ = (estate.security_group("twin", description) for description in ("The first", "The second"))

    path = f"/v2.0/security-groups?name=default&project_id={estate.project.id}"
    (default,) = estate.api.get("network", path)["security_groups"]
    estate.left_out[default["id"]] = "default"
    allow(default["id"], protocol="tcp", port_range_min=22, port_range_max=22, remote_group_id=admin)
    return {"admin": admin, "only-v4": only_v4, "twin": twin}


def plug(estate: Estate, inside: str, group: str) -> None:
    subnet = estate.id("networking_subnet_v2", "inside")

    def port(name: str, *hosts: int, **fields: Any) -> str:
        addresses = [{"subnet_id": subnet, "ip_address": f"10.30.0.{host}"} for host in hosts]
        return estate.make("networking_port_v2", name=name, network_id=inside, fixed_ips=addresses, **fields)

    pairs = [{"ip_address": "10.30.0.99"}, {"ip_address": "10.99.0.0/24", "mac_address": "02:00:00:00:00:01"}]
    options = [{"opt_name": "bootfile-name", "opt_value": "pxelinux.0"}]
    settings = {"allowed_address_pairs": pairs, "extra_dhcp_opts": options, "security_groups": [group]}
    virtual = port("virtual", 20, 21, description="Two addresses", **settings)
    estate.edits[virtual] = "Two addresses"
    port("closed", 22, security_groups=[], admin_state_up=False, mac_address="02:00:00:00:00:02")
    port("open", 23, port_security_enabled=False, dns_name="open")
    estate.make("networking_port_v2", name="bare", network_id=estate.id("networking_network_v2", "lab"), fixed_ips=[])
    public = {"floating_network_id": estate.offer.network}
    estate.make("networking_floatingip_v2", port_id=virtual, fixed_ip_address="10.30.0.21", **public)
    estate.tag("networking_floatingip_v2", estate.make("networking_floatingip_v2", description="Spare", **public), "dr")


def firewall_server(estate: Estate, networks: dict[str, str], groups: dict[str, str]) -> str:
    """One of its ports was made for it, without a name, and has another group than those that Nova made."""
    pairs = [{"ip_address": "0.0.0.0/0"}]
    port = estate.make(
        "networking_port_v2",
        network_id=networks["inside"],
        fixed_ips=[{"ip_address": "10.30.0.5"}],
        allowed_address_pairs=pairs,
        security_groups=[groups["admin"]],
    )
    interfaces = [{"uuid": networks["outside"]}, {"port": port}]
    return estate.server(
        "firewall", imageRef=estate.offer.image, networks=interfaces, security_groups=[{"name": "only-v4"}]
    )


def worker_server(estate: Estate, network: str, apart_from: str) -> None:
    """It is shut off, and has a floating IP on the port that Nova made."""
    server = estate.server(
        "worker 1 (batch)",
        hints={"different_host": [apart_from]},
        imageRef=estate.offer.image,
        networks=[{"uuid": network, "fixed_ip": "10.30.0.30"}],
        availability_zone="nova",
        config_drive=True,
        user_data=base64.b64encode(PACKED_USER_DATA).decode(),
    )
    (port,) = estate.api.get("network", f"/v2.0/ports?device_id={server}")["ports"]
    estate.make("networking_floatingip_v2", floating_network_id=estate.offer.network, port_id=port["id"])
    estate.api.call("compute", "POST", f"/servers/{server}/action", {"os-stop": None})
    estate.api.wait("compute", f"/servers/{server}", "server", status="SHUTOFF")


def scratch_server(estate: Estate, network: str, group: str) -> None:
    """It boots from an image. One volume is deleted with it, and another only could be booted from."""
    image = {"uuid": estate.offer.image, "source_type": "image", "destination_type": "local", "boot_index": 0}
    cache = {"uuid": estate.volume("cache", 1), "source_type": "volume", "destination_type": "volume"}
    server = estate.server(
        "scratch",
        imageRef=estate.offer.image,
        block_device_mapping_v2=[{**disk, "delete_on_termination": True} for disk in (image, cache)],
        networks=[{"uuid": network}, {"uuid": estate.id("networking_network_v2", "outside")}],
        security_groups=[{"name": group}],
    )
    rescue = estate.volume("rescue", 2, imageRef=estate.offer.image)
    attachments = Collection("compute", f"/servers/{server}/os-volume_attachments", "volumeAttachment")
    estate.make("compute_volume_attach_v2", attachments, server, volumeId=rescue)
    estate.api.wait("volumev3", f"/volumes/{rescue}", "volume", status="in-use")


def share(estate: Estate, network: str) -> None:
    admin = estate.project.client("admin")
    partner = admin.create("identity", "/projects", "project", name=f"{estate.project.name}-partner")
    estate.literals.append(partner)
    access = {"object_type": "network", "object_id": network, "action": "access_as_shared", "target_tenant": partner}
    estate.make("networking_rbac_policy_v2", neutron("rbac-policies", "rbac_policy"), **access)


RECIPE = Recipe(fill)
