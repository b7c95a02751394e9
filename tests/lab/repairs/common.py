"""What the repairs of many services do."""

from functools import reduce
from operator import getitem

from lab import Json
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import rewritten
from lab.gateway.server import Gateway


def remembered(gateway: Gateway, actions: str, *key: str) -> dict[str, Json]:
    """The parameters of these calls as they succeed, by the text at the path `key` in them or in the reply."""
    asked: dict[str, Json] = {}

    def remember(call: Call, data: Json) -> None:
        asked[str(reduce(getitem, key, call.params if key[0] in call.params else data))] = call.params

    gateway.on(actions, rewritten(remember))
    return asked


def served_packages(gateway: Gateway, folder: str) -> dict[str, bytes]:
    """What is put here can be downloaded from the gateway, as `/folder/name`."""
    packages: dict[str, bytes] = {}

    def download(call: Call, _: Send) -> Reply:
        return Reply(200, {"Content-Type": "application/zip"}, packages[call.target.rpartition("/")[2]])

    gateway.on(f":GET /{folder}/*", download)
    return packages


def users_parameters(call: Call) -> list[Json]:
    """Those that a call sets in a parameter group."""
    return [
        {"ParameterName": name, "ParameterValue": call.params[key.removesuffix("Name") + "Value"], "Source": "user"}
        for key, name in call.params.items()
        if key.endswith(".ParameterName")
    ]
