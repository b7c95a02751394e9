"""What only an administrator can make in Neutron.

It has no server: the provider finds a server's networks by name, and an administrator sees every project's.
"""

from typing import Any

from lab.openstack.estate import Estate, Recipe
from lab.openstack.estates.network_extras import neutron


def fill(estate: Estate) -> None:
    policy = limit(estate)
    network = estate.make("networking_network_v2", name="metered", qos_policy_id=policy)
    estate.make("networking_port_v2", name="metered", network_id=network, qos_policy_id=policy)
    gateway = {"network_id": estate.offer.network, "enable_snat": False}
    estate.make("networking_router_v2", name="routed", external_gateway_info=gateway)


def limit(estate: Estate) -> str:
    policy = estate.make(
        "networking_qos_policy_v2", neutron("qos/policies", "policy"), name="bronze", description="Slow traffic"
    )
    estate.edits[policy] = "Slow traffic"

    def add(to: str, kind: str, **fields: Any) -> None:
        rules = neutron(f"qos/policies/{to}/{kind}_rules", f"{kind}_rule")
        estate.make(f"networking_qos_{kind}_rule_v2", rules, to, **fields)

    add(policy, "bandwidth_limit", max_kbps=3000, max_burst_kbps=300)
    add(policy, "bandwidth_limit", max_kbps=9000, direction="ingress")
    add(policy, "dscp_marking", dscp_mark=0)
    gold = estate.make("networking_qos_policy_v2", neutron("qos/policies", "policy"), name="gold")
    add(gold, "minimum_bandwidth", min_kbps=1000)
    return policy


RECIPE = Recipe(fill, user="admin")
