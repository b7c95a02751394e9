aws_api_gateway_rest_api:
  list: {call: apigateway:GetRestApis, items: items}
  id: "{id}"
  reads: [apigateway:GetResources, apigateway:GetRestApi]
  tags: listed
  cloudformation:
    type: AWS::ApiGateway::RestApi
    name: Name
    noun: Api
    attributes: {RootResourceId: "{rootResourceId}"}
    settings:
      - rename: {apiKeySource: ApiKeySourceType}
        ignore: [Policy, warnings]
        off: [DisableExecuteApiEndpoint]
        defaults: {ApiKeySourceType: HEADER, EndpointConfiguration.IpAddressType: ipv4, SecurityPolicy: TLS_1_0}
      # An OpenAPI body gives the version.
      - {drift_only: true, ignore: [Version], defaults: {EndpointConfiguration.Types: [EDGE]}}
    code: {identifiers: [id]}
  settings:
    - elsewhere: {policy: aws_api_gateway_rest_api_policy}
      defaults:
        api_key_source: HEADER
        disable_execute_api_endpoint: false
        endpoint_configuration.ip_address_type: ipv4
        put_rest_api_mode: overwrite
    - when: "like(securityPolicy, 'SecurityPolicy_*')"
      note: "the provider has no argument for its security policy, {securityPolicy}"
  code:
    file: api
    words: [rest]
    identifiers: [execution_arn, id, root_resource_id]
    subpaths: true
    lookup: {by: {name: name}, gives: [id, arn, execution_arn, root_resource_id]}

aws_api_gateway_rest_api_policy:
  <<: &in_api {parent: aws_api_gateway_rest_api, part: true}
  list: {if: _parent.policy, items: "{policy: _parent.policy}"}
  id: "{_parent.id}"
  reads: [apigateway:GetRestApi]
  managed: {forms: [{type: aws_api_gateway_rest_api, argument: policy}]}
  cloudformation:
    type: AWS::ApiGateway::RestApi
    inline: true
    settings:
      # The reply escapes the policy once more. API Gateway expands `execute-api:/` to the API's own ARN.
      - set:
          Policy: >-
            join('execute-api:/', split(json(join('', ['"', policy, '"'])) || policy,
            join('', ['arn:', _partition, ':execute-api:', _region, ':', _account, ':', _parent.id, '/'])))
  code: {file: api}

aws_api_gateway_resource:
  <<: *in_api
  list:
    <<: &resources {call: apigateway:GetResources, with: {restApiId: "{_parent.id}", embed: [methods], limit: 500}, shared: true}
    items: "items[?parentId].{id: id, parentId: parentId, pathPart: pathPart, path: path}"
  id: &api_and_id "{_parent.id}/{id}"
  reads: [apigateway:GetResource]
  managed: &by_api {id: "{rest_api_id}/{id}"}
  cloudformation:
    type: AWS::ApiGateway::Resource
    details: [&api_id {as: RestApiId, items: _parent.id}]
    ref: "{id}"
    identifier: {ResourceId: "{id}"}
    facts: {path: path}
    settings:
      - ignore: [path]
    code: {links: {ParentId: aws_api_gateway_resource.id}}
  code:
    file: api
    label: ["{_state.path}"]
    first: [rest_api_id, parent_id, path_part]
    links: {parent_id: aws_api_gateway_resource.id}

# The root path is no resource of its own, so methods are listed under the API.
aws_api_gateway_method:
  <<: *in_api
  list:
    <<: *resources
    items: "unwind(items[].{id: id, method: resourceMethods.*}, 'method')[].merge(to_array(method)[0], {resourceId: id})"
  id: "{_parent.id}/{resourceId}/{httpMethod}"
  reads: [apigateway:GetMethod]
  managed: &by_method {id: "{rest_api_id}/{resource_id}/{http_method}"}
  cloudformation:
    type: AWS::ApiGateway::Method
    details: [*api_id]
    ref: "{_parent.id}|{resourceId}|{httpMethod}"
    settings:
      - {ignore: [methodIntegration, MethodResponses], off: [ApiKeyRequired]}
      - {drift_only: true, defaults: {AuthorizationType: NONE}}
    code:
      links:
        AuthorizerId: aws_api_gateway_authorizer.id
        RequestModels.*: aws_api_gateway_model.id
        RequestValidatorId: aws_api_gateway_request_validator.id
        ResourceId: aws_api_gateway_resource.id
  code:
    file: api
    label: ["{resource_id}_{http_method}"]
    first: [rest_api_id, resource_id, http_method]
    links:
      authorizer_id: aws_api_gateway_authorizer.id
      request_models.*: aws_api_gateway_model.name
      request_validator_id: aws_api_gateway_request_validator.id
      resource_id: aws_api_gateway_resource.id

aws_api_gateway_integration:
  <<: &in_method {parent: aws_api_gateway_method, part: true}
  list: {items: _parent.methodIntegration}
  id: "{_parent._parent.id}/{_parent.resourceId}/{_parent.httpMethod}"
  reads: [apigateway:GetIntegration]
  managed: *by_method
  cloudformation:
    <<: &within_method {type: AWS::ApiGateway::Method, inline: true}
    under: Integration
    settings:
      - rename: {httpMethod: IntegrationHttpMethod}
        # By this the deployment finds the method that it must wait for.
        set: {RestApiId: _parent._parent.id}
        ignore: [Integration.IntegrationResponses]
        off: [Integration.tlsConfig.insecureSkipVerification]
        defaults:
          Integration.CacheNamespace: "{_parent.resourceId}"
          Integration.ConnectionType: INTERNET
          Integration.PassthroughBehavior: WHEN_NO_MATCH
          Integration.TimeoutInMillis: 29000
    code: {links: {Integration.ConnectionId: [aws_api_gateway_vpc_link.id, aws_apigatewayv2_vpc_link.id]}}
  settings:
    - defaults: {cache_namespace: "{_parent.resourceId}", passthrough_behavior: WHEN_NO_MATCH, response_transfer_mode: BUFFERED}
  code:
    file: api
    first: [rest_api_id, resource_id, http_method, type, integration_http_method, uri]
    links:
      <<: &method_links {http_method: _parent.http_method, resource_id: aws_api_gateway_resource.id}
      connection_id: [aws_api_gateway_vpc_link.id, aws_apigatewayv2_vpc_link.id]

aws_api_gateway_method_response:
  <<: *in_method
  list: {items: _parent.methodResponses.*}
  id: &response_id "{_parent._parent.id}/{_parent.resourceId}/{_parent.httpMethod}/{statusCode}"
  reads: [apigateway:GetMethodResponse]
  managed: &by_status {id: "{rest_api_id}/{resource_id}/{http_method}/{status_code}"}
  cloudformation:
    <<: *within_method
    under: MethodResponses
    code: {links: {MethodResponses.ResponseModels.*: aws_api_gateway_model.id}}
  code:
    file: api
    label: ["{_parent}_{status_code}"]
    first: &response_first [rest_api_id, resource_id, http_method, status_code]
    links: {<<: *method_links, response_models.*: aws_api_gateway_model.name}

aws_api_gateway_integration_response:
  <<: *in_method
  list: {items: _parent.methodIntegration.integrationResponses.*}
  id: *response_id
  reads: [apigateway:GetIntegrationResponse]
  managed: *by_status
  cloudformation:
    <<: *within_method
    under: Integration.IntegrationResponses
  code:
    file: api
    label: ["{status_code}", "{_parent}"]
    first: *response_first
    links: {<<: *method_links, status_code: aws_api_gateway_method_response.status_code}
    waits:
      - {for: aws_api_gateway_integration, via: [aws_api_gateway_method], because: The method needs its integration first.}

aws_api_gateway_model:
  <<: *in_api
  list: {call: apigateway:GetModels, with: &api {restApiId: "{_parent.id}"}, items: items}
  id: "{_parent.id}/{name}"
  reads: [apigateway:GetModel]
  skip:
    - when: "like(name, ['Empty', 'Error']) && like(description, 'This is a default * schema model')"
      because: API Gateway gives it to every API
  managed: {id: "{rest_api_id}/{name}"}
  cloudformation:
    type: AWS::ApiGateway::Model
    name: Name
    details: [*api_id]
    ref: "{name}"
    settings:
      - ignore: [id]
    code:
      links:
        Schema.**.$ref: "https://apigateway.amazonaws.com/restapis/{aws_api_gateway_rest_api.id}/models/{aws_api_gateway_model.id}"
  code:
    file: api
    first: &named_first [rest_api_id, name]
    # A model that includes another must come after it.
    links:
      schema.**.$ref: "https://apigateway.amazonaws.com/restapis/{aws_api_gateway_rest_api.id}/models/{aws_api_gateway_model.name}"

aws_api_gateway_request_validator:
  <<: *in_api
  list: {call: apigateway:GetRequestValidators, with: *api, items: items}
  id: *api_and_id
  reads: [apigateway:GetRequestValidator]
  managed: *by_api
  cloudformation:
    type: AWS::ApiGateway::RequestValidator
    name: Name
    details: [*api_id]
    ref: "{id}"
    identifier: {RequestValidatorId: "{id}"}
    settings:
      - off: [Validate*]
  code: {file: api, first: *named_first}

aws_api_gateway_authorizer:
  <<: *in_api
  list: {call: apigateway:GetAuthorizers, with: *api, items: items}
  id: *api_and_id
  reads: [apigateway:GetAuthorizer]
  managed: *by_api
  cloudformation:
    type: AWS::ApiGateway::Authorizer
    name: Name
    details: [*api_id]
    ref: "{id}"
    identifier: {AuthorizerId: "{id}"}
    settings:
      - {ignore: ["**.jwksUri"], defaults: {AuthorizerResultTtlInSeconds: 300}}
      - {drift_only: true, defaults: {AuthType: "{type == 'COGNITO_USER_POOLS' && 'cognito_user_pools' || 'custom'}"}}
  settings:
    - {when: jwtConfiguration, note: the provider has no argument for its JWT configuration}
  code: {file: api, first: [rest_api_id, name, type]}

aws_api_gateway_gateway_response:
  <<: *in_api
  list: {call: apigateway:GetGatewayResponses, with: *api, items: "items[?!defaultResponse]"}
  id: "{_parent.id}/{responseType}"
  reads: [apigateway:GetGatewayResponse]
  managed: {id: "{rest_api_id}/{response_type}"}
  cloudformation:
    type: AWS::ApiGateway::GatewayResponse
    details: [*api_id]
    ref: "{_parent.id}:{responseType}"
    settings:
      - ignore: [defaultResponse]
  code: {file: api, label: ["{response_type}"], first: [rest_api_id, response_type, status_code]}

aws_api_gateway_documentation_part:
  <<: *in_api
  list: {call: apigateway:GetDocumentationParts, with: *api, items: items}
  id: *api_and_id
  reads: [apigateway:GetDocumentationPart]
  cloudformation:
    type: AWS::ApiGateway::DocumentationPart
    details: [*api_id]
    ref: "{id}"
    identifier: {DocumentationPartId: "{id}"}
    code: {label: ["{Location.Path|Location.Name|_parent}_{Location.Type}"]}
  code: {file: api, label: ["{location.path|location.name|_parent}_{location.type}"], first: [rest_api_id]}

aws_api_gateway_documentation_version:
  <<: *in_api
  list: {call: apigateway:GetDocumentationVersions, with: *api, items: items}
  id: "{_parent.id}/{version}"
  reads: [apigateway:GetDocumentationVersion]
  cloudformation:
    type: AWS::ApiGateway::DocumentationVersion
    details: [*api_id]
    settings:
      - rename: {version: DocumentationVersion}
    code: {label: ["{_parent}_{DocumentationVersion}"]}
  code:
    file: api
    label: ["{_parent}_{version}"]
    first: [rest_api_id, version]
    waits:
      - for: aws_api_gateway_documentation_part
        via: [aws_api_gateway_rest_api]
        because: A version is a snapshot of the parts that exist.

aws_api_gateway_deployment:
  <<: *in_api
  list: {call: apigateway:GetDeployments, with: {<<: *api, limit: 500}, items: items}
  id: *api_and_id
  reads: [apigateway:GetDeployment]
  skip:
    - {when: "!has(_marks.staged_deployment, id)", because: no stage uses this deployment}
  managed: *by_api
  cloudformation:
    type: AWS::ApiGateway::Deployment
    details: [*api_id]
    ref: "{id}"
    identifier: {DeploymentId: "{id}"}
    settings:
      - ignore: [apiSummary]
    code: {label: ["{_parent}", "{_parent}_{Description#3}"]}
  code:
    file: api
    label: ["{_parent}", "{_parent}_{description#3}"]
    first: [rest_api_id]
    waits:
      - for:
          - aws_api_gateway_gateway_response
          - aws_api_gateway_integration
          - aws_api_gateway_integration_response
          - aws_api_gateway_rest_api_policy
        via: [aws_api_gateway_rest_api]
        because: A deployment is a snapshot of the API, which must be whole by then.

aws_api_gateway_stage:
  <<: *in_api
  list: {call: apigateway:GetStages, with: *api, items: item}
  id: "{_parent.id}/{stageName}"
  reads: [apigateway:GetStage]
  marks: {staged_deployment: "[deploymentId, canarySettings.deploymentId]"}
  managed: {id: "{rest_api_id}/{stage_name}"}
  cloudformation:
    type: AWS::ApiGateway::Stage
    name: StageName
    details: [*api_id]
    ref: "{stageName}"
    facts: {access_log_settings.destination_arn: accessLogSettings.destinationArn}
    settings:
      - rename: {accessLogSettings: AccessLogSetting, canarySettings: CanarySetting}
        ignore: [MethodSettings, webAclArn]
        off: [CacheClusterEnabled, CanarySetting.UseStageCache, TracingEnabled]
      - {when: "!cacheClusterEnabled", defaults: {CacheClusterSize: "0.5"}}
      - {drift_only: true, defaults: {CacheClusterSize: "0.5"}}
    code:
      links:
        CanarySetting.DeploymentId: aws_api_gateway_deployment.id
        ClientCertificateId: aws_api_gateway_client_certificate.id
        DeploymentId: aws_api_gateway_deployment.id
  code:
    file: api
    label: ["{_parent}_{stage_name}"]
    first: [rest_api_id, stage_name, deployment_id]
    links:
      canary_settings.deployment_id: aws_api_gateway_deployment.id
      client_certificate_id: aws_api_gateway_client_certificate.id
      deployment_id: aws_api_gateway_deployment.id
      documentation_version: aws_api_gateway_documentation_version.version
    waits:
      - for: aws_api_gateway_account
        if: {access_log_settings.destination_arn: "arn:*"}
        because: &account_role A stage can log only once the account has a role for that.
    outputs: [invoke_url]

aws_api_gateway_method_settings:
  parent: aws_api_gateway_stage
  part: true
  list: {items: pairs(_parent.methodSettings)}
  id: "{_parent._parent.id}/{_parent.stageName}/{Key}"
  reads: [apigateway:GetStage]
  managed: {id: "{rest_api_id}/{stage_name}/{method_path}"}
  cloudformation:
    type: AWS::ApiGateway::Stage
    inline: true
    facts: {settings.logging_level: Value.loggingLevel}
    takes: [Value]
    lift: [Value]
    under: MethodSettings
    settings:
      - set:
          MethodSettings.HttpMethod: "split(Key, '/')[-1]"
          MethodSettings.ResourcePath: "join('', ['/', join('/', split(Key, '/')[:-1])])"
        off: [MethodSettings.*Enabled, MethodSettings.CacheDataEncrypted]
        defaults:
          MethodSettings.CacheTtlInSeconds: 300
          MethodSettings.requireAuthorizationForCacheControl: true
          MethodSettings.unauthorizedCacheControlHeaderStrategy: SUCCEED_WITH_RESPONSE_HEADER
      # These are the account's limits in most regions.
      - {drift_only: true, defaults: {MethodSettings.ThrottlingBurstLimit: 5000, MethodSettings.ThrottlingRateLimit: 10000}}
  settings:
    - defaults:
        settings.cache_data_encrypted: false
        settings.cache_ttl_in_seconds: 300
        settings.caching_enabled: false
        settings.data_trace_enabled: false
        settings.metrics_enabled: false
        settings.require_authorization_for_cache_control: true
        settings.unauthorized_cache_control_header_strategy: SUCCEED_WITH_RESPONSE_HEADER
  code:
    file: api
    label: ["{_parent}_{method_path}"]
    first: [rest_api_id, stage_name, method_path]
    links: {stage_name: _parent.stage_name}
    waits:
      - {for: aws_api_gateway_account, if: {settings.logging_level: ERROR}, because: *account_role}
      - {for: aws_api_gateway_account, if: {settings.logging_level: INFO}, because: *account_role}
