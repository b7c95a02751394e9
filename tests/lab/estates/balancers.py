"""Load balancers and their parts. Each builder returns an ARN."""

from typing import Any

from lab import Json
from lab.estates.seed import Estate, pairs

# Defaults that AWS fills in by itself, and that moto returns only once they have been set.
ALB_DEFAULTS = {
    "client_keep_alive.seconds": "3600",
    "connection_logs.s3.enabled": "false",
    "health_check_logs.s3.enabled": "false",
    "idle_timeout.timeout_seconds": "60",
    "routing.http.desync_mitigation_mode": "defensive",
    "routing.http.drop_invalid_header_fields.enabled": "false",
    "routing.http.preserve_host_header.enabled": "false",
    "routing.http.x_amzn_tls_version_and_cipher_suite.enabled": "false",
    "routing.http.xff_client_port.enabled": "false",
    "routing.http.xff_header_processing.mode": "append",
    "routing.http2.enabled": "true",
    "waf.fail_open.enabled": "false",
    "zonal_shift.config.enabled": "false",
}
NLB_DEFAULTS = {"dns_record.client_routing_policy": "any_availability_zone", "zonal_shift.config.enabled": "false"}
TARGET_GROUP_DEFAULTS = {
    "target_group_health.dns_failover.minimum_healthy_targets.count": "1",
    "target_group_health.dns_failover.minimum_healthy_targets.percentage": "off",
    "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count": "1",
    "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": "off",
}
HTTP_TARGET_GROUP_DEFAULTS = {**TARGET_GROUP_DEFAULTS, "stickiness.lb_cookie.duration_seconds": "86400"}
REDIRECT_DEFAULTS = {"Host": "#{host}", "Path": "/#{path}", "Query": "#{query}"}


def balancer(estate: Estate, name: str, subnets: list[str], kind: str = "application", **options: Any) -> str:
    elb, settings = estate.aws("elbv2"), {"Name": name, "Scheme": "internal", "IpAddressType": "ipv4", **options}
    (created,) = elb.create_load_balancer(Type=kind, Subnets=subnets, **settings)["LoadBalancers"]
    defaults = ALB_DEFAULTS if kind == "application" else NLB_DEFAULTS
    elb.modify_load_balancer_attributes(LoadBalancerArn=created["LoadBalancerArn"], Attributes=pairs(defaults))
    return estate.record("aws_lb", name, created["LoadBalancerArn"])


def http_target_group(estate: Estate, name: str, vpc: str, **options: Any) -> str:
    elb, settings = estate.aws("elbv2"), {"TargetType": "instance", "Matcher": {"HttpCode": "200"}, **options}
    (created,) = elb.create_target_group(Name=name, Protocol="HTTP", Port=8080, VpcId=vpc, **settings)["TargetGroups"]
    group = estate.record("aws_lb_target_group", name, created["TargetGroupArn"])
    elb.modify_target_group_attributes(TargetGroupArn=group, Attributes=pairs(HTTP_TARGET_GROUP_DEFAULTS))
    return group


def listener(estate: Estate, name: str, balancer: str, port: int, protocol: str, *actions: Json, **options: Any) -> str:
    created = estate.aws("elbv2").create_listener(
        LoadBalancerArn=balancer, Port=port, Protocol=protocol, DefaultActions=[*actions], **options
    )
    return estate.record("aws_lb_listener", name, created["Listeners"][0]["ListenerArn"])


def host_rule(estate: Estate, name: str, listener: str, priority: int, host: str, forward: Json) -> str:
    created = estate.aws("elbv2").create_rule(
        ListenerArn=listener,
        Priority=priority,
        Conditions=[{"Field": "host-header", "HostHeaderConfig": {"Values": [host]}}],
        Actions=[{"Type": "forward", "Order": 1, **forward}],
    )
    return estate.record("aws_lb_listener_rule", name, created["Rules"][0]["RuleArn"])
