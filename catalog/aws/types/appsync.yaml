aws_appsync_graphql_api:
  list: {call: appsync:ListGraphqlApis, items: graphqlApis}
  details:
    - as: _Schema
      if: apiType != 'MERGED'
      call: appsync:GetIntrospectionSchema
      with: {apiId: "{apiId}", format: SDL, includeDirectives: true}
      items: decoded(schema)
      absent: [GraphQLSchemaException, NotFoundException]
    - as: _VariableNames
      <<: &variables {call: appsync:GetGraphqlApiEnvironmentVariables, with: {apiId: "{apiId}"}}
      if: apiType != 'MERGED'
      items: "pairs(environmentVariables)[].Key"
  id: "{apiId}"
  reads: [appsync:GetGraphqlApi]
  tags: listed
  known_as: "uris.*"
  cloudformation:
    type: AWS::AppSync::GraphQLApi
    name: Name
    noun: Api
    details:
      - {<<: *variables, as: EnvironmentVariables, if: _VariableNames, items: environmentVariables}
    ref: "{arn}"
    attributes: {ApiId: "{apiId}", GraphQLUrl: "{uris.GRAPHQL}", RealtimeUrl: "{uris.REALTIME}"}
    settings:
      - ignore: [dns, owner, uris, wafWebAclArn]
        off: [LogConfig.ExcludeVerboseContent, QueryDepthLimit, ResolverCountLimit, XrayEnabled]
        defaults: {ApiType: GRAPHQL, IntrospectionConfig: ENABLED, Visibility: GLOBAL}
      - &keys
        when: "like([authenticationType, additionalAuthenticationProviders[].authenticationType][], 'API_KEY')"
        note: its API keys are not imported, because the import id of each is the key itself
  settings:
    - supply: {schema: "{_Schema}"}
    - *keys
    - {when: _VariableNames, note: the provider has no argument for its environment variables}
  code:
    file: api
    words: [appsync, graphql]
    first: [name, authentication_type]
    identifiers: [id, uris.GRAPHQL, uris.REALTIME]
    subpaths: true

aws_appsync_graphql_schema:
  <<: &in_api {parent: aws_appsync_graphql_api, part: true}
  list: {if: _parent._Schema, items: "{apiId: _parent.apiId, definition: _parent._Schema}"}
  id: "{apiId}GraphQLSchema"
  managed: {forms: [{type: aws_appsync_graphql_api, id: "{id}GraphQLSchema"}]}
  cloudformation: {type: AWS::AppSync::GraphQLSchema, only: true, noun: Schema}
  code: {file: api}

aws_appsync_datasource:
  parent: [aws_appsync_graphql_api, aws_appsync_api]
  part: true
  list: {if: _parent.apiType != 'MERGED', call: appsync:ListDataSources, with: &api {apiId: "{_parent.apiId}"}, items: dataSources}
  id: "{_parent.apiId}-{name}"
  reads: [appsync:GetDataSource]
  cloudformation:
    type: AWS::AppSync::DataSource
    name: Name
    details: [&api_id {as: ApiId, items: _parent.apiId}]
    ref: "{dataSourceArn}"
    attributes: {Name: "{name}"}
    settings:
      - off: [DynamoDBConfig.UseCallerCredentials, DynamoDBConfig.Versioned]
        defaults: {MetricsConfig: DISABLED}
    code: {links: {DynamoDBConfig.TableName: aws_dynamodb_table.id}}
  settings:
    - defaults: {"*_config.region": "{_region}"}
    - &metrics {when: metricsConfig == 'ENABLED', note: the provider has no argument for its enhanced metrics}
  code:
    file: api
    words: [data, source]
    first: [api_id, name, type]
    links: {dynamodb_config.table_name: aws_dynamodb_table.name}

aws_appsync_function:
  <<: *in_api
  list: {if: _parent.apiType != 'MERGED', call: appsync:ListFunctions, with: *api, items: functions}
  id: "{_parent.apiId}-{functionId}"
  reads: [appsync:GetFunction]
  cloudformation:
    type: AWS::AppSync::FunctionConfiguration
    name: Name
    noun: Function
    details: [*api_id]
    ref: "{functionArn}"
    attributes: {FunctionId: "{functionId}"}
    settings:
      - off: [MaxBatchSize]
    code: &to_source {links: {DataSourceName: aws_appsync_datasource.Name}}
  code:
    file: api
    first: [api_id, name, data_source]
    identifiers: [function_id]
    links: &source_link {data_source: aws_appsync_datasource.name}

aws_appsync_resolver:
  <<: *in_api
  list:
    each_of:
      if: _parent._Schema
      call: appsync:ListTypes
      with: {<<: *api, format: SDL}
      items: "types[?!like(definition, ['enum *', 'input *', 'interface *', 'scalar *', 'schema *', 'union *'])].name"
    call: appsync:ListResolvers
    with: {<<: *api, typeName: "{_each}"}
    items: resolvers
  id: "{_parent.apiId}-{typeName}-{fieldName}"
  reads: [appsync:GetResolver]
  cloudformation:
    type: AWS::AppSync::Resolver
    details: [*api_id]
    ref: "{resolverArn}"
    settings:
      - off: [MaxBatchSize]
        defaults: {Kind: UNIT, MetricsConfig: DISABLED}
    code: {<<: *to_source, label: ["{TypeName}_{FieldName}"]}
  settings: [*metrics]
  code:
    file: api
    label: ["{type}_{field}"]
    first: [api_id, type, field, kind, data_source]
    links: *source_link
    waits:
      - {for: aws_appsync_graphql_schema, via: [aws_appsync_graphql_api], because: A resolver needs its field.}

aws_appsync_api_cache:
  <<: *in_api
  list: {call: appsync:GetApiCache, with: *api, items: apiCache, absent: [NotFoundException]}
  id: "{_parent.apiId}"
  reads: [appsync:GetApiCache]
  skip:
    - {when: "like(status, ['DELETING', 'FAILED'])", because: "its status is {status}"}
  cloudformation:
    type: AWS::AppSync::ApiCache
    noun: Cache
    details: [*api_id]
    settings:
      - {off: ["*EncryptionEnabled"], defaults: {HealthMetricsConfig: DISABLED}}
  code: {file: api, first: [api_id, type]}

aws_appsync_source_api_association:
  <<: *in_api
  list: {if: _parent.apiType == 'MERGED', call: appsync:ListSourceApiAssociations, with: *api, items: sourceApiAssociationSummaries}
  id: "{mergedApiId},{associationId}"
  reads: [appsync:GetSourceApiAssociation]
  cloudformation:
    type: AWS::AppSync::SourceApiAssociation
    details:
      - as: sourceApiAssociationConfig
        call: appsync:GetSourceApiAssociation
        with: {mergedApiIdentifier: "{mergedApiId}", associationId: "{associationId}"}
        items: sourceApiAssociation.sourceApiAssociationConfig
    ref: "{associationArn}"
    settings:
      - set: {MergedApiIdentifier: mergedApiId, SourceApiIdentifier: sourceApiArn}
    code: {label: ["{_parent}_{SourceApiIdentifier}"]}
  settings:
    - restated: [merged_api_arn, source_api_id]
  code: {file: api, label: ["{_parent}_{source_api_arn}"]}

aws_appsync_domain_name:
  list:
    call: appsync:ListDomainNames
    items: domainNameConfigs
  id: "{domainName}"
  reads: [appsync:GetDomainName]
  known_as: appsyncDomainName
  follows: {aws_acm_certificate: certificateArn}
  cloudformation:
    type: AWS::AppSync::DomainName
    name: DomainName
    attributes: {AppSyncDomainName: "{appsyncDomainName}", HostedZoneId: "{hostedZoneId}"}
    code: {beside: [HostedZoneId]}
  code: {file: api, label: ["{domain_name}"], first: [domain_name], identifiers: [appsync_domain_name], beside: [hosted_zone_id]}

aws_appsync_domain_name_api_association:
  parent: aws_appsync_domain_name
  part: true
  list: {call: appsync:GetApiAssociation, with: {domainName: "{_parent.domainName}"}, items: apiAssociation, absent: [NotFoundException]}
  only: apiId
  id: "{_parent.domainName}"
  reads: [appsync:GetApiAssociation]
  cloudformation:
    type: AWS::AppSync::DomainNameApiAssociation
    noun: Association
    settings:
      - ignore: [deploymentDetail]
    code: {links: {DomainName: _parent.id}}
  code: {file: api, links: {domain_name: _parent.domain_name}}

aws_appsync_api:
  list: {call: appsync:ListApis, items: apis}
  id: "{apiId}"
  reads: [appsync:GetApi, appsync:ListTagsForResource]
  arn: "{apiArn}"
  known_as: "dns.*"
  managed: {id: "{api_id}"}
  cloudformation:
    type: AWS::AppSync::Api
    name: Name
    ref: "{apiArn}"
    attributes: {ApiId: "{apiId}"}
    settings:
      - {ignore: [wafWebAclArn], off: [xrayEnabled]}
  code: {file: api, identifiers: [api_arn, api_id, dns.HTTP, dns.REALTIME], subpaths: true}

aws_appsync_channel_namespace:
  parent: aws_appsync_api
  part: true
  list: {call: appsync:ListChannelNamespaces, with: *api, items: channelNamespaces}
  id: "{_parent.apiId},{name}"
  reads: [appsync:GetChannelNamespace, appsync:ListTagsForResource]
  managed: {id: "{api_id},{name}"}
  cloudformation:
    type: AWS::AppSync::ChannelNamespace
    name: Name
    ref: "{channelNamespaceArn}"
  code:
    file: api
    first: [api_id, name]
    identifiers: [channel_namespace_arn]
    waits:
      - {for: aws_appsync_datasource, via: [aws_appsync_api], because: Its handlers can use only data sources that exist.}
