"""Repairs to CloudTrail, GuardDuty, Inspector, KMS and Security Hub."""

import json
from dataclasses import replace

from lab import Json
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway, account_id: str) -> None:
    def for_own_account(call: Call, send: Send) -> Reply:
        """Asked about no account, AWS answers for the caller's."""
        return send(replace(call, body=json.dumps({"accountIds": [account_id], **call.params}).encode()))

    gateway.on("inspector2:BatchGetAccountStatus", for_own_account)
    gateway.on("inspector2:BatchGetAccountStatus", rewritten(_complete_scans))
    gateway.on("cloudtrail:DescribeTrails", rewritten(_keep_asked_trails))
    gateway.on("kms:DescribeKey", rewritten(_mark_replica))
    # moto lacks these operations on a hub.
    gateway.on("securityhub:UpdateSecurityHubConfiguration", canned(lambda _: {}))
    gateway.on("securityhub:ListTagsForResource", canned(lambda _: {"Tags": {}}))
    _list_filters(gateway)


def _complete_scans(_: Call, data: Json) -> None:
    """The provider panics unless every kind of scan has a state."""
    for account in data["accounts"]:
        account["resourceState"].setdefault("codeRepository", {"status": "DISABLED"})


def _keep_asked_trails(call: Call, data: Json) -> None:
    """moto lists them all."""
    if asked := call.params.get("trailNameList"):
        data["trailList"] = [own for own in data["trailList"] if {own["Name"], own["TrailARN"]} & {*asked}]


def _mark_replica(_: Call, data: Json) -> None:
    """moto's replica is a copy that calls itself the primary."""
    key = data["KeyMetadata"]
    if (regions := key.get("MultiRegionConfiguration")) and regions["PrimaryKey"]["Arn"] != key["Arn"]:
        regions["MultiRegionKeyType"] = "REPLICA"


def _list_filters(gateway: Gateway) -> None:
    """moto stores GuardDuty's filters, but cannot list them."""
    names: list[str] = []
    gateway.on("guardduty:CreateFilter", rewritten(lambda call, _: names.append(call.params["name"])))
    gateway.on("guardduty:ListFilters", canned(lambda _: {"FilterNames": names}))
