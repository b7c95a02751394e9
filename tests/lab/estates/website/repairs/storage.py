"""Repairs to S3, its account-wide settings and its tables."""

import re
from collections import defaultdict

from lab import Json
from lab.estates.website.repairs.common import keep_policy, patched, translated, xml
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway

BUCKET_MAINTENANCE = {"icebergUnreferencedFileRemoval": {"unreferencedDays": 3, "nonCurrentDays": 10}}
TABLE_MAINTENANCE = {
    "icebergCompaction": {"targetFileSizeMB": 512},
    "icebergSnapshotManagement": {"minSnapshotsToKeep": 1, "maxSnapshotAgeHours": 120},
}


def repair(gateway: Gateway, account_id: str) -> None:
    for kind in ("Analytics", "IntelligentTiering", "Inventory", "Metrics"):
        _keep_configurations(gateway, kind)
    gateway.on("s3:*AccessPoint*", lambda call, send: _in_own_region(call, send, account_id))
    gateway.on("s3:ListStorageLensConfigurations", rewritten(_add_home_region))
    gateway.on("s3:GetMultiRegionAccessPointPolicy", rewritten(_add_proposed_policy))
    _complete_tables(gateway)


def _keep_configurations(gateway: Gateway, kind: str) -> None:
    """moto keeps only inventories, and those in part. AWS returns each as it was put."""
    buckets: dict[str, dict[str, bytes]] = defaultdict(dict)

    def rule(call: Call, _: Send) -> Reply:
        kept, name = buckets[call.params["Bucket"]], call.params.get("id")
        if name is None:
            return xml(b"<Result><IsTruncated>false</IsTruncated>%s</Result>" % b"".join(kept.values()))
        if call.writes:
            kept[name] = re.sub(rb"<\?xml.*?\?>", b"", call.body)
            return xml(b"")
        return xml(kept[name]) if name in kept else wire.error(call, 404, "NoSuchConfiguration", "There is none")

    gateway.on(f"s3:*Bucket{kind}Configuration*", rule)


def _in_own_region(call: Call, send: Send, account_id: str) -> Reply:
    """moto puts every access point's ARN in us-east-1."""
    motos, own = (f":s3:{region}:{account_id}:accesspoint/" for region in ("us-east-1", call.region))
    return translated((own, motos), (motos, own))(call, send)


def _add_home_region(call: Call, data: Json) -> None:
    """AWS always gives it."""
    for dashboard in data.get("StorageLensConfigurationList", []):
        dashboard["HomeRegion"] = call.region


def _add_proposed_policy(_: Call, data: Json) -> None:
    """AWS goes on showing a policy as proposed once it is established."""
    data["Policy"]["Proposed"] = data["Policy"]["Established"]


def _complete_tables(gateway: Gateway) -> None:
    """moto stores buckets and tables without their settings, so they have AWS's defaults."""

    def maintenance(defaults: Json) -> Json:
        return {"configuration": {job: {"status": "enabled", "settings": {job: own}} for job, own in defaults.items()}}

    def add_arns(_: Call, data: Json) -> None:
        for table in data["tables"]:
            table |= {"type": "customer", "tableARN": arns[table["name"]]}

    arns: dict[str, str] = {}
    encryption = {"encryptionConfiguration": {"sseAlgorithm": "AES256"}}
    gateway.on("s3tables:CreateTable", patched(lambda call, data: arns.update({call.params["name"]: data["tableARN"]})))
    gateway.on("s3tables:GetTable", patched(lambda _, data: data.pop("managedByService")))  # moto gives false
    gateway.on("s3tables:ListTables", patched(add_arns))
    gateway.on("s3tables:Get*Encryption", canned(lambda _: encryption))
    gateway.on("s3tables:GetTableBucketMaintenanceConfiguration", canned(lambda _: maintenance(BUCKET_MAINTENANCE)))
    gateway.on("s3tables:GetTableMaintenanceConfiguration", canned(lambda _: maintenance(TABLE_MAINTENANCE)))
    gateway.on("s3tables:ListTagsForResource", canned(lambda _: {"tags": {}}))
    for action, keys in {"PutTableBucketPolicy": [], "PutTablePolicy": ["namespace", "name"]}.items():
        keep_policy(gateway, f"s3tables:{action}", ["tableBucketARN", *keys], "resourcePolicy", "NotFoundException")
