"""Repairs to EKS, ECS and Cloud Map."""

from dataclasses import replace

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered


def repair(account: Account) -> None:
    _complete_clusters(account.gateway)
    account.gateway.on("eks:DescribeNodegroup", rewritten(_correct_node_group))
    _keep_default_settings(account.gateway, account.id)
    _link_zones(account.gateway)
    account.gateway.on("servicediscovery:CreateService", _with_namespace)


def _complete_clusters(gateway: Gateway) -> None:
    """moto forgets the newer settings, and fills in none of AWS's defaults."""
    asked = remembered(gateway, "eks:CreateCluster", "name")

    def restore(_: Call, data: Json) -> None:
        cluster = data["cluster"]
        own = asked[cluster["name"]]
        cluster["accessConfig"] = {"authenticationMode": own["accessConfig"]["authenticationMode"]}
        cluster["upgradePolicy"] = own.get("upgradePolicy", {"supportType": "EXTENDED"})
        cluster |= {name: own[name] for name in ("computeConfig", "storageConfig") if name in own}
        network = {"ipFamily": "ipv4", "serviceIpv4Cidr": "172.20.0.0/16", "elasticLoadBalancing": {"enabled": False}}
        cluster["kubernetesNetworkConfig"] = network | cluster["kubernetesNetworkConfig"]
        cluster["resourcesVpcConfig"].setdefault("publicAccessCidrs", ["0.0.0.0/0"])
        cluster["deletionProtection"] = False

    gateway.on("eks:DescribeCluster", rewritten(restore))


def _correct_node_group(_: Call, data: Json) -> None:
    """moto invents an SSH key, and a disk size beside a launch template."""
    group = data["nodegroup"]
    del group["remoteAccess"], group["resources"]["remoteAccessSecurityGroup"]
    group["updateConfig"] = {"maxUnavailable": 1}
    if "launchTemplate" in group:
        del group["diskSize"]


def _keep_default_settings(gateway: Gateway, account_id: str) -> None:
    """moto has one kind of account setting, which names no principal."""
    root = {"principalArn": f"arn:aws:iam::{account_id}:root", "type": "user"}

    def put(call: Call, send: Send) -> Reply:
        headers = {name: value.replace("SettingDefault", "Setting") for name, value in call.headers.items()}
        return send(replace(call, headers=headers))

    def name_root(_: Call, data: Json) -> None:
        for setting in data.get("settings") or filter(None, [data.get("setting")]):
            setting |= root

    gateway.on("ecs:PutAccountSettingDefault", put)
    gateway.on("ecs:*AccountSetting*", rewritten(name_root))


def _link_zones(gateway: Gateway) -> None:
    """A namespace's zone names Cloud Map as its owner, and a private one is in the namespace's VPC."""
    vpcs: dict[str, list[Json]] = {}  # by the name that moto gives the zone

    def remember(call: Call, _: Json) -> None:
        vpc = call.params.get("Vpc")
        vpcs[f"{call.params['Name']}-hz"] = [{"VPCId": vpc, "VPCRegion": call.region}] if vpc else []

    def link(_: Call, data: Json) -> None:
        for zone in data.get("HostedZones") or filter(None, [data.get("HostedZone")]):
            if (name := zone["Name"].removesuffix(".")) in vpcs:
                zone["LinkedService"] = {"ServicePrincipal": "servicediscovery.amazonaws.com"}
                if "HostedZone" in data:
                    data["VPCs"] = vpcs[name]

    gateway.on("servicediscovery:Create*DnsNamespace", rewritten(remember))
    gateway.on("route53:ListHostedZones", rewritten(link))
    gateway.on("route53:GetHostedZone", rewritten(link))


def _with_namespace(call: Call, send: Send) -> Reply:
    """AWS also takes the namespace from the DNS settings."""
    namespace = call.params.get("NamespaceId") or call.params["DnsConfig"]["NamespaceId"]
    return send(call.with_params({**call.params, "NamespaceId": namespace}))
