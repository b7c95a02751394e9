"""Repairs to EC2."""

import base64
import re

from lab import Json
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered


def repair(gateway: Gateway, account_id: str) -> None:
    _filter_snapshots_by_owner(gateway, account_id)
    _mark_managed_interfaces(gateway)
    _keep_rule_descriptions(gateway)
    _keep_public_keys(gateway)
    _keep_tunnel_options(gateway)
    gateway.on("ec2:AuthorizeSecurityGroup*", _with_ports)
    gateway.on("ec2:DescribeNatGateways", rewritten(_add_availability_mode))


def _filter_snapshots_by_owner(gateway: Gateway, account_id: str) -> None:
    """moto ignores the owner, and lists the snapshot of every public image."""

    def with_filter(call: Call, send: Send) -> Reply:
        if not {"self", account_id} & set(call.listed("Owner")):
            return send(call)
        name = f"Filter.{1 + sum(key.startswith('Filter.') and key.endswith('.Name') for key in call.params)}"
        return send(call.with_params({**call.params, f"{name}.Name": "owner-id", f"{name}.Value.1": account_id}))

    gateway.on("ec2:DescribeSnapshots", with_filter)


def _mark_managed_interfaces(gateway: Gateway) -> None:
    """moto forgets which interfaces a service made."""
    kinds: dict[str, str] = {}

    def remember_nat(_: Call, data: Json) -> None:
        for address in data["NatGateway"]["NatGatewayAddresses"]:
            kinds[address["NetworkInterfaceId"]] = "nat_gateway"

    def remember_endpoint(_: Call, data: Json) -> None:
        kinds.update(dict.fromkeys(data["VpcEndpoint"].get("NetworkInterfaceIds", []), "vpc_endpoint"))

    def remember_mount(_: Call, data: Json) -> None:
        kinds[data["NetworkInterfaceId"]] = "efs"

    def mark(_: Call, data: Json) -> None:
        for interface in data.get("NetworkInterfaces", []):
            if kind := kinds.get(interface["NetworkInterfaceId"]):
                interface.update(InterfaceType=kind, RequesterManaged=True, Status="in-use")
            elif interface.get("Description", "").startswith("ELB "):
                interface.update(RequesterId="amazon-elb", RequesterManaged=True, Status="in-use")

    gateway.on("ec2:CreateNatGateway", rewritten(remember_nat))
    gateway.on("ec2:CreateVpcEndpoint", rewritten(remember_endpoint))
    gateway.on("elasticfilesystem:CreateMountTarget", rewritten(remember_mount))
    gateway.on("ec2:DescribeNetworkInterfaces", rewritten(mark))


def _with_ports(call: Call, send: Send) -> Reply:
    """moto fails on a protocol that has no ports. AWS reports them as -1."""
    permissions = [key.removesuffix("IpProtocol") for key in call.params if key.endswith(".IpProtocol")]
    ports = {permission + end: "-1" for permission in permissions for end in ("FromPort", "ToPort")}
    return send(call.with_params({**ports, **call.params}))


def _keep_rule_descriptions(gateway: Gateway) -> None:
    """moto drops the description of a rule whose source is a group."""
    descriptions: dict[str, str] = {}

    def remember(call: Call, data: Json) -> None:
        described = {
            call.params[key.replace("Description", "GroupId")]: text
            for key, text in call.params.items()
            if re.search(r"\.Groups\.\d+\.Description$", key)
        }
        for rule in data["SecurityGroupRules"]:
            if text := described.get(rule.get("ReferencedGroupInfo", {}).get("GroupId")):
                descriptions[rule["SecurityGroupRuleId"]] = text

    def restore(_: Call, data: Json) -> None:
        for rule in data.get("SecurityGroupRules", []):
            if text := descriptions.get(rule["SecurityGroupRuleId"]):
                rule["Description"] = text

    gateway.on("ec2:AuthorizeSecurityGroup*", rewritten(remember))
    gateway.on("ec2:DescribeSecurityGroupRules", rewritten(restore))


def _keep_public_keys(gateway: Gateway) -> None:
    asked = remembered(gateway, "ec2:ImportKeyPair", "KeyName")

    def restore(call: Call, data: Json) -> None:
        for pair in data.get("KeyPairs", []):
            key = base64.b64decode(asked[pair["KeyName"]]["PublicKeyMaterial"]).decode()
            pair["KeyType"] = key.split()[0].removeprefix("ssh-")
            if call.params.get("IncludePublicKey") == "true":
                pair["PublicKey"] = key.strip() + "\n"

    gateway.on("ec2:DescribeKeyPairs", rewritten(restore))


def _keep_tunnel_options(gateway: Gateway) -> None:
    """moto gives every VPN the same two tunnels, with a fixed key and no options."""
    requests = remembered(gateway, "ec2:CreateVpnConnection", "VpnConnection", "VpnConnectionId")

    def restore(_: Call, data: Json) -> None:
        for vpn in data.get("VpnConnections", []):
            asked = requests[vpn["VpnConnectionId"]]
            tunnels = [
                {
                    "OutsideIpAddress": f"203.0.113.{n}",
                    "TunnelInsideCidr": asked[f"Options.TunnelOptions.{n}.TunnelInsideCidr"],
                    "PreSharedKey": asked[f"Options.TunnelOptions.{n}.PreSharedKey"],
                    "LogOptions": {"CloudWatchLogOptions": {"LogEnabled": False}},
                }
                for n in (1, 2)
            ]
            vpn["Category"] = "VPN"
            vpn["CustomerGatewayConfiguration"] = _device_configuration(vpn["CustomerGatewayConfiguration"], tunnels)
            vpn["Options"] = {
                "EnableAcceleration": False,
                "StaticRoutesOnly": False,
                "LocalIpv4NetworkCidr": "0.0.0.0/0",
                "RemoteIpv4NetworkCidr": "0.0.0.0/0",
                "OutsideIpAddressType": "PublicIpv4",
                "TunnelInsideIpVersion": "ipv4",
                "TunnelOptions": tunnels,
            }

    gateway.on("ec2:DescribeVpnConnections", rewritten(restore))


def _device_configuration(template: str, tunnels: list[Json]) -> str:
    head, *parts = template.split("<ipsec_tunnel>")
    for index, tunnel in enumerate(tunnels):
        inside = tunnel["TunnelInsideCidr"].rpartition(".")[0]
        part = re.sub(r"(?<=<pre_shared_key>)\w+", tunnel["PreSharedKey"], parts[index])
        part = part.replace("169.254.44.41", f"{inside}.1").replace("169.254.44.42", f"{inside}.2")
        parts[index] = part.replace("52.2.144.13", tunnel["OutsideIpAddress"])
    return "<ipsec_tunnel>".join([head, *parts])


def _add_availability_mode(_: Call, data: Json) -> None:
    for nat in data.get("NatGateways", []):
        nat["AvailabilityMode"] = "zonal"
