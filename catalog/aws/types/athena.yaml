aws_athena_workgroup:
  list: {call: athena:ListWorkGroups, items: WorkGroups}
  details:
    - {as: _Primary, if: Name == 'primary', call: athena:GetWorkGroup, with: &group {WorkGroup: "{Name}"}, items: WorkGroup.Configuration}
  id: "{Name}"
  reads: [athena:GetWorkGroup, athena:ListTagsForResource]
  arn: &workgroup_arn "arn:{_partition}:athena:{_region}:{_account}:workgroup/{Name}"
  skip:
    - when: >-
        _Primary && State == 'ENABLED' && !(_Primary.ResultConfiguration.*) && !(_Primary.BytesScannedCutoffPerQuery)
        && !(_Primary.ManagedQueryResultsConfiguration.Enabled) && !(_Primary.RequesterPaysEnabled)
      because: AWS's default
  cloudformation:
    type: AWS::Athena::WorkGroup
    name: Name
    details:
      - {as: WorkGroupConfiguration, call: athena:GetWorkGroup, with: *group, items: WorkGroup.Configuration}
      - {as: Tags, call: athena:ListTagsForResource, with: {ResourceARN: *workgroup_arn}, items: Tags}
    settings:
      - ignore: [EngineVersion, IdentityCenterApplicationArn, WorkGroupConfiguration.SystemTableStatuses]
        off: [WorkGroupConfiguration.EnableMinimumEncryptionConfiguration, WorkGroupConfiguration.RequesterPaysEnabled]
        defaults:
          State: ENABLED
          WorkGroupConfiguration.EngineVersion: {SelectedEngineVersion: AUTO}
          WorkGroupConfiguration.IdentityCenterConfiguration: {EnableIdentityCenter: false}
          WorkGroupConfiguration.ManagedQueryResultsConfiguration: {Enabled: false}
          WorkGroupConfiguration.QueryResultsS3AccessGrantsConfiguration: {EnableS3AccessGrants: false}
      - &primary {when: Name == 'primary', note: "every account has this workgroup, so another account must import its own"}
      - drift_only: true
        defaults: {WorkGroupConfiguration.EnforceWorkGroupConfiguration: true, WorkGroupConfiguration.PublishCloudWatchMetricsEnabled: true}
    code: {links: {WorkGroupConfiguration.ResultConfiguration.OutputLocation: ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]}}
  settings:
    - defaults: {configuration.enable_minimum_encryption_configuration: false, configuration.engine_version: {selected_engine_version: AUTO}}
    - *primary
  code:
    file: analytics
    words: [athena, workgroup]
    links: {configuration.result_configuration.output_location: ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]}

aws_athena_named_query:
  parent: aws_athena_workgroup
  companion: true
  list: {if: _parent.State != 'DISABLED', call: athena:ListNamedQueries, with: &in_group {WorkGroup: "{_parent.Name}"}, items: NamedQueryIds}
  details:
    - {as: Query, call: athena:GetNamedQuery, with: {NamedQueryId: "{_value}"}, items: NamedQuery}
  id: "{_value}"
  reads: [athena:GetNamedQuery]
  skip:
    - when: "_parent.Name == 'primary' && like(Query.Database, ['sampledb', 'default']) && like(Query.Description, 'Sample *')"
      because: it is one of Athena's samples
  cloudformation:
    type: AWS::Athena::NamedQuery
    name: Name
    lift: [Query]
    settings:
      - {ignore: [CompatibilityResult], defaults: {WorkGroup: primary}}
    code: {links: {Database: aws_glue_catalog_database.id, WorkGroup: _parent.id}}
  code:
    file: analytics
    first: [name, description, workgroup, database]
    links: {database: aws_glue_catalog_database.name, workgroup: _parent.name}

aws_athena_prepared_statement:
  parent: aws_athena_workgroup
  companion: true
  list:
    if: "_parent.State != 'DISABLED' && !like(_parent.EngineVersion.EffectiveEngineVersion, '*Spark*')"
    call: athena:ListPreparedStatements
    with: *in_group
    items: PreparedStatements
  id: "{_parent.Name}/{StatementName}"
  reads: [athena:GetPreparedStatement]
  cloudformation:
    type: AWS::Athena::PreparedStatement
    name: StatementName
    details:
      - as: Statement
        call: athena:GetPreparedStatement
        with: {StatementName: "{StatementName}", WorkGroup: "{_parent.Name}"}
        items: PreparedStatement
    lift: [Statement]
    settings:
      - rename: {WorkGroupName: WorkGroup}
    code: {links: {WorkGroup: _parent.id}}
  code: {file: analytics, first: [name, description, workgroup], links: {workgroup: _parent.name}}

aws_athena_data_catalog:
  list: {call: athena:ListDataCatalogs, items: DataCatalogsSummary}
  details:
    - {as: Catalog, if: &own CatalogName != 'AwsDataCatalog', call: athena:GetDataCatalog, with: {Name: "{CatalogName}"}, items: DataCatalog}
  only: *own
  id: "{CatalogName}"
  reads: [athena:GetDataCatalog, athena:ListTagsForResource]
  arn: &catalog_arn "arn:{_partition}:athena:{_region}:{_account}:datacatalog/{CatalogName}"
  skip:
    - {when: "like(Status, ['DELETE_*', 'CREATE_FAILED*'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::Athena::DataCatalog
    name: Name
    details:
      - {as: Tags, call: athena:ListTagsForResource, with: {ResourceARN: *catalog_arn}, items: Tags}
    lift: [Catalog]
    settings:
      - ignore: [Error, Status]
  settings:
    # The provider reads only the parameters that the code names already.
    - supply: {parameters: "{Catalog.Parameters}"}
  code: {file: analytics, words: [athena, catalog]}

aws_athena_capacity_reservation:
  list: {call: athena:ListCapacityReservations, items: CapacityReservations}
  only: "like(Status, ['ACTIVE', '*PENDING'])"
  details:
    - as: CapacityAssignmentConfiguration
      if: Status == 'ACTIVE'
      call: athena:GetCapacityAssignmentConfiguration
      with: {CapacityReservationName: "{Name}"}
      items: CapacityAssignmentConfiguration
      absent: [InvalidRequestException]
  id: "{Name}"
  reads: [athena:GetCapacityReservation, athena:ListTagsForResource]
  arn: &reservation_arn "arn:{_partition}:athena:{_region}:{_account}:capacity-reservation/{Name}"
  cloudformation:
    type: AWS::Athena::CapacityReservation
    name: Name
    details:
      - {as: Tags, call: athena:ListTagsForResource, with: {ResourceARN: *reservation_arn}, items: Tags}
    ref: *reservation_arn
    settings:
      - ignore: [CapacityAssignmentConfiguration.CapacityReservationName, LastAllocation]
    code: {links: {CapacityAssignmentConfiguration.CapacityAssignments.WorkgroupNames: aws_athena_workgroup.id}}
  settings:
    - {when: "CapacityAssignmentConfiguration.CapacityAssignments[].WorkGroupNames[]", note: the provider cannot assign workgroups to it}
  code: {file: analytics, words: [athena]}
