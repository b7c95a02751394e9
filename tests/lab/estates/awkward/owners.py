"""What belongs to AWS or to a stack, or is gone, beside hand-made things that use it."""

import json

from lab.estates.seed import Estate, Network

MANAGED_POLICY = "arn:aws:iam::aws:policy/ReadOnlyAccess"
MANAGED_KEY = "alias/aws/s3"
DELETED_KEY_PAIR = "left-the-company"
STACK = "billing"
TEMPLATE = {
    "Resources": {
        "Queue": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "invoices"}},
        "Network": {"Type": "AWS::EC2::VPC", "Properties": {"CidrBlock": "10.41.0.0/16"}},
    }
}


def build(estate: Estate, main: Network) -> None:
    _stack(estate)
    _default_vpc(estate)

    iam, ec2 = estate.aws("iam"), estate.aws("ec2")
    estate.role("viewer", "ec2")
    iam.attach_role_policy(RoleName="viewer", PolicyArn=MANAGED_POLICY)
    estate.record("aws_iam_role_policy_attachment", "viewer", f"viewer/{MANAGED_POLICY}")
    linked = iam.create_service_linked_role(AWSServiceName="autoscaling.amazonaws.com")
    estate.left_out["service-linked role"] = linked["Role"]["RoleName"]

    bucket = estate.bucket("acme-receipts")
    key = f"arn:aws:kms:{estate.region}:{estate.account.id}:{MANAGED_KEY}"
    rule = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key}}
    estate.aws("s3").put_bucket_encryption(Bucket=bucket, ServerSideEncryptionConfiguration={"Rules": [rule]})
    estate.record("aws_s3_bucket_server_side_encryption_configuration", bucket, bucket)
    estate.left_out["managed key"] = estate.aws("kms").describe_key(KeyId=MANAGED_KEY)["KeyMetadata"]["KeyId"]

    estate.instance("orphan", main.subnets[0], KeyName=DELETED_KEY_PAIR)
    (gone,) = ec2.run_instances(ImageId=estate.image, MinCount=1, MaxCount=1, SubnetId=main.subnets[0])["Instances"]
    ec2.terminate_instances(InstanceIds=[gone["InstanceId"]])
    estate.left_out["terminated instance"] = gone["InstanceId"]


def _stack(estate: Estate) -> None:
    """The queue carries no stack tag, so only the stack's own list tells who owns it."""
    stacks = estate.aws("cloudformation")
    stacks.create_stack(StackName=STACK, TemplateBody=json.dumps(TEMPLATE))
    for resource in stacks.list_stack_resources(StackName=STACK)["StackResourceSummaries"]:
        estate.left_out[f"stack {resource['LogicalResourceId'].lower()}"] = resource["PhysicalResourceId"]
    vpc = estate.left_out["stack network"]
    estate.aws("ec2").create_tags(Resources=[vpc], Tags=[{"Key": "aws:cloudformation:stack-name", "Value": STACK}])
    estate.queue("receipts")
    estate.subnet("in-stack-vpc", vpc, "10.41.0.0/24")


def _default_vpc(estate: Estate) -> None:
    in_zone = [
        {"Name": "default-for-az", "Values": ["true"]},
        {"Name": "availability-zone", "Values": [f"{estate.region}a"]},
    ]
    (subnet,) = estate.aws("ec2").describe_subnets(Filters=in_zone)["Subnets"]
    estate.left_out.update({"default VPC": subnet["VpcId"], "default subnet": subnet["SubnetId"]})
    group = estate.security_group("launch-wizard-1", subnet["VpcId"])
    estate.instance("first", subnet["SubnetId"], SecurityGroupIds=[group])
