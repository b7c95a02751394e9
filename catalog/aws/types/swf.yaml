aws_swf_domain:
  list: {call: swf:ListDomains, with: {registrationStatus: REGISTERED}, items: domainInfos}
  id: "{name}"
  reads: [swf:DescribeDomain, swf:ListTagsForResource]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for an SWF domain
  # Destroying one deprecates it, and its name stays taken.
  code: {file: workflows, words: [swf, domain], holds_data: true}
