"""An EFS file system, mounted in two subnets."""

from lab.estates.seed import Estate, Network, pairs


def build(estate: Estate, network: Network, group: str) -> None:
    efs = estate.aws("efs")
    created = efs.create_file_system(
        CreationToken="uploads",
        PerformanceMode="generalPurpose",
        ThroughputMode="elastic",
        Tags=pairs({"Name": "uploads"}),
    )
    file_system = estate.record("aws_efs_file_system", "uploads", created["FileSystemId"])
    efs.put_lifecycle_configuration(FileSystemId=file_system, LifecyclePolicies=[{"TransitionToIA": "AFTER_30_DAYS"}])
    for zone, subnet in zip("ac", network.subnets, strict=True):
        created = efs.create_mount_target(FileSystemId=file_system, SubnetId=subnet, SecurityGroups=[group])
        estate.record("aws_efs_mount_target", zone, created["MountTargetId"])
