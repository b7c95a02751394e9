"""Faults that the text of the code shows."""

import re

from lab.openstack.estate import PREFIX, Estate

ID = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})(?![0-9a-f])")
BLOCK = re.compile(rf'^(?:resource|data) "{PREFIX}(\w+)" "[^"]+" \{{(\}}$|.*?^\}}$)', re.M | re.S)
# What provider 1.31 has and 3.4 lacks, from the source of both.
REMOVED_TYPES = {
    *("blockstorage_quotaset_v2", "blockstorage_snapshot_v2", "blockstorage_volume_attach_v2"),
    *("blockstorage_volume_v1", "blockstorage_volume_v2", "compute_floatingip_associate_v2", "compute_floatingip_v2"),
    *("compute_secgroup_v2", "fw_firewall_v1", "fw_policy_v1", "fw_rule_v1"),
    *("lb_member_v1", "lb_monitor_v1", "lb_pool_v1", "lb_vip_v1"),
}
REMOVED_ARGUMENTS = {
    "blockstorage_volume_v3": ["multiattach"],
    "compute_instance_v2": ["floating_ip", "volume"],
    "images_image_v2": ["update_at"],
    "networking_router_v2": ["external_gateway"],
    "networking_subnet_v2": ["allocation_pools", "host_routes"],
    "objectstorage_container_v1": ["versioning"],  # the block, whose name now belongs to a switch
}
COMMENT_OR_TEXT = re.compile(r'<<-?(\w+)\n.*?^ *\1$|"(?:[^"\\\n]|\\.)*"|#[^\n]*', re.M | re.S)


def literal_ids(estate: Estate, code: str) -> list[str]:
    """Every id, of the estate or of the operator. The project's may stand once, as a variable's value."""
    return sorted(set(ID.findall(code.replace(estate.project.id, "", 1))) - set(estate.literals))


def removed_in_version_3(code: str) -> list[str]:
    """Whether they are set, ignored or referred to."""
    faults = ["use_octavia"] if re.search(r"^ *use_octavia\b", code, re.M) else []
    for kind, body in BLOCK.findall(code):
        bare = COMMENT_OR_TEXT.sub("", re.sub(r'dynamic "(\w+)"', r"\1", body))
        named = set(re.findall(r"(?<![\w.])\w+", bare))
        faults += [kind] if kind in REMOVED_TYPES else []
        faults += [f"{kind}.{name}" for name in REMOVED_ARGUMENTS.get(kind, []) if name in named]
    for kind, name in re.findall(rf"\b{PREFIX}(\w+)\.[\w-]+(?:\[[^\]]*\])?\.(\w+)", code):
        faults += [f"{kind}.{name}"] if name in REMOVED_ARGUMENTS.get(kind, []) else []
    return faults
