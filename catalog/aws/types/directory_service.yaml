aws_directory_service_directory:
  list:
    call: ds:DescribeDirectories
    # These two hold a RADIUS server's shared secret.
    items: "DirectoryDescriptions[].merge(@, {RadiusSettings: `null`, OwnerDirectoryDescription: `null`})"
  id: "{DirectoryId}"
  reads: [ds:DescribeDirectories, ds:DescribeDirectoryDataAccess, ds:ListTagsForResource]
  skip:
    - {when: Type == 'SharedMicrosoftAD', because: another account shares it with this one}
    - {when: "RegionsInfo.PrimaryRegion && RegionsInfo.PrimaryRegion != _region", because: "it is a replica of the directory in {RegionsInfo.PrimaryRegion}"}
    - {when: "like(Stage, 'Delet*')", because: it is being deleted}
    - {when: Stage == 'Failed', because: its creation failed}
    - {when: Edition == 'Hybrid', because: "it extends a self-managed directory, which the provider cannot do"}
  cloudformation:
    type: AWS::DirectoryService::MicrosoftAD
    name: Name
    noun: Directory
    details:
      - {as: Tags, call: ds:ListTagsForResource, with: {ResourceId: "{DirectoryId}"}, items: Tags}
    settings:
      - rename: {SsoEnabled: EnableSso}
        set: {CreateAlias: Alias != DirectoryId}
        ignore: [AccessUrl, Dns*, OsVersion, RegionsInfo, Share*, Stage, Type, VpcSettings.AvailabilityZones, VpcSettings.SecurityGroupId]
        off: [CreateAlias, DesiredNumberOfDomainControllers, EnableSso]
        unreadable: [Password]
        defaults: {DesiredNumberOfDomainControllers: 2, NetworkType: IPv4}
      - {when: Type == 'MicrosoftAD', ignore: [Size]}
      - {when: Type == 'SimpleAD', type: AWS::DirectoryService::SimpleAD, ignore: [Edition]}
      - {when: Type == 'ADConnector', lacks: CloudFormation has no type for an AD Connector}
      - when: RegionsInfo.AdditionalRegions
        note: "it is replicated to {join(', ', RegionsInfo.AdditionalRegions)}, and a rebuilt one would be in one region"
  settings:
    - unreadable: [password]
      defaults: {alias: "{DirectoryId}", desired_number_of_domain_controllers: 2}
    - {when: Type == 'MicrosoftAD', assigned: [size]}
    - {when: Type != 'MicrosoftAD', assigned: [desired_number_of_domain_controllers]}
    - {when: RadiusStatus, note: "its RADIUS settings are a separate resource, which is not imported"}
    - {when: RegionsInfo.AdditionalRegions, note: "its other regions are separate resources, which are not imported"}
  code:
    file: identity
    label: ["{short_name}", "{name}"]
    first: [name, short_name, description, type, edition, size, password]
    provides: [security_group_id]
    holds_data: true

aws_directory_service_log_subscription:
  parent: aws_directory_service_directory
  part: true
  belongs_to: "{DirectoryId}"
  list: {call: ds:ListLogSubscriptions, items: LogSubscriptions}
  id: "{DirectoryId}"
  reads: [ds:ListLogSubscriptions]
  cloudformation:
    settings:
      - lacks: CloudFormation cannot forward a directory's logs
  code:
    file: identity
    links: {directory_id: _parent.id, log_group_name: aws_cloudwatch_log_group.name}
    waits:
      - {for: aws_cloudwatch_log_resource_policy, because: Directory Service checks that it may write to the log group.}

aws_directory_service_conditional_forwarder:
  parent: aws_directory_service_directory
  part: true
  list:
    if: _parent.Type == 'MicrosoftAD' && _parent.Stage == 'Active'
    call: ds:DescribeConditionalForwarders
    with: {DirectoryId: "{_parent.DirectoryId}"}
    items: ConditionalForwarders
  id: "{_parent.DirectoryId}:{RemoteDomainName}"
  reads: [ds:DescribeConditionalForwarders]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a conditional forwarder
  code:
    file: identity
    label: ["{_parent}_to_{remote_domain_name}"]
    first: [directory_id, remote_domain_name]
    links: {directory_id: _parent.id}
