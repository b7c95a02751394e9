aws_medialive_channel:
  list: {call: medialive:ListChannels, items: Channels}
  id: "{Id}"
  reads: [medialive:DescribeChannel, medialive:ListTagsForResource]
  tags: listed
  skip:
    - &deleted {when: "like(State, 'DELET*')", because: it is being deleted}
    - {when: State == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::MediaLive::Channel
    name: Name
    details:
      - {as: EncoderSettings, call: medialive:DescribeChannel, with: {ChannelId: "{Id}"}, items: EncoderSettings}
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore:
          - ChannelEngineVersion.ExpirationDate
          - EgressEndpoints
          - LinkedChannelSettings.PrimaryChannelSettings.FollowingChannelArns
          - Maintenance.MaintenanceDeadline
          - Maintenance.MaintenanceScheduledDate
          - PipelinesRunningCount
          - UsedChannelEngineVersions
          - Vpc.AvailabilityZones
          - Vpc.NetworkInterfaceIds
        secret: [Destinations.Settings.StreamName]
        defaults: {LogLevel: DISABLED}
    code:
      links:
        Destinations.MediaPackageSettings.ChannelId: aws_media_package_channel.id
        InputAttachments.AutomaticInputFailoverSettings.SecondaryInputId: aws_medialive_input.id
        InputAttachments.InputId: aws_medialive_input.id
  settings:
    # An RTMP destination's stream name is the key that lets one broadcast there.
    - {secret: [destinations.settings.stream_name], defaults: {log_level: DISABLED}}
  code:
    file: media
    words: [channel]
    first: [name, channel_class, role_arn]
    links:
      destinations.media_package_settings.channel_id: aws_media_package_channel.channel_id
      input_attachments.automatic_input_failover_settings.secondary_input_id: aws_medialive_input.id
      input_attachments.input_id: aws_medialive_input.id

aws_medialive_input:
  list: {call: medialive:ListInputs, items: Inputs}
  id: "{Id}"
  reads: [medialive:DescribeInput, medialive:ListTagsForResource]
  tags: listed
  skip: [*deleted]
  cloudformation:
    type: AWS::MediaLive::Input
    name: Name
    attributes: {Arn: "{Arn}"}
    settings:
      - {rename: {SecurityGroups: InputSecurityGroups}, defaults: {InputNetworkLocation: AWS}}
      - when: Type == 'RTMP_PUSH'
        set: {Destinations: "Destinations[?Url].{StreamName: join('/', split(Url, '/')[3:])}"}
        secret: [Destinations.StreamName]
      - &in_vpc {when: "Destinations[?Vpc]", note: "AWS does not return its subnets and security groups, so a rebuilt one would be outside the VPC"}
    code: {links: {InputSecurityGroups: aws_medialive_input_security_group.id}}
  settings:
    - {when: Type == 'RTMP_PUSH', note: "the provider does not read its stream names, which a rebuilt one needs"}
    - *in_vpc
  code:
    file: media
    words: [input]
    links:
      input_security_groups: aws_medialive_input_security_group.id
      sources.password_param: aws_ssm_parameter.name

aws_medialive_input_security_group:
  list: {call: medialive:ListInputSecurityGroups, items: InputSecurityGroups}
  id: "{Id}"
  reads: [medialive:DescribeInputSecurityGroup, medialive:ListTagsForResource]
  tags: listed
  skip: [*deleted]
  cloudformation:
    type: AWS::MediaLive::InputSecurityGroup
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore: [Channels]
    code: {label: ["{tags.Name}", "from_{WhitelistRules.Cidr}"]}
  code: {file: media, label: ["{tags.Name}", "from_{whitelist_rules.cidr}"]}
