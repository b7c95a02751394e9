aws_schemas_registry:
  list: {call: schemas:ListRegistries, with: {Scope: LOCAL}, items: Registries}
  id: "{RegistryName}"
  reads: [schemas:DescribeRegistry, schemas:ListTagsForResource]
  tags: listed
  skip:
    - {when: "like(RegistryName, ['aws.*', 'discovered-schemas'])", because: EventBridge fills it}
    - {when: RegistryName == 'lambda-testevent-schemas', because: the Lambda console keeps its test events in it}
  cloudformation:
    type: AWS::EventSchemas::Registry
    name: RegistryName
    details:
      - {as: Description, call: schemas:DescribeRegistry, with: {RegistryName: "{RegistryName}"}, items: Description}
    ref: "{RegistryArn}"
    attributes: {RegistryName: "{RegistryName}"}
  code: {file: events}

aws_schemas_schema:
  <<: &in_registry {parent: aws_schemas_registry, part: true}
  list: {call: schemas:ListSchemas, with: &registry {RegistryName: "{_parent.RegistryName}"}, items: Schemas}
  id: "{SchemaName}/{_parent.RegistryName}"
  reads: [schemas:DescribeSchema, schemas:ListTagsForResource]
  cloudformation:
    type: AWS::EventSchemas::Schema
    name: SchemaName
    details:
      - {as: Schema, call: schemas:DescribeSchema, with: {<<: *registry, SchemaName: "{SchemaName}"}}
    lift: [Schema]
    ref: "{SchemaArn}"
    settings:
      - {set: &registry_name {RegistryName: _parent.RegistryName}, ignore: [VersionCount]}
    code: &to_registry {links: {RegistryName: aws_schemas_registry.RegistryName}}
  code: {file: events, first: [name, registry_name, description, type], links: {registry_name: _parent.name}}

aws_schemas_registry_policy:
  <<: *in_registry
  list: {call: schemas:GetResourcePolicy, with: *registry, absent: [NotFoundException]}
  only: Policy
  id: "{_parent.RegistryName}"
  reads: [schemas:GetResourcePolicy]
  cloudformation:
    type: AWS::EventSchemas::RegistryPolicy
    settings:
      - set: *registry_name
    code: *to_registry
  code: {file: events, first: [registry_name], links: {registry_name: _parent.name}}

aws_schemas_discoverer:
  list: {call: schemas:ListDiscoverers, items: Discoverers}
  id: "{DiscovererId}"
  reads: [schemas:DescribeDiscoverer, schemas:ListTagsForResource]
  tags: listed
  cloudformation:
    type: AWS::EventSchemas::Discoverer
    details:
      - {as: Description, call: schemas:DescribeDiscoverer, with: {DiscovererId: "{DiscovererId}"}, items: Description}
    ref: "{DiscovererArn}"
    settings:
      - &stopped {when: State == 'STOPPED', note: "it is stopped, and a new one would run"}
  settings:
    - *stopped
    - {when: CrossAccount == `false`, note: the provider cannot keep it from other accounts' events}
  code: {file: events, label: ["{source_arn}"]}
