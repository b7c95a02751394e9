version: 2
service: workspaces
file: desktops

aws_workspaces_directory:
  list: {call: DescribeWorkspaceDirectories, items: Directories}
  id: "{DirectoryId}"
  reads: [DescribeTags, DescribeWorkspaceDirectories]
  skip: {when: "like(State, 'DEREGISTER*')", because: it is being deregistered}
  cloudformation:
    type: AWS::WorkSpaces::Directory
    details: {<<: &tags {as: Tags, call: DescribeTags, items: TagList}, with: {ResourceId: "{DirectoryId}"}}
    ref: "arn:{_partition}:workspaces:{_region}:{_account}:directory/{DirectoryId}"
    set: {IdcInstanceArn: IDCConfig.InstanceArn}
    defaults:
      CertificateBasedAuthProperties: {Status: DISABLED}
      SamlProperties: {Status: DISABLED}
      SelfservicePermissions.EnableEndUserAdvisor: ENABLED
      SelfservicePermissions.NestedVirtualization: DISABLED
      Tenancy: SHARED
    cases:
      - {when: "like(DirectoryId, 'd-*')", cannot_write: CloudFormation cannot register a directory of Directory Service with WorkSpaces}
    code: {label: ["{WorkspaceDirectoryName}"]}
  defaults:
    certificate_based_auth_properties: {status: DISABLED}
    saml_properties: {status: DISABLED}
    tenancy: SHARED
    user_identity_type: AWS_DIRECTORY_SERVICE
  cases: {when: WorkspaceType == 'POOLS', omit: [directory_id]}
  code:
    label: ["{workspace_directory_name}", "{directory_id}"]
    first: [directory_id]
    provides: [id, workspace_security_group_id]
    links: {directory_id: aws_directory_service_directory.id}

aws_workspaces_workspace:
  parent: aws_workspaces_directory
  belongs_to: "{DirectoryId}"
  list: {call: DescribeWorkspaces, items: Workspaces}
  id: "{WorkspaceId}"
  reads: [DescribeTags, DescribeWorkspaces]
  skip:
    - {when: "like(State, 'TERMINAT*')", because: it is being terminated}
    - {when: "RelatedWorkspaces[?Type == 'PRIMARY']", because: it is the standby of a WorkSpace in another region}
  cloudformation:
    type: AWS::WorkSpaces::Workspace
    details: {<<: *tags, with: {ResourceId: "{WorkspaceId}"}}
    omit:
      - ComputerName
      - ErrorCode
      - Ip*Address
      - ModificationStates
      - RelatedWorkspaces
      - StandbyWorkspacesProperties
      - SubnetId
      - WorkspaceProperties.OperatingSystemName
      - WorkspaceProperties.Protocols
    off: ["*EncryptionEnabled", WorkspaceProperties.NestedVirtualizationEnabled]
    defaults:
      DataReplicationSettings: {DataReplication: NO_REPLICATION}
      WorkspaceCategory: PERSONAL
      WorkspaceProperties.GlobalAccelerator: {Mode: INHERITED}
    # Its bundle gives the hardware.
    cases:
      drift_only: true
      omit: [WorkspaceProperties.ComputeTypeName, WorkspaceProperties.*VolumeSizeGib]
      defaults: {WorkspaceProperties.RunningMode: ALWAYS_ON, WorkspaceProperties.RunningModeAutoStopTimeoutInMinutes: 60}
    code: {first: [DirectoryId, UserName]}
  cases:
    - {when: WorkspaceProperties.RunningMode != 'AUTO_STOP', omit: [workspace_properties.running_mode_auto_stop_timeout_in_minutes]}
  code:
    label: ["{user_name}"]
    first: [directory_id, user_name, bundle_id]
    identifiers: [id]
    holds_data: true
    links: {directory_id: _parent.id}

aws_workspaces_ip_group:
  list: {call: DescribeIpGroups, items: Result}
  id: "{groupId}"
  reads: [DescribeIpGroups, DescribeTags]
  cloudformation:
    type: AWS::WorkSpaces::WorkspaceIpGroup
    name: GroupName
    noun: IpGroup
    details: {<<: *tags, with: {ResourceId: "{groupId}"}}
    ref: "arn:{_partition}:workspaces:{_region}:{_account}:workspaceipgroup/{groupId}"
    attributes: {GroupId: "{groupId}"}
  code: {identifiers: [id]}
