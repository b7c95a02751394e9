version: 2
service: glue
file: analytics

aws_glue_job:
  list: {call: GetJobs, items: Jobs}
  id: "{Name}"
  reads: [GetJob, GetTags]
  arn: &job_arn "arn:{_partition}:glue:{_region}:{_account}:job/{Name}"
  brings: {behind: [aws_glue_trigger]}
  cloudformation:
    type: AWS::Glue::Job
    details: {as: Tags, call: GetTags, with: {ResourceArn: *job_arn}, items: Tags}
    omit: [AllocatedCapacity, AutoUpgradeMetadata]
    off: [JobRunQueuingEnabled, MaxRetries]
    defaults: {ExecutionClass: STANDARD, ExecutionProperty: {MaxConcurrentRuns: 1}, JobMode: SCRIPT}
    cases:
      - {when: WorkerType, omit: [MaxCapacity]}
      - {when: "Command.Name == 'glueetl' && like(GlueVersion, ['0.*', '1.*', '2.*', '3.*', '4.*'])", defaults: {Timeout: 2880}}
      - {when: "Command.Name == 'glueetl' && like(GlueVersion, ['5.*', '6.*'])", defaults: {Timeout: 480}}
      - drift_only: true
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
  list: {call: GetCrawlers, items: Crawlers}
  id: "{Name}"
  reads: [GetCrawler, GetTags]
  arn: &crawler_arn "arn:{_partition}:glue:{_region}:{_account}:crawler/{Name}"
  brings: {behind: [aws_glue_trigger]}
  cloudformation:
    type: AWS::Glue::Crawler
    details: {as: Tags, call: GetTags, with: {ResourceArn: *crawler_arn}, items: Tags}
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
  list: {call: GetClassifiers, items: Classifiers}
  id: "{(CsvClassifier || GrokClassifier || JsonClassifier || XMLClassifier).Name}"
  reads: [GetClassifier]
  cloudformation:
    type: AWS::Glue::Classifier
    rename: {CsvClassifier.CustomDatatypes: CsvClassifier.ContainsCustomDatatype}
    omit: ["*.Version"]
    off: [CsvClassifier.CustomDatatypeConfigured]
    defaults: {CsvClassifier.Serde: None}
    code: {label: ["{_name}"]}
  defaults: {csv_classifier.serde: None}
  code: {words: [glue, classifier]}

aws_glue_workflow:
  list: {call: ListWorkflows, items: Workflows}
  id: "{_value}"
  reads: [GetTags, GetWorkflow]
  arn: &workflow_arn "arn:{_partition}:glue:{_region}:{_account}:workflow/{_value}"
  brings: {needs: [aws_glue_trigger]}
  cloudformation:
    type: AWS::Glue::Workflow
    details:
      - {as: Workflow, call: GetWorkflow, with: {Name: "{_value}"}, items: Workflow}
      - {as: Tags, call: GetTags, with: {ResourceArn: *workflow_arn}, items: Tags}
    lift: [Workflow]
    omit: [BlueprintDetails, Graph, LastRun]
  code: {words: [glue, workflow]}

aws_glue_trigger:
  list: {call: GetTriggers, items: Triggers}
  id: "{Name}"
  reads: [GetTags, GetTrigger]
  arn: &trigger_arn "arn:{_partition}:glue:{_region}:{_account}:trigger/{Name}"
  skip: {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Glue::Trigger
    details: {as: Tags, call: GetTags, with: {ResourceArn: *trigger_arn}, items: Tags}
    set: {StartOnCreation: "like(Type, ['SCHEDULED', 'CONDITIONAL']) && like(State, 'ACTIVAT*')"}
    omit: [Id]
    off: [StartOnCreation]
    cases: {drift_only: true, omit: [StartOnCreation]}
    code:
      links:
        Actions.CrawlerName: aws_glue_crawler.id
        Actions.JobName: aws_glue_job.id
        Actions.SecurityConfiguration: *security_id
        Predicate.Conditions.CrawlerName: aws_glue_crawler.id
        Predicate.Conditions.JobName: aws_glue_job.id
        WorkflowName: aws_glue_workflow.id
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
  list: {call: GetSecurityConfigurations, items: SecurityConfigurations}
  id: "{Name}"
  reads: [GetSecurityConfiguration]
  cloudformation:
    type: AWS::Glue::SecurityConfiguration
    rename: {EncryptionConfiguration.S3Encryption: EncryptionConfiguration.S3Encryptions}
    defaults: {EncryptionConfiguration.DataQualityEncryption: {DataQualityEncryptionMode: DISABLED}}
  cases:
    when: EncryptionConfiguration.DataQualityEncryption.KmsKeyArn
    note: the provider has no argument for its encryption of data quality results
  code: {words: [glue]}

aws_glue_ml_transform:
  list: {call: GetMLTransforms, items: Transforms, disabled: &closed ["*: *currently disabled*", "*: *not supported*"]}
  id: "{TransformId}"
  reads: [GetMLTransform, GetTags]
  arn: &transform_arn "arn:{_partition}:glue:{_region}:{_account}:mlTransform/{TransformId}"
  skip: {when: Status == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Glue::MLTransform
    details: {as: Tags, call: GetTags, with: {ResourceArn: *transform_arn}, items: Tags}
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
  list: {call: GetDevEndpoints, items: DevEndpoints, disabled: *closed}
  id: "{EndpointName}"
  reads: [GetDevEndpoint, GetTags]
  arn: &endpoint_arn "arn:{_partition}:glue:{_region}:{_account}:devEndpoint/{EndpointName}"
  skip: {when: "like(Status, ['FAILED', 'TERMINATING'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::Glue::DevEndpoint
    name: EndpointName
    details: {as: Tags, call: GetTags, with: {ResourceArn: *endpoint_arn}, items: Tags}
    omit: ["*Address", AvailabilityZone, VpcId, ZeppelinRemoteSparkInterpreterPort]
    cases: {when: WorkerType, omit: [NumberOfNodes]}
    code: {links: {SecurityConfiguration: *security_id}}
  code: {words: [glue], links: {security_configuration: *security}}
