version: 2
service: efs
file: storage

aws_efs_file_system:
  list: {call: DescribeFileSystems, items: FileSystems}
  id: "{FileSystemId}"
  reads: [DescribeFileSystems, DescribeLifecycleConfiguration]
  tags: listed
  cloudformation:
    type: AWS::EFS::FileSystem
    details:
      - {as: LifecyclePolicies, call: DescribeLifecycleConfiguration, with: {FileSystemId: "{FileSystemId}"}, items: LifecyclePolicies}
    attributes: {Arn: "{FileSystemArn}"}
    omit: [AvailabilityZoneId, CreationToken, Name, NumberOfMountTargets, OwnerId, SizeInBytes]
    off: [Encrypted, ProvisionedThroughputInMibps]
    defaults: {FileSystemProtection.ReplicationOverwriteProtection: ENABLED, PerformanceMode: generalPurpose, ThroughputMode: bursting}
    cases:
      # EFS sets this itself while a replication writes to it. A replication can start only if it is off.
      - {when: &replica "FileSystemProtection.ReplicationOverwriteProtection == 'REPLICATING'", set: {FileSystemProtection.ReplicationOverwriteProtection: "'DISABLED'"}}
    code: {label: ["{tags.Name}"]}
  defaults: {encrypted: false, performance_mode: generalPurpose, protection.replication_overwrite: ENABLED}
  cases:
    - when: *replica
      supply: {protection.replication_overwrite: DISABLED}
      moved: {arguments: [protection], because: "EFS shows this as REPLICATING while a replication writes to it."}
    - {when: "like(CreationToken, ['console-*', 'quickCreated-*', 'terraform-*'])", omit: [creation_token]}
  code:
    label: ["{tags.Name}", "{creation_token}"]
    words: [efs, fs]
    identifiers: [dns_name]
    holds_data: true
    lookup: {by: {tags.Name: tags.Name}, gives: [id, arn, dns_name]}

aws_efs_mount_target:
  part_of: aws_efs_file_system
  list: {call: DescribeMountTargets, with: &file_system {FileSystemId: "{_parent.FileSystemId}"}, items: MountTargets}
  id: "{MountTargetId}"
  reads: [DescribeMountTargetSecurityGroups, DescribeMountTargets]
  marks: {service_interface: NetworkInterfaceId}
  cloudformation:
    type: AWS::EFS::MountTarget
    details:
      - {as: SecurityGroups, call: DescribeMountTargetSecurityGroups, with: {MountTargetId: "{MountTargetId}"}, items: SecurityGroups}
    set: {IpAddressType: "Ipv6Address && (IpAddress && 'DUAL_STACK' || 'IPV6_ONLY')"}
    omit: [AvailabilityZone*, IpAddress, Ipv6Address, NetworkInterfaceId, OwnerId, VpcId]
  omit: [ip_address, ipv6_address]
  defaults: {ip_address_type: IPV4_ONLY}
  code: {label: ["{_parent}_{subnet_id}"], first: [file_system_id, subnet_id]}

aws_efs_access_point:
  part_of: aws_efs_file_system
  list: {call: DescribeAccessPoints, with: *file_system, items: AccessPoints}
  id: "{AccessPointId}"
  reads: [DescribeAccessPoints]
  tags: listed
  cloudformation:
    type: AWS::EFS::AccessPoint
    attributes: {Arn: "{AccessPointArn}"}
    omit: [ClientToken, Name]
    defaults: {RootDirectory.Path: /}
    code: {label: ["{tags.Name}", "{_parent}_{RootDirectory.Path}"]}
  code: {label: ["{tags.Name}", "{_parent}_{root_directory.path}"]}

aws_efs_file_system_policy:
  part_of: aws_efs_file_system
  list: {call: DescribeFileSystemPolicy, with: *file_system, absent: [PolicyNotFound]}
  only: Policy
  reads: [DescribeFileSystemPolicy]
  cloudformation:
    in_parent: true
    rename: {Policy: FileSystemPolicy}

aws_efs_backup_policy:
  part_of: aws_efs_file_system
  list: {call: DescribeBackupPolicy, with: *file_system, items: BackupPolicy, absent: [PolicyNotFound]}
  only: Status == 'ENABLED'
  reads: [DescribeBackupPolicy]
  cloudformation:
    in_parent: BackupPolicy
    # A file system in one zone is backed up unasked.
    cases: {drift_only: true, when: _parent.AvailabilityZoneName, implied: true}

aws_efs_replication_configuration:
  part_of: aws_efs_file_system
  belongs_to: "{SourceFileSystemId}"
  list: {call: DescribeReplicationConfigurations, items: Replications, absent: [ReplicationNotFound]}
  id: "{SourceFileSystemId}"
  reads: [DescribeReplicationConfigurations]
  skip: {when: "like(Destinations[].Status, 'DELETING')", because: it is being deleted}
  cloudformation:
    in_parent: ReplicationConfiguration
    takes: [Destinations]
    omit: [ReplicationConfiguration.Destinations.OwnerId]
  code: {first: [source_file_system_id]}
