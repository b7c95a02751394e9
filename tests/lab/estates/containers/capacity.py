"""Machines for builds, an image of one, and how the region encrypts disks."""

from lab.estates.containers.base import Platform
from lab.estates.seed import Estate, named


def build(estate: Estate, platform: Platform) -> None:
    ec2 = estate.aws("ec2")
    (host,) = ec2.allocate_hosts(
        AvailabilityZone=f"{estate.region}a",
        InstanceType="mac2.metal",
        Quantity=1,
        AutoPlacement="off",
        **named("dedicated-host", "mac-builds"),
    )["HostIds"]
    estate.record("aws_ec2_host", "mac-builds", host)
    _fleets(estate, platform.network.subnets[0])
    _image(estate)
    ec2.enable_ebs_encryption_by_default()
    estate.record("aws_ebs_encryption_by_default", "region", "default")
    ec2.modify_ebs_default_kms_key_id(KmsKeyId=platform.key)
    estate.record("aws_ebs_default_kms_key", "region", platform.key)


def _fleets(estate: Estate, subnet: str) -> None:
    ec2 = estate.aws("ec2")
    template = estate.launch_template("runners", {"ImageId": estate.image, "InstanceType": "c6i.large"})
    configs = [
        {
            "LaunchTemplateSpecification": {"LaunchTemplateId": template, "Version": "1"},
            "Overrides": [{"InstanceType": "c6a.large", "SubnetId": subnet}],
        }
    ]
    fleet = ec2.create_fleet(
        Type="maintain",
        TerminateInstancesWithExpiration=False,
        ExcessCapacityTerminationPolicy="termination",
        LaunchTemplateConfigs=configs,
        TargetCapacitySpecification={"TotalTargetCapacity": 1, "DefaultTargetCapacityType": "on-demand"},
        **named("fleet", "runners"),
    )
    estate.record("aws_ec2_fleet", "runners", fleet["FleetId"])
    request = ec2.request_spot_fleet(
        SpotFleetRequestConfig={
            "IamFleetRole": estate.role("spot-fleet", "spotfleet"),
            "TargetCapacity": 1,
            "AllocationStrategy": "diversified",
            "LaunchTemplateConfigs": configs,
            **named("spot-fleet-request", "load-tests"),
        }
    )
    estate.record("aws_spot_fleet_request", "load-tests", request["SpotFleetRequestId"])


def _image(estate: Estate) -> None:
    ec2 = estate.aws("ec2")
    created = ec2.create_volume(AvailabilityZone=f"{estate.region}a", Size=20, **named("volume", "build-cache"))
    volume = estate.record("aws_ebs_volume", "build-cache", created["VolumeId"])
    estate.left_out["snapshot"] = ec2.create_snapshot(VolumeId=volume, Description="Warm cache")["SnapshotId"]
    image = ec2.copy_image(Name="runner-base", SourceImageId=estate.image, SourceRegion=estate.region)["ImageId"]
    ec2.modify_image_attribute(ImageId=image, LaunchPermission={"Add": [{"UserId": "210987654321"}]})
    estate.left_out["image"] = image
