"""Where an imported resource may differ from a twin that Terraform created, and why."""

import re
from collections.abc import Iterable

EXCUSES = {
    "the cloud assigns it, and the rebuild's judge does not pair it": [
        r"\S+ \S*(Id|Identifier|EndpointArn|InstanceArn|StackName|VersionNumber|taskSet): \['[^']+'\], not \['[^']+'\]"
    ],
    "the created side spells out what is unset": [r".*: \[\], not \['(|false)'\]"],
    "the imported side sends the live default": [
        r"glue:UpdateJob \S+MaxConcurrentRuns: \['1'\], not \[\]",
        r"kinesisanalytics:UpdateApplication \S+ConfigurationTypeUpdate: \['DEFAULT'\], not \[\]",
    ],
    "recording it would write, so a comment gives the step": [
        r"lambda:DeleteLayerVersion only when created: .*",
        r"ec2:ModifySecurityGroupRules \S+Port: \[\], not \['-1'\]",
        r"aws_cloudfront_function\.publish is unset",
    ],
    "it only says how long the provider waits": [
        r"aws_autoscaling_group\.wait_for_capacity_timeout is unset",
        r"aws_ecs_task_set\.wait_until_stable_timeout is unset",
        r"aws_sns_topic_subscription\.confirmation_timeout_in_minutes is unset",
    ],
    "the emulator lacks this default of AWS's": [
        r"aws_lb\.dns_record_client_routing_policy is unset",
        r"\w+:ModifyLoadBalancerAttributes \S+ \['(dns_record\S+|any_availability_zone)'\], not \[\]",
        r"logs:PutMetricFilter \S+unit: \[\], not \['None'\]",
        r"aws_lb_target_group\.deregistration_delay is unset",
    ],
    "the provider stops at the first refused removal, and takes a user's groups in no fixed order": [
        r"iam:RemoveUserFromGroup (only when \w+|GroupName): .*"
    ],
    "the imported side has older versions, which go first": [r"iam:DeletePolicy(Version)? only when .*"],
    "the imported side leaves out a secret that the call need not have": [
        r"events:UpdateConnection \S+ApiKeyValue: \[\], not .*"
    ],
    "only its creation returns it": [
        r"aws_emr_cluster\.keep_job_flow_alive_when_no_steps is unset",
        r"aws_iam_access_key\.(secret|ses_smtp_password_v4) is unset",
        r"aws_kms_grant\.grant_token is unset",
    ],
}


def unexcused(faults: Iterable[str]) -> list[str]:
    patterns = [pattern for group in EXCUSES.values() for pattern in group]
    return sorted({fault for fault in faults if not any(re.fullmatch(pattern, fault) for pattern in patterns)})
