version: 2
service: oam
file: monitoring

aws_oam_sink:
  list: {call: ListSinks, items: Items}
  id: "{Arn}"
  reads: [GetSink, ListTagsForResource]
  cloudformation:
    type: AWS::Oam::Sink
    details: &tags {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}
    takes: [Name, Tags]

aws_oam_sink_policy:
  part_of: aws_oam_sink
  list: {call: GetSinkPolicy, with: {SinkIdentifier: "{_parent.Arn}"}, absent: [ResourceNotFoundException]}
  only: Policy
  reads: [GetSinkPolicy]
  managed: {borrows_arn: true}
  cloudformation: {in_parent: true, takes: [Policy]}
  code: {first: [sink_identifier]}

aws_oam_link:
  list: {call: ListLinks, items: Items}
  id: "{Arn}"
  reads: [GetLink, ListTagsForResource]
  cloudformation:
    type: AWS::Oam::Link
    details:
      - {as: Link, call: GetLink, with: {Identifier: "{Arn}"}}
      - *tags
    lift: [Link]
    set: {SinkIdentifier: SinkArn}
    omit: [Id]
  code: {label: [monitoring_account]}
