"""Repairs to DHCP options, Direct Connect, the firewalls and Route 53."""

import re
import zlib
from dataclasses import replace

from lab import Json
from lab.account import Account
from lab.estates.network import transit_repairs
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway

PADDING = "N0DELEGATION"
LONG_CIRCUIT_ID = re.compile(rb'arn:aws:directconnect:[\w-]+:\d+:dx-?(con|lag)/dx[\w-]*-moto-[^"]+')


def repair(account: Account) -> None:
    gateway = account.gateway
    transit_repairs.repair(account)
    _add_default_dhcp_options(account)
    _shorten_circuit_ids(gateway)
    _list_protected_resources(gateway)
    _list_query_logs(gateway)
    gateway.on("route53:*", _with_long_delegation_ids)
    gateway.on("route53resolver:GetResolverRule", rewritten(_add_protocols))
    gateway.on("network-firewall:DescribeFirewall", rewritten(_add_address_types))
    # moto knows the tags of endpoints and rules only.
    gateway.on("route53resolver:ListTagsForResource", canned(lambda _: {"Tags": []}), about="query-log-config")


def _add_default_dhcp_options(account: Account) -> None:
    """AWS has a set in each region, and gives it to every new VPC."""
    settings = {"domain-name": f"{account.region}.compute.internal", "domain-name-servers": "AmazonProvidedDNS"}
    default = account.client("ec2").create_dhcp_options(
        DhcpConfigurations=[{"Key": key, "Values": [value]} for key, value in settings.items()]
    )["DhcpOptions"]["DhcpOptionsId"]

    def give(call: Call, data: Json) -> None:
        for vpc in data.get("Vpcs", []):
            if vpc["DhcpOptionsId"] == "default" and call.region == account.region:
                vpc["DhcpOptionsId"] = default

    account.gateway.on("ec2:DescribeVpcs", rewritten(give))


def _shorten_circuit_ids(gateway: Gateway) -> None:
    """moto makes a connection's id look like an ARN, and so finds no tags under the real one."""
    originals: dict[bytes, bytes] = {}

    def shorten(found: re.Match[bytes]) -> bytes:
        short = b"dx%b-%08x" % (found[1], zlib.crc32(found[0]))
        originals[short] = found[0]
        return short

    def translate(call: Call, send: Send) -> Reply:
        body = re.sub(rb'(?:arn:[^"]+/)?(dx(?:con|lag)-\w{8})', lambda found: originals[found[1]], call.body)
        reply = send(replace(call, body=body))
        return replace(reply, body=LONG_CIRCUIT_ID.sub(shorten, reply.body))

    gateway.on("directconnect:*", translate)


def _list_protected_resources(gateway: Gateway) -> None:
    """moto keeps a web ACL's associations, and cannot list them."""
    acls: dict[str, str] = {}  # by load balancer

    def remember(call: Call, send: Send) -> Reply:
        acls[call.params["ResourceArn"]] = call.params["WebACLArn"]
        return send(call)

    def answer(call: Call) -> Json:
        own = [arn for arn, acl in acls.items() if acl == call.params["WebACLArn"]]
        return {"ResourceArns": own if call.params["ResourceType"] == "APPLICATION_LOAD_BALANCER" else []}

    gateway.on("wafv2:AssociateWebACL", remember)
    gateway.on("wafv2:ListResourcesForWebACL", canned(answer))


def _list_query_logs(gateway: Gateway) -> None:
    """moto keeps them, and cannot list them."""
    configs: list[Json] = []

    def remember(_: Call, data: Json) -> None:
        configs.append(data["QueryLoggingConfig"])

    gateway.on("route53:CreateQueryLoggingConfig", rewritten(remember))
    gateway.on("route53:ListQueryLoggingConfigs", canned(lambda _: {"QueryLoggingConfigs": configs}))


def _with_long_delegation_ids(call: Call, send: Send) -> Reply:
    """moto's have five characters, too few to be told from other text."""
    short = replace(call, target=call.target.replace(PADDING, ""), body=call.body.replace(PADDING.encode(), b""))
    reply = send(short)
    return replace(reply, body=re.sub(rb"(?<=<Id>)(?=[A-Z0-9]{5}</Id>)", PADDING.encode(), reply.body))


def _add_address_types(_: Call, data: Json) -> None:
    """AWS fills in the kind of address of a firewall's endpoints."""
    for mapping in data["Firewall"]["SubnetMappings"]:
        mapping.setdefault("IPAddressType", "IPV4")


def _add_protocols(_: Call, data: Json) -> None:
    """AWS fills in the protocol of a rule's targets."""
    for target in data["ResolverRule"].get("TargetIps", []):
        target.setdefault("Protocol", "Do53")
