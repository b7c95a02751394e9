"""Repairs to Elastic Load Balancing and Auto Scaling."""

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway) -> None:
    gateway.on("elasticloadbalancing:DescribeListeners", rewritten(_trim_listeners))
    gateway.on("elasticloadbalancing:DescribeTargetGroupAttributes", rewritten(_drop_slow_start_of_network_groups))
    gateway.on("elasticloadbalancing:DescribeListenerAttributes", rewritten(_drop_tcp_timeout), about="listener/app/")
    gateway.on("*:DescribeLoadBalancerAttributes", rewritten(_turn_on_cross_zone), about="loadbalancer/app/")
    gateway.on("autoscaling:DescribePolicies", rewritten(_complete_policies))


def _trim_listeners(_: Call, data: Json) -> None:
    """AWS shows only the default certificate here, and no TLS policy on a plain listener."""
    for listener in data.get("Listeners", []):
        del listener.get("Certificates", [])[1:]
        if listener["Protocol"] not in ("HTTPS", "TLS"):
            listener.pop("SslPolicy", None)


def _drop_slow_start_of_network_groups(_: Call, data: Json) -> None:
    if {"Key": "stickiness.type", "Value": "source_ip"} in data["Attributes"]:
        data["Attributes"] = [pair for pair in data["Attributes"] if pair["Key"] != "slow_start.duration_seconds"]


def _drop_tcp_timeout(_: Call, data: Json) -> None:
    data["Attributes"] = [pair for pair in data["Attributes"] if pair["Key"] != "tcp.idle_timeout.seconds"]


def _turn_on_cross_zone(_: Call, data: Json) -> None:
    """An application load balancer always balances across zones."""
    for pair in data["Attributes"]:
        if pair["Key"] == "load_balancing.cross_zone.enabled":
            pair["Value"] = "true"


def _complete_policies(_: Call, data: Json) -> None:
    for policy in data["ScalingPolicies"]:
        policy.setdefault("Enabled", True)
        if policy["PolicyType"] != "PredictiveScaling":
            policy.pop("PredictiveScalingConfiguration", None)
