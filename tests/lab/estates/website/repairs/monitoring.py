"""Repairs to CloudWatch, its logs and Synthetics."""

import base64
from dataclasses import replace

from moto.core import cbor

from lab import Json
from lab.estates.website.repairs.common import keep_policy, patched
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import served_packages

OF_ANY_ALARM = ["AlarmName", "AlarmArn", "AlarmDescription", "ActionsEnabled", "AlarmActions", "OKActions"]


def repair(gateway: Gateway, account_id: str) -> None:
    _keep_composite_alarms(gateway)
    _keep_data_protection(gateway)
    _keep_scripts_as_layers(gateway, account_id)


def _keep_composite_alarms(gateway: Gateway) -> None:
    """moto can store one only as a metric alarm, and without its rule. The provider speaks CBOR here."""
    rules: dict[str, str] = {}

    def put(call: Call, send: Send) -> Reply:
        given = call.params
        rules[given["AlarmName"]] = given["AlarmRule"]
        names = ("PutCompositeAlarm", "PutMetricAlarm")
        headers = {name: value.replace(*names) for name, value in call.headers.items()}
        return send(replace(call, target=call.target.replace(*names), headers=headers))

    def separate(_: Call, data: Json) -> None:
        alarms = data.get("MetricAlarms", [])
        data["MetricAlarms"] = [alarm for alarm in alarms if alarm["AlarmName"] not in rules]
        data["CompositeAlarms"] = [
            {"AlarmRule": rules[alarm["AlarmName"]], **{name: alarm[name] for name in OF_ANY_ALARM if name in alarm}}
            for alarm in alarms
            if alarm["AlarmName"] in rules
        ]

    def describe(call: Call, send: Send) -> Reply:
        if call.protocol != "cbor":
            return rewritten(separate)(call, send)
        reply = send(call)
        separate(call, data := cbor.loads(reply.body))
        return replace(reply, body=cbor.dumps(data))

    gateway.on("monitoring:PutCompositeAlarm", put)
    gateway.on("monitoring:DescribeAlarms", describe)


def _keep_data_protection(gateway: Gateway) -> None:
    """moto has no such policies for its log groups and topics."""
    keep_policy(gateway, "sns:PutDataProtectionPolicy", ["ResourceArn"], "DataProtectionPolicy")
    policies = keep_policy(gateway, "logs:PutDataProtectionPolicy", ["logGroupIdentifier"], "policyDocument")

    def add_status(_: Call, data: Json) -> None:
        for group in data["logGroups"]:
            if group["logGroupName"] in policies:
                group["dataProtectionStatus"] = "ACTIVATED"

    gateway.on("logs:DescribeLogGroups", patched(add_status))


def _keep_scripts_as_layers(gateway: Gateway, account_id: str) -> None:
    """moto returns a canary as it was sent, with times as text. AWS moves the script to a layer."""
    scripts = served_packages(gateway, "canary-code")

    def complete(call: Call, data: Json) -> None:
        for canary in data["Canaries"] if "Canaries" in data else [data["Canary"]]:
            name, code = canary["Name"], canary["Code"]
            scripts[name] = base64.b64decode(code.pop("ZipFile"))
            code["SourceLocationArn"] = f"arn:aws:lambda:{call.region}:{account_id}:layer:cwsyn-{name}:1"
            canary["ArtifactS3Location"] = canary["ArtifactS3Location"].removeprefix("s3://")
            canary["Timeline"] = {"Created": 1_700_000_000, "LastModified": 1_700_000_000}

    def locate(call: Call, _: Send) -> Reply:
        name = call.params["Arn"].split(":")[6].removeprefix("cwsyn-")
        return wire.encode(call, {"Content": {"Location": f"{gateway.url}/canary-code/{name}"}})

    for action in ("CreateCanary", "GetCanary", "DescribeCanaries"):
        gateway.on(f"synthetics:{action}", patched(complete))
    gateway.on("lambda:GetLayerVersionByArn", locate, about="cwsyn-")
