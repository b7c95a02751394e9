"""Repairs to AWS Backup."""

from uuid import uuid4

from lab import Json
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway) -> None:
    gateway.on("backup:DescribeBackupVault", rewritten(_complete_vault))
    _keep_vault_setting(gateway, "BackupVaultNotifications")
    _keep_vault_setting(gateway, "BackupVaultAccessPolicy")
    _keep_selections(gateway)


def _complete_vault(_: Call, data: Json) -> None:
    """The provider takes a vault of no type for one that is gone."""
    data["VaultType"] = "BACKUP_VAULT"


def _keep_vault_setting(gateway: Gateway, setting: str) -> None:
    """moto's vaults have neither notifications nor a policy."""
    kept: dict[str, Json] = {}

    def put(call: Call) -> Json:
        name = call.params["backupVaultName"]
        kept[name] = {key: value for key, value in call.params.items() if key != "backupVaultName"}
        return {}

    def get(call: Call, _: Send) -> Reply:
        name = call.params["backupVaultName"]
        if name not in kept:
            return wire.error(call, 400, "ResourceNotFoundException", f"{name} has none")
        return wire.encode(call, {"BackupVaultName": name, **kept[name]})

    gateway.on(f"backup:Put{setting}", canned(put))
    gateway.on(f"backup:Get{setting}", get)


def _keep_selections(gateway: Gateway) -> None:
    """moto's plans select nothing."""
    kept: dict[str, Json] = {}

    def create(call: Call) -> Json:
        ids = {"BackupPlanId": call.params["backupPlanId"], "SelectionId": str(uuid4())}
        kept[ids["SelectionId"]] = {**ids, "BackupSelection": call.params["BackupSelection"]}
        return ids

    def listing(call: Call) -> Json:
        plan = call.params["backupPlanId"]
        own = [key for key, selection in kept.items() if selection["BackupPlanId"] == plan]
        return {"BackupSelectionsList": [{"BackupPlanId": plan, "SelectionId": key} for key in own]}

    gateway.on("backup:CreateBackupSelection", canned(create))
    gateway.on("backup:ListBackupSelections", canned(listing))
    gateway.on("backup:GetBackupSelection", canned(lambda call: kept[call.params["selectionId"]]))
