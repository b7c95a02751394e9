"""Repairs to transit gateways."""

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import rewritten


def repair(account: Account) -> None:
    _honour_default_tables(account)
    _keep_route_targets(account)
    account.gateway.on("ec2:CreateTransitGatewayVpcAttachment", _with_tags_where_moto_looks)
    account.gateway.on("ec2:DescribeTransitGateway*Attachments", rewritten(_drop_other_kinds))


def _honour_default_tables(account: Account) -> None:
    """moto makes a default table whatever the options say, and lets no attachment propagate to it."""
    unwanted: set[str] = set()
    defaults: dict[str, str] = {}  # by gateway

    def hide(_: Call, data: Json) -> None:
        for gateway in data.get("TransitGateways", [data["TransitGateway"]] if "TransitGateway" in data else []):
            options = gateway["Options"]
            options.setdefault("SecurityGroupReferencingSupport", "disable")
            if options["DefaultRouteTableAssociation"] == "disable":
                unwanted.add(options.pop("AssociationDefaultRouteTableId"))
                del options["PropagationDefaultRouteTableId"]
            else:
                defaults[gateway["TransitGatewayId"]] = options["PropagationDefaultRouteTableId"]

    def drop(_: Call, data: Json) -> None:
        tables = data.get("TransitGatewayRouteTables", [])
        tables[:] = [table for table in tables if table["TransitGatewayRouteTableId"] not in unwanted]

    def propagate(call: Call, data: Json) -> None:
        attachment = data["TransitGatewayVpcAttachment"]
        if table := defaults.get(attachment["TransitGatewayId"]):
            account.client("ec2", call.region).enable_transit_gateway_route_table_propagation(
                TransitGatewayRouteTableId=table, TransitGatewayAttachmentId=attachment["TransitGatewayAttachmentId"]
            )

    account.gateway.on("ec2:CreateTransitGateway", rewritten(hide))
    account.gateway.on("ec2:DescribeTransitGateways", rewritten(hide))
    account.gateway.on("ec2:DescribeTransitGatewayRouteTables", rewritten(drop))
    account.gateway.on("ec2:CreateTransitGatewayVpcAttachment", rewritten(propagate))


def _keep_route_targets(account: Account) -> None:
    """moto leaves a route's attachment out of its replies."""
    targets: dict[tuple[str, str], str] = {}  # by table and destination

    def remember(call: Call, send: Send) -> Reply:
        if attachment := call.params.get("TransitGatewayAttachmentId"):
            targets[call.params["TransitGatewayRouteTableId"], call.params["DestinationCidrBlock"]] = attachment
        return send(call)

    def restore(call: Call, data: Json) -> None:
        for route in data.get("Routes", []):
            if attachment := targets.get((call.params["TransitGatewayRouteTableId"], route["DestinationCidrBlock"])):
                route["TransitGatewayAttachments"] = [{"TransitGatewayAttachmentId": attachment}]

    account.gateway.on("ec2:CreateTransitGatewayRoute", remember)
    account.gateway.on("ec2:SearchTransitGatewayRoutes", rewritten(restore))


def _with_tags_where_moto_looks(call: Call, send: Send) -> Reply:
    kinds = {key: "transit-gateway-route-table" for key in call.params if key.endswith(".ResourceType")}
    return send(call.with_params({**call.params, **kinds}))


def _drop_other_kinds(_: Call, data: Json) -> None:
    """moto lists every attachment, whichever kind is asked for."""
    for kind, sign in (("Vpc", "VpcId"), ("Peering", "RequesterTgwInfo")):
        attachments = data.get(f"TransitGateway{kind}Attachments", [])
        attachments[:] = [attachment for attachment in attachments if attachment.get(sign)]
