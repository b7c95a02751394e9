"""Repairs to Systems Manager, which in moto lists some things that it cannot get one by one."""

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered

NO_SETTINGS = ("ClientToken", "Tags")


def repair(account: Account) -> None:
    account.gateway.on("ssm:DescribeMaintenanceWindowTargets", _filter_targets, about="WindowTargetId")
    _get_tasks(account.gateway)
    _get_baselines(account.gateway)
    _complete_windows(account.gateway)


def _settings(call: Call) -> Json:
    return {name: value for name, value in call.params.items() if name not in NO_SETTINGS}


def _filter_targets(call: Call, send: Send) -> Reply:
    """In moto nothing passes a filter."""
    (wanted,) = call.params["Filters"]

    def keep(_: Call, data: Json) -> None:
        data["Targets"] = [target for target in data["Targets"] if target["WindowTargetId"] in wanted["Values"]]

    return rewritten(keep)(call.with_params({"WindowId": call.params["WindowId"]}), send)


def _get_tasks(gateway: Gateway) -> None:
    tasks: dict[str, Json] = {}

    def remember(call: Call, data: Json) -> None:
        tasks[data["WindowTaskId"]] = {**_settings(call), **data}

    gateway.on("ssm:RegisterTaskWithMaintenanceWindow", rewritten(remember))
    gateway.on("ssm:GetMaintenanceWindowTask", canned(lambda call: tasks[call.params["WindowTaskId"]]))


def _get_baselines(gateway: Gateway) -> None:
    baselines: dict[str, Json] = {}

    def remember(call: Call, data: Json) -> None:
        defaults = {
            "ApprovedPatchesComplianceLevel": "UNSPECIFIED",
            "ApprovedPatchesEnableNonSecurity": False,
            "GlobalFilters": {"PatchFilters": []},
            "PatchGroups": [],
        }
        for rule in call.params["ApprovalRules"]["PatchRules"]:
            rule.setdefault("EnableNonSecurity", False)
        baselines[data["BaselineId"]] = {**defaults, **_settings(call), **data}

    def register(_: Call, data: Json) -> None:
        baselines[data["BaselineId"]]["PatchGroups"].append(data["PatchGroup"])

    def groups(_: Call) -> Json:
        found = [(group, own) for own, baseline in baselines.items() for group in baseline["PatchGroups"]]
        return {"Mappings": [{"PatchGroup": group, "BaselineIdentity": {"BaselineId": own}} for group, own in found]}

    gateway.on("ssm:CreatePatchBaseline", rewritten(remember))
    gateway.on("ssm:RegisterPatchBaselineForPatchGroup", rewritten(register))
    gateway.on("ssm:GetPatchBaseline", canned(lambda call: baselines[call.params["BaselineId"]]))
    gateway.on("ssm:DescribePatchGroups", canned(groups))
    gateway.on("ssm:ListTagsForResource", canned(lambda _: {"TagList": []}), about="PatchBaseline")


def _complete_windows(gateway: Gateway) -> None:
    """AWS always says whether a window allows unregistered targets, and CloudFormation requires it."""
    asked = remembered(gateway, "ssm:CreateMaintenanceWindow", "WindowId")

    def restore(_: Call, data: Json) -> None:
        data["AllowUnassociatedTargets"] = asked[data["WindowId"]]["AllowUnassociatedTargets"]

    gateway.on("ssm:GetMaintenanceWindow", rewritten(restore))
