version: 2
service: oam
file: monitoring

aws_oam_sink:
  list: ListSinks
  cloudformation:
    details: ListTagsForResource
    takes: [Name, Tags]

aws_oam_sink_policy:
  part_of: aws_oam_sink
  list: {call: GetSinkPolicy, with: {SinkIdentifier: "{_parent.Arn}"}, absent: [ResourceNotFoundException]}
  only: Policy
  managed: {arn: borrowed}
  cloudformation: {in_parent: true, takes: [Policy]}
  code: {first: [sink_identifier]}

aws_oam_link:
  list: ListLinks
  cloudformation:
    details: [{call: GetLink, with: {Identifier: "{Arn}"}}, ListTagsForResource]
    set: {SinkIdentifier: SinkArn}
    omit: [Id]
  code: {label: [monitoring_account]}
