version: 2
service: transfer
file: storage

aws_transfer_server:
  list: {call: ListServers, items: Servers}
  id: "{ServerId}"
  reads: [ec2:DescribeVpcEndpoints, DescribeServer]
  cloudformation:
    type: AWS::Transfer::Server
    ref: "{Arn}"
    details: {as: Server, call: DescribeServer, with: {ServerId: "{ServerId}"}, items: Server}
    lift: [Server]
    attributes: {ServerId: "{ServerId}"}
    omit: [HostKeyFingerprint, UserCount]
    defaults:
      Domain: S3
      EndpointType: PUBLIC
      IdentityProviderType: SERVICE_MANAGED
      IpAddressType: IPV4
      ProtocolDetails.PassiveIp: AUTO
      ProtocolDetails.SetStatOption: DEFAULT
      ProtocolDetails.TlsSessionResumptionMode: ENFORCED
      S3StorageOptions.DirectoryListingOptimization: DISABLED
    cases:
      - {when: EndpointType == 'VPC', omit: [EndpointDetails.VpcEndpointId]}
      - {drift_only: true, defaults: {Protocols: [SFTP], SecurityPolicyName: TransferSecurityPolicy-2024-01}}
    code: {identifiers: [ServerId]}
  # Whoever connects is shown them.
  public: [post_authentication_login_banner, pre_authentication_login_banner]
  defaults:
    protocol_details.passive_ip: AUTO
    protocol_details.set_stat_option: DEFAULT
    protocol_details.tls_session_resumption_mode: ENFORCED
    s3_storage_options.directory_listing_optimization: DISABLED
  cases: {when: EndpointType == 'VPC', omit: [endpoint_details.vpc_endpoint_id]}
  code: {label: ["{tags.Name}", "{protocols}"], identifiers: [endpoint], outputs: [endpoint]}

aws_transfer_user:
  companion_of: aws_transfer_server
  list:
    when: "(_parent.IdentityProviderType || 'SERVICE_MANAGED') == 'SERVICE_MANAGED'"
    call: ListUsers
    with: {ServerId: "{_parent.ServerId}"}
    items: Users
  details: {as: User, call: DescribeUser, with: {ServerId: "{_parent.ServerId}", UserName: "{UserName}"}, items: User}
  id: "{_parent.ServerId}/{UserName}"
  reads: [DescribeUser]
  tags: read
  cloudformation:
    type: AWS::Transfer::User
    ref: "{Arn}"
    lift: [User]
    set: {ServerId: _parent.ServerId}
    omit: [SshPublicKey*]
    defaults: {HomeDirectoryMappings.Type: DIRECTORY, HomeDirectoryType: PATH}
    code:
      links:
        HomeDirectory: &in_bucket ["/{aws_s3_bucket.id}", "/{aws_s3_bucket.id}/{*}"]
        HomeDirectoryMappings.Target: *in_bucket
  code:
    label: ["{user_name}"]
    first: [server_id, user_name, role]
    links: {home_directory: *in_bucket, home_directory_mappings.target: *in_bucket}

aws_transfer_ssh_key:
  part_of: aws_transfer_user
  list: {items: _parent.User.SshPublicKeys}
  id: "{_parent._parent.ServerId}/{_parent.UserName}/{SshPublicKeyId}"
  reads: [DescribeUser]
  cloudformation:
    in_parent: true
    takes: [SshPublicKeyBody]
    set: {SshPublicKeys: "[SshPublicKeyBody]"}
  code: {first: [server_id, user_name], links: {user_name: _parent.user_name}}

aws_transfer_connector:
  list: {call: ListConnectors, items: Connectors}
  id: "{ConnectorId}"
  reads: [DescribeConnector]
  cloudformation:
    type: AWS::Transfer::Connector
    details: {as: Connector, call: DescribeConnector, with: {ConnectorId: "{ConnectorId}"}, items: Connector}
    lift: [Connector]
    attributes: {Arn: "{Arn}"}
    defaults: {EgressType: SERVICE_MANAGED, IpAddressType: IPV4, SftpConfig.MaxConcurrentConnections: 1}
  code: {label: ["{tags.Name}", "{url}"], first: [url]}

aws_transfer_workflow:
  list: {call: ListWorkflows, items: Workflows}
  id: "{WorkflowId}"
  reads: [DescribeWorkflow]
  cloudformation:
    type: AWS::Transfer::Workflow
    details: {as: Workflow, call: DescribeWorkflow, with: {WorkflowId: "{WorkflowId}"}, items: Workflow}
    lift: [Workflow]
    attributes: {Arn: "{Arn}"}
    code:
      links: {"*Steps.*StepDetails.DestinationFileLocation.S3FileLocation.Bucket": aws_s3_bucket.id}
  code:
    label: ["{tags.Name}", "{description}"]
    links: {"*steps.*_step_details.destination_file_location.s3_file_location.bucket": aws_s3_bucket.bucket}
