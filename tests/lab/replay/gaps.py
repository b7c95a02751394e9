"""What the provider needs and the recordings lack, because nobody asked for it or because they are old."""

from collections.abc import Callable

from lab import Json
from lab.gateway.messages import Call

# By shape, the members that AWS has added since, with the values that it gave to what existed. By operation, those
# that a listing lacks.
ADDED: dict[str, Json] = {
    "redshift:Cluster": {"AvailabilityZoneRelocationStatus": "disabled", "MultiAZ": "Disabled"},
    "cognito-idp:UserPoolType": {"DeletionProtection": "INACTIVE"},
    "bedrock-agent:Agent": {"agentCollaboration": "DISABLED"},
    "bedrock:LoggingConfig": {"videoDataDeliveryEnabled": False},
    "route53:GetHostedZone": {"DelegationSet": {"NameServers": ["ns-1.example.net"]}},
    "lambda:GetFunction": {"Code": {"RepositoryType": "S3"}},
    "rds:DBCluster": {"EngineMode": "provisioned"},
    "rds:ScalingConfigurationInfo": {"TimeoutAction": "RollbackCapacityChange", "SecondsBeforeTimeout": 300},
}

# An account has one default VPC, and the recordings have many.
REPLACED: dict[str, Json] = {"ec2:Vpc": {"IsDefault": False}, "ec2:Subnet": {"DefaultForAz": False}}

# Reads without which there is no resource, though their names do not show it.
OWN_READS = {"iam:GetPolicyVersion", "iam:GetSAMLProvider", "kms:DescribeKey", "sqs:GetQueueAttributes"}

# Side reads to which the provider insists on an answer.
MADE_UP: dict[str, Callable[[Call], Json]] = {
    "ec2:DescribeInstanceTypes": lambda call: {"InstanceTypes": [{"InstanceType": call.params["InstanceType.1"]}]},
    "elbv2:DescribeListenerAttributes": lambda _: {"Attributes": []},
    "elbv2:DescribeTags": lambda call: {"TagDescriptions": [{"ResourceArn": call.listed("ResourceArns")[0]}]},
    "elb:DescribeTags": lambda _: {"TagDescriptions": [{}]},
    "cloudtrail:ListTags": lambda _: {"ResourceTagList": [{}]},
    "directconnect:DescribeTags": lambda _: {"resourceTags": [{}]},
    "s3:HeadBucket": lambda call: {"BucketRegion": call.region},
    "lambda:ListVersionsByFunction": lambda _: {"Versions": [{"Version": "$LATEST"}]},
}

RETIRED = "AWS has retired it"
STUB = "its recording was written by hand, and lacks what AWS always gives or has a made-up ARN"
# By type, the words of the provider's complaint, and why no account holds such a resource today.
NOT_REAL = {
    "aws_rds_cluster": ("got aurora;", RETIRED),
    "aws_rds_cluster_instance": ("got aurora;", RETIRED),
    "aws_kinesisanalyticsv2_application": ("expected runtime_environment", RETIRED),
    "aws_cloudwatch_contributor_insight_rule": ("for the rule_definition attribute", STUB),
    "aws_glue_job": ("invalid prefix", STUB),
    "aws_glue_security_configuration": ('"encryption_configuration" is required', STUB),
    "aws_glue_trigger": ("expected type to be one of", STUB),
    "aws_mq_broker": ("expected length of broker_name", STUB),
    "aws_ram_resource_association": ("invalid prefix", STUB),
    "aws_rds_cluster_role_association": ("invalid prefix", STUB),
    "aws_s3_bucket_inventory": ("sse_kms", STUB),
    "aws_wafv2_web_acl": ('"visibility_config" is required', STUB),
}
