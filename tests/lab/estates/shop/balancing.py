"""The shop's load balancers, with a blue and a green target group."""

from typing import Any

from lab import Json
from lab.estates import balancers
from lab.estates.balancers import ALB_DEFAULTS, NLB_DEFAULTS, REDIRECT_DEFAULTS, TARGET_GROUP_DEFAULTS
from lab.estates.seed import pairs
from lab.estates.shop.context import DOMAIN, Shop, named, tags


def load_balancers(shop: Shop) -> None:
    elb = shop.aws("elbv2")
    certificate = shop.certificate("web", DOMAIN, SubjectAlternativeNames=[f"*.{DOMAIN}"], Tags=tags("web"))
    shop.alb = elb.create_load_balancer(
        Name=named("alb"),
        Type="application",
        Scheme="internet-facing",
        IpAddressType="ipv4",
        Subnets=shop.subnets["public"],
        SecurityGroups=[shop.groups["alb"]],
        Tags=tags("alb"),
    )["LoadBalancers"][0]
    nlb = elb.create_load_balancer(
        Name=named("nlb"),
        Type="network",
        Scheme="internal",
        IpAddressType="ipv4",
        Subnets=shop.subnets["private"],
        Tags=tags("nlb"),
    )["LoadBalancers"][0]
    for name, balancer, defaults in (("alb", shop.alb, ALB_DEFAULTS), ("nlb", nlb, NLB_DEFAULTS)):
        arn = shop.record("aws_lb", name, balancer["LoadBalancerArn"])
        elb.modify_load_balancer_attributes(LoadBalancerArn=arn, Attributes=pairs(defaults))

    http = {"Protocol": "HTTP", "HealthCheckPath": "/healthz", "Matcher": {"HttpCode": "200"}}
    for name, options in (("blue", http), ("green", http), ("tcp", {"Protocol": "TCP"})):
        created = elb.create_target_group(
            Name=named(name), Port=8080, VpcId=shop.vpc, TargetType="ip", Tags=tags(name), **options
        )
        shop.targets[name] = shop.record("aws_lb_target_group", name, created["TargetGroups"][0]["TargetGroupArn"])
        elb.modify_target_group_attributes(TargetGroupArn=shop.targets[name], Attributes=pairs(TARGET_GROUP_DEFAULTS))

    def forward(name: str) -> Json:
        return {"Type": "forward", "TargetGroupArn": shop.targets[name]}

    not_found = {"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404", "ContentType": "text/plain"}}
    redirect = {
        "Type": "redirect",
        "RedirectConfig": {"Protocol": "HTTPS", "Port": "443", "StatusCode": "HTTP_301", **REDIRECT_DEFAULTS},
    }
    _listener(shop, "http", shop.alb, 80, "HTTP", redirect)
    _listener(shop, "tcp", nlb, 80, "TCP", forward("tcp"))
    shop.test_listener = _listener(shop, "test", shop.alb, 8080, "HTTP", not_found)
    tls = {"Certificates": [{"CertificateArn": certificate}], "SslPolicy": "ELBSecurityPolicy-2016-08"}
    shop.prod_listener = _listener(shop, "https", shop.alb, 443, "HTTPS", not_found, **tls)
    for colour, listener in (("blue", shop.prod_listener), ("green", shop.test_listener)):
        balancers.host_rule(shop, colour, listener, 2, f"app.{DOMAIN}", forward(colour))


def _listener(shop: Shop, name: str, balancer: Json, port: int, protocol: str, action: Json, **extra: Any) -> str:
    return balancers.listener(shop, name, balancer["LoadBalancerArn"], port, protocol, {**action, "Order": 1}, **extra)
