version: 2
service: events

aws_cloudwatch_event_bus:
  list: {call: ListEventBuses, items: EventBuses}
  id: "{Name}"
  reads: [DescribeEventBus, ListTagsForResource]
  skip:
    - {when: Name == 'default', because: AWS's default event bus}
    - {when: ManagedBy, because: "{ManagedBy} manages it"}
  cloudformation:
    type: AWS::Events::EventBus
    details:
      - {as: Bus, call: DescribeEventBus, with: {Name: "{Name}"}}
      - &tags {as: Tags, call: ListTagsForResource, with: {ResourceARN: "{Arn}"}, items: Tags}
    lift: [Bus]
    attributes: {Arn: "{Arn}"}
    defaults: {LogConfig: {Level: "OFF"}}
    cases: {when: "like(Name, 'aws.partner/*')", set: {EventSourceName: Name}}

aws_cloudwatch_event_bus_policy:
  companion_of: aws_cloudwatch_event_bus
  list: {when: _parent.Policy, items: "{Statement: [json(_parent.Policy).Statement][]}"}
  reads: [DescribeEventBus]
  managed: {forms: {type: aws_cloudwatch_event_permission, id: "{event_bus_name || 'default'}"}}
  cloudformation:
    type: AWS::Events::EventBusPolicy
    known_as: ["{Statement[0].Sid}", "{_parent.Name}|{Statement[0].Sid}"]
    set: {EventBusName: _parent.Name, StatementId: "Statement[0].Sid"}
    cases:
      # Any other bus holds its policy as a property.
      - {when: _parent.Name != 'default', implied: true}
      - {when: "length(Statement) > `1`", cannot_write: "on the default bus each statement takes a resource of its own, and this policy has several"}
  code: {label: ["{event_bus_name}"], first: [event_bus_name], links: {event_bus_name: _parent.name}}

aws_cloudwatch_event_rule:
  parent: aws_cloudwatch_event_bus
  list: {call: ListRules, with: {EventBusName: "{_parent.Name}"}, items: Rules}
  id: "{_parent.Name}/{Name}"
  reads: [DescribeRule, ListTagsForResource]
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
    known_as: ["{Name}", "{Arn}", "{_parent.Name}|{Name}"]
    name: Name
    details: *tags
    ref: "{Name}"
    attributes: {Arn: "{Arn}"}
    identity: {Arn: "{Arn}"}
    defaults: {EventBusName: default, State: ENABLED}
    code: {links: {EventBusName: _parent.id}}
  defaults: {state: ENABLED, event_bus_name: default}
  code: {links: {event_bus_name: _parent.name}}

aws_cloudwatch_event_target:
  part_of: aws_cloudwatch_event_rule
  list: {call: ListTargetsByRule, with: {Rule: "{_parent.Name}", EventBusName: "{_parent._parent.Name}"}, items: Targets}
  id: "{_parent._parent.Name}/{_parent.Name}/{Id}"
  identity: {event_bus_name: "{_parent._parent.Name}", rule: "{_parent.Name}", target_id: "{Id}"}
  reads: [ListTargetsByRule]
  marks: {used_revision: "[EcsParameters.TaskDefinitionArn, BatchParameters.JobDefinition]"}
  managed:
    id: "{split(event_bus_name || 'default', ':event-bus/')[-1]}/{rule}/{target_id}"
    known_as: *on_default_bus
    borrows_arn: true
  cloudformation:
    in_parent: Targets
    rename: {EcsParameters.PlacementStrategy: EcsParameters.PlacementStrategies, EcsParameters.Tags: EcsParameters.TagList}
    off: [Targets.EcsParameters.Enable*]
  defaults: {event_bus_name: default}
  code:
    label: ["{_parent}_to_{arn}"]
    first: [event_bus_name, rule, target_id, arn]
    links:
      batch_target.job_definition: aws_batch_job_definition.name
      event_bus_name: aws_cloudwatch_event_bus.name
      rule: _parent.name

aws_cloudwatch_event_archive:
  list: {call: ListArchives, items: Archives}
  id: "{ArchiveName}"
  reads: [DescribeArchive]
  skip: {when: State == 'CREATE_FAILED', because: EventBridge could not create it}
  cloudformation:
    type: AWS::Events::Archive
    details: {as: Archive, call: DescribeArchive, with: {ArchiveName: "{ArchiveName}"}}
    lift: [Archive]
    attributes: {Arn: "{Archive.ArchiveArn}"}
    rename: {EventSourceArn: SourceArn}
    omit: [EventCount, SizeBytes]
    off: [RetentionDays]
  code: {holds_data: true}

aws_cloudwatch_event_connection:
  list: {call: ListConnections, items: Connections}
  id: "{Name}"
  reads: [DescribeConnection]
  skip: {when: ConnectionState == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Events::Connection
    details: {as: Connection, call: DescribeConnection, with: {Name: "{Name}"}}
    lift: [Connection]
    attributes: {Arn: "{ConnectionArn}", SecretArn: "{Connection.SecretArn}"}
    cases:
      - {when: AuthorizationType == 'API_KEY', unreadable: [AuthParameters.ApiKeyAuthParameters.ApiKeyValue]}
      - {when: AuthorizationType == 'BASIC', unreadable: [AuthParameters.BasicAuthParameters.Password]}
      - {when: AuthorizationType == 'OAUTH_CLIENT_CREDENTIALS', unreadable: [AuthParameters.OAuthParameters.ClientParameters.ClientSecret]}
    code: {provides: [SecretArn]}
  unreadable:
    - auth_parameters.api_key.value
    - auth_parameters.basic.password
    - auth_parameters.invocation_http_parameters.*.value
    - auth_parameters.oauth.client_parameters.client_secret
    - auth_parameters.oauth.oauth_http_parameters.*.value
  resent_with: [authorization_type, description, invocation_connectivity_parameters, kms_key_identifier]
  code: {provides: [secret_arn]}

aws_cloudwatch_event_api_destination:
  list: {call: ListApiDestinations, items: ApiDestinations}
  id: "{Name}"
  reads: [DescribeApiDestination]
  cloudformation:
    type: AWS::Events::ApiDestination
    details: {as: Destination, call: DescribeApiDestination, with: {Name: "{Name}"}}
    lift: [Destination]
    attributes: {Arn: "{ApiDestinationArn}"}
    defaults: {InvocationRateLimitPerSecond: 300}
  code: {first: [name, description, connection_arn, http_method, invocation_endpoint]}

aws_cloudwatch_event_endpoint:
  list: {call: ListEndpoints, with: {HomeRegion: "{_region}"}, items: Endpoints}
  id: "{Name}"
  reads: [DescribeEndpoint]
  skip: {when: "like(State, ['CREATE_FAILED', 'DELET*'])", because: "its state is {State}"}
  cloudformation:
    type: AWS::Events::Endpoint
    attributes: {Arn: "{Arn}", EndpointId: "{EndpointId}", EndpointUrl: "{EndpointUrl}"}
  code: {identifiers: [endpoint_url]}
