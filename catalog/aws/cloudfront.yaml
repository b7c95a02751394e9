aws_cloudfront_distribution:
  global: true
  list: {call: cloudfront:ListDistributions, items: DistributionList.Items}
  id: "{Id}"
  known_as: DomainName
  follows: {aws_acm_certificate: ViewerCertificate.ACMCertificateArn}
  cloudformation: {type: AWS::CloudFront::Distribution}
  settings:
    - secret: [origin.custom_header.value]
      defaults:
        origin.response_completion_timeout: 0
        default_cache_behavior.grpc_config: {enabled: false}
        ordered_cache_behavior.grpc_config: {enabled: false}
    # A cache policy sets these instead.
    - when: DefaultCacheBehavior.CachePolicyId
      defaults: {default_cache_behavior.default_ttl: 0, default_cache_behavior.max_ttl: 0}
  code:
    file: cdn
    label: ["{tags.Name}", "{aliases}", "{comment}"]
    words: [cdn]
    first: [comment, enabled, aliases]
    identifiers: [id, domain_name]
    beside: [hosted_zone_id]
    outputs: [domain_name]

aws_cloudfront_origin_access_control:
  global: true
  list: {call: cloudfront:ListOriginAccessControls, items: OriginAccessControlList.Items}
  id: "{Id}"
  cloudformation: {type: AWS::CloudFront::OriginAccessControl}
  code: {file: cdn, words: [oac], identifiers: [id]}
