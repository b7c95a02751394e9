version: 2
service: workspaces
file: desktops

aws_workspaces_directory:
  list: DescribeWorkspaceDirectories
  skip: {when: "like(State, 'DEREGISTER*')", because: it is being deregistered}
  cloudformation:
    details: DescribeTags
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
    code: {label: ["{WorkspaceDirectoryName}"], links: {}}
  defaults:
    certificate_based_auth_properties: {status: DISABLED}
    saml_properties: {status: DISABLED}
    tenancy: SHARED
    user_identity_type: AWS_DIRECTORY_SERVICE
  cases: {when: WorkspaceType == 'POOLS', omit: [directory_id]}
  code:
    label: ["{workspace_directory_name}", "{directory_id}"]
    first: [directory_id]
    identifiers: {id: provided, workspace_security_group_id: provided}
    links: {directory_id: aws_directory_service_directory.id}

aws_workspaces_workspace:
  parent: aws_workspaces_directory
  belongs_to: "{DirectoryId}"
  list: DescribeWorkspaces
  skip:
    - {when: "like(State, 'TERMINAT*')", because: it is being terminated}
    - {when: "RelatedWorkspaces[?Type == 'PRIMARY']", because: it is the standby of a WorkSpace in another region}
  cloudformation:
    details: DescribeTags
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
      only_for: drift
      omit: [WorkspaceProperties.ComputeTypeName, WorkspaceProperties.*VolumeSizeGib]
      defaults: {WorkspaceProperties.RunningMode: ALWAYS_ON, WorkspaceProperties.RunningModeAutoStopTimeoutInMinutes: 60}
    code: {first: [DirectoryId, UserName], links: {}}
  cases:
    - {when: WorkspaceProperties.RunningMode != 'AUTO_STOP', omit: [workspace_properties.running_mode_auto_stop_timeout_in_minutes]}
  code:
    label: ["{user_name}"]
    first: [directory_id, user_name, bundle_id]
    identifiers: [id]
    holds_data: true
    links: {directory_id: _parent.id}

aws_workspaces_ip_group:
  list: DescribeIpGroups
  cloudformation:
    type: AWS::WorkSpaces::WorkspaceIpGroup
    name: GroupName
    noun: IpGroup
    details: DescribeTags
    ref: "arn:{_partition}:workspaces:{_region}:{_account}:workspaceipgroup/{groupId}"
    attributes: [GroupId]
  code: {identifiers: [id]}
