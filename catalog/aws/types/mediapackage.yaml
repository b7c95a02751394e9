aws_media_package_channel:
  # The ingest endpoints hold their passwords.
  list: {call: mediapackage:ListChannels, items: "Channels[].merge(@, {HlsIngest: `null`})"}
  id: "{Id}"
  reads: [mediapackage:DescribeChannel]
  tags: listed
  cloudformation:
    type: AWS::MediaPackage::Channel
    name: Id
    noun: PackageChannel
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore: [CreatedAt]
    code: {label: ["{Id}"], links: {"*AccessLogs.LogGroupName": aws_cloudwatch_log_group.id}}
  settings:
    - secret: [hls_ingest.ingest_endpoints.password]
    - {when: EgressAccessLogs.LogGroupName || IngressAccessLogs.LogGroupName, note: the provider has no argument for its access logs}
  code: {file: media, label: ["{channel_id}"], words: [channel], first: [channel_id]}
