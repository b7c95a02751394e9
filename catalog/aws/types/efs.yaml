aws_efs_file_system:
  list: {call: efs:DescribeFileSystems, items: FileSystems}
  id: "{FileSystemId}"
  reads: [efs:DescribeFileSystems, efs:DescribeLifecycleConfiguration]
  tags: listed
  cloudformation:
    type: AWS::EFS::FileSystem
    details:
      - {as: LifecyclePolicies, call: efs:DescribeLifecycleConfiguration, with: {FileSystemId: "{FileSystemId}"}, items: LifecyclePolicies}
    attributes: {Arn: "{FileSystemArn}"}
    settings:
      - ignore: [AvailabilityZoneId, CreationToken, Name, NumberOfMountTargets, OwnerId, SizeInBytes]
        off: [Encrypted, ProvisionedThroughputInMibps]
        defaults: {FileSystemProtection.ReplicationOverwriteProtection: ENABLED, PerformanceMode: generalPurpose, ThroughputMode: bursting}
      # EFS sets this itself while a replication writes to it. A replication can start only if it is off.
      - {when: &replica "FileSystemProtection.ReplicationOverwriteProtection == 'REPLICATING'", set: {FileSystemProtection.ReplicationOverwriteProtection: "'DISABLED'"}}
    code: {label: ["{tags.Name}"]}
  settings:
    - defaults: {encrypted: false, performance_mode: generalPurpose, protection.replication_overwrite: ENABLED}
    - when: *replica
      supply: {protection.replication_overwrite: DISABLED}
      moved: {arguments: [protection], because: "EFS shows this as REPLICATING while a replication writes to it."}
    - {when: "like(CreationToken, ['console-*', 'quickCreated-*', 'terraform-*'])", assigned: [creation_token]}
  code:
    file: storage
    label: ["{tags.Name}", "{creation_token}"]
    words: [efs, fs]
    identifiers: [dns_name]
    holds_data: true
    lookup: {by: {tags.Name: tags.Name}, gives: [id, arn, dns_name]}

aws_efs_mount_target:
  parent: aws_efs_file_system
  part: true
  list: {call: efs:DescribeMountTargets, with: &file_system {FileSystemId: "{_parent.FileSystemId}"}, items: MountTargets}
  id: "{MountTargetId}"
  reads: [efs:DescribeMountTargetSecurityGroups, efs:DescribeMountTargets]
  marks: {service_interface: NetworkInterfaceId}
  cloudformation:
    type: AWS::EFS::MountTarget
    details:
      - {as: SecurityGroups, call: efs:DescribeMountTargetSecurityGroups, with: {MountTargetId: "{MountTargetId}"}, items: SecurityGroups}
    settings:
      - set: {IpAddressType: "Ipv6Address && (IpAddress && 'DUAL_STACK' || 'IPV6_ONLY')"}
        ignore: [AvailabilityZone*, IpAddress, Ipv6Address, NetworkInterfaceId, OwnerId, VpcId]
  settings:
    - assigned: [ip_address, ipv6_address]
      defaults: {ip_address_type: IPV4_ONLY}
  code: {file: storage, label: ["{_parent}_{subnet_id}"], first: [file_system_id, subnet_id]}

aws_efs_access_point:
  parent: aws_efs_file_system
  part: true
  list: {call: efs:DescribeAccessPoints, with: *file_system, items: AccessPoints}
  id: "{AccessPointId}"
  reads: [efs:DescribeAccessPoints]
  tags: listed
  cloudformation:
    type: AWS::EFS::AccessPoint
    attributes: {Arn: "{AccessPointArn}"}
    settings:
      - {ignore: [ClientToken, Name], defaults: {RootDirectory.Path: /}}
    code: {label: ["{tags.Name}", "{_parent}_{RootDirectory.Path}"]}
  code: {file: storage, label: ["{tags.Name}", "{_parent}_{root_directory.path}"]}

aws_efs_file_system_policy:
  parent: aws_efs_file_system
  part: true
  list: {call: efs:DescribeFileSystemPolicy, with: *file_system, absent: [PolicyNotFound]}
  only: Policy
  id: "{_parent.FileSystemId}"
  reads: [efs:DescribeFileSystemPolicy]
  cloudformation:
    <<: &in_file_system {type: AWS::EFS::FileSystem, inline: true}
    settings:
      - rename: {Policy: FileSystemPolicy}
  code: {file: storage}

aws_efs_backup_policy:
  parent: aws_efs_file_system
  part: true
  list: {call: efs:DescribeBackupPolicy, with: *file_system, items: BackupPolicy, absent: [PolicyNotFound]}
  only: Status == 'ENABLED'
  id: "{_parent.FileSystemId}"
  reads: [efs:DescribeBackupPolicy]
  cloudformation:
    <<: *in_file_system
    under: BackupPolicy
    settings:
      # A file system in one zone is backed up unasked.
      - {drift_only: true, when: _parent.AvailabilityZoneName, implied: true}
  code: {file: storage}

aws_efs_replication_configuration:
  parent: aws_efs_file_system
  part: true
  belongs_to: "{SourceFileSystemId}"
  list: {call: efs:DescribeReplicationConfigurations, items: Replications, absent: [ReplicationNotFound]}
  id: "{SourceFileSystemId}"
  reads: [efs:DescribeReplicationConfigurations]
  skip:
    - {when: "like(Destinations[].Status, 'DELETING')", because: it is being deleted}
  cloudformation:
    <<: *in_file_system
    takes: [Destinations]
    under: ReplicationConfiguration
    settings:
      - ignore: [ReplicationConfiguration.Destinations.OwnerId]
  code: {file: storage, first: [source_file_system_id]}
