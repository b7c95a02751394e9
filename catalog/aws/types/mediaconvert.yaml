version: 2
service: mediaconvert
file: media

aws_media_convert_queue:
  list: ListQueues
  skip: {when: Type == 'SYSTEM', because: AWS's default}
  cloudformation:
    details: {call: ListTagsForResource, items: ResourceTags.Tags}
    attributes: [Arn]
    omit: ["*JobsCount", ServiceOverrides, Type]
    defaults: {PricingPlan: ON_DEMAND, Status: ACTIVE}
  code: {words: [queue]}
