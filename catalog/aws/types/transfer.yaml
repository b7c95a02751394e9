aws_transfer_server:
  list: {call: transfer:ListServers, items: Servers}
  id: "{ServerId}"
  reads: [ec2:DescribeVpcEndpoints, transfer:DescribeServer]
  cloudformation:
    type: AWS::Transfer::Server
    ref: "{Arn}"
    details:
      - {as: Server, call: transfer:DescribeServer, with: {ServerId: "{ServerId}"}, items: Server}
    lift: [Server]
    attributes: {ServerId: "{ServerId}"}
    settings:
      - ignore: [HostKeyFingerprint, UserCount]
        defaults:
          Domain: S3
          EndpointType: PUBLIC
          IdentityProviderType: SERVICE_MANAGED
          IpAddressType: IPV4
          ProtocolDetails.PassiveIp: AUTO
          ProtocolDetails.SetStatOption: DEFAULT
          ProtocolDetails.TlsSessionResumptionMode: ENFORCED
          S3StorageOptions.DirectoryListingOptimization: DISABLED
      - {when: EndpointType == 'VPC', ignore: [EndpointDetails.VpcEndpointId]}
      - {drift_only: true, defaults: {Protocols: [SFTP], SecurityPolicyName: TransferSecurityPolicy-2024-01}}
    code: {label: ["{tags.Name}", "{Protocols}"], identifiers: [ServerId]}
  settings:
    # Whoever connects is shown them.
    - public: [post_authentication_login_banner, pre_authentication_login_banner]
      defaults:
        protocol_details.passive_ip: AUTO
        protocol_details.set_stat_option: DEFAULT
        protocol_details.tls_session_resumption_mode: ENFORCED
        s3_storage_options.directory_listing_optimization: DISABLED
    - {when: EndpointType == 'VPC', assigned: [endpoint_details.vpc_endpoint_id]}
  code: {file: storage, label: ["{tags.Name}", "{protocols}"], identifiers: [endpoint], outputs: [endpoint]}

aws_transfer_user:
  parent: aws_transfer_server
  companion: true
  list:
    if: "(_parent.IdentityProviderType || 'SERVICE_MANAGED') == 'SERVICE_MANAGED'"
    call: transfer:ListUsers
    with: {ServerId: "{_parent.ServerId}"}
    items: Users
  details:
    - {as: User, call: transfer:DescribeUser, with: {ServerId: "{_parent.ServerId}", UserName: "{UserName}"}, items: User}
  id: "{_parent.ServerId}/{UserName}"
  reads: [transfer:DescribeUser]
  tags: read
  cloudformation:
    type: AWS::Transfer::User
    name: UserName
    ref: "{Arn}"
    lift: [User]
    settings:
      - set: {ServerId: _parent.ServerId}
        ignore: [SshPublicKey*]
        defaults: {HomeDirectoryMappings.Type: DIRECTORY, HomeDirectoryType: PATH}
    code:
      links:
        HomeDirectory: &in_bucket ["/{aws_s3_bucket.id}", "/{aws_s3_bucket.id}/{*}"]
        HomeDirectoryMappings.Target: *in_bucket
  code:
    file: storage
    label: ["{user_name}"]
    first: [server_id, user_name, role]
    links: {home_directory: *in_bucket, home_directory_mappings.target: *in_bucket}

aws_transfer_ssh_key:
  parent: aws_transfer_user
  part: true
  list: {items: _parent.User.SshPublicKeys}
  id: "{_parent._parent.ServerId}/{_parent.UserName}/{SshPublicKeyId}"
  reads: [transfer:DescribeUser]
  cloudformation:
    type: AWS::Transfer::User
    inline: true
    takes: [SshPublicKeyBody]
    settings:
      - set: {SshPublicKeys: "[SshPublicKeyBody]"}
  code: {file: storage, first: [server_id, user_name], links: {user_name: _parent.user_name}}

aws_transfer_connector:
  list: {call: transfer:ListConnectors, items: Connectors}
  id: "{ConnectorId}"
  reads: [transfer:DescribeConnector]
  cloudformation:
    type: AWS::Transfer::Connector
    details:
      - {as: Connector, call: transfer:DescribeConnector, with: {ConnectorId: "{ConnectorId}"}, items: Connector}
    lift: [Connector]
    attributes: {Arn: "{Arn}"}
    settings:
      - defaults: {EgressType: SERVICE_MANAGED, IpAddressType: IPV4, SftpConfig.MaxConcurrentConnections: 1}
    code: {label: ["{tags.Name}", "{Url}"]}
  code: {file: storage, label: ["{tags.Name}", "{url}"], first: [url]}

aws_transfer_workflow:
  list: {call: transfer:ListWorkflows, items: Workflows}
  id: "{WorkflowId}"
  reads: [transfer:DescribeWorkflow]
  cloudformation:
    type: AWS::Transfer::Workflow
    details:
      - {as: Workflow, call: transfer:DescribeWorkflow, with: {WorkflowId: "{WorkflowId}"}, items: Workflow}
    lift: [Workflow]
    attributes: {Arn: "{Arn}"}
    code:
      label: ["{tags.Name}", "{Description}"]
      links: {"*Steps.*StepDetails.DestinationFileLocation.S3FileLocation.Bucket": aws_s3_bucket.id}
  code:
    file: storage
    label: ["{tags.Name}", "{description}"]
    links: {"*steps.*_step_details.destination_file_location.s3_file_location.bucket": aws_s3_bucket.bucket}
