"""What every estate is built with, and its manifest.

A string that contains CANARY is a fake secret, which must reach no file but `secrets.*`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from lab.estates.seed import Entry
from lab.openstack import offer
from lab.openstack.client import Client
from lab.openstack.project import Project
from lab.openstack.services import REGION

PREFIX = "openstack_"


class Read(NamedTuple):
    """A GET whose reply shows an object's settings."""

    service: str  # its type in the catalogue
    path: str


class Collection(NamedTuple):
    """Where objects of one type are made."""

    service: str
    path: str
    key: str = ""  # what the API wraps an object in, if anything


COLLECTIONS = {
    "networking_network_v2": Collection("network", "/v2.0/networks", "network"),
    "networking_subnet_v2": Collection("network", "/v2.0/subnets", "subnet"),
    "networking_router_v2": Collection("network", "/v2.0/routers", "router"),
    "networking_secgroup_v2": Collection("network", "/v2.0/security-groups", "security_group"),
    "networking_secgroup_rule_v2": Collection("network", "/v2.0/security-group-rules", "security_group_rule"),
    "networking_port_v2": Collection("network", "/v2.0/ports", "port"),
    "networking_floatingip_v2": Collection("network", "/v2.0/floatingips", "floatingip"),
    "compute_servergroup_v2": Collection("compute", "/os-server-groups", "server_group"),
    "blockstorage_volume_v3": Collection("volumev3", "/volumes", "volume"),
    "lb_loadbalancer_v2": Collection("load-balancer", "/v2/lbaas/loadbalancers", "loadbalancer"),
    "lb_listener_v2": Collection("load-balancer", "/v2/lbaas/listeners", "listener"),
    "lb_pool_v2": Collection("load-balancer", "/v2/lbaas/pools", "pool"),
    "lb_monitor_v2": Collection("load-balancer", "/v2/lbaas/healthmonitors", "healthmonitor"),
    "dns_zone_v2": Collection("dns", "/v2/zones"),
}


@dataclass(frozen=True)
class Recipe:
    """How an estate is built and imported. Each module in `estates` has one, as `RECIPE`."""

    fill: Callable[["Estate"], None]
    user: str = "member"  # who builds and imports it
    arguments: tuple[str, ...] = ()  # for `unclick import openstack`
    # By type, why `terraform apply` cannot make it in a second project. What depends on one must be named too.
    unbuildable: dict[str, str] = field(default_factory=dict)
    # By type, the members of its replies that the cloud picks afresh in a rebuild.
    assigned: dict[str, set[str]] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)  # what only a rebuild needs
    has_own_domain: bool = False  # Keystone's default domain has every other project's users


@dataclass
class Estate:
    """A project as it is filled. Types are given without `openstack_`, and recorded with it."""

    project: Project
    user: str = "member"
    manifest: list[Entry] = field(default_factory=list)
    reads: dict[Entry, list[Read]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # by id, a pattern for the reason why it is skipped
    secrets: list[str] = field(default_factory=list)  # besides those with CANARY in them
    edits: dict[str, str] = field(default_factory=dict)  # by id, a text that only that resource has in the code
    literals: list[str] = field(default_factory=list)  # ids that a person chose, so the code may spell them out

    @property
    def api(self) -> Client:
        return self.project.client(self.user)

    @cached_property
    def offer(self) -> offer.Offer:
        return offer.find(self.api)

    def record(self, kind: str, label: str, import_id: str, *reads: Read, required: bool = True) -> str:
        """A rebuild must give the same replies to `reads`."""
        self.manifest.append(Entry(PREFIX + kind, label, import_id, REGION, required))
        self.reads[self.manifest[-1]] = list(reads)
        return import_id

    def make(self, kind: str, at: Collection | None = None, under: str = "", /, **fields: Any) -> str:
        """Creates and records an object, and gives its id. Its import id is `under/ID` if there is an `under`."""
        service, path, key = at or COLLECTIONS[kind]
        reply = self.api.call(service, "POST", path, {key: fields} if key else fields)
        made = str((reply[key] if key else reply)["id"])
        import_id = f"{under}/{made}" if under else made
        self.record(kind, fields.get("name", ""), import_id, Read(service, f"{path}/{made}"))
        return made

    def id(self, kind: str, label: str) -> str:
        (found,) = (entry.id for entry in self.manifest if (entry.type, entry.name) == (PREFIX + kind, label))
        return found

    def tag(self, kind: str, own: str, *tags: str) -> None:
        """For Neutron's objects."""
        self.api.call("network", "PUT", f"{COLLECTIONS[kind].path}/{own}/tags", {"tags": tags})

    def network(self, name: str, cidr: str, description: str = "", **subnet: Any) -> tuple[str, str]:
        """The ids of a network and of its one subnet."""
        network = self.make("networking_network_v2", name=name, description=description)
        addresses = {"cidr": cidr, "ip_version": 4, **subnet}
        return network, self.make("networking_subnet_v2", name=name, network_id=network, **addresses)

    def security_group(self, name: str, description: str, *, egress: bool = True) -> str:
        """Neutron gives it two rules for egress, which the code may spell out or leave to Neutron."""
        group = self.make("networking_secgroup_v2", name=name, description=description)
        service, path, _ = COLLECTIONS["networking_secgroup_rule_v2"]
        one, other = self.api.get(service, f"{path}?security_group_id={group}")["security_group_rules"]
        for rule in (one, other):
            if egress:
                self.record("networking_secgroup_rule_v2", "", rule["id"], required=False)
            else:
                self.api.call(service, "DELETE", f"{path}/{rule['id']}")
        return group

    def volume(self, name: str, size: int, **fields: Any) -> str:
        volume = self.make("blockstorage_volume_v3", name=name, size=size, **fields)
        self.api.wait("volumev3", f"/volumes/{volume}", "volume", status="available")
        return volume

    def server(self, name: str, hints: dict[str, Any] | None = None, **fields: Any) -> str:
        """The ports that Nova makes for it are to be left out."""
        body = {"server": {"name": name, "flavorRef": self.offer.flavor, **fields}, "os:scheduler_hints": hints or {}}
        server = self.api.call("compute", "POST", "/servers", body)["server"]["id"]
        self.api.wait("compute", f"/servers/{server}", "server", status="ACTIVE")
        given = {each.get("port") for each in fields["networks"]}
        ports = self.api.get("network", f"/v2.0/ports?device_id={server}")["ports"]
        self.left_out |= {port["id"]: "Nova" for port in ports if port["id"] not in given}
        reads = [Read("compute", f"/servers/{server}{part}") for part in ("", "/os-interface")]
        return self.record("compute_instance_v2", name, server, *reads)

    def server_on_volume(self, name: str, **fields: Any) -> str:
        """It boots from the volume `NAME-root`, which outlives it."""
        root = self.volume(f"{name}-root", 2, imageRef=self.offer.image)
        disk = {"uuid": root, "source_type": "volume", "destination_type": "volume", "boot_index": 0}
        return self.server(name, block_device_mapping_v2=[{**disk, "delete_on_termination": False}], **fields)

    def balancer(self, name: str, subnet: str, **fields: Any) -> str:
        """Its port is to be left out. The lab finishes each of Octavia's changes before the next call."""
        balancer = self.make("lb_loadbalancer_v2", name=name, vip_subnet_id=subnet, **fields)
        made = self.api.get("load-balancer", f"/v2/lbaas/loadbalancers/{balancer}")["loadbalancer"]
        self.left_out[made["vip_port_id"]] = "Octavia"
        return balancer

    def secret(self, name: str, payload: str, **fields: Any) -> str:
        body = {"name": name, "payload": payload, "payload_content_type": "text/plain", **fields}
        secret = self.api.call("key-manager", "POST", "/v1/secrets", body)["secret_ref"].rpartition("/")[2]
        reads = [Read("key-manager", f"/v1/secrets/{secret}{part}") for part in ("", "/payload")]
        self.secrets.append(payload)
        return self.record("keymanager_secret_v1", name, secret, *reads)
