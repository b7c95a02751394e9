"""An instance with a key pair, a large root disk and a data disk, beside a spare disk and interface."""

from lab.estates.seed import Estate, Network, named

PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f admin"


def build(estate: Estate, office: Network, group: str) -> str:
    """Returns the instance's id."""
    ec2 = estate.aws("ec2")
    ec2.import_key_pair(KeyName=estate.record("aws_key_pair", "admin", "admin"), PublicKeyMaterial=PUBLIC_KEY.encode())

    root_disk = {
        "DeviceName": "/dev/sda1",
        "Ebs": {"VolumeSize": 100, "VolumeType": "gp2", "DeleteOnTermination": True},
    }
    instance = estate.instance(
        "files", office.subnets[0], KeyName="admin", SecurityGroupIds=[group], BlockDeviceMappings=[root_disk]
    )

    for name, size in (("data", 500), ("spare", 20)):
        created = ec2.create_volume(
            AvailabilityZone=f"{estate.region}a",
            Size=size,
            VolumeType="gp3",
            Iops=4000,
            Throughput=250,
            **named("volume", name),
        )
        estate.record("aws_ebs_volume", name, created["VolumeId"])
    data = estate.id("aws_ebs_volume", "data")
    ec2.attach_volume(Device="/dev/sdf", VolumeId=data, InstanceId=instance)
    estate.record("aws_volume_attachment", "data", f"/dev/sdf:{data}:{instance}")

    created = ec2.create_network_interface(
        SubnetId=office.subnets[1],
        Groups=[group],
        PrivateIpAddress="10.20.1.50",
        Description="Licence server address",
        **named("network-interface", "licence"),
    )
    estate.record("aws_network_interface", "licence", created["NetworkInterface"]["NetworkInterfaceId"])
    return instance
