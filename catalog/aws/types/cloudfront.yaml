aws_cloudfront_distribution:
  global: true
  list: {call: cloudfront:ListDistributions, items: DistributionList.Items}
  id: "{Id}"
  reads: [cloudfront:GetDistribution, cloudfront:ListTagsForResource]
  known_as: DomainName
  follows:
    aws_acm_certificate: ViewerCertificate.ACMCertificateArn
    aws_lambda_function: >-
      [DefaultCacheBehavior, CacheBehaviors.Items][].LambdaFunctionAssociations.Items[].split(LambdaFunctionARN, ':')[6]
    aws_wafv2_web_acl: "like(WebACLId, 'arn:*') && join('/', [split(WebACLId, '/')[3], split(WebACLId, '/')[2], 'CLOUDFRONT'])"
  cloudformation:
    type: AWS::CloudFront::Distribution
    details:
      - {as: Config, call: cloudfront:GetDistributionConfig, with: {Id: "{Id}"}, items: DistributionConfig}
      - {as: Tags, call: cloudfront:ListTagsForResource, with: {Resource: "{ARN}"}, items: Tags.Items}
    takes: [Config, Tags]
    lift: [Config]
    under: DistributionConfig
    attributes: {DomainName: "{DomainName}"}
    settings:
      - rename:
          CacheBehaviors.Items.AllowedMethods.CachedMethods: CacheBehaviors.Items.CachedMethods
          DefaultCacheBehavior.AllowedMethods.CachedMethods: DefaultCacheBehavior.CachedMethods
          IsIPV6Enabled: IPV6Enabled
          Origins.Items.CustomHeaders: Origins.Items.OriginCustomHeaders
          Restrictions.GeoRestriction.Items: Restrictions.GeoRestriction.Locations
        ignore:
          - DistributionConfig.*Behavior*.Trusted*.Enabled
          - DistributionConfig.Logging.Enabled
          - DistributionConfig.ViewerCertificate.Certificate
          - DistributionConfig.ViewerCertificate.CertificateSource
        secret: [DistributionConfig.Origins.OriginCustomHeaders.HeaderValue]
        # Even empty, it is what makes an origin a bucket.
        keep: [DistributionConfig.Origins.S3OriginConfig]
        off: [DistributionConfig.Staging, DistributionConfig.ViewerCertificate.CloudFrontDefaultCertificate]
        defaults:
          DistributionConfig.*Behavior*.GrpcConfig: {Enabled: false}
          DistributionConfig.ConnectionMode: direct
          DistributionConfig.Logging: {Enabled: false}
          DistributionConfig.OriginGroups: {Quantity: 0}
          DistributionConfig.Origins.ConnectionAttempts: 3
          DistributionConfig.Origins.ConnectionTimeout: 10
          DistributionConfig.Origins.OriginShield: {Enabled: false}
      # The schema has these defaults in another order than CloudFront.
      - defaults:
          DistributionConfig.*Behavior*.AllowedMethods: [HEAD, GET]
          DistributionConfig.*Behavior*.CachedMethods: [HEAD, GET]
          DistributionConfig.Origins.CustomOriginConfig.OriginSSLProtocols: [SSLv3, TLSv1]
      - drift_only: true
        defaults: {DistributionConfig.*Behavior*.ForwardedValues.Cookies.Forward: none, DistributionConfig.IPV6Enabled: true}
      # CloudFront's own certificate leaves no choice.
      - {drift_only: true, when: Config.ViewerCertificate.CloudFrontDefaultCertificate, ignore: [DistributionConfig.ViewerCertificate]}
    code:
      label: ["{tags.Name}", "{DistributionConfig.Aliases}", "{DistributionConfig.Comment}"]
      identifiers: [id]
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
  reads: [cloudfront:GetOriginAccessControl]
  cloudformation:
    type: AWS::CloudFront::OriginAccessControl
    under: OriginAccessControlConfig
    code: {label: ["{OriginAccessControlConfig.Name}"], identifiers: [id]}
  code: {file: cdn, words: [oac], identifiers: [id]}

aws_cloudfront_origin_access_identity:
  global: true
  list: {call: cloudfront:ListCloudFrontOriginAccessIdentities, items: CloudFrontOriginAccessIdentityList.Items}
  id: "{Id}"
  reads: [cloudfront:GetCloudFrontOriginAccessIdentity]
  known_as: S3CanonicalUserId
  cloudformation:
    type: AWS::CloudFront::CloudFrontOriginAccessIdentity
    noun: OriginAccessIdentity
    takes: [Comment]
    under: CloudFrontOriginAccessIdentityConfig
    attributes: {S3CanonicalUserId: "{S3CanonicalUserId}"}
    code: {label: ["{CloudFrontOriginAccessIdentityConfig.Comment}"], identifiers: [id, S3CanonicalUserId]}
  code:
    file: cdn
    label: ["{comment}"]
    words: [oai]
    identifiers: [id, iam_arn, cloudfront_access_identity_path, s3_canonical_user_id]

aws_cloudfront_cache_policy:
  global: true
  list: {call: cloudfront:ListCachePolicies, with: &custom {Type: custom}, items: "CachePolicyList.Items[].CachePolicy"}
  id: "{Id}"
  reads: [cloudfront:GetCachePolicy]
  cloudformation:
    type: AWS::CloudFront::CachePolicy
    code: {label: ["{CachePolicyConfig.Name}"]}
  code: {file: cdn, first: [name, comment, min_ttl, default_ttl, max_ttl]}

aws_cloudfront_origin_request_policy:
  global: true
  list: {call: cloudfront:ListOriginRequestPolicies, with: *custom, items: "OriginRequestPolicyList.Items[].OriginRequestPolicy"}
  id: "{Id}"
  reads: [cloudfront:GetOriginRequestPolicy]
  cloudformation:
    type: AWS::CloudFront::OriginRequestPolicy
    code: {label: ["{OriginRequestPolicyConfig.Name}"]}
  code: {file: cdn}

aws_cloudfront_response_headers_policy:
  global: true
  list: {call: cloudfront:ListResponseHeadersPolicies, with: *custom, items: "ResponseHeadersPolicyList.Items[].ResponseHeadersPolicy"}
  id: "{Id}"
  reads: [cloudfront:GetResponseHeadersPolicy]
  cloudformation:
    type: AWS::CloudFront::ResponseHeadersPolicy
    code: {label: ["{ResponseHeadersPolicyConfig.Name}"]}
  code: {file: cdn}

aws_cloudfront_function:
  global: true
  list: {call: cloudfront:ListFunctions, with: {Stage: DEVELOPMENT}, items: FunctionList.Items}
  details:
    - {as: _Draft, call: cloudfront:GetFunction, with: {Name: "{Name}", Stage: DEVELOPMENT}, items: FunctionCode}
    - {as: _Live, call: cloudfront:GetFunction, with: {Name: "{Name}", Stage: LIVE}, items: FunctionCode, absent: [NoSuchFunctionExists]}
  id: "{Name}"
  reads: [cloudfront:DescribeFunction, cloudfront:GetFunction]
  cloudformation:
    type: AWS::CloudFront::Function
    name: Name
    ref: "{FunctionMetadata.FunctionARN}"
    settings:
      - set: {FunctionCode: decoded(_Draft), AutoPublish: _Live != `null`}
        ignore: [FunctionMetadata]
        off: [AutoPublish]
      - &unpublished
        when: _Live && _Live != _Draft
        note: its code is written as in the development stage, which differs from what is published
  settings:
    - {when: "!_Live", supply: {publish: false}}
    - *unpublished
    - to_change: {publish: "Remove it here with any edit of the code, or that edit is not published."}
  code: {file: cdn, first: [name, comment, runtime]}

aws_cloudfront_key_value_store:
  global: true
  list: {call: cloudfront:ListKeyValueStores, items: KeyValueStoreList.Items}
  id: "{Name}"
  reads: [cloudfront:DescribeKeyValueStore]
  known_as: Id
  managed: {id: "{name}"}
  cloudformation:
    type: AWS::CloudFront::KeyValueStore
    name: Name
    attributes: {Arn: "{ARN}"}
  code: {file: cdn, words: [kvs], holds_data: true}

aws_cloudfront_public_key:
  global: true
  list: {call: cloudfront:ListPublicKeys, items: PublicKeyList.Items}
  id: "{Id}"
  reads: [cloudfront:GetPublicKey]
  cloudformation:
    type: AWS::CloudFront::PublicKey
    details:
      - {as: PublicKeyConfig, call: cloudfront:GetPublicKey, with: {Id: "{Id}"}, items: PublicKey.PublicKeyConfig}
    takes: [PublicKeyConfig]
    code: {label: ["{PublicKeyConfig.Name}"], identifiers: [id]}
  settings:
    - restated: [name_prefix]
  code: {file: cdn, identifiers: [id]}

aws_cloudfront_key_group:
  global: true
  list: {call: cloudfront:ListKeyGroups, items: "KeyGroupList.Items[].KeyGroup"}
  id: "{Id}"
  reads: [cloudfront:GetKeyGroup]
  cloudformation:
    type: AWS::CloudFront::KeyGroup
    code: {label: ["{KeyGroupConfig.Name}"], identifiers: [id]}
  code: {file: cdn, identifiers: [id]}

aws_cloudfront_realtime_log_config:
  global: true
  list: {call: cloudfront:ListRealtimeLogConfigs, items: RealtimeLogConfigs.Items}
  id: "{ARN}"
  reads: [cloudfront:GetRealtimeLogConfig]
  cloudformation: {type: AWS::CloudFront::RealtimeLogConfig, name: Name}
  code: {file: cdn}

aws_cloudfront_monitoring_subscription:
  parent: aws_cloudfront_distribution
  part: true
  list: {call: cloudfront:GetMonitoringSubscription, with: {DistributionId: "{_parent.Id}"}, absent: [NoSuchMonitoringSubscription]}
  only: MonitoringSubscription.RealtimeMetricsSubscriptionConfig.RealtimeMetricsSubscriptionStatus == 'Enabled'
  id: "{_parent.Id}"
  reads: [cloudfront:GetMonitoringSubscription]
  cloudformation:
    type: AWS::CloudFront::MonitoringSubscription
    settings:
      - set: {DistributionId: _parent.Id}
  code: {file: cdn}

aws_cloudfront_vpc_origin:
  global: true
  list: {call: cloudfront:ListVpcOrigins, items: VpcOriginList.Items}
  id: "{Id}"
  reads: [cloudfront:GetVpcOrigin, cloudfront:ListTagsForResource]
  skip:
    - {when: AccountId && AccountId != _account, because: "the account {AccountId} shares it"}
  cloudformation:
    type: AWS::CloudFront::VpcOrigin
    details:
      - {as: VpcOriginEndpointConfig, call: cloudfront:GetVpcOrigin, with: {Id: "{Id}"}, items: VpcOrigin.VpcOriginEndpointConfig}
      - {as: Tags, call: cloudfront:ListTagsForResource, with: {Resource: "{Arn}"}, items: Tags.Items}
    takes: [VpcOriginEndpointConfig, Tags]
    attributes: {Arn: "{Arn}"}
    code: {label: ["{VpcOriginEndpointConfig.Name}"], identifiers: [id]}
  code: {file: cdn, label: ["{vpc_origin_endpoint_config.name}"], identifiers: [id]}

aws_cloudfront_continuous_deployment_policy:
  global: true
  list: {call: cloudfront:ListContinuousDeploymentPolicies, items: "ContinuousDeploymentPolicyList.Items[].ContinuousDeploymentPolicy"}
  id: "{Id}"
  reads: [cloudfront:GetContinuousDeploymentPolicy]
  cloudformation:
    type: AWS::CloudFront::ContinuousDeploymentPolicy
    code: {label: ["{ContinuousDeploymentPolicyConfig.StagingDistributionDnsNames}"]}
  code: {file: cdn, label: ["{staging_distribution_dns_names.items}"]}

aws_cloudfront_field_level_encryption_profile:
  global: true
  list: {call: cloudfront:ListFieldLevelEncryptionProfiles, items: FieldLevelEncryptionProfileList.Items}
  id: "{Id}"
  reads: [cloudfront:GetFieldLevelEncryptionProfile]
  cloudformation: &no_field_encryption
    settings:
      - lacks: CloudFormation has no type for field-level encryption
  code: {file: cdn, identifiers: [id]}

aws_cloudfront_field_level_encryption_config:
  global: true
  list: {call: cloudfront:ListFieldLevelEncryptionConfigs, items: FieldLevelEncryptionList.Items}
  id: "{Id}"
  reads: [cloudfront:GetFieldLevelEncryptionConfig]
  cloudformation: *no_field_encryption
  code: {file: cdn, label: ["{comment}", "{content_type_profile_config.content_type_profiles.items.profile_id}"], identifiers: [id]}
