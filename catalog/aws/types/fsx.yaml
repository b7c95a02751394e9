aws_fsx_lustre_file_system:
  <<: &file_system
    details:
      # FSx does not return its security groups, but its interfaces have them.
      - as: SecurityGroupIds
        if: NetworkInterfaceIds
        call: ec2:DescribeNetworkInterfaces
        with: {NetworkInterfaceIds: ["{NetworkInterfaceIds[0]}"]}
        items: "NetworkInterfaces[].Groups[].GroupId"
        absent: [InvalidNetworkInterfaceID.NotFound]
    id: "{FileSystemId}"
    reads: [fsx:DescribeFileSystems]
    tags: listed
    skip:
      - &gone {when: "like(Lifecycle, ['DELETING', 'FAILED'])", because: "its state is {Lifecycle}"}
    marks: {service_interface: NetworkInterfaceIds}
    code: {file: storage, label: ["{tags.Name}"], words: [fsx, fs], identifiers: [dns_name], holds_data: true}
  list: {call: fsx:DescribeFileSystems, items: "FileSystems[?FileSystemType == 'LUSTRE']"}
  cloudformation:
    <<: &as_file_system
      type: AWS::FSx::FileSystem
      attributes: {DNSName: "{DNSName}", ResourceARN: "{ResourceARN}"}
      code: {label: ["{tags.Name}"], identifiers: [DNSName, ResourceARN]}
    settings:
      - &common
        ignore: [AdministrativeActions, Lifecycle, NetworkInterfaceIds, VpcId]
        off: ["*Configuration.CopyTagsTo*"]
        defaults: {"*Configuration.DiskIopsConfiguration": {Mode: AUTOMATIC}, NetworkType: IPV4, StorageType: SSD}
      - rename:
          LustreConfiguration.DataRepositoryConfiguration.AutoImportPolicy: LustreConfiguration.AutoImportPolicy
          LustreConfiguration.DataRepositoryConfiguration.ExportPath: LustreConfiguration.ExportPath
          LustreConfiguration.DataRepositoryConfiguration.ImportPath: LustreConfiguration.ImportPath
          LustreConfiguration.DataRepositoryConfiguration.ImportedFileChunkSize: LustreConfiguration.ImportedFileChunkSize
        ignore: [LustreConfiguration.DataRepositoryConfiguration, LustreConfiguration.MountName]
        off: [LustreConfiguration.AutomaticBackupRetentionDays, LustreConfiguration.EfaEnabled]
        defaults:
          LustreConfiguration.DataCompressionType: NONE
          LustreConfiguration.LogConfiguration: {Level: DISABLED}
          LustreConfiguration.RootSquashConfiguration.RootSquash: "0:0"
      - {when: &scratch "like(LustreConfiguration.DeploymentType, 'SCRATCH*')", ignore: [KmsKeyId]}
      - &picked
        drift_only: true
        ignore: [FileSystemTypeVersion, "*.DailyAutomaticBackupStartTime", "*.EndpointIp*AddressRange", "*.WeeklyMaintenanceStartTime"]
        defaults: {"*.AutomaticBackupRetentionDays": 30, LustreConfiguration.DeploymentType: SCRATCH_1}
  settings:
    - &groups {supply: {security_group_ids: "{SecurityGroupIds}"}}
    - defaults: {automatic_backup_retention_days: 0, efa_enabled: false, imported_file_chunk_size: 0, log_configuration: {level: DISABLED}}
    - {when: *scratch, assigned: [kms_key_id]}

aws_fsx_data_repository_association:
  parent: aws_fsx_lustre_file_system
  companion: true
  belongs_to: "{FileSystemId}"
  list: {call: fsx:DescribeDataRepositoryAssociations, items: Associations}
  id: "{AssociationId}"
  reads: [fsx:DescribeDataRepositoryAssociations]
  tags: listed
  skip: [*gone]
  cloudformation:
    type: AWS::FSx::DataRepositoryAssociation
    settings:
      - {ignore: [Lifecycle], off: [BatchImportMetaDataOnCreate], defaults: {ImportedFileChunkSize: 1024}}
    code:
      label: ["{_parent}_{FileSystemPath}"]
      links: {DataRepositoryPath: ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]}
  settings:
    - defaults: {imported_file_chunk_size: 1024}
  code:
    file: storage
    label: ["{_parent}_{file_system_path}"]
    first: [file_system_id, file_system_path, data_repository_path]
    links: {data_repository_path: ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]}

aws_fsx_windows_file_system:
  <<: *file_system
  list: {call: fsx:DescribeFileSystems, items: "FileSystems[?FileSystemType == 'WINDOWS']"}
  cloudformation:
    <<: *as_file_system
    settings:
      - *common
      - set: {WindowsConfiguration.Aliases: "WindowsConfiguration.Aliases[].Name"}
        ignore:
          - WindowsConfiguration.MaintenanceOperationsInProgress
          - WindowsConfiguration.PreferredFileServerIp*
          - WindowsConfiguration.RemoteAdministrationEndpoint
        defaults:
          WindowsConfiguration.AuditLogConfiguration: {FileAccessAuditLogLevel: DISABLED, FileShareAccessAuditLogLevel: DISABLED}
          WindowsConfiguration.DeploymentType: SINGLE_AZ_1
          WindowsConfiguration.SelfManagedActiveDirectoryConfiguration.FileSystemAdministratorsGroup: Domain Admins
      - when: &by_password >-
          WindowsConfiguration.SelfManagedActiveDirectoryConfiguration.UserName
        unreadable: [WindowsConfiguration.SelfManagedActiveDirectoryConfiguration.Password]
      - *picked
  settings:
    - *groups
    - &automatic_iops {defaults: {disk_iops_configuration: {mode: AUTOMATIC}}}
    - defaults: {audit_log_configuration: {file_access_audit_log_level: DISABLED, file_share_access_audit_log_level: DISABLED}}
    - {when: *by_password, unreadable: [self_managed_active_directory.password]}

aws_fsx_ontap_file_system:
  <<: *file_system
  list: {call: fsx:DescribeFileSystems, items: "FileSystems[?FileSystemType == 'ONTAP']"}
  cloudformation:
    <<: *as_file_system
    settings:
      - *common
      - ignore: [OntapConfiguration.Endpoints, OntapConfiguration.FsxAdminPassword]
        defaults: {OntapConfiguration.HAPairs: 1}
      - {when: OntapConfiguration.ThroughputCapacityPerHAPair, ignore: [OntapConfiguration.ThroughputCapacity]}
      - *picked
  settings:
    - *groups
    - *automatic_iops
    - {unreadable: [fsx_admin_password], defaults: {ha_pairs: 1}}

aws_fsx_ontap_storage_virtual_machine:
  parent: aws_fsx_ontap_file_system
  companion: true
  belongs_to: "{FileSystemId}"
  list: {call: fsx:DescribeStorageVirtualMachines, items: StorageVirtualMachines}
  id: "{StorageVirtualMachineId}"
  reads: [fsx:DescribeStorageVirtualMachines, fsx:ListTagsForResource]
  tags: read
  skip: [*gone]
  cloudformation:
    type: AWS::FSx::StorageVirtualMachine
    name: Name
    details:
      - &tags {as: Tags, call: fsx:ListTagsForResource, with: {ResourceARN: "{ResourceARN}"}, items: Tags}
    settings:
      - {ignore: [Endpoints, Lifecycle*], defaults: {Subtype: DEFAULT}}
      - when: ActiveDirectoryConfiguration.SelfManagedActiveDirectoryConfiguration.UserName
        unreadable: [ActiveDirectoryConfiguration.SelfManagedActiveDirectoryConfiguration.Password]
  settings:
    - unreadable: [svm_admin_password, active_directory_configuration.self_managed_active_directory_configuration.password]
      supply: {root_volume_security_style: "{RootVolumeSecurityStyle}"}
  code: {file: storage, words: [svm], first: [name, file_system_id]}

aws_fsx_ontap_volume:
  parent: aws_fsx_ontap_storage_virtual_machine
  companion: true
  belongs_to: "{OntapConfiguration.StorageVirtualMachineId}"
  list: {call: fsx:DescribeVolumes, items: "Volumes[?VolumeType == 'ONTAP']"}
  <<: &volume
    id: "{VolumeId}"
    reads: [fsx:DescribeVolumes, fsx:ListTagsForResource]
    tags: read
    code: {file: storage, words: [vol], holds_data: true}
  skip:
    - *gone
    - {when: OntapConfiguration.StorageVirtualMachineRoot, because: it came with its storage virtual machine}
  cloudformation:
    <<: &as_volume {type: AWS::FSx::Volume, name: Name, details: [*tags]}
    settings:
      - &of_volume {ignore: [AdministrativeActions, FileSystemId, Lifecycle*], off: ["*Configuration.CopyTagsTo*"]}
      - ignore:
          - OntapConfiguration.AggregateConfiguration.TotalConstituents
          - OntapConfiguration.FlexCacheEndpointType
          - OntapConfiguration.StorageVirtualMachineRoot
          - OntapConfiguration.UUID
        defaults: {OntapConfiguration.OntapVolumeType: RW, OntapConfiguration.SnapshotPolicy: default, OntapConfiguration.VolumeStyle: FLEXVOL}
      - {when: OntapConfiguration.SizeInBytes, ignore: [OntapConfiguration.SizeInMegabytes]}
      - {when: &one_aggregate OntapConfiguration.VolumeStyle != 'FLEXGROUP', ignore: [OntapConfiguration.AggregateConfiguration]}
  settings:
    - defaults: {ontap_volume_type: RW, snapshot_policy: default, volume_style: FLEXVOL, tiering_policy.cooling_period: 0}
    - {when: *one_aggregate, assigned: [aggregate_configuration], restated: [size_in_bytes]}
    - {when: OntapConfiguration.VolumeStyle == 'FLEXGROUP', restated: [size_in_megabytes]}

aws_fsx_openzfs_file_system:
  <<: *file_system
  list: {call: fsx:DescribeFileSystems, items: "FileSystems[?FileSystemType == 'OPENZFS']"}
  reads: [fsx:DescribeFileSystems, fsx:DescribeVolumes, fsx:ListTagsForResource]
  known_as: OpenZFSConfiguration.RootVolumeId
  cloudformation:
    <<: *as_file_system
    details:
      - as: _Root
        call: fsx:DescribeVolumes
        with: {VolumeIds: ["{OpenZFSConfiguration.RootVolumeId}"]}
        items: >-
          Volumes[0].OpenZFSConfiguration.{CopyTagsToSnapshots: CopyTagsToSnapshots, DataCompressionType: DataCompressionType,
          NfsExports: NfsExports, ReadOnly: ReadOnly, RecordSizeKiB: RecordSizeKiB, UserAndGroupQuotas: UserAndGroupQuotas}
    attributes: {DNSName: "{DNSName}", ResourceARN: "{ResourceARN}", RootVolumeId: "{OpenZFSConfiguration.RootVolumeId}"}
    settings:
      - *common
      - set: {OpenZFSConfiguration.RootVolumeConfiguration: _Root}
        ignore: [OpenZFSConfiguration.EndpointIpAddress, OpenZFSConfiguration.EndpointIpv6Address]
        off: [OpenZFSConfiguration.RootVolumeConfiguration.CopyTagsToSnapshots, OpenZFSConfiguration.RootVolumeConfiguration.ReadOnly]
        defaults: {OpenZFSConfiguration.RootVolumeConfiguration.RecordSizeKiB: 128}
      - *picked
    code: {label: ["{tags.Name}"], identifiers: [DNSName, ResourceARN], provides: [RootVolumeId]}
  settings:
    - *groups
    - *automatic_iops
    - defaults: {root_volume_configuration.read_only: false}
  code: {file: storage, label: ["{tags.Name}"], words: [fsx, fs], identifiers: [dns_name], provides: [root_volume_id], holds_data: true}

aws_fsx_openzfs_volume:
  <<: *volume
  parent: aws_fsx_openzfs_file_system
  companion: true
  belongs_to: "{FileSystemId}"
  list: {call: fsx:DescribeVolumes, items: "Volumes[?VolumeType == 'OPENZFS']"}
  # The root volume is written within its file system.
  only: VolumeId != _parent.OpenZFSConfiguration.RootVolumeId
  skip: [*gone]
  cloudformation:
    <<: *as_volume
    settings:
      - *of_volume
      - ignore:
          - OpenZFSConfiguration.CopyStrategy
          - OpenZFSConfiguration.Delete*
          - OpenZFSConfiguration.DestinationSnapshot
          - OpenZFSConfiguration.RestoreToSnapshot
          - OpenZFSConfiguration.SourceSnapshotARN
          - OpenZFSConfiguration.VolumePath
        off: [OpenZFSConfiguration.ReadOnly]
        defaults: {OpenZFSConfiguration.RecordSizeKiB: 128}
  settings:
    - defaults: {read_only: false, storage_capacity_quota_gib: 0, storage_capacity_reservation_gib: 0}
