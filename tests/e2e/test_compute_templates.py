"""Settings of instances, scaling groups and tables that a template must hold, or that the report must name."""

import json

import pytest

from lab.gateway import rules
from lab.product import import_stacks
from lab.stack_commands import stack

IMAGE = "ami-12c6146b"
HOME, OTHER = "eu-west-1", "us-west-2"
AT_HOME = ("--regions", HOME)


@pytest.fixture
def account(lab, request):
    return lab.account(request.node.name[:60], HOME)


def of_type(stacks, name):
    return [each.properties for each in stacks.resources if each.body["Type"].endswith(f"::{name}")]


def notes(stacks, kind):
    return "\n".join(note["reason"] for note in stacks.report["notes"] if note.get("type") == kind)


def launch(account, **settings):
    reply = account.client("ec2").run_instances(
        ImageId=IMAGE, InstanceType="m5.large", MinCount=1, MaxCount=1, **settings
    )
    return reply["Instances"][0]["InstanceId"]


def disk(device, size, is_deleted):
    return {"DeviceName": device, "Ebs": {"VolumeSize": size, "VolumeType": "gp2", "DeleteOnTermination": is_deleted}}


def test_a_disk_that_is_deleted_with_its_instance_is_mapped_unless_it_has_tags(account, out):
    def as_the_instance_says(_, data):  # moto tells it only of the instance
        for volume in data["Volumes"]:
            volume["Attachments"][0]["DeleteOnTermination"] = volume["Size"] in (20, 40)

    disks = [disk("/dev/sda1", 8, False), disk("/dev/sdf", 20, True), disk("/dev/sdg", 30, False)]
    launch(account, BlockDeviceMappings=[*disks, disk("/dev/sdh", 40, True)])
    ec2 = account.client("ec2")
    (tagged,) = (each["VolumeId"] for each in ec2.describe_volumes()["Volumes"] if each["Size"] == 40)
    ec2.create_tags(Resources=[tagged], Tags=[{"Key": "backup", "Value": "daily"}])
    account.gateway.on("ec2:DescribeVolumes", rules.rewritten(as_the_instance_says))

    stacks = import_stacks(account, out, "aws_instance,aws_ebs_volume,aws_volume_attachment", *AT_HOME)
    (instance,) = of_type(stacks, "Instance")
    mapped = {each["DeviceName"]: each["Ebs"]["DeleteOnTermination"] for each in instance["BlockDeviceMappings"]}
    assert mapped == {"/dev/sda1": False, "/dev/sdf": True}
    assert sorted(each["Size"] for each in of_type(stacks, "Volume")) == [30, 40]
    assert sorted(each["Device"] for each in of_type(stacks, "VolumeAttachment")) == ["/dev/sdg", "/dev/sdh"]
    assert notes(stacks, "aws_volume_attachment").count("would outlive its instance") == 1
    assert "belongs in that instance's BlockDeviceMappings" in notes(stacks, "aws_ebs_volume")


def test_a_primary_interface_that_outlives_its_instance_says_so(account, out):
    def keep(_, data):
        (instance,) = data["Reservations"][0]["Instances"]
        instance["NetworkInterfaces"][0]["Attachment"]["DeleteOnTermination"] = False

    launch(account)
    account.gateway.on("ec2:DescribeInstances", rules.rewritten(keep))
    (instance,) = of_type(import_stacks(account, out, "aws_instance", *AT_HOME), "Instance")
    assert [each["DeleteOnTermination"] for each in instance["NetworkInterfaces"]] == [False]


def test_stop_protection_is_named_where_it_is_on(account, out):
    protected, _ = launch(account, DisableApiStop=True), launch(account)
    found = import_stacks(account, out, "aws_instance", *AT_HOME).report["notes"]
    assert [note["id"] for note in found if "would lack stop protection" in note["reason"]] == [protected]


def test_a_launch_template_keeps_only_the_metadata_options_that_matter(account, out):
    chosen = {"HttpTokens": "optional", "HttpPutResponseHopLimit": 1}
    options = {**chosen, "HttpEndpoint": "enabled", "HttpProtocolIpv6": "disabled", "InstanceMetadataTags": "disabled"}
    data = {"MetadataOptions": options, "DisableApiStop": True}
    account.client("ec2").create_launch_template(LaunchTemplateName="web", LaunchTemplateData=data)
    (template,) = of_type(import_stacks(account, out, "aws_launch_template", *AT_HOME), "LaunchTemplate")
    assert template["LaunchTemplateData"] == {"MetadataOptions": chosen, "DisableApiStop": True}


def test_a_group_keeps_its_warm_pool_and_names_its_suspended_processes(account, out):
    scaling, group = account.client("autoscaling"), {"AutoScalingGroupName": "web"}
    scaling.create_launch_configuration(LaunchConfigurationName="web", ImageId=IMAGE, InstanceType="m5.large")
    scaling.create_auto_scaling_group(
        **group, LaunchConfigurationName="web", MinSize=0, MaxSize=2, AvailabilityZones=[f"{HOME}a"]
    )
    scaling.suspend_processes(**group, ScalingProcesses=["Terminate", "AZRebalance"])
    scaling.put_warm_pool(**group, MinSize=1, PoolState="Hibernated")

    stacks = import_stacks(account, out, "aws_autoscaling_group", *AT_HOME)
    (declared,) = (each for each in stacks.resources if each.body["Type"].endswith("::AutoScalingGroup"))
    assert of_type(stacks, "WarmPool") == [
        {"AutoScalingGroupName": {"Ref": declared.name}, "MinSize": 1, "PoolState": "Hibernated"}
    ]
    assert "a rebuilt group would run AZRebalance, Terminate" in notes(stacks, "aws_autoscaling_group")
    assert (stacks.unjustified(), stacks.import_faults()) == ([], [])


def test_a_classic_balancer_keeps_the_ports_of_its_backend_policy(account, out):
    elb, balancer = account.client("elb"), {"LoadBalancerName": "web"}
    listener = {"Protocol": "TCP", "LoadBalancerPort": 80, "InstancePort": 8080}
    elb.create_load_balancer(**balancer, Listeners=[listener], AvailabilityZones=[f"{HOME}a"])
    attributes = [{"AttributeName": "ProxyProtocol", "AttributeValue": "true"}]
    elb.create_load_balancer_policy(
        **balancer, PolicyName="proxy", PolicyTypeName="ProxyProtocolPolicyType", PolicyAttributes=attributes
    )
    elb.set_load_balancer_policies_for_backend_server(**balancer, InstancePort=8080, PolicyNames=["proxy"])
    (properties,) = of_type(import_stacks(account, out, "aws_elb", *AT_HOME), "LoadBalancer")
    assert [(each["PolicyName"], each["InstancePorts"]) for each in properties["Policies"]] == [("proxy", ["8080"])]


def global_table(account, **billing):
    """Moto has no replicas, so each region gets a table that names the other."""

    def replicate(_, data):
        table = data["Table"]
        other = {"RegionName": OTHER, "ReplicaTableClassSummary": {"TableClass": "STANDARD_INFREQUENT_ACCESS"}}
        table["GlobalTableVersion"] = "2019.11.21"
        table["Replicas"] = [other if HOME in table["TableArn"] else {"RegionName": HOME}]

    capacity = {name: value for name, value in billing.items() if name == "ProvisionedThroughput"}
    index = {"KeySchema": [{"AttributeName": "owner", "KeyType": "HASH"}], "Projection": {"ProjectionType": "ALL"}}
    for region in (HOME, OTHER):
        dynamodb = account.client("dynamodb", region)
        table = dynamodb.create_table(
            TableName="orders",
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("id", "owner")],
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            GlobalSecondaryIndexes=[{"IndexName": "by-owner", **index, **capacity}],
            StreamSpecification={"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"},
            DeletionProtectionEnabled=True,
            Tags=[{"Key": "team", "Value": "sales"}],
            **billing,
        )["TableDescription"]
        reads = {"Effect": "Allow", "Principal": {"AWS": "999988887777"}, "Action": "dynamodb:GetItem"}
        policy = {"Version": "2012-10-17", "Statement": [{**reads, "Resource": table["TableArn"]}]}
        dynamodb.put_resource_policy(ResourceArn=table["TableArn"], Policy=json.dumps(policy))
    stream = {"StreamArn": f"arn:aws:kinesis:{HOME}:{account.id}:stream/changes", "DestinationStatus": "ACTIVE"}
    insights = [
        {"TableName": "orders", "ContributorInsightsStatus": "ENABLED", **own}
        for own in ({}, {"IndexName": "by-owner"})
    ]
    account.gateway.on("dynamodb:DescribeTable", rules.rewritten(replicate))
    for call, reply in {
        "DescribeKinesisStreamingDestination": {"KinesisDataStreamDestinations": [stream]},
        "ListContributorInsights": {"ContributorInsightsSummaries": insights},
    }.items():
        account.gateway.on(f"dynamodb:{call}", rules.canned(lambda _, reply=reply: reply))


def replicas_of(table):
    return sorted(table["Replicas"], key=lambda each: each["Region"] == OTHER)


def test_a_global_table_is_written_once_with_its_parts_in_their_replica(account, out):
    global_table(account, BillingMode="PAY_PER_REQUEST")
    stacks = import_stacks(account, out, "dynamodb", "--regions", f"{HOME},{OTHER}")
    (table,) = of_type(stacks, "GlobalTable")
    assert len(stacks.resources) == 1
    home, other = replicas_of(table)
    assert other == {"Region": OTHER, "TableClass": "STANDARD_INFREQUENT_ACCESS"}
    assert (home["DeletionProtectionEnabled"], home["Tags"]) == (True, [{"Key": "team", "Value": "sales"}])
    assert home.keys() >= {"ResourcePolicy", "KinesisStreamSpecification", "ContributorInsightsSpecification"}
    assert home["GlobalSecondaryIndexes"] == [
        {"IndexName": "by-owner", "ContributorInsightsSpecification": {"Enabled": True}}
    ]
    assert home["Region"] == {"Ref": "AWS::Region"}
    assert f"replicas in {OTHER} cannot be read" in notes(stacks, "aws_dynamodb_table")
    assert f"written once, in {HOME}" in notes(stacks, "aws_dynamodb_table")
    assert (stacks.unjustified(), stacks.import_faults(), stacks.unplaced()) == ([], [], [])


def test_a_provisioned_global_table_holds_the_scaling_of_each_replica(account, out):
    def scaled(most):
        policy = {"TargetTrackingScalingPolicyConfiguration": {"TargetValue": 70}}
        return {"MinimumUnits": 5, "MaximumUnits": most, "ScalingPolicies": [policy]}

    def replica(region, reads):
        return {
            "RegionName": region,
            "ReplicaProvisionedReadCapacityAutoScalingSettings": reads,
            "ReplicaProvisionedWriteCapacityAutoScalingSettings": scaled(50),
            "GlobalSecondaryIndexes": [
                {"IndexName": "by-owner", "ProvisionedWriteCapacityAutoScalingSettings": scaled(20)}
            ],
        }

    global_table(account, ProvisionedThroughput={"ReadCapacityUnits": 7, "WriteCapacityUnits": 5})
    replicas = [replica(HOME, {"AutoScalingDisabled": True}), replica(OTHER, scaled(90))]
    reply = {"TableAutoScalingDescription": {"Replicas": replicas}}
    account.gateway.on("dynamodb:DescribeTableReplicaAutoScaling", rules.canned(lambda _: reply))

    stacks = import_stacks(account, out, "dynamodb", *AT_HOME)
    (table,) = of_type(stacks, "GlobalTable")
    writes = [each["WriteProvisionedThroughputSettings"] for each in (table, *table["GlobalSecondaryIndexes"])]
    assert [each["WriteCapacityAutoScalingSettings"]["MaxCapacity"] for each in writes] == [50, 20]
    home, other = (each["ReadProvisionedThroughputSettings"] for each in replicas_of(table))
    assert (home, other["ReadCapacityAutoScalingSettings"]["MaxCapacity"]) == ({"ReadCapacityUnits": 7}, 90)
    assert (stacks.unjustified(), stacks.unplaced()) == ([], [])


SILENT = """\
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: orders
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      ProvisionedThroughput: {ReadCapacityUnits: 5, WriteCapacityUnits: 5}
  Server:
    Type: AWS::EC2::Instance
    Properties: {ImageId: ami-12c6146b, InstanceType: m5.large}
"""


def test_what_aws_fills_in_is_no_drift_but_a_loosened_metadata_service_is(account):
    def unmentioned(tokens):
        def as_the_image_says(_, data):
            for reservation in data["Reservations"]:
                reservation["Instances"][0]["MetadataOptions"] = {"HttpTokens": tokens, "HttpPutResponseHopLimit": 2}

        with account.gateway.during("ec2:DescribeInstances", rules.rewritten(as_the_image_says)):
            run = stack(account, "drift", "web", "--json")
        return [own["path"] for each in json.loads(run.stdout)["resources"] for own in each["unmentioned"]]

    account.client("cloudformation").create_stack(StackName="web", TemplateBody=SILENT)
    for call, reply in {  # moto detects no drift
        "DetectStackDrift": {"StackDriftDetectionId": "1"},
        "DescribeStackDriftDetectionStatus": {"DetectionStatus": "DETECTION_COMPLETE", "StackDriftStatus": "IN_SYNC"},
        "DescribeStackResourceDrifts": {"StackResourceDrifts": []},
    }.items():
        account.gateway.on(f"cloudformation:{call}", rules.canned(lambda _, reply=reply: reply))
    assert unmentioned("required") == []
    assert unmentioned("optional") == ["MetadataOptions"]
