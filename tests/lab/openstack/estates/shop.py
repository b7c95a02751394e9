"""A web shop that uses every service, with the settings that the provider's import loses."""

import base64

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from lab.openstack.estate import Collection, Estate, Read, Recipe

FIXED_IP = "10.20.0.10"
USER_DATA = """#!/bin/sh
echo "served by ${HOSTNAME}" > /var/www/index.html
systemctl enable --now nginx
"""
DATABASE_PASSWORD = "CANARY-x7Kq2mVt9Lp4"
DATABASE_USER_DATA = f"#!/bin/sh\nexport DB_PASSWORD={DATABASE_PASSWORD}\nsystemctl enable --now postgresql\n"
STACK = "monitoring"
STACK_RESOURCES = {
    "network": {"type": "OS::Neutron::Net"},
    "group": {"type": "OS::Neutron::SecurityGroup", "properties": {"rules": [{"protocol": "icmp"}]}},
}


def fill(estate: Estate) -> None:
    network, subnet = connect(estate)
    web_group = protect(estate)
    key = Ed25519PrivateKey.generate().public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
    estate.api.call("compute", "POST", "/os-keypairs", {"keypair": {"name": "deploy", "public_key": key}})
    estate.record("compute_keypair_v2", "deploy", "deploy", Read("compute", "/os-keypairs/deploy"))
    port = web_server(estate, network, subnet, web_group)
    database_server(estate, network)
    balance(estate, subnet)
    publish(estate, port)
    estate.secret("shop-payments", "CANARY-p4Yw8nRc3Zs6", secret_type="passphrase")
    monitor(estate)


def connect(estate: Estate) -> tuple[str, str]:
    pools = [{"start": "10.20.0.100", "end": "10.20.0.199"}]
    network, subnet = estate.network(
        "shop", "10.20.0.0/24", "Where customers order", dns_nameservers=["192.0.2.53"], allocation_pools=pools
    )
    estate.edits[network] = "Where customers order"
    estate.tag("networking_network_v2", network, "production")
    gateway = {"network_id": estate.offer.network}
    router = estate.make("networking_router_v2", name="shop", external_gateway_info=gateway)
    path = f"/v2.0/routers/{router}/add_router_interface"
    port = estate.api.call("network", "PUT", path, {"subnet_id": subnet})["port_id"]
    estate.record("networking_router_interface_v2", "shop", port, Read("network", f"/v2.0/ports/{port}"))
    return network, subnet


def protect(estate: Estate) -> str:
    """It gives the web servers' group."""

    def allow(group: str, port: int, **remote: str) -> None:
        ports = {"protocol": "tcp", "port_range_min": port, "port_range_max": port}
        estate.make("networking_secgroup_rule_v2", security_group_id=group, direction="ingress", **ports, **remote)

    web = estate.security_group("shop-web", "Web servers")
    allow(web, 80, remote_ip_prefix="0.0.0.0/0")
    allow(web, 22, remote_ip_prefix="198.51.100.0/24", description="From the office")
    allow(estate.security_group("shop-db", "Databases", egress=False), 5432, remote_group_id=web)
    path = f"/v2.0/security-groups?name=default&project_id={estate.project.id}"
    (default,) = estate.api.get("network", path)["security_groups"]
    estate.left_out[default["id"]] = "default|Neutron"
    return web


def web_server(estate: Estate, network: str, subnet: str, group: str) -> str:
    """It gives the port, which was made first."""
    port = estate.make(
        "networking_port_v2",
        name="shop-web",
        description="The address that customers reach",
        network_id=network,
        fixed_ips=[{"subnet_id": subnet, "ip_address": FIXED_IP}],
        security_groups=[group],
    )
    estate.tag("networking_port_v2", port, "front")
    server = estate.server(
        "shop-web",
        hints={"group": estate.make("compute_servergroup_v2", name="shop-web", policy="anti-affinity")},
        imageRef=estate.offer.image,
        key_name="deploy",
        networks=[{"port": port}],
        metadata={"role": "web", "team": "Sales and marketing"},
        tags=["front", "production"],
        user_data=base64.b64encode(USER_DATA.encode()).decode(),
    )
    estate.edits |= {port: "The address that customers reach", server: "Sales and marketing"}
    return port


def database_server(estate: Estate, network: str) -> None:
    server = estate.server_on_volume(
        "shop-db",
        key_name="deploy",
        networks=[{"uuid": network}],
        security_groups=[{"name": "shop-db"}],
        user_data=base64.b64encode(DATABASE_USER_DATA.encode()).decode(),
    )
    estate.secrets.append(DATABASE_PASSWORD)
    data = estate.volume("shop-db-data", 10, description="Orders and customers")
    estate.edits[data] = "Orders and customers"
    attachments = Collection("compute", f"/servers/{server}/os-volume_attachments", "volumeAttachment")
    estate.make("compute_volume_attach_v2", attachments, server, volumeId=data)
    estate.api.wait("volumev3", f"/volumes/{data}", "volume", status="in-use")


def balance(estate: Estate, subnet: str) -> None:
    balancer, http = estate.balancer("shop", subnet), {"name": "shop-http", "protocol": "HTTP"}
    listener = estate.make("lb_listener_v2", loadbalancer_id=balancer, protocol_port=80, **http)
    pool = estate.make("lb_pool_v2", listener_id=listener, lb_algorithm="ROUND_ROBIN", **http)
    members = Collection("load-balancer", f"/v2/lbaas/pools/{pool}/members", "member")
    estate.make("lb_member_v2", members, pool, name="shop-web", address=FIXED_IP, protocol_port=80, subnet_id=subnet)
    estate.make("lb_monitor_v2", pool_id=pool, type="HTTP", url_path="/health", delay=10, timeout=5, max_retries=3)


def publish(estate: Estate, port: str) -> None:
    floating = estate.make("networking_floatingip_v2", floating_network_id=estate.offer.network, port_id=port)
    address = estate.api.get("network", f"/v2.0/floatingips/{floating}")["floatingip"]["floating_ip_address"]
    zone = estate.make("dns_zone_v2", name="shop.example.", email="ops@shop.example")
    records = Collection("dns", f"/v2/zones/{zone}/recordsets")
    estate.make("dns_recordset_v2", records, zone, name="www.shop.example.", type="A", ttl=300, records=[address])
    estate.api.call("object-store", "PUT", "/shop-assets", b"", X_Container_Read=".r:*")
    estate.record("objectstorage_container_v1", "shop-assets", "shop-assets", Read("object-store", "/shop-assets"))


def monitor(estate: Estate) -> None:
    """A stack of Heat's, of which nothing is to be imported."""
    template = {"heat_template_version": "2018-08-31", "resources": STACK_RESOURCES}
    stack = estate.api.call("orchestration", "POST", "/stacks", {"stack_name": STACK, "template": template})["stack"]
    path = f"/stacks/{STACK}/{stack['id']}"
    estate.api.wait("orchestration", path, "stack", stack_status="CREATE_COMPLETE")
    for resource in estate.api.get("orchestration", f"{path}/resources")["resources"]:
        estate.left_out[resource["physical_resource_id"]] = f"Heat.*{STACK}|{STACK}.*Heat"


RECIPE = Recipe(fill, arguments=("--with-secrets",))
