aws_appstream_fleet:
  list: {call: appstream:DescribeFleets, items: Fleets}
  id: "{Name}"
  reads: [appstream:DescribeFleets, appstream:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - {when: FleetType == 'ELASTIC', because: the provider has no arguments for an Elastic fleet}
  cloudformation:
    type: AWS::AppStream::Fleet
    name: Name
    details: &tags [{as: Tags, call: appstream:ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}]
    settings:
      - set:
          ComputeCapacity.DesiredInstances: "!MaxSessionsPerInstance && ComputeCapacityStatus.Desired || `null`"
          ComputeCapacity.DesiredSessions: "MaxSessionsPerInstance && ComputeCapacityStatus.DesiredUserSessions"
        ignore: [FleetErrors, ImageName]
        off: [DisableIMDSV1, EnableDefaultInternetAccess, IdleDisconnectTimeoutInSeconds]
        defaults: {StreamView: APP}
      # Only an elastic fleet has no image to tell it.
      - {when: "FleetType != 'ELASTIC'", ignore: [Platform]}
  settings:
    - restated: [image_name]
      defaults: {enable_default_internet_access: false, stream_view: APP}
    - when: "has(_marks.scaled, join('/', ['fleet', Name]))"
      moved: {arguments: [compute_capacity], because: Auto Scaling changes this.}
  code: {file: desktops, words: [fleet], first: [name, display_name, description, fleet_type, instance_type, image_arn]}

aws_appstream_stack:
  list: {call: appstream:DescribeStacks, items: Stacks}
  id: "{Name}"
  reads: [appstream:DescribeStacks, appstream:ListTagsForResource]
  arn: "{Arn}"
  cloudformation:
    type: AWS::AppStream::Stack
    name: Name
    noun: AppStack
    details: *tags
    settings:
      - ignore: [ApplicationSettings.S3BucketName, StackErrors]
  code: {file: desktops, words: [stack], first: [name, display_name, description]}

aws_appstream_fleet_stack_association:
  parent: aws_appstream_fleet
  part: true
  list: {call: appstream:ListAssociatedStacks, with: {FleetName: "{_parent.Name}"}, items: Names}
  id: "{_parent.Name}/{_value}"
  reads: [appstream:ListAssociatedStacks]
  cloudformation:
    type: AWS::AppStream::StackFleetAssociation
    noun: Association
    ref: "{_parent.Name}|{_value}"
    settings:
      - set: {FleetName: _parent.Name, StackName: _value}
    code: {links: {FleetName: _parent.id, StackName: aws_appstream_stack.id}}
  code:
    file: desktops
    label: ["{_parent}_{stack_name}"]
    links: {fleet_name: _parent.name, stack_name: aws_appstream_stack.name}

aws_appstream_image_builder:
  list: {call: appstream:DescribeImageBuilders, items: ImageBuilders}
  id: "{Name}"
  reads: [appstream:DescribeImageBuilders, appstream:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - {when: State == 'DELETING', because: it is being deleted}
    - {when: State == 'FAILED', because: it has failed}
  cloudformation:
    type: AWS::AppStream::ImageBuilder
    name: Name
    details: *tags
    settings:
      - ignore: [ImageBuilderErrors, LatestAppstreamAgentVersion, NetworkAccessConfiguration, Platform]
        off: [DisableIMDSV1, EnableDefaultInternetAccess]
  settings:
    - {restated: [image_name], defaults: {enable_default_internet_access: false}}
  code: {file: desktops, words: [builder], first: [name, display_name, description, instance_type, image_arn], holds_data: true}
