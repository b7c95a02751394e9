"""Repairs to CloudFront."""

import re
from dataclasses import replace

from lab.estates.website.repairs.common import xml
from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.server import Gateway

ASSOCIATIONS = re.compile(rb"<FunctionAssociations>.*?</FunctionAssociations>", re.S)
FORWARDED_VALUES = re.compile(rb"<ForwardedValues>.*?</ForwardedValues>", re.S)


def repair(gateway: Gateway) -> None:
    _keep_stages(gateway)
    _keep_function_associations(gateway)
    _keep_monitoring_subscriptions(gateway)


def _keep_stages(gateway: Gateway) -> None:
    """moto cannot publish a function, and shows its draft as the live stage."""
    published: set[str] = set()

    def publish(call: Call, _: Send) -> Reply:
        published.add(call.target.split("/")[-2])
        return xml(b"<FunctionSummary/>")

    def read(call: Call, send: Send) -> Reply:
        if call.params.get("Stage") == "LIVE" and call.params["Name"] not in published:
            return wire.error(call, 404, "NoSuchFunctionExists", "The function is not published")
        return send(call)

    gateway.on("cloudfront:PublishFunction", publish)
    gateway.on("cloudfront:DescribeFunction", read)
    gateway.on("cloudfront:GetFunction", read)


def _keep_function_associations(gateway: Gateway) -> None:
    """moto drops them, and adds forwarded values, which AWS refuses beside a cache policy."""
    associations: list[bytes] = []  # of the account's one distribution

    def rule(call: Call, send: Send) -> Reply:
        associations.extend(ASSOCIATIONS.findall(call.body))
        reply = send(call)
        body = ASSOCIATIONS.sub(associations[-1], reply.body) if associations else reply.body
        return replace(reply, body=FORWARDED_VALUES.sub(b"", body))

    gateway.on("cloudfront:*Distribution*", rule)


def _keep_monitoring_subscriptions(gateway: Gateway) -> None:
    """moto has no such setting."""
    subscriptions: dict[str, bytes] = {}

    def rule(call: Call, _: Send) -> Reply:
        distribution = call.params["DistributionId"]
        if call.writes:
            subscriptions[distribution] = call.body
        if distribution not in subscriptions:
            return wire.error(call, 404, "NoSuchMonitoringSubscription", "There is no subscription")
        return xml(subscriptions[distribution])

    gateway.on("cloudfront:*MonitoringSubscription", rule)
