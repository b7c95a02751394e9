aws_media_convert_queue:
  list: {call: mediaconvert:ListQueues, items: Queues}
  id: "{Name}"
  reads: [mediaconvert:GetQueue, mediaconvert:ListTagsForResource]
  skip:
    - {when: Type == 'SYSTEM', because: AWS's default}
  cloudformation:
    type: AWS::MediaConvert::Queue
    name: Name
    details:
      - {as: Tags, call: mediaconvert:ListTagsForResource, with: {Arn: "{Arn}"}, items: ResourceTags.Tags}
    attributes: {Arn: "{Arn}"}
    settings:
      - ignore: ["*JobsCount", ServiceOverrides, Type]
        defaults: {PricingPlan: ON_DEMAND, Status: ACTIVE}
  code: {file: media, words: [queue]}
