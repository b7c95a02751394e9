version: 2
service: glue
file: analytics

aws_glue_job:
  list: GetJobs
  arn: "arn:{_partition}:glue:{_region}:{_account}:job/{Name}"
  brings: {aws_glue_trigger: behind}
  cloudformation:
    details: GetTags
    omit: [AllocatedCapacity, AutoUpgradeMetadata]
    off: [JobRunQueuingEnabled, MaxRetries]
    defaults: {ExecutionClass: STANDARD, ExecutionProperty: {MaxConcurrentRuns: 1}, JobMode: SCRIPT}
    cases:
      - {when: WorkerType, omit: [MaxCapacity]}
      - {when: "Command.Name == 'glueetl' && like(GlueVersion, ['0.*', '1.*', '2.*', '3.*', '4.*'])", defaults: {Timeout: 2880}}
      - {when: "Command.Name == 'glueetl' && like(GlueVersion, ['5.*', '6.*'])", defaults: {Timeout: 480}}
      - only_for: drift
        omit: [Command.PythonVersion, GlueVersion]
        defaults: {MaxCapacity: "{Command.Name == 'pythonshell' && `0.0625` || `10`}", NumberOfWorkers: 10, Timeout: 2880, WorkerType: G.1X}
    code:
      first: [Description, Role, GlueVersion, Command]
      links:
        Command.ScriptLocation: &s3_id ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]
        Connections.Connections: aws_glue_connection.id
        DefaultArguments.*: *s3_id
        Role: &role_id aws_iam_role.id
        SecurityConfiguration: &security_id aws_glue_security_configuration.id
  defaults: {execution_property: {max_concurrent_runs: 1}, job_mode: SCRIPT, number_of_workers: 0}
  cases:
    - {when: WorkerType, omit: [max_capacity]}
    # Glue shows one for a Ray job too, where the provider refuses it.
    - {when: "Command.Name == 'glueray'", omit: [timeout]}
    - {when: CodeGenConfigurationNodes, note: "the provider has no argument for its visual graph, and an update would remove it"}
  code:
    words: [glue, job]
    first: [name, description, role_arn, glue_version, worker_type, number_of_workers]
    links:
      command.script_location: &s3 ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]
      connections: &connection aws_glue_connection.name
      default_arguments.*: *s3
      security_configuration: &security aws_glue_security_configuration.name

aws_glue_crawler:
  list: GetCrawlers
  arn: "arn:{_partition}:glue:{_region}:{_account}:crawler/{Name}"
  brings: {aws_glue_trigger: behind}
  cloudformation:
    details: GetTags
    omit: [CrawlElapsedTime, LastCrawl, Version]
    defaults:
      LakeFormationConfiguration: {UseLakeFormationCredentials: false}
      LineageConfiguration: {CrawlerLineageSettings: DISABLE}
      RecrawlPolicy: {RecrawlBehavior: CRAWL_EVERYTHING}
      SchemaChangePolicy: {DeleteBehavior: DEPRECATE_IN_DATABASE, UpdateBehavior: UPDATE_IN_DATABASE}
      Targets.MongoDBTargets.ScanAll: true
    cases:
      - &paused {when: Schedule.State == 'NOT_SCHEDULED', note: "its schedule is paused, and a rebuilt one would run"}
    code:
      links:
        Classifiers: aws_glue_classifier.id
        CrawlerSecurityConfiguration: *security_id
        DatabaseName: aws_glue_catalog_database.id
        Role: *role_id
        Targets.*.ConnectionName: aws_glue_connection.id
        Targets.CatalogTargets.DatabaseName: aws_glue_catalog_database.id
        Targets.CatalogTargets.Tables: aws_glue_catalog_table.id
        Targets.DynamoDBTargets.Path: aws_dynamodb_table.id
        Targets.S3Targets.Path: *s3_id
  cases: *paused
  code:
    words: [glue, crawler]
    first: [name, description, role, database_name]
    links:
      "*.connection_name": *connection
      "*.paths": *s3
      catalog_target.database_name: &database aws_glue_catalog_database.name
      catalog_target.tables: aws_glue_catalog_table.name
      classifiers: aws_glue_classifier.name
      database_name: *database
      dynamodb_target.path: aws_dynamodb_table.name
      # Glue returns the role's path and name, whichever form it was given.
      role: [aws_iam_role.name, "service-role/{aws_iam_role.name}"]
      s3_target.path: *s3
      security_configuration: *security
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: Glue checks that the role can reach the targets.

aws_glue_classifier:
  list: GetClassifiers
  id: "{(CsvClassifier || GrokClassifier || JsonClassifier || XMLClassifier).Name}"
  cloudformation:
    rename: {CsvClassifier.CustomDatatypes: CsvClassifier.ContainsCustomDatatype}
    omit: ["*.Version"]
    off: [CsvClassifier.CustomDatatypeConfigured]
    defaults: {CsvClassifier.Serde: None}
    code: {label: ["{_name}"]}
  defaults: {csv_classifier.serde: None}
  code: {words: [glue, classifier]}

aws_glue_workflow:
  list: ListWorkflows
  arn: "arn:{_partition}:glue:{_region}:{_account}:workflow/{_value}"
  brings: {aws_glue_trigger: always}
  cloudformation:
    details: [GetWorkflow, GetTags]
    omit: [BlueprintDetails, Graph, LastRun]
  code: {words: [glue, workflow]}

aws_glue_trigger:
  list: GetTriggers
  arn: "arn:{_partition}:glue:{_region}:{_account}:trigger/{Name}"
  skip: {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    details: GetTags
    set: {StartOnCreation: "like(Type, ['SCHEDULED', 'CONDITIONAL']) && like(State, 'ACTIVAT*')"}
    omit: [Id]
    off: [StartOnCreation]
    cases: {only_for: drift, omit: [StartOnCreation]}
  code:
    words: [glue, trigger]
    first: [name, description, type, workflow_name, schedule, predicate]
    links:
      actions.crawler_name: aws_glue_crawler.name
      actions.job_name: aws_glue_job.name
      actions.security_configuration: *security
      predicate.conditions.crawler_name: aws_glue_crawler.name
      predicate.conditions.job_name: aws_glue_job.name
      workflow_name: aws_glue_workflow.name

aws_glue_security_configuration:
  list: GetSecurityConfigurations
  cloudformation:
    rename: {EncryptionConfiguration.S3Encryption: EncryptionConfiguration.S3Encryptions}
    defaults: {EncryptionConfiguration.DataQualityEncryption: {DataQualityEncryptionMode: DISABLED}}
  cases:
    when: EncryptionConfiguration.DataQualityEncryption.KmsKeyArn
    note: the provider has no argument for its encryption of data quality results
  code: {words: [glue]}

aws_glue_ml_transform:
  list: {call: GetMLTransforms, disabled: &closed ["*: *currently disabled*", "*: *not supported*"]}
  arn: "arn:{_partition}:glue:{_region}:{_account}:mlTransform/{TransformId}"
  skip: {when: Status == 'DELETING', because: it is being deleted}
  cloudformation:
    details: GetTags
    rename: {InputRecordTables: InputRecordTables.GlueTables, Parameters: TransformParameters}
    omit: [EvaluationMetrics, LabelCount, Schema]
    off: [MaxRetries]
    defaults: {Timeout: 2880}
    cases: {when: WorkerType, omit: [MaxCapacity]}
    code:
      links:
        InputRecordTables.GlueTables.DatabaseName: aws_glue_catalog_database.id
        InputRecordTables.GlueTables.TableName: aws_glue_catalog_table.id
  cases: {when: WorkerType, omit: [max_capacity]}
  code:
    holds_data: true
    links:
      input_record_tables.connection_name: *connection
      input_record_tables.database_name: *database
      input_record_tables.table_name: aws_glue_catalog_table.name

aws_glue_dev_endpoint:
  list: {call: GetDevEndpoints, disabled: *closed}
  arn: "arn:{_partition}:glue:{_region}:{_account}:devEndpoint/{EndpointName}"
  skip: {when: "like(Status, ['FAILED', 'TERMINATING'])", because: "its status is {Status}"}
  cloudformation:
    name: EndpointName
    details: GetTags
    omit: ["*Address", AvailabilityZone, VpcId, ZeppelinRemoteSparkInterpreterPort]
    cases: {when: WorkerType, omit: [NumberOfNodes]}
  code: {words: [glue], links: {security_configuration: *security}}
