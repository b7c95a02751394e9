version: 2
service: sagemaker
file: machine_learning

aws_sagemaker_model:
  list: ListModels
  id: "{ModelName}"
  cloudformation:
    details: [DescribeModel, ListTags]
    attributes: [ModelName]
    omit: [DeploymentRecommendation, "*.ModelDataSource.S3DataSource.ETag", "*.ModelDataSource.S3DataSource.ManifestEtag"]
    off: [EnableNetworkIsolation]
    defaults: {Containers.Mode: SingleModel, PrimaryContainer.Mode: SingleModel}
    code:
      links:
        "*.ModelDataUrl": &in_bucket ["s3://{aws_s3_bucket.id}/{*}", "s3://{aws_s3_bucket.id}"]
        "*.ModelDataSource.S3DataSource.S3Uri": *in_bucket
  code:
    words: [model]
    links:
      "*container.model_data_url": *in_bucket
      "*container.model_data_source.s3_data_source.s3_uri": *in_bucket
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: SageMaker checks that the role may read the model.

aws_sagemaker_endpoint_configuration:
  list: ListEndpointConfigs
  id: "{EndpointConfigName}"
  cloudformation:
    type: AWS::SageMaker::EndpointConfig
    details:
      - DescribeEndpointConfig
      - {call: ListTags, with: {ResourceArn: "{EndpointConfigArn}"}}
    attributes: [EndpointConfigName]
    off: [EnableNetworkIsolation]
    defaults: {"*ProductionVariants.InitialVariantWeight": 1, TracingConfig: {EnableTracing: false}}
    code:
      links:
        "*ProductionVariants.ModelName": aws_sagemaker_model.ModelName
        AsyncInferenceConfig.OutputConfig.S3*Path: *in_bucket
        DataCaptureConfig.DestinationS3Uri: *in_bucket
  defaults: {production_variants.volume_size_in_gb: 0}
  code:
    words: [endpoint, config]
    links:
      "*production_variants.model_name": aws_sagemaker_model.name
      async_inference_config.output_config.s3_*_path: *in_bucket
      data_capture_config.destination_s3_uri: *in_bucket

aws_sagemaker_endpoint:
  list: ListEndpoints
  id: "{EndpointName}"
  skip:
    - {when: EndpointStatus == 'Deleting', because: it is being deleted}
    - {when: EndpointStatus == 'Failed', because: it has failed}
  cloudformation:
    details:
      # The rest of the reply repeats the endpoint's configuration.
      - call: DescribeEndpoint
        items: "{EndpointConfigName: EndpointConfigName, DeploymentConfig: LastDeploymentConfig}"
      - ListTags
    code:
      links:
        DeploymentConfig.AutoRollbackConfiguration.Alarms.AlarmName: aws_cloudwatch_metric_alarm.id
        EndpointConfigName: aws_sagemaker_endpoint_configuration.EndpointConfigName
  code:
    words: [endpoint]
    links:
      deployment_config.auto_rollback_configuration.alarms.alarm_name: aws_cloudwatch_metric_alarm.alarm_name
      endpoint_config_name: aws_sagemaker_endpoint_configuration.name

aws_sagemaker_model_package_group:
  list: ListModelPackageGroups
  id: "{ModelPackageGroupName}"
  skip: {when: "like(ModelPackageGroupStatus, 'Delet*')", because: it is being deleted}
  cloudformation: {details: ListTags}
  code:
    label: ["{model_package_group_name}"]
    first: [model_package_group_name]
    holds_data: true

aws_sagemaker_model_package_group_policy:
  part_of: aws_sagemaker_model_package_group
  list:
    call: GetModelPackageGroupPolicy
    absent: ["ValidationException: *Cannot find*"]
  cloudformation:
    in_parent: true
    rename: {ResourcePolicy: ModelPackageGroupPolicy}
  code: {links: {model_package_group_name: _parent.model_package_group_name}}

aws_sagemaker_pipeline:
  list: ListPipelines
  cloudformation:
    details: [{as: Described, call: DescribePipeline}, ListTags]
    lift: [Described]
    set: {PipelineDefinition: "{PipelineDefinitionBody: Described.PipelineDefinition}"}
    omit: [CreatedBy, LastModifiedBy, PipelineArn, PipelineVersion*]
  code: {label: ["{pipeline_name}"], words: [pipeline], first: [pipeline_name, pipeline_display_name, pipeline_description]}

aws_sagemaker_feature_group:
  list: ListFeatureGroups
  skip:
    - {when: "like(FeatureGroupStatus, 'Delet*')", because: it is being deleted}
    - {when: FeatureGroupStatus == 'CreateFailed', because: its creation failed}
  cloudformation:
    details: [{as: Described, call: DescribeFeatureGroup}, ListTags]
    lift: [Described]
    omit: [FeatureGroupArn, OfflineStoreConfig.S3StorageConfig.ResolvedOutputS3Uri, OnlineStoreTotalSizeBytes]
    off: [OfflineStoreConfig.DisableGlueTableCreation]
    defaults: {ThroughputConfig: {ThroughputMode: OnDemand}}
    cases:
      - {when: "!(Described.OfflineStoreConfig.DisableGlueTableCreation)", omit: [OfflineStoreConfig.DataCatalogConfig]}
  omit: [offline_store_config.s3_storage_config.resolved_output_s3_uri]
  defaults: {throughput_config: {throughput_mode: OnDemand}}
  cases:
    - {when: "!(_state.offline_store_config[0].disable_glue_table_creation)", omit: [offline_store_config.data_catalog_config]}
  code:
    label: ["{feature_group_name}"]
    first: [feature_group_name, description, record_identifier_feature_name, event_time_feature_name]
    holds_data: true
    links: {offline_store_config.s3_storage_config.s3_uri: *in_bucket}
