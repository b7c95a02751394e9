version: 2
service: appstream
file: desktops

aws_appstream_fleet:
  list: DescribeFleets
  arn: "{Arn}"
  skip: {when: FleetType == 'ELASTIC', because: the provider has no arguments for an Elastic fleet}
  cloudformation:
    details: ListTagsForResource
    set:
      ComputeCapacity.DesiredInstances: "!MaxSessionsPerInstance && ComputeCapacityStatus.Desired || `null`"
      ComputeCapacity.DesiredSessions: "MaxSessionsPerInstance && ComputeCapacityStatus.DesiredUserSessions"
    omit: [FleetErrors, ImageName]
    off: [DisableIMDSV1, EnableDefaultInternetAccess, IdleDisconnectTimeoutInSeconds]
    defaults: {StreamView: APP}
    # Only an elastic fleet has no image to tell it.
    cases: {when: "FleetType != 'ELASTIC'", omit: [Platform]}
  omit: [image_name]
  defaults: {enable_default_internet_access: false, stream_view: APP}
  cases:
    when: "has(_marks.scaled, join('/', ['fleet', Name]))"
    moved: {arguments: [compute_capacity], because: Auto Scaling changes this.}
  code: {words: [fleet], first: [name, display_name, description, fleet_type, instance_type, image_arn]}

aws_appstream_stack:
  list: DescribeStacks
  arn: "{Arn}"
  cloudformation:
    noun: AppStack
    details: ListTagsForResource
    omit: [ApplicationSettings.S3BucketName, StackErrors]
  code: {words: [stack], first: [name, display_name, description]}

aws_appstream_fleet_stack_association:
  part_of: aws_appstream_fleet
  list: ListAssociatedStacks
  id: "{_parent.Name}/{_value}"
  cloudformation:
    type: AWS::AppStream::StackFleetAssociation
    noun: Association
    ref: "{_parent.Name}|{_value}"
    set: {FleetName: _parent.Name, StackName: _value}
  code:
    label: ["{_parent}_{stack_name}"]
    links: {fleet_name: _parent.name, stack_name: aws_appstream_stack.name}

aws_appstream_image_builder:
  list: DescribeImageBuilders
  arn: "{Arn}"
  skip:
    - {when: State == 'DELETING', because: it is being deleted}
    - {when: State == 'FAILED', because: it has failed}
  cloudformation:
    details: ListTagsForResource
    omit: [ImageBuilderErrors, LatestAppstreamAgentVersion, NetworkAccessConfiguration, Platform]
    off: [DisableIMDSV1, EnableDefaultInternetAccess]
  omit: [image_name]
  defaults: {enable_default_internet_access: false}
  code: {words: [builder], first: [name, display_name, description, instance_type, image_arn], holds_data: true}
