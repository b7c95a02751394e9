aws_api_gateway_account:
  list: {call: apigateway:GetAccount, absent: [NotFoundException]}
  only: cloudwatchRoleArn
  id: "{_account}"
  reads: [apigateway:GetAccount]
  managed: {known_as: [api-gateway-account]}
  cloudformation:
    type: AWS::ApiGateway::Account
    noun: ApiGatewayAccount
    takes: [cloudwatchRoleArn]
  code:
    file: api
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: API Gateway checks that the role may write logs.

aws_api_gateway_api_key:
  list: {call: apigateway:GetApiKeys, with: {limit: 500}, items: items}
  id: "{id}"
  reads: [apigateway:GetApiKey]
  tags: listed
  cloudformation:
    type: AWS::ApiGateway::ApiKey
    name: Name
    settings:
      - {ignore: [StageKeys], unreadable: [Value]}
    code: {identifiers: [id]}
  code: {file: api, words: [api], identifiers: [id]}

aws_api_gateway_usage_plan:
  list: {call: apigateway:GetUsagePlans, items: items}
  id: "{id}"
  reads: [apigateway:GetUsagePlan]
  tags: listed
  cloudformation:
    type: AWS::ApiGateway::UsagePlan
    name: UsagePlanName
    details:
      # The schema leaves a stage's throttles open, so nothing else would spell their members.
      - as: apiStages
        items: >-
          apiStages[].{apiId: apiId, stage: stage, throttle: entries(pairs(throttle)[].{path: Key,
          limits: {BurstLimit: Value.burstLimit, RateLimit: Value.rateLimit}}, 'path', 'limits')}
    settings:
      - {rename: {name: UsagePlanName}, off: [Quota.Offset]}
    code: {links: {ApiStages.Stage: aws_api_gateway_stage.id}}
  code:
    file: api
    words: [usage]
    links: {api_stages.stage: aws_api_gateway_stage.stage_name}

aws_api_gateway_usage_plan_key:
  parent: aws_api_gateway_usage_plan
  part: true
  # The reply has each key's value too.
  list: {call: apigateway:GetUsagePlanKeys, with: {usagePlanId: "{_parent.id}", limit: 500}, items: "items[].{keyId: id, keyType: type}"}
  id: "{_parent.id}/{keyId}"
  reads: [apigateway:GetUsagePlanKey]
  managed: {id: "{usage_plan_id}/{key_id}"}
  cloudformation:
    type: AWS::ApiGateway::UsagePlanKey
    ref: "{keyId}:{_parent.id}"
    settings:
      - set: {UsagePlanId: _parent.id}
    code: {links: {UsagePlanId: _parent.id}}
  settings:
    - secret: [value]
  code: {file: api, label: ["{_parent}_{key_id}"], first: [usage_plan_id, key_id], links: {usage_plan_id: _parent.id}}

aws_api_gateway_client_certificate:
  list: {call: apigateway:GetClientCertificates, items: items}
  id: "{clientCertificateId}"
  reads: [apigateway:GetClientCertificate]
  tags: listed
  cloudformation:
    type: AWS::ApiGateway::ClientCertificate
    settings:
      - ignore: [pemEncodedCertificate]
    code: {label: ["{tags.Name}", "{Description#3}"]}
  code: {file: api, label: ["{tags.Name}", "{description#3}"]}

aws_api_gateway_vpc_link:
  list: {call: apigateway:GetVpcLinks, items: items}
  id: "{id}"
  reads: [apigateway:GetVpcLink]
  tags: listed
  skip:
    - {when: "like(status, ['DELETING', 'FAILED'])", because: "its status is {status}"}
  cloudformation: {type: AWS::ApiGateway::VpcLink, name: Name}
  code: {file: api, words: [vpc], lookup: {by: {name: name}, gives: [id]}}

aws_api_gateway_domain_name:
  list: {call: apigateway:GetDomainNames, items: items}
  id: "{domainName}{domainNameId && join('', ['/', domainNameId]) || ''}"
  reads: [apigateway:GetDomainName]
  tags: listed
  known_as: "[regionalDomainName, distributionDomainName]"
  follows: {aws_acm_certificate: certificateArn}
  skip:
    - when: "!domainNameId && has(_marks.http_api_domain, domainName)"
      because: it is the same domain as an aws_apigatewayv2_domain_name, which can map every kind of API
  managed: {forms: [{type: aws_apigatewayv2_domain_name, whole: true}]}
  cloudformation:
    type: AWS::ApiGateway::DomainName
    name: DomainName
    attributes:
      DistributionDomainName: "{distributionDomainName}"
      DistributionHostedZoneId: "{distributionHostedZoneId}"
      DomainNameArn: "{domainNameArn}"
      RegionalDomainName: "{regionalDomainName}"
      RegionalHostedZoneId: "{regionalHostedZoneId}"
    settings:
      - ignore: ["*ertificateName", mutualTlsAuthentication.truststoreWarnings]
        defaults: {EndpointConfiguration.IpAddressType: ipv4}
      - {when: domainNameId, lacks: "it is private, which takes AWS::ApiGateway::DomainNameV2, a type that the catalogue lacks"}
      - {drift_only: true, defaults: {EndpointConfiguration.Types: [EDGE], RoutingMode: BASE_PATH_MAPPING_ONLY, SecurityPolicy: TLS_1_2}}
    code: {beside: [DistributionHostedZoneId, RegionalHostedZoneId]}
  settings:
    - defaults: {endpoint_configuration.ip_address_type: ipv4, routing_mode: BASE_PATH_MAPPING_ONLY}
  code:
    file: api
    label: ["{domain_name}"]
    first: [domain_name]
    identifiers: [cloudfront_domain_name, domain_name_id, regional_domain_name]
    beside: [cloudfront_zone_id, regional_zone_id]

aws_api_gateway_base_path_mapping:
  parent: aws_api_gateway_domain_name
  part: true
  list:
    call: apigateway:GetBasePathMappings
    with: {domainName: "{_parent.domainName}", domainNameId: "{_parent.domainNameId}"}
    items: items
  id: "{_parent.domainName}/{basePath != '(none)' && basePath || ''}{_parent.domainNameId && join('', ['/', _parent.domainNameId]) || ''}"
  reads: [apigateway:GetBasePathMapping]
  cloudformation:
    type: AWS::ApiGateway::BasePathMapping
    noun: Mapping
    ref: "{_parent.domainName}|{basePath}"
    identifier: {BasePath: "{basePath}"}
    settings:
      - {set: {DomainName: _parent.domainName}, defaults: {BasePath: (none)}}
      - {when: _parent.domainNameId, lacks: "its domain is private, which takes AWS::ApiGateway::BasePathMappingV2, a type that the catalogue lacks"}
    code:
      label: ["{_parent}_{BasePath}", "{_parent}"]
      links: {DomainName: _parent.id, Stage: aws_api_gateway_stage.id}
  code:
    file: api
    label: ["{_parent}_{base_path}", "{_parent}"]
    first: [domain_name, base_path, api_id, stage_name]
    links: {domain_name: _parent.domain_name, stage_name: aws_api_gateway_stage.stage_name}

aws_api_gateway_domain_name_access_association:
  list:
    call: apigateway:GetDomainNameAccessAssociations
    with: {resourceOwner: SELF}
    items: items
  id: "{domainNameAccessAssociationArn}"
  reads: [apigateway:GetDomainNameAccessAssociations, apigateway:GetTags]
  tags: listed
  cloudformation: {type: AWS::ApiGateway::DomainNameAccessAssociation, noun: Access}
  code: {file: api, label: ["{domain_name_arn}_from_{access_association_source}", "{domain_name_arn}"]}
