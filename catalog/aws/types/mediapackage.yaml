version: 2
service: mediapackage
file: media

aws_media_package_channel:
  # The ingest endpoints hold their passwords.
  list: {call: ListChannels, items: "Channels[].merge(@, {HlsIngest: `null`})"}
  id: "{Id}"
  tags: listed
  cloudformation:
    name: Id
    noun: PackageChannel
    attributes: {Arn: "{Arn}"}
    omit: [CreatedAt]
    code: {label: ["{Id}"], links: {"*AccessLogs.LogGroupName": aws_cloudwatch_log_group.id}}
  secret: [hls_ingest.ingest_endpoints.password]
  cases:
    - {when: EgressAccessLogs.LogGroupName || IngressAccessLogs.LogGroupName, note: the provider has no argument for its access logs}
  code: {label: ["{channel_id}"], words: [channel], first: [channel_id]}
