version: 2
service: mwaa
file: workflows

aws_mwaa_environment:
  list: ListEnvironments
  details: GetEnvironment
  skip:
    - {when: "like(Environment.Status, 'DELET*')", because: it is being deleted}
    - {when: Environment.Status == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    noun: Airflow
    attributes: {Arn: "{Environment.Arn}", WebserverUrl: "{Environment.WebserverUrl}"}
    omit: [LastUpdate, ServiceRoleArn]
    defaults: {EndpointManagement: SERVICE, MaxWorkers: 10, MinWorkers: 1, WebserverAccessMode: PRIVATE_ONLY}
    cases:
      - when: "Environment.EnvironmentClass != 'mw1.micro' && !like(Environment.AirflowVersion, '1.*')"
        defaults: {MaxWebservers: 2, MinWebservers: 2, Schedulers: 2}
      - only_for: drift
        omit: [AirflowVersion, WeeklyMaintenanceWindowStart]
        defaults:
          EnvironmentClass: mw1.small
          LoggingConfiguration.DagProcessingLogs: &unlogged {Enabled: false}
          LoggingConfiguration.SchedulerLogs: *unlogged
          LoggingConfiguration.TaskLogs: {Enabled: true, LogLevel: INFO}
          LoggingConfiguration.W*Logs: *unlogged
  omit: [worker_replacement_strategy]
  defaults: {endpoint_management: SERVICE, max_workers: 10, min_workers: 1, webserver_access_mode: PRIVATE_ONLY}
  code:
    words: [mwaa]
    first: [name, airflow_version, environment_class, execution_role_arn, source_bucket_arn, dag_s3_path]
    identifiers: [webserver_url]
    holds_data: true
    waits:
      - {for: [aws_iam_role_policy, aws_iam_role_policy_attachment], via: [aws_iam_role], because: MWAA checks its role's permissions.}
      - for: [aws_s3_bucket_public_access_block, aws_s3_bucket_versioning]
        via: [aws_s3_bucket]
        because: MWAA takes only a private bucket with versioning.
