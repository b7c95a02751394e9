aws_cloudwatch_event_bus:
  list: {call: events:ListEventBuses, items: EventBuses}
  id: "{Name}"
  reads: [events:DescribeEventBus, events:ListTagsForResource]
  skip:
    - {when: Name == 'default', because: AWS's default event bus}
    - {when: ManagedBy, because: "{ManagedBy} manages it"}
  cloudformation:
    type: AWS::Events::EventBus
    name: Name
    details:
      - {as: Bus, call: events:DescribeEventBus, with: {Name: "{Name}"}}
      - &tags {as: Tags, call: events:ListTagsForResource, with: {ResourceARN: "{Arn}"}, items: Tags}
    lift: [Bus]
    attributes: {Arn: "{Arn}"}
    settings:
      - defaults: {LogConfig: {Level: "OFF"}}
      - {when: "like(Name, 'aws.partner/*')", set: {EventSourceName: Name}}

aws_cloudwatch_event_bus_policy:
  parent: aws_cloudwatch_event_bus
  companion: true
  list: {if: _parent.Policy, items: "{Statement: [json(_parent.Policy).Statement][]}"}
  id: "{_parent.Name}"
  reads: [events:DescribeEventBus]
  managed: {forms: [{type: aws_cloudwatch_event_permission, id: "{event_bus_name || 'default'}"}]}
  cloudformation:
    type: AWS::Events::EventBusPolicy
    physical_ids: ["{Statement[0].Sid}", "{_parent.Name}|{Statement[0].Sid}"]
    settings:
      - set: {EventBusName: _parent.Name, StatementId: "Statement[0].Sid"}
      # Any other bus holds its policy as a property.
      - {when: _parent.Name != 'default', implied: true}
      - {when: "length(Statement) > `1`", lacks: "on the default bus each statement takes a resource of its own, and this policy has several"}
  code: {label: ["{event_bus_name}"], first: [event_bus_name], links: {event_bus_name: _parent.name}}

aws_cloudwatch_event_rule:
  parent: aws_cloudwatch_event_bus
  list: {call: events:ListRules, with: {EventBusName: "{_parent.Name}"}, items: Rules}
  id: "{_parent.Name}/{Name}"
  reads: [events:DescribeRule, events:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - {when: ManagedBy, because: "{ManagedBy} manages it"}
    - {when: "like(Name, 'aws-controltower-*')", because: Control Tower owns it}
  managed:
    id: "{split(event_bus_name || 'default', ':event-bus/')[-1]}/{name}"
    # An import id need not name the default bus.
    known_as: &on_default_bus ["{like(_id, 'default/*') && join('/', split(_id, '/')[1:])}"]
  cloudformation:
    type: AWS::Events::Rule
    physical_ids: ["{Name}", "{Arn}", "{_parent.Name}|{Name}"]
    name: Name
    details: [*tags]
    ref: "{Name}"
    attributes: {Arn: "{Arn}"}
    identifier: {Arn: "{Arn}"}
    settings:
      - defaults: {EventBusName: default, State: ENABLED}
    code: {links: {EventBusName: _parent.id}}
  settings:
    - defaults: {state: ENABLED, event_bus_name: default}
  code: {links: {event_bus_name: _parent.name}}

aws_cloudwatch_event_target:
  parent: aws_cloudwatch_event_rule
  part: true
  list: {call: events:ListTargetsByRule, with: {Rule: "{_parent.Name}", EventBusName: "{_parent._parent.Name}"}, items: Targets}
  id: "{_parent._parent.Name}/{_parent.Name}/{Id}"
  identity: {event_bus_name: "{_parent._parent.Name}", rule: "{_parent.Name}", target_id: "{Id}"}
  reads: [events:ListTargetsByRule]
  marks: {used_revision: "[EcsParameters.TaskDefinitionArn, BatchParameters.JobDefinition]"}
  managed:
    id: "{split(event_bus_name || 'default', ':event-bus/')[-1]}/{rule}/{target_id}"
    known_as: *on_default_bus
    borrows_arn: true
  cloudformation:
    type: AWS::Events::Rule
    inline: true
    under: Targets
    settings:
      - rename: {EcsParameters.PlacementStrategy: EcsParameters.PlacementStrategies, EcsParameters.Tags: EcsParameters.TagList}
        off: [Targets.EcsParameters.Enable*]
  settings:
    - defaults: {event_bus_name: default}
  code:
    label: ["{_parent}_to_{arn}"]
    first: [event_bus_name, rule, target_id, arn]
    links:
      batch_target.job_definition: aws_batch_job_definition.name
      event_bus_name: aws_cloudwatch_event_bus.name
      rule: _parent.name

aws_cloudwatch_event_archive:
  list: {call: events:ListArchives, items: Archives}
  id: "{ArchiveName}"
  reads: [events:DescribeArchive]
  skip:
    - {when: State == 'CREATE_FAILED', because: EventBridge could not create it}
  cloudformation:
    type: AWS::Events::Archive
    name: ArchiveName
    details:
      - {as: Archive, call: events:DescribeArchive, with: {ArchiveName: "{ArchiveName}"}}
    lift: [Archive]
    attributes: {Arn: "{Archive.ArchiveArn}"}
    settings:
      - {rename: {EventSourceArn: SourceArn}, ignore: [EventCount, SizeBytes], off: [RetentionDays]}
  code: {holds_data: true}

aws_cloudwatch_event_connection:
  list: {call: events:ListConnections, items: Connections}
  id: "{Name}"
  reads: [events:DescribeConnection]
  skip:
    - {when: ConnectionState == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Events::Connection
    name: Name
    details:
      - {as: Connection, call: events:DescribeConnection, with: {Name: "{Name}"}}
    lift: [Connection]
    attributes: {Arn: "{ConnectionArn}", SecretArn: "{Connection.SecretArn}"}
    settings:
      - {when: AuthorizationType == 'API_KEY', unreadable: [AuthParameters.ApiKeyAuthParameters.ApiKeyValue]}
      - {when: AuthorizationType == 'BASIC', unreadable: [AuthParameters.BasicAuthParameters.Password]}
      - {when: AuthorizationType == 'OAUTH_CLIENT_CREDENTIALS', unreadable: [AuthParameters.OAuthParameters.ClientParameters.ClientSecret]}
    code: {provides: [SecretArn]}
  settings:
    - unreadable:
        - auth_parameters.api_key.value
        - auth_parameters.basic.password
        - auth_parameters.invocation_http_parameters.*.value
        - auth_parameters.oauth.client_parameters.client_secret
        - auth_parameters.oauth.oauth_http_parameters.*.value
      resent_with: [authorization_type, description, invocation_connectivity_parameters, kms_key_identifier]
  code: {provides: [secret_arn]}

aws_cloudwatch_event_api_destination:
  list: {call: events:ListApiDestinations, items: ApiDestinations}
  id: "{Name}"
  reads: [events:DescribeApiDestination]
  cloudformation:
    type: AWS::Events::ApiDestination
    name: Name
    details:
      - {as: Destination, call: events:DescribeApiDestination, with: {Name: "{Name}"}}
    lift: [Destination]
    attributes: {Arn: "{ApiDestinationArn}"}
    settings:
      - defaults: {InvocationRateLimitPerSecond: 300}
  code: {first: [name, description, connection_arn, http_method, invocation_endpoint]}

aws_cloudwatch_event_endpoint:
  list: {call: events:ListEndpoints, with: {HomeRegion: "{_region}"}, items: Endpoints}
  id: "{Name}"
  reads: [events:DescribeEndpoint]
  skip:
    - {when: "like(State, ['CREATE_FAILED', 'DELET*'])", because: "its state is {State}"}
  cloudformation:
    type: AWS::Events::Endpoint
    name: Name
    attributes: {Arn: "{Arn}", EndpointId: "{EndpointId}", EndpointUrl: "{EndpointUrl}"}
  code: {identifiers: [endpoint_url]}
