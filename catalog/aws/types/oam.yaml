aws_oam_sink:
  list: {call: oam:ListSinks, items: Items}
  id: "{Arn}"
  reads: [oam:GetSink, oam:ListTagsForResource]
  cloudformation:
    type: AWS::Oam::Sink
    name: Name
    details:
      - &tags {as: Tags, call: oam:ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}
    takes: [Name, Tags]
  code: {file: monitoring}

aws_oam_sink_policy:
  parent: aws_oam_sink
  part: true
  list: {call: oam:GetSinkPolicy, with: {SinkIdentifier: "{_parent.Arn}"}, absent: [ResourceNotFoundException]}
  only: Policy
  id: "{_parent.Arn}"
  reads: [oam:GetSinkPolicy]
  managed: {borrows_arn: true}
  cloudformation: {type: AWS::Oam::Sink, inline: true, takes: [Policy]}
  code: {file: monitoring, first: [sink_identifier]}

aws_oam_link:
  list: {call: oam:ListLinks, items: Items}
  id: "{Arn}"
  reads: [oam:GetLink, oam:ListTagsForResource]
  cloudformation:
    type: AWS::Oam::Link
    details:
      - {as: Link, call: oam:GetLink, with: {Identifier: "{Arn}"}}
      - *tags
    lift: [Link]
    settings:
      - {set: {SinkIdentifier: SinkArn}, ignore: [Id]}
    code: {label: [monitoring_account]}
  code: {file: monitoring, label: [monitoring_account]}
