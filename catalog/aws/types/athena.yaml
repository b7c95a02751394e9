version: 2
service: athena
file: analytics

aws_athena_workgroup:
  list: {call: ListWorkGroups, items: WorkGroups}
  details:
    - {as: _Primary, when: Name == 'primary', call: GetWorkGroup, with: &group {WorkGroup: "{Name}"}, items: WorkGroup.Configuration}
  id: "{Name}"
  reads: [GetWorkGroup, ListTagsForResource]
  arn: &workgroup_arn "arn:{_partition}:athena:{_region}:{_account}:workgroup/{Name}"
  skip:
    when: >-
      _Primary && State == 'ENABLED' && !(_Primary.ResultConfiguration.*) && !(_Primary.BytesScannedCutoffPerQuery)
      && !(_Primary.ManagedQueryResultsConfiguration.Enabled) && !(_Primary.RequesterPaysEnabled)
    because: AWS's default
  cloudformation:
    type: AWS::Athena::WorkGroup
    details:
      - {as: WorkGroupConfiguration, call: GetWorkGroup, with: *group, items: WorkGroup.Configuration}
      - {as: Tags, call: ListTagsForResource, with: {ResourceARN: *workgroup_arn}, items: Tags}
    omit: [EngineVersion, IdentityCenterApplicationArn, WorkGroupConfiguration.SystemTableStatuses]
    off: [WorkGroupConfiguration.EnableMinimumEncryptionConfiguration, WorkGroupConfiguration.RequesterPaysEnabled]
    defaults:
      State: ENABLED
      WorkGroupConfiguration.EngineVersion: {SelectedEngineVersion: AUTO}
      WorkGroupConfiguration.IdentityCenterConfiguration: {EnableIdentityCenter: false}
      WorkGroupConfiguration.ManagedQueryResultsConfiguration: {Enabled: false}
      WorkGroupConfiguration.QueryResultsS3AccessGrantsConfiguration: {EnableS3AccessGrants: false}
    cases:
      - &primary {when: Name == 'primary', note: "every account has this workgroup, so another account must import its own"}
      - drift_only: true
        defaults: {WorkGroupConfiguration.EnforceWorkGroupConfiguration: true, WorkGroupConfiguration.PublishCloudWatchMetricsEnabled: true}
    code: {links: {WorkGroupConfiguration.ResultConfiguration.OutputLocation: ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]}}
  defaults: {configuration.enable_minimum_encryption_configuration: false, configuration.engine_version: {selected_engine_version: AUTO}}
  cases: *primary
  code:
    words: [athena, workgroup]
    links: {configuration.result_configuration.output_location: ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]}

aws_athena_named_query:
  companion_of: aws_athena_workgroup
  list: {when: _parent.State != 'DISABLED', call: ListNamedQueries, with: &in_group {WorkGroup: "{_parent.Name}"}, items: NamedQueryIds}
  details: {as: Query, call: GetNamedQuery, with: {NamedQueryId: "{_value}"}, items: NamedQuery}
  id: "{_value}"
  reads: [GetNamedQuery]
  skip:
    when: "_parent.Name == 'primary' && like(Query.Database, ['sampledb', 'default']) && like(Query.Description, 'Sample *')"
    because: it is one of Athena's samples
  cloudformation:
    type: AWS::Athena::NamedQuery
    lift: [Query]
    omit: [CompatibilityResult]
    defaults: {WorkGroup: primary}
    code: {links: {Database: aws_glue_catalog_database.id, WorkGroup: _parent.id}}
  code:
    first: [name, description, workgroup, database]
    links: {database: aws_glue_catalog_database.name, workgroup: _parent.name}

aws_athena_prepared_statement:
  companion_of: aws_athena_workgroup
  list:
    when: "_parent.State != 'DISABLED' && !like(_parent.EngineVersion.EffectiveEngineVersion, '*Spark*')"
    call: ListPreparedStatements
    with: *in_group
    items: PreparedStatements
  id: "{_parent.Name}/{StatementName}"
  reads: [GetPreparedStatement]
  cloudformation:
    type: AWS::Athena::PreparedStatement
    name: StatementName
    details:
      as: Statement
      call: GetPreparedStatement
      with: {StatementName: "{StatementName}", WorkGroup: "{_parent.Name}"}
      items: PreparedStatement
    lift: [Statement]
    rename: {WorkGroupName: WorkGroup}
    code: {links: {WorkGroup: _parent.id}}
  code: {first: [name, description, workgroup], links: {workgroup: _parent.name}}

aws_athena_data_catalog:
  list: {call: ListDataCatalogs, items: DataCatalogsSummary}
  details:
    - {as: Catalog, when: &own CatalogName != 'AwsDataCatalog', call: GetDataCatalog, with: {Name: "{CatalogName}"}, items: DataCatalog}
  only: *own
  id: "{CatalogName}"
  reads: [GetDataCatalog, ListTagsForResource]
  arn: &catalog_arn "arn:{_partition}:athena:{_region}:{_account}:datacatalog/{CatalogName}"
  skip: {when: "like(Status, ['DELETE_*', 'CREATE_FAILED*'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::Athena::DataCatalog
    details: {as: Tags, call: ListTagsForResource, with: {ResourceARN: *catalog_arn}, items: Tags}
    lift: [Catalog]
    omit: [Error, Status]
  # The provider reads only the parameters that the code names already.
  supply: {parameters: "{Catalog.Parameters}"}
  code: {words: [athena, catalog]}

aws_athena_capacity_reservation:
  list: {call: ListCapacityReservations, items: CapacityReservations}
  only: "like(Status, ['ACTIVE', '*PENDING'])"
  details:
    as: CapacityAssignmentConfiguration
    when: Status == 'ACTIVE'
    call: GetCapacityAssignmentConfiguration
    with: {CapacityReservationName: "{Name}"}
    items: CapacityAssignmentConfiguration
    absent: [InvalidRequestException]
  id: "{Name}"
  reads: [GetCapacityReservation, ListTagsForResource]
  arn: &reservation_arn "arn:{_partition}:athena:{_region}:{_account}:capacity-reservation/{Name}"
  cloudformation:
    type: AWS::Athena::CapacityReservation
    details: {as: Tags, call: ListTagsForResource, with: {ResourceARN: *reservation_arn}, items: Tags}
    ref: *reservation_arn
    omit: [CapacityAssignmentConfiguration.CapacityReservationName, LastAllocation]
    code: {links: {CapacityAssignmentConfiguration.CapacityAssignments.WorkgroupNames: aws_athena_workgroup.id}}
  cases:
    - {when: "CapacityAssignmentConfiguration.CapacityAssignments[].WorkGroupNames[]", note: the provider cannot assign workgroups to it}
  code: {words: [athena]}
