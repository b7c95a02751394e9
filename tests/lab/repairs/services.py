"""Repairs to Application Auto Scaling, ECS, IAM, KMS, Lambda, Route 53 and SQS."""

import base64
import re
from dataclasses import replace

from lab import Json
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway
from lab.repairs.common import remembered, served_packages


def repair(gateway: Gateway) -> None:
    gateway.on("kms:GetKeyPolicy", _with_default_policy_name)
    gateway.on("route53:ListQueryLoggingConfigs", canned(lambda _: {"QueryLoggingConfigs": []}))
    gateway.on("route53:ChangeResourceRecordSets", _with_escaped_wildcards)
    gateway.on("sqs:*", _with_aws_queue_urls)
    gateway.on("kms:GetKeyRotationStatus", rewritten(_add_rotation_period))
    gateway.on("ecs:DescribeServices", rewritten(_complete_services))
    gateway.on("application-autoscaling:ListTagsForResource", canned(lambda _: {"Tags": {}}))
    _mark_managed_keys(gateway)
    _keep_user_boundaries(gateway)
    _keep_placement_strategies(gateway)
    _serve_lambda_packages(gateway)


def _with_default_policy_name(call: Call, send: Send) -> Reply:
    return send(call.with_params({"PolicyName": "default", **call.params}))


def _with_escaped_wildcards(call: Call, send: Send) -> Reply:
    """Route 53 stores and returns an asterisk in octal."""
    return send(replace(call, body=call.body.replace(b"<Name>*.", rb"<Name>\052.")))


def _with_aws_queue_urls(call: Call, send: Send) -> Reply:
    """The provider accepts no other shape as an id, and AWS writes the JSON inside attributes without spaces."""
    reply = send(call)
    body = re.sub(rb'(?<=\\"): |(?<=\\"), ', lambda gap: gap[0].strip(), reply.body)
    host = f"https://sqs.{call.region}.amazonaws.com{'.cn' if call.region.startswith('cn-') else ''}/"
    return replace(reply, body=re.sub(rb"http://127\.0\.0\.1:\d+/", host.encode(), body))


def _add_rotation_period(_: Call, data: Json) -> None:
    if data["KeyRotationEnabled"]:
        data.setdefault("RotationPeriodInDays", 365)


def _complete_services(_: Call, data: Json) -> None:
    for service in data["services"]:
        if not service.get("networkConfiguration"):  # an empty one panics the provider
            service.pop("networkConfiguration", None)
        limits = {"maximumPercent": 200, "minimumHealthyPercent": 100}
        service["deploymentConfiguration"] = {**limits, **service.get("deploymentConfiguration", {})}


def _mark_managed_keys(gateway: Gateway) -> None:
    """moto makes a customer's key when it is first asked about an alias of AWS."""
    managed: set[str] = set()

    def mark(call: Call, data: Json) -> None:
        key = data["KeyMetadata"]
        if "alias/aws/" in call.params["KeyId"]:
            managed.add(key["KeyId"])
        if key["KeyId"] in managed:
            key["KeyManager"] = "AWS"

    gateway.on("kms:DescribeKey", rewritten(mark))


def _keep_user_boundaries(gateway: Gateway) -> None:
    boundaries: dict[str, Json] = {}

    def remember(call: Call) -> Json:
        if arn := call.params.get("PermissionsBoundary"):
            boundaries[call.params["UserName"]] = {"PermissionsBoundaryType": "Policy", "PermissionsBoundaryArn": arn}
        return {}

    def restore(_: Call, data: Json) -> None:
        if boundary := boundaries.get(data["User"]["UserName"]):
            data["User"]["PermissionsBoundary"] = boundary

    gateway.on("iam:PutUserPermissionsBoundary", canned(remember))
    gateway.on("iam:CreateUser", rewritten(lambda call, _: remember(call)))
    gateway.on("iam:GetUser", rewritten(restore))


def _keep_placement_strategies(gateway: Gateway) -> None:
    asked = remembered(gateway, "ecs:CreateService", "service", "serviceArn")

    def restore(_: Call, data: Json) -> None:
        for service in data["services"]:
            service["placementStrategy"] = asked.get(service["serviceArn"], {}).get("placementStrategy", [])

    gateway.on("ecs:DescribeServices", rewritten(restore))


def _serve_lambda_packages(gateway: Gateway) -> None:
    """moto gives a download address at AWS."""
    packages = served_packages(gateway, "lambda-code")

    def remember(call: Call, send: Send) -> Reply:
        packages[call.params["FunctionName"]] = base64.b64decode(call.params["Code"]["ZipFile"])
        return send(call)

    def point_here(call: Call, send: Send) -> Reply:
        reply = send(call)
        here = rf"{gateway.url}/lambda-code/\1".encode()
        return replace(reply, body=re.sub(rb'https://awslambda-[^/"]+/([^"]+)-[0-9a-f-]{36}', here, reply.body))

    gateway.on("lambda:CreateFunction", remember)
    gateway.on("lambda:GetFunction", point_here)
