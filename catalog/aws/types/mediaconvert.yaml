version: 2
service: mediaconvert
file: media

aws_media_convert_queue:
  list: {call: ListQueues, items: Queues}
  id: "{Name}"
  reads: [GetQueue, ListTagsForResource]
  skip: {when: Type == 'SYSTEM', because: AWS's default}
  cloudformation:
    type: AWS::MediaConvert::Queue
    details: {as: Tags, call: ListTagsForResource, with: {Arn: "{Arn}"}, items: ResourceTags.Tags}
    attributes: {Arn: "{Arn}"}
    omit: ["*JobsCount", ServiceOverrides, Type]
    defaults: {PricingPlan: ON_DEMAND, Status: ACTIVE}
  code: {words: [queue]}
