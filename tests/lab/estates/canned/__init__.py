"""Everyday types that no emulator serves. The replies are written after the API models and AWS's documentation.

The real provider reads and plans them. They never change, so nothing here can be rebuilt.
"""

from lab.estates.canned import containers, edge, firewalls, network, operations, stores
from lab.estates.seed import Estate
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    own = estate.network("canned", "10.70")
    containers.build(estate, own)
    edge.build(estate)
    firewalls.build(estate)
    network.build(estate, own)
    operations.build(estate, own)
    stores.build(estate)


WITHOUT_A_TYPE = [
    *("cloudformation_stack_set*", "cloudhsm_v2_hsm", "codecommit_approval_rule_template", "db_snapshot"),
    *("devicefarm_project", "redshift_snapshot_schedule*", "route53_zone_association", "waf_geo_match_set"),
    *("waf_rate_based_rule", "waf_regex_*", "waf*_rule_group", "wafregional_regex_match_set"),
]
DIFFERENCES = {
    "no template holds it, as the report says": [f"cloudformation lacks aws_{ty} *" for ty in WITHOUT_A_TYPE],
    "it is CloudFormation's default": [
        "cloudformation lacks aws_eks_cluster bootstrap_self_managed_addons",
        "cloudformation lacks aws_route53_health_check request_interval",
    ],
    "it is the provider's default": [
        "terraform lacks aws_accessanalyzer_analyzer Type",
        "terraform lacks aws_dlm_lifecycle_policy PolicyDetails.PolicyType",
        "terraform lacks aws_dlm_lifecycle_policy State",
        "terraform lacks aws_redshift_event_subscription Enabled",
    ],
    "the other format says it in another way": ["terraform lacks aws_dlm_lifecycle_policy *.TargetTags.Key"],
    "the report says that the code lacks it": [
        "terraform lacks aws_securityhub_standards_subscription DisabledStandardsControls.*"
    ],
    "moto makes it up": ["terraform lacks aws_api_gateway_rest_api Version"],
}
JUSTIFIED = {"W3696 Resource type 'AWS::WAF": "AWS is retiring WAF Classic"}
INVENTED = ["aws_eks_cluster.access_config.bootstrap_cluster_creator_admin_permissions"]

# Only this region has Device Farm.
SYSTEM = System(
    fill, lambda _: None, justified=JUSTIFIED, differences=DIFFERENCES, invented=INVENTED, region="us-west-2"
)
