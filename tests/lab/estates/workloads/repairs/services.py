"""Repairs to IoT, the media services, Directory Service, WorkSpaces and Connect."""

from collections import defaultdict
from functools import partial

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered

CONNECT_DEFAULTS = {
    **dict.fromkeys(["AUTO_RESOLVE_BEST_VOICES", "CONTACT_LENS", "EARLY_MEDIA", "INBOUND_CALLS"], "true"),
    **dict.fromkeys(["CONTACTFLOW_LOGS", "MULTI_PARTY_CONFERENCE", "OUTBOUND_CALLS"], "false"),
}


def repair(gateway: Gateway, account_id: str) -> None:
    # moto lacks these operations.
    gateway.on("workspaces:ModifyWorkspaceAccessProperties", canned(lambda _: {}))
    gateway.on("iot:ListTagsForResource", canned(lambda _: {"tags": []}))
    gateway.on("medialive:ListTagsForResource", canned(lambda _: {"Tags": {}}))
    gateway.on("ds:DescribeDirectoryDataAccess", canned(lambda _: {"DataAccessStatus": "Disabled"}))

    gateway.on("iot:GetTopicRule", rewritten(_drop_empty_error_action))
    gateway.on("mediapackage:*Channel*", rewritten(_add_ingest_endpoints))
    for pattern in ("medialive:*Channel*", "medialive:*Input", "medialive:ListInputs", "mediapackage:*Channel*"):
        gateway.on(pattern, rewritten(partial(_place_arns, account_id)))
    gateway.on("ds:DescribeDirectories", rewritten(_count_controllers))
    gateway.on("workspaces:DescribeWorkspaceDirectories", rewritten(_name_the_kind))
    gateway.on("connect:*Instance*", rewritten(lambda *_: None))  # moto's times are text, which encoding mends
    _address_streams(gateway)
    _keep_instance_attributes(gateway)


def _drop_empty_error_action(_: Call, data: Json) -> None:
    if not data["rule"].get("errorAction"):
        data["rule"].pop("errorAction", None)


def _described(data: Json) -> list[Json]:
    """The media services put an object at the top of a reply, in a member, or in a list."""
    found = [data, data.get("Channel"), data.get("Input"), *data.get("Channels", []), *data.get("Inputs", [])]
    return [each for each in found if each and "Arn" in each]


def _add_ingest_endpoints(_: Call, data: Json) -> None:
    """The provider crashes without them."""
    endpoint = {"Id": "1", "Url": "https://ingest.example.com/1", "Username": "a1b2", "Password": "CANARY-ingest-7d1e"}
    for channel in _described(data):
        channel["HlsIngest"] = {"IngestEndpoints": [endpoint]}


def _place_arns(account_id: str, call: Call, data: Json) -> None:
    """moto's have no region or account."""
    for each in _described(data):
        each["Arn"] = each["Arn"].replace(f":{call.service}:", f":{call.service}:{call.region}:{account_id}:")


def _address_streams(gateway: Gateway) -> None:
    """AWS answers each stream name of an input with an address. moto answers with nothing."""
    asked = remembered(gateway, "medialive:CreateInput", "Input", "Id")

    def address(_: Call, data: Json) -> None:
        for each in _described(data):
            streams = asked[each["Id"]].get("destinations", [])
            each["Destinations"] = [{"Url": f"rtmp://192.0.2.1:1935/{own['streamName']}"} for own in streams]

    gateway.on("medialive:DescribeInput", rewritten(address))
    gateway.on("medialive:ListInputs", rewritten(address))


def _count_controllers(_: Call, data: Json) -> None:
    """A Microsoft AD has at least two."""
    for directory in data["DirectoryDescriptions"]:
        directory["DesiredNumberOfDomainControllers"] = 2


def _name_the_kind(_: Call, data: Json) -> None:
    """moto predates WorkSpaces Pools."""
    for directory in data["Directories"]:
        directory |= {"WorkspaceType": "PERSONAL", "UserIdentityType": "AWS_DIRECTORY_SERVICE"}


def _keep_instance_attributes(gateway: Gateway) -> None:
    """moto has none of the operations on a Connect instance's attributes."""
    values: defaultdict[str, dict[str, str]] = defaultdict(CONNECT_DEFAULTS.copy)

    def update(call: Call) -> Json:
        values[call.params["InstanceId"]][call.params["AttributeType"]] = call.params["Value"]
        return {}

    def describe(call: Call) -> Json:
        name = call.params["AttributeType"]
        return {"Attribute": {"AttributeType": name, "Value": values[call.params["InstanceId"]].get(name, "false")}}

    def listing(call: Call) -> Json:
        own = values[call.params["InstanceId"]]
        return {"Attributes": [{"AttributeType": name, "Value": value} for name, value in own.items()]}

    gateway.on("connect:UpdateInstanceAttribute", canned(update))
    gateway.on("connect:DescribeInstanceAttribute", canned(describe))
    gateway.on("connect:ListInstanceAttributes", canned(listing))
