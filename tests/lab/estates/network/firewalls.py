"""WAF and Shield on the portal, WAF for CloudFront, and a network firewall under another account's policy."""

from typing import Any

from lab import Json
from lab.estates.network.vpcs import FAR, Sites
from lab.estates.seed import Estate, pairs

AS_IT_IS = [{"Priority": 0, "Type": "NONE"}]
BLOCK: Json = {"Action": {"Block": {}}}
AS_GROUP_SAYS: Json = {"OverrideAction": {"None": {}}}


def build(estate: Estate, sites: Sites, balancer: str) -> None:
    _portal(estate, balancer)
    _cloudfront(estate)
    _shield(estate, balancer)
    _network_firewall(estate, sites)


def _create(estate: Estate, kind: str, name: str, scope: str = "REGIONAL", **settings: Any) -> str:
    """Returns its ARN."""
    region = FAR if scope == "CLOUDFRONT" else estate.region
    create = getattr(estate.aws("wafv2", region), f"create_{kind}")
    summary = create(Name=name, Scope=scope, **settings)["Summary"]
    estate.record(f"aws_wafv2_{kind}", name, f"{summary['Id']}/{name}/{scope}", region=region)
    return str(summary["ARN"])


def _visible(name: str) -> Json:
    return {"VisibilityConfig": {"SampledRequestsEnabled": True, "CloudWatchMetricsEnabled": True, "MetricName": name}}


def _rules(**rules: tuple[Json, Json]) -> list[Json]:
    return [
        {"Name": name, "Priority": priority, "Statement": statement, **action, **_visible(name)}
        for priority, (name, (statement, action)) in enumerate(rules.items())
    ]


def _matches(field: Json, position: str, text: bytes) -> Json:
    match = {"FieldToMatch": field, "PositionalConstraint": position, "SearchString": text}
    return {"ByteMatchStatement": {**match, "TextTransformations": AS_IT_IS}}


def _portal(estate: Estate, balancer: str) -> None:
    staff = _create(
        estate, "ip_set", "staff", IPAddressVersion="IPV4", Addresses=["198.51.100.0/24"], Tags=pairs({"Team": "it"})
    )
    bots = _create(estate, "regex_pattern_set", "bots", RegularExpressionList=[{"RegexString": "^curl/"}])
    outsiders = {"NotStatement": {"Statement": {"IPSetReferenceStatement": {"ARN": staff}}}}
    agent = {"ARN": bots, "FieldToMatch": {"SingleHeader": {"Name": "user-agent"}}, "TextTransformations": AS_IT_IS}
    rules = _rules(
        admin=(
            {"AndStatement": {"Statements": [_matches({"UriPath": {}}, "STARTS_WITH", b"/admin"), outsiders]}},
            BLOCK,
        ),
        bots=({"RegexPatternSetReferenceStatement": agent}, {"Action": {"Count": {}}}),
    )
    house = _create(estate, "rule_group", "house", Capacity=60, Rules=rules, **_visible("house"))

    from_cdn = _matches({"SingleHeader": {"Name": "x-origin-verify"}}, "EXACTLY", b"CANARY-origin")
    rules = _rules(
        origin=({"NotStatement": {"Statement": from_cdn}}, BLOCK),
        house=({"RuleGroupReferenceStatement": {"ARN": house}}, AS_GROUP_SAYS),
        common=(
            {"ManagedRuleGroupStatement": {"VendorName": "AWS", "Name": "AWSManagedRulesCommonRuleSet"}},
            AS_GROUP_SAYS,
        ),
    )
    acl = _create(estate, "web_acl", "portal", DefaultAction={"Allow": {}}, Rules=rules, **_visible("portal"))
    waf = estate.aws("wafv2")
    waf.associate_web_acl(WebACLArn=acl, ResourceArn=balancer)
    estate.record("aws_wafv2_web_acl_association", "portal", f"{acl},{balancer}")
    waf.put_logging_configuration(
        LoggingConfiguration={
            "ResourceArn": estate.record("aws_wafv2_web_acl_logging_configuration", "portal", acl),
            "LogDestinationConfigs": [estate.log_group_arn("aws-waf-logs-portal")],
            "RedactedFields": [{"QueryString": {}}, {"SingleHeader": {"Name": "cookie"}}],
        }
    )


def _cloudfront(estate: Estate) -> None:
    banned = _create(estate, "ip_set", "banned", "CLOUDFRONT", IPAddressVersion="IPV4", Addresses=["203.0.113.0/24"])
    rules = _rules(banned=({"IPSetReferenceStatement": {"ARN": banned}}, BLOCK))
    _create(estate, "web_acl", "edge", "CLOUDFRONT", DefaultAction={"Allow": {}}, Rules=rules, **_visible("edge"))


def _shield(estate: Estate, balancer: str) -> None:
    shield = estate.aws("shield", FAR)
    created = shield.create_protection(Name="portal", ResourceArn=balancer, Tags=pairs({"Team": "it"}))
    estate.record("aws_shield_protection", "portal", created["ProtectionId"])
    group = estate.record("aws_shield_protection_group", "front", "front")
    shield.create_protection_group(ProtectionGroupId=group, Aggregation="MAX", Pattern="ARBITRARY", Members=[balancer])


def _network_firewall(estate: Estate, sites: Sites) -> None:
    firewalls = estate.aws("network-firewall")
    arn = firewalls.create_firewall(
        FirewallName="egress",
        FirewallPolicyArn=f"arn:aws:network-firewall:{estate.region}:444455556666:firewall-policy/baseline",
        VpcId=sites.hub.vpc,
        SubnetMappings=[{"SubnetId": subnet, "IPAddressType": "IPV4"} for subnet in sites.hub.subnets],
        Description="Inspects what leaves the spokes",
        DeleteProtection=True,
        SubnetChangeProtection=True,
        FirewallPolicyChangeProtection=True,
    )["Firewall"]["FirewallArn"]
    estate.record("aws_networkfirewall_firewall", "egress", arn)
    estate.log_group("egress-alerts")
    alerts = {
        "LogType": "ALERT",
        "LogDestinationType": "CloudWatchLogs",
        "LogDestination": {"logGroup": "egress-alerts"},
    }
    firewalls.update_logging_configuration(FirewallArn=arn, LoggingConfiguration={"LogDestinationConfigs": [alerts]})
    estate.record("aws_networkfirewall_logging_configuration", "egress", arn)
