"""Imports an OpenStack project of many small systems, beside Terraform's own generator."""

import json
import statistics
import sys
from pathlib import Path

from lab.bench.measure import Usage, measure, terraform_generator
from lab.openstack.cloud import open_cloud
from lab.openstack.estate import Collection, Estate
from lab.tools import UNCLICK

SYSTEMS = 25
RESOURCES = 500
RUNS = 3
PROVIDER = "terraform-provider-openstack/openstack"


def _add_system(estate: Estate, number: int) -> None:
    """It has 20 resources."""
    name = f"app{number}"
    network, subnet = estate.network(name, f"10.{number}.0.0/24")
    group = estate.security_group(name, "Its servers", egress=False)
    for port in range(8000, 8006):
        ports = {"protocol": "tcp", "port_range_min": port, "port_range_max": port}
        estate.make("networking_secgroup_rule_v2", security_group_id=group, direction="ingress", **ports)
    zone = estate.make("dns_zone_v2", name=f"{name}.example.", email="ops@example.org")
    for at, role in enumerate(("web", "api"), 10):
        address = f"10.{number}.0.{at}"
        fields = {"fixed_ips": [{"subnet_id": subnet, "ip_address": address}], "security_groups": [group]}
        own = estate.make("networking_port_v2", name=f"{name}-{role}", network_id=network, **fields)
        estate.server(f"{name}-{role}", imageRef=estate.offer.image, networks=[{"port": own}])
        estate.volume(f"{name}-{role}", 1)
        records = Collection("dns", f"/v2/zones/{zone}/recordsets")
        estate.make("dns_recordset_v2", records, zone, name=f"{role}.{name}.example.", type="A", records=[address])
    for purpose in ("assets", "backups"):
        estate.api.call("object-store", "PUT", f"/{name}-{purpose}", b"")


def race(work: Path) -> tuple[float, float, int]:
    """The seconds of unclick and of Terraform, which is handed every id; and unclick's calls."""
    work.mkdir()
    with open_cloud(work) as cloud:
        estate = Estate(cloud.project("large"))
        admin, own = estate.project.client("admin"), estate.project.id
        admin.call("volumev3", "PUT", f"/os-quota-sets/{own}", {"quota_set": {"volumes": -1}})
        admin.call("dns", "PATCH", f"/v2/quotas/{own}", {"zones": SYSTEMS + 1})
        for number in range(SYSTEMS):
            _add_system(estate, number)
        access = cloud.access(estate.project)

        def imported() -> Usage:
            access.gateway.calls.clear()
            usage = measure(access, UNCLICK, "import", "openstack")
            if usage.status or f"Wrote {RESOURCES} proven" not in usage.output:
                sys.exit(f"{usage.output}expected {RESOURCES} proven resources; the status is {usage.status}")
            return usage

        imported()
        calls, resources = len(access.gateway.calls), json.loads((access.work / "generated/report.json").read_text())
        generated = terraform_generator(access, PROVIDER, [(own["type"], own["id"]) for own in resources["resources"]])
        rounds = [(imported().seconds, generated().seconds) for _ in range(RUNS)]
        ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
        return ours, theirs, calls
