aws_workspaces_directory:
  list: {call: workspaces:DescribeWorkspaceDirectories, items: Directories}
  id: "{DirectoryId}"
  reads: [workspaces:DescribeTags, workspaces:DescribeWorkspaceDirectories]
  skip:
    - {when: "like(State, 'DEREGISTER*')", because: it is being deregistered}
  cloudformation:
    type: AWS::WorkSpaces::Directory
    details:
      - {<<: &tags {as: Tags, call: workspaces:DescribeTags, items: TagList}, with: {ResourceId: "{DirectoryId}"}}
    ref: "arn:{_partition}:workspaces:{_region}:{_account}:directory/{DirectoryId}"
    settings:
      - set: {IdcInstanceArn: IDCConfig.InstanceArn}
        defaults:
          CertificateBasedAuthProperties: {Status: DISABLED}
          SamlProperties: {Status: DISABLED}
          SelfservicePermissions.EnableEndUserAdvisor: ENABLED
          SelfservicePermissions.NestedVirtualization: DISABLED
          Tenancy: SHARED
      - {when: "like(DirectoryId, 'd-*')", lacks: CloudFormation cannot register a directory of Directory Service with WorkSpaces}
    code: {label: ["{WorkspaceDirectoryName}"]}
  settings:
    - defaults:
        certificate_based_auth_properties: {status: DISABLED}
        saml_properties: {status: DISABLED}
        tenancy: SHARED
        user_identity_type: AWS_DIRECTORY_SERVICE
    - {when: WorkspaceType == 'POOLS', assigned: [directory_id]}
  code:
    file: desktops
    label: ["{workspace_directory_name}", "{directory_id}"]
    first: [directory_id]
    provides: [id, workspace_security_group_id]
    links: {directory_id: aws_directory_service_directory.id}

aws_workspaces_workspace:
  parent: aws_workspaces_directory
  belongs_to: "{DirectoryId}"
  list: {call: workspaces:DescribeWorkspaces, items: Workspaces}
  id: "{WorkspaceId}"
  reads: [workspaces:DescribeTags, workspaces:DescribeWorkspaces]
  skip:
    - {when: "like(State, 'TERMINAT*')", because: it is being terminated}
    - {when: "RelatedWorkspaces[?Type == 'PRIMARY']", because: it is the standby of a WorkSpace in another region}
  cloudformation:
    type: AWS::WorkSpaces::Workspace
    details: [{<<: *tags, with: {ResourceId: "{WorkspaceId}"}}]
    settings:
      - ignore:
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
      - drift_only: true
        ignore: [WorkspaceProperties.ComputeTypeName, WorkspaceProperties.*VolumeSizeGib]
        defaults: {WorkspaceProperties.RunningMode: ALWAYS_ON, WorkspaceProperties.RunningModeAutoStopTimeoutInMinutes: 60}
    code: {first: [DirectoryId, UserName]}
  settings:
    - {when: WorkspaceProperties.RunningMode != 'AUTO_STOP', assigned: [workspace_properties.running_mode_auto_stop_timeout_in_minutes]}
  code:
    file: desktops
    label: ["{user_name}"]
    first: [directory_id, user_name, bundle_id]
    identifiers: [id]
    holds_data: true
    links: {directory_id: _parent.id}

aws_workspaces_ip_group:
  list: {call: workspaces:DescribeIpGroups, items: Result}
  id: "{groupId}"
  reads: [workspaces:DescribeIpGroups, workspaces:DescribeTags]
  cloudformation:
    type: AWS::WorkSpaces::WorkspaceIpGroup
    name: GroupName
    noun: IpGroup
    details: [{<<: *tags, with: {ResourceId: "{groupId}"}}]
    ref: "arn:{_partition}:workspaces:{_region}:{_account}:workspaceipgroup/{groupId}"
    attributes: {GroupId: "{groupId}"}
  code: {file: desktops, identifiers: [id]}
