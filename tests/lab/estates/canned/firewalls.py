"""WAF Classic, global and regional: one of each condition, the rules that use them, and a web ACL."""

import itertools

from lab import Json
from lab.estates.canned.replies import answer, uuid
from lab.estates.seed import Estate
from lab.gateway import rules

URI = {"FieldToMatch": {"Type": "URI"}, "TextTransformation": "URL_DECODE"}
CONDITIONS: list[tuple[str, str, Json]] = [
    (
        "byte_match_set",
        "ByteMatchSet",
        {"ByteMatchTuples": [URI | {"TargetString": b"/admin", "PositionalConstraint": "STARTS_WITH"}]},
    ),
    ("geo_match_set", "GeoMatchSet", {"GeoMatchConstraints": [{"Type": "Country", "Value": "AQ"}]}),
    (
        "size_constraint_set",
        "SizeConstraintSet",
        {"SizeConstraints": [URI | {"ComparisonOperator": "GT", "Size": 2048}]},
    ),
    ("sql_injection_match_set", "SqlInjectionMatchSet", {"SqlInjectionMatchTuples": [URI]}),
    ("xss_match_set", "XssMatchSet", {"XssMatchTuples": [URI]}),
]
_numbers = itertools.count(0xAF000)


class Firewall:
    def __init__(self, estate: Estate, service: str) -> None:
        self.estate, self.service, self.family = estate, service, service.replace("-", "")

    def add(self, kind: str, noun: str, members: Json, operation: str = "") -> str:
        """`operation` is the noun in the calls' names, where that is another."""
        own = self.estate.record(f"aws_{self.family}_{kind}", kind, uuid(next(_numbers)))
        summary = {f"{noun}Id": own, "Name": f"{self.family}-{kind}".replace("_", "-")}
        answer(self.estate, f"{self.service}:List{operation or noun}s", **{f"{noun}s": [summary]})
        answer(self.estate, f"{self.service}:Get{operation or noun}", **{noun: summary | members})
        return own


def build(estate: Estate) -> None:
    for service in ("waf", "waf-regional"):
        _fill(Firewall(estate, service))
        answer(estate, f"{service}:ListTagsForResource", TagInfoForResource={"TagList": []})
        estate.account.gateway.on(
            f"{service}:GetLoggingConfiguration", rules.failing(400, "WAFNonexistentItemException")
        )
    answer(estate, "waf-regional:ListResourcesForWebACL", ResourceArns=[])


def _fill(firewall: Firewall) -> None:
    for condition in CONDITIONS:
        firewall.add(*condition)
    patterns = firewall.add("regex_pattern_set", "RegexPatternSet", {"RegexPatternStrings": [r"\.php$"]})
    firewall.add("regex_match_set", "RegexMatchSet", {"RegexMatchTuples": [URI | {"RegexPatternSetId": patterns}]})
    office = firewall.add("ipset", "IPSet", {"IPSetDescriptors": [{"Type": "IPV4", "Value": "203.0.113.0/24"}]})

    outside = [{"Negated": True, "Type": "IPMatch", "DataId": office}]
    rule = firewall.add("rule", "Rule", {"MetricName": "Outside", "Predicates": outside})
    limit = {"MetricName": "Flood", "MatchPredicates": outside, "RateKey": "IP", "RateLimit": 2000}
    firewall.add("rate_based_rule", "Rule", limit, "RateBasedRule")
    firewall.add("rule_group", "RuleGroup", {"MetricName": "Common"})
    blocked = {"Priority": 1, "RuleId": rule, "Action": {"Type": "BLOCK"}, "Type": "REGULAR"}
    answer(firewall.estate, f"{firewall.service}:ListActivatedRulesInRuleGroup", ActivatedRules=[blocked])
    acl = {"MetricName": "Site", "DefaultAction": {"Type": "ALLOW"}, "Rules": [blocked]}
    firewall.add("web_acl", "WebACL", acl)
