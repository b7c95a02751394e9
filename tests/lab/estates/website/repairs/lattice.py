"""Repairs to VPC Lattice."""

from lab import Json
from lab.estates.website.repairs.common import patched, translated
from lab.gateway.messages import Call
from lab.gateway.rules import canned
from lab.gateway.server import Gateway

KINDS = "(svc|sn|snsa|snva|tg|listener|rule|als)"
MOTOS_ID = rf"{KINDS}-([0-9a-f]{{8}})-([0-9a-f]{{4}})-([0-9a-f]{{3}})"
AWS_ID = rf"{KINDS}-00([0-9a-f]{{8}})([0-9a-f]{{4}})([0-9a-f]{{3}})"


def repair(gateway: Gateway, account_id: str) -> None:
    # moto cuts its ids from a UUID, hyphens and all.
    gateway.on("vpc-lattice:*", translated((AWS_ID, r"\1-\2-\3-\4"), (MOTOS_ID, r"\1-00\2\3\4")))
    gateway.on("vpc-lattice:ListTargets", canned(lambda _: {"items": []}))
    gateway.on("vpc-lattice:GetServiceNetwork", patched(_add_default_authentication))
    gateway.on("vpc-lattice:GetTargetGroup", patched(_add_default_protocols))
    _read_rules(gateway)
    _read_vpc_associations(gateway, account_id)


def _add_default_authentication(_: Call, data: Json) -> None:
    """AWS fills it in."""
    data["authType"] = data["authType"] or "NONE"


def _add_default_protocols(_: Call, data: Json) -> None:
    """AWS fills them in."""
    data["config"] = {"ipAddressType": "IPV4", "protocolVersion": "HTTP1", **data["config"]}


def _read_rules(gateway: Gateway) -> None:
    """moto stores rules and cannot show them."""
    rules: dict[str, Json] = {}
    listeners: dict[str, str] = {}

    def remember(call: Call, data: Json) -> None:
        data["arn"] = data["arn"].replace("listener-listener-", "listener-")
        rules[data["id"]] = {name: data[name] for name in ("id", "arn", "name", "priority", "match", "action")}
        listeners[data["id"]] = call.params["listenerIdentifier"]

    def summaries(call: Call) -> Json:
        own = [rules[rule] for rule, listener in listeners.items() if listener == call.params["listenerIdentifier"]]
        default = {"id": "rule-00000000000000000", "name": "default", "isDefault": True}
        return {"items": [default, *({name: rule[name] for name in ("id", "arn", "name", "priority")} for rule in own)]}

    gateway.on("vpc-lattice:CreateRule", patched(remember))
    gateway.on("vpc-lattice:ListRules", canned(summaries))
    gateway.on("vpc-lattice:GetRule", canned(lambda call: rules[call.params["ruleIdentifier"]]))


def _read_vpc_associations(gateway: Gateway, account_id: str) -> None:
    """moto can only list them, and says that `user` made them."""
    associations: dict[str, Json] = {}

    def remember(_: Call, data: Json) -> None:
        for association in data.get("items", [data]):
            association["createdBy"] = account_id
            associations[association["id"]] = {key: own for key, own in association.items() if not key.endswith("At")}

    def get(call: Call) -> Json:
        return associations[call.params["serviceNetworkVpcAssociationIdentifier"]]

    gateway.on("vpc-lattice:CreateServiceNetworkVpcAssociation", patched(remember))
    gateway.on("vpc-lattice:ListServiceNetworkVpcAssociations", patched(remember))
    gateway.on("vpc-lattice:GetServiceNetworkVpcAssociation", canned(get))
