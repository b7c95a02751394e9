version: 2
service: apigatewayv2
file: api

aws_apigatewayv2_api:
  list: {call: GetApis, items: Items}
  id: "{ApiId}"
  reads: [GetApi]
  tags: listed
  cloudformation:
    type: AWS::ApiGatewayV2::Api
    attributes: {ApiEndpoint: "{ApiEndpoint}"}
    omit: [ApiGatewayManaged, ImportInfo, Warnings]
    off: [CorsConfiguration.AllowCredentials, CorsConfiguration.MaxAge, Disable*]
    defaults:
      ApiKeySelectionExpression: $request.header.x-api-key
      IpAddressType: ipv4
      RouteSelectionExpression: $request.method $request.path
    # An OpenAPI body gives the version.
    cases: {drift_only: true, omit: [Version]}
    code: {identifiers: [id]}
  defaults: {ip_address_type: ipv4}
  code:
    first: [name, description, protocol_type]
    identifiers: [api_endpoint, execution_arn, id]
    subpaths: true
    outputs: [api_endpoint]

aws_apigatewayv2_authorizer:
  part_of: aws_apigatewayv2_api
  list: {call: GetAuthorizers, with: &api {ApiId: "{_parent.ApiId}"}, items: Items}
  id: "{_parent.ApiId}/{AuthorizerId}"
  reads: [GetAuthorizer]
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Authorizer
    details: &api_id {as: ApiId, items: _parent.ApiId}
    ref: "{AuthorizerId}"
    identity: {AuthorizerId: "{AuthorizerId}"}
    off: [EnableSimpleResponses]
    cases: {drift_only: true, defaults: {AuthorizerResultTtlInSeconds: 300}}
  cases:
    - {when: AuthorizerType == 'JWT' || _parent.ProtocolType == 'WEBSOCKET', defaults: {authorizer_result_ttl_in_seconds: 0}}
  code: {first: [api_id, name, authorizer_type]}

aws_apigatewayv2_integration:
  part_of: aws_apigatewayv2_api
  list: {call: GetIntegrations, with: *api, items: Items}
  id: "{_parent.ApiId}/{IntegrationId}"
  reads: [GetIntegration]
  skip:
    - &quick_create {when: ApiGatewayManaged, because: "API Gateway made it from the API's `target` and manages it, so it cannot be imported"}
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Integration
    details:
      - *api_id
      - as: ResponseParameters
        items: >-
          entries(pairs(ResponseParameters)[].{status: Key,
          mappings: {ResponseParameters: pairs(Value)[].{Destination: Key, Source: Value}}}, 'status', 'mappings')
    ref: "{IntegrationId}"
    identity: {IntegrationId: "{IntegrationId}"}
    omit: [ApiGatewayManaged, IntegrationResponseSelectionExpression]
    defaults:
      ConnectionType: INTERNET
      PassthroughBehavior: WHEN_NO_MATCH
      TimeoutInMillis: &timeout "{_parent.ProtocolType == 'HTTP' && `30000` || `29000`}"
    cases:
      - {drift_only: true, defaults: {PayloadFormatVersion: "1.0"}}
      - {drift_only: true, when: IntegrationType == 'AWS_PROXY', defaults: {IntegrationMethod: POST}}
    code: {links: {ConnectionId: aws_apigatewayv2_vpc_link.id}}
  defaults: {passthrough_behavior: WHEN_NO_MATCH, timeout_milliseconds: *timeout}
  code:
    label: ["{integration_subtype|integration_uri|integration_type}"]
    first: [api_id, description, integration_type, integration_subtype, integration_method, integration_uri]
    links: {connection_id: aws_apigatewayv2_vpc_link.id}

aws_apigatewayv2_integration_response:
  part_of: aws_apigatewayv2_integration
  list:
    when: &websocket _parent._parent.ProtocolType == 'WEBSOCKET'
    call: GetIntegrationResponses
    with: {ApiId: "{_parent._parent.ApiId}", IntegrationId: "{_parent.IntegrationId}"}
    items: Items
  id: "{_parent._parent.ApiId}/{_parent.IntegrationId}/{IntegrationResponseId}"
  reads: [GetIntegrationResponse]
  managed: {id: "{api_id}/{integration_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::IntegrationResponse
    ref: "{IntegrationResponseId}"
    identity: {IntegrationResponseId: "{IntegrationResponseId}"}
    set: {ApiId: _parent._parent.ApiId, IntegrationId: _parent.IntegrationId}
    code: {links: {IntegrationId: _parent.id}}
  cases: &response_parameters {when: ResponseParameters, note: the provider has no argument for its response parameters}
  code:
    label: ["{_parent}_{integration_response_key}"]
    first: [api_id, integration_id]
    links: {integration_id: _parent.id}

aws_apigatewayv2_model:
  part_of: aws_apigatewayv2_api
  list: {when: _parent.ProtocolType == 'WEBSOCKET', call: GetModels, with: *api, items: Items}
  id: "{_parent.ApiId}/{ModelId}"
  reads: [GetModel]
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Model
    details: *api_id
    ref: "{ModelId}"
    identity: {ModelId: "{ModelId}"}
  code: {first: [api_id, name]}

aws_apigatewayv2_route:
  part_of: aws_apigatewayv2_api
  list: {call: GetRoutes, with: *api, items: Items}
  id: "{_parent.ApiId}/{RouteId}"
  reads: [GetRoute]
  skip: *quick_create
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Route
    details: *api_id
    ref: "{RouteId}"
    identity: {RouteId: "{RouteId}"}
    omit: [ApiGatewayManaged]
    off: [ApiKeyRequired]
    defaults: {AuthorizationType: NONE}
    code:
      links:
        AuthorizerId: aws_apigatewayv2_authorizer.id
        Target: &integration "integrations/{aws_apigatewayv2_integration.id}"
  code:
    label: ["{route_key}"]
    first: [api_id, route_key, target]
    links:
      authorizer_id: aws_apigatewayv2_authorizer.id
      request_models.*: aws_apigatewayv2_model.name
      target: *integration
    waits: {for: aws_apigatewayv2_model, via: [aws_apigatewayv2_api], because: A route can name only models that exist.}

aws_apigatewayv2_route_response:
  part_of: aws_apigatewayv2_route
  list:
    when: *websocket
    call: GetRouteResponses
    with: {ApiId: "{_parent._parent.ApiId}", RouteId: "{_parent.RouteId}"}
    items: Items
  id: "{_parent._parent.ApiId}/{_parent.RouteId}/{RouteResponseId}"
  reads: [GetRouteResponse]
  managed: {id: "{api_id}/{route_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::RouteResponse
    ref: "{RouteResponseId}"
    identity: {RouteResponseId: "{RouteResponseId}"}
    set: {ApiId: _parent._parent.ApiId, RouteId: _parent.RouteId}
    code: {links: {RouteId: _parent.id}}
  cases: *response_parameters
  code:
    first: [api_id, route_id]
    links: {response_models.*: aws_apigatewayv2_model.name, route_id: _parent.id}

aws_apigatewayv2_deployment:
  part_of: aws_apigatewayv2_api
  list: {call: GetDeployments, with: *api, items: "Items[?!AutoDeployed]"}
  id: "{_parent.ApiId}/{DeploymentId}"
  reads: [GetDeployment]
  skip: {when: "!has(_marks.staged_v2_deployment, DeploymentId)", because: no stage uses this deployment}
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Deployment
    details: *api_id
    ref: "{DeploymentId}"
    identity: {DeploymentId: "{DeploymentId}"}
    omit: [AutoDeployed]
  code:
    label: ["{_parent}", "{_parent}_{description#3}"]
    first: [api_id]
    waits:
      for: [aws_apigatewayv2_integration_response, aws_apigatewayv2_route, aws_apigatewayv2_route_response]
      via: [aws_apigatewayv2_api]
      because: A deployment is a snapshot of the API, which must be whole by then.

aws_apigatewayv2_stage:
  part_of: aws_apigatewayv2_api
  list: {call: GetStages, with: *api, items: Items}
  id: "{_parent.ApiId}/{StageName}"
  reads: [GetApi, GetStage]
  skip: *quick_create
  marks: {staged_v2_deployment: "!AutoDeploy && DeploymentId"}
  managed: {id: "{api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGatewayV2::Stage
    details: *api_id
    ref: "{StageName}"
    facts: {route_settings.route_key: "pairs(RouteSettings)[].Key"}
    omit: [ApiGatewayManaged]
    off: [AutoDeploy, DefaultRouteSettings.*Enabled]
    defaults: {DefaultRouteSettings.LoggingLevel: "OFF"}
    cases: {when: AutoDeploy, omit: [DeploymentId]}
    code:
      links: {ClientCertificateId: aws_api_gateway_client_certificate.id, DeploymentId: aws_apigatewayv2_deployment.id}
  defaults: {default_route_settings.logging_level: "OFF"}
  cases: {when: AutoDeploy, omit: [deployment_id]}
  code:
    label: ["{_parent}_{name}"]
    first: [api_id, name, auto_deploy, deployment_id]
    links: {client_certificate_id: aws_api_gateway_client_certificate.id, deployment_id: aws_apigatewayv2_deployment.id}
    waits:
      for: aws_apigatewayv2_route
      via: [aws_apigatewayv2_api]
      if: {route_settings.route_key: "*"}
      because: A stage takes settings only for routes that exist.
    outputs: [invoke_url]

aws_apigatewayv2_vpc_link:
  list: {call: GetVpcLinks, items: Items}
  id: "{VpcLinkId}"
  reads: [GetVpcLink]
  tags: listed
  skip: {when: "like(VpcLinkStatus, ['DELETING', 'FAILED'])", because: "its status is {VpcLinkStatus}"}
  cloudformation:
    type: AWS::ApiGatewayV2::VpcLink
    omit: [VpcLinkVersion]
  code: {words: [vpc]}

aws_apigatewayv2_domain_name:
  list: {call: GetDomainNames, items: Items}
  # Both versions of the API list every public domain. The provider takes only these in this one.
  only: "DomainNameConfigurations[].[EndpointType, SecurityPolicy] == [['REGIONAL', 'TLS_1_2']]"
  id: "{DomainName}"
  reads: [GetDomainName]
  tags: listed
  known_as: DomainNameConfigurations[].ApiGatewayDomainName
  marks: {http_api_domain: DomainName}
  managed: {forms: {type: aws_api_gateway_domain_name, whole: true}}
  cloudformation:
    type: AWS::ApiGatewayV2::DomainName
    name: DomainName
    attributes:
      DomainNameArn: "{DomainNameArn}"
      RegionalDomainName: "{DomainNameConfigurations[0].ApiGatewayDomainName}"
      RegionalHostedZoneId: "{DomainNameConfigurations[0].HostedZoneId}"
    omit:
      - ApiMappingSelectionExpression
      - DomainNameConfigurations.HostedZoneId
      - MutualTlsAuthentication.TruststoreWarnings
    defaults: {DomainNameConfigurations.IpAddressType: ipv4}
    cases:
      drift_only: true
      defaults: {DomainNameConfigurations.EndpointType: REGIONAL, DomainNameConfigurations.SecurityPolicy: TLS_1_2, RoutingMode: API_MAPPING_ONLY}
    code: {beside: [RegionalHostedZoneId]}
  defaults: {domain_name_configuration.ip_address_type: ipv4, routing_mode: API_MAPPING_ONLY}
  code:
    label: ["{domain_name}"]
    first: [domain_name]
    identifiers: [domain_name_configuration.0.target_domain_name]
    beside: [domain_name_configuration.0.hosted_zone_id]

aws_apigatewayv2_api_mapping:
  part_of: aws_apigatewayv2_domain_name
  list: {call: GetApiMappings, with: {DomainName: "{_parent.DomainName}"}, items: Items}
  details: {as: DomainName, items: _parent.DomainName}
  id: "{ApiMappingId}/{DomainName}"
  reads: [GetApiMapping]
  managed:
    id: "{id}/{domain_name}"
    known_as: ["{DomainName}/{ApiMappingKey || ''}"]
    forms: {type: aws_api_gateway_base_path_mapping}
  cloudformation:
    type: AWS::ApiGatewayV2::ApiMapping
    noun: Mapping
    ref: "{ApiMappingId}"
    identity: {ApiMappingId: "{ApiMappingId}"}
    known_as: ["{DomainName}|{ApiMappingKey || '(none)'}"]
    code: {links: {DomainName: _parent.id, Stage: [aws_api_gateway_stage.id, aws_apigatewayv2_stage.id]}}
  code:
    label: ["{_parent}_{api_mapping_key}", "{_parent}"]
    first: [domain_name, api_mapping_key, api_id, stage]
    links: {domain_name: _parent.domain_name, stage: [aws_api_gateway_stage.stage_name, aws_apigatewayv2_stage.name]}

aws_apigatewayv2_routing_rule:
  part_of: [aws_api_gateway_domain_name, aws_apigatewayv2_domain_name]
  list:
    when: "like([_parent.RoutingMode, _parent.routingMode], 'ROUTING_RULE_*')"
    call: ListRoutingRules
    with: {DomainName: "{_parent.DomainName || _parent.domainName}", DomainNameId: "{_parent.domainNameId}"}
    items: RoutingRules
  id: "{RoutingRuleArn}"
  reads: [GetRoutingRule]
  managed: {id: "{routing_rule_arn}"}
  cloudformation:
    type: AWS::ApiGatewayV2::RoutingRule
    set: {DomainNameArn: _parent.DomainNameArn || _parent.domainNameArn}
    off: [Actions.InvokeApi.StripBasePath]
    code: {links: {Actions.InvokeApi.Stage: aws_api_gateway_stage.id}}
  code:
    label: ["{_parent}_{priority}"]
    first: [domain_name, priority]
    links: {action.invoke_api.stage: aws_api_gateway_stage.stage_name, domain_name: _parent.domain_name}
