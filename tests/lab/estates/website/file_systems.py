"""The file systems on which the site's pictures and films are edited, rendered and kept."""

from lab import Json
from lab.estates.seed import Estate, Network, pairs

WINDOW = {"WeeklyMaintenanceStartTime": "7:03:00"}
BACKUPS = {**WINDOW, "AutomaticBackupRetentionDays": 14, "DailyAutomaticBackupStartTime": "01:00"}


def build(estate: Estate, network: Network, group: str) -> None:
    fsx, subnet = estate.aws("fsx"), network.subnets[0]

    def file_system(kind: str, name: str, size: int, **settings: Json) -> Json:
        created: Json = fsx.create_file_system(
            FileSystemType=kind.upper(),
            StorageCapacity=size,
            StorageType="SSD",
            SubnetIds=[subnet],
            SecurityGroupIds=[group],
            Tags=pairs({"Name": name}),
            **settings,
        )["FileSystem"]
        estate.record(f"aws_fsx_{kind}_file_system", name, created["FileSystemId"])
        return created

    rendering = {**WINDOW, "DeploymentType": "SCRATCH_2", "DataCompressionType": "LZ4"}
    file_system("lustre", "rendering", 1200, LustreConfiguration=rendering)

    directory = {
        "DomainName": "office.example",
        "DnsIps": ["10.70.0.10"],
        "UserName": "fsx",
        "Password": "CANARY-directory-password",
        "FileSystemAdministratorsGroup": "Editors",
    }
    editing = {**BACKUPS, "DeploymentType": "SINGLE_AZ_2", "ThroughputCapacity": 32}
    file_system(
        "windows", "editing", 64, WindowsConfiguration={**editing, "SelfManagedActiveDirectoryConfiguration": directory}
    )

    one_zone = {**BACKUPS, "DeploymentType": "SINGLE_AZ_1", "ThroughputCapacity": 128}
    builds = file_system("openzfs", "builds", 64, OpenZFSConfiguration=one_zone)
    root = estate.left_out["root of a file system"] = builds["OpenZFSConfiguration"]["RootVolumeId"]
    volume = fsx.create_volume(
        VolumeType="OPENZFS",
        Name="previews",
        OpenZFSConfiguration={"ParentVolumeId": root, "DataCompressionType": "ZSTD", "StorageCapacityQuotaGiB": 32},
    )
    estate.record("aws_fsx_openzfs_volume", "previews", volume["Volume"]["VolumeId"])

    library = file_system("ontap", "library", 1024, OntapConfiguration={**one_zone, "PreferredSubnetId": subnet})
    _ontap_volume(estate, library["FileSystemId"])


def _ontap_volume(estate: Estate, file_system: str) -> None:
    fsx = estate.aws("fsx")
    created = fsx.create_storage_virtual_machine(
        FileSystemId=file_system, Name="media", RootVolumeSecurityStyle="UNIX"
    )["StorageVirtualMachine"]
    machine = estate.record("aws_fsx_ontap_storage_virtual_machine", "media", created["StorageVirtualMachineId"])
    (root,) = fsx.describe_volumes(Filters=[{"Name": "storage-virtual-machine-id", "Values": [machine]}])["Volumes"]
    estate.left_out["root of a virtual machine"] = root["VolumeId"]
    volume = fsx.create_volume(
        VolumeType="ONTAP",
        Name="films",
        OntapConfiguration={
            "StorageVirtualMachineId": machine,
            "JunctionPath": "/films",
            "SizeInMegabytes": 204800,
            "StorageEfficiencyEnabled": True,
            "TieringPolicy": {"Name": "AUTO", "CoolingPeriod": 60},
        },
    )
    estate.record("aws_fsx_ontap_volume", "films", volume["Volume"]["VolumeId"])
