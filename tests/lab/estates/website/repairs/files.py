"""Repairs to DataSync, FSx, Transfer Family and the rotation of secrets."""

import hashlib
import re
from collections import defaultdict

from lab import Json
from lab.estates.website.repairs.common import patched, translated
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned
from lab.gateway.server import Gateway

TASK_OPTIONS = {
    **dict.fromkeys(["Uid", "Gid", "PosixPermissions", "PreserveDevices", "SecurityDescriptorCopyFlags"], "NONE"),
    **dict.fromkeys(["Mtime", "ObjectTags", "PreserveDeletedFiles"], "PRESERVE"),
    "Atime": "BEST_EFFORT",
    "BytesPerSecond": -1,
    "LogLevel": "OFF",
    "OverwriteMode": "ALWAYS",
    "TaskQueueing": "ENABLED",
    "TransferMode": "CHANGED",
}


def repair(gateway: Gateway, account_id: str) -> None:
    _complete_datasync(gateway, account_id)
    _complete_file_systems(gateway)
    _complete_transfer(gateway, account_id)
    _keep_rotation(gateway)


def _complete_datasync(gateway: Gateway, account_id: str) -> None:
    """moto has a fixed account in its ARNs, a slash too many in its URIs, and no tags, schedules or default options."""
    schedules: dict[str, Json] = {}

    def mend_uris(_: Call, data: Json) -> None:
        for location in data.get("Locations", [data]):
            location["LocationUri"] = re.sub(r"(?<!:)//", "/", location["LocationUri"])

    def remember(call: Call, data: Json) -> None:
        schedules[data["TaskArn"]] = {"Status": "ENABLED", **call.params["Schedule"]}

    def restore(_: Call, data: Json) -> None:
        options = {**TASK_OPTIONS, **data["Options"]}
        data |= {"Options": options, "Schedule": schedules[data["TaskArn"]], "TaskMode": "BASIC"}

    own, motos = (rf":{account}:\1" for account in (account_id, "111222333444"))
    gateway.on("datasync:*", translated((rf":{account_id}:(location|task)", motos), (r":111222333444:(\w+)", own)))
    gateway.on("datasync:ListLocations", patched(mend_uris))
    gateway.on("datasync:DescribeLocation*", patched(mend_uris))
    gateway.on("datasync:ListTagsForResource", canned(lambda _: {"Tags": []}))
    gateway.on("datasync:CreateTask", patched(remember))
    gateway.on("datasync:DescribeTask", patched(restore))


def _complete_file_systems(gateway: Gateway) -> None:
    """moto returns the request, with its password and security groups. AWS has the groups only on an interface."""
    interfaces: dict[str, list[str]] = {}

    def complete(_: Call, data: Json) -> None:
        for system in data["FileSystems"] if "FileSystems" in data else [data["FileSystem"]]:
            interface = system["FileSystemId"].replace("fs-", "eni-")
            interfaces[interface] = system.pop("SecurityGroupIds", [])
            system |= {"Lifecycle": "AVAILABLE", "NetworkInterfaceIds": [interface]}
            if windows := system.get("WindowsConfiguration"):
                windows["SelfManagedActiveDirectoryConfiguration"].pop("Password", None)
            if ontap := system.get("OntapConfiguration"):
                throughput = ontap.get("ThroughputCapacity") or ontap["ThroughputCapacityPerHAPair"]
                ontap |= {"HAPairs": 1, "ThroughputCapacity": throughput, "ThroughputCapacityPerHAPair": throughput}

    def describe(call: Call, send: Send) -> Reply:
        groups = interfaces.get(call.params.get("NetworkInterfaceId.1", ""))
        if groups is None:
            return send(call)
        return wire.encode(call, {"NetworkInterfaces": [{"Groups": [{"GroupId": group} for group in groups]}]})

    gateway.on("fsx:CreateFileSystem", patched(complete))
    gateway.on("fsx:DescribeFileSystems", patched(complete))
    gateway.on("ec2:DescribeNetworkInterfaces", describe)


def _complete_transfer(gateway: Gateway, account_id: str) -> None:
    """moto cannot list users, gives keys ids and times that AWS does not, and gives a connector no status."""
    users: dict[str, list[Json]] = defaultdict(list)

    def remember(call: Call, data: Json) -> None:
        server, name = data["ServerId"], data["UserName"]
        arn = f"arn:aws:transfer:{call.region}:{account_id}:user/{server}/{name}"
        users[server].append({"Arn": arn, "UserName": name, "Role": call.params["Role"]})

    def rename_key(_: Call, key: Json) -> None:
        key["SshPublicKeyId"] = "key-" + hashlib.sha256(key["SshPublicKeyId"].encode()).hexdigest()[:17]

    def complete_user(call: Call, data: Json) -> None:
        user = data["User"]
        if user["PosixProfile"]["Uid"] is None:
            del user["PosixProfile"]
        for key in user["SshPublicKeys"]:
            key["DateImported"] = float(key["DateImported"])
            rename_key(call, key)

    gateway.on("transfer:CreateUser", patched(remember))
    gateway.on("transfer:ListUsers", canned(lambda call: {"Users": users[call.params["ServerId"]]}))
    gateway.on("transfer:ImportSshPublicKey", patched(rename_key))
    gateway.on("transfer:DescribeUser", patched(complete_user))
    gateway.on("transfer:DescribeConnector", patched(lambda _, data: data["Connector"].update(Status="ACTIVE")))


def _keep_rotation(gateway: Gateway) -> None:
    """moto would run the function, which needs Docker, and it keeps no schedule."""
    rotations: dict[str, Json] = {}

    def rotate(call: Call) -> Json:
        given = call.params
        rules = {"AutomaticallyAfterDays": 30, **given["RotationRules"]}  # AWS works this out from the schedule
        rotations[given["SecretId"]] = {"RotationLambdaARN": given["RotationLambdaARN"], "RotationRules": rules}
        return {"ARN": given["SecretId"]}

    def restore(_: Call, data: Json) -> None:
        for secret in data.get("SecretList", [data]):
            if secret["ARN"] in rotations:
                secret |= {"RotationEnabled": True, **rotations[secret["ARN"]]}

    gateway.on("secretsmanager:RotateSecret", canned(rotate))
    gateway.on("secretsmanager:ListSecrets", patched(restore))
    gateway.on("secretsmanager:DescribeSecret", patched(restore))
