aws_sagemaker_model:
  list: {call: sagemaker:ListModels, items: Models}
  id: "{ModelName}"
  reads: [sagemaker:DescribeModel, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::Model
    name: ModelName
    details:
      - {as: Described, call: sagemaker:DescribeModel, with: {ModelName: "{ModelName}"}}
      - {<<: &tags {as: Tags, call: sagemaker:ListTags, items: Tags}, with: {ResourceArn: "{ModelArn}"}}
    lift: [Described]
    ref: "{ModelArn}"
    attributes: {ModelName: "{ModelName}"}
    settings:
      - ignore: [DeploymentRecommendation, "*.ModelDataSource.S3DataSource.ETag", "*.ModelDataSource.S3DataSource.ManifestEtag"]
        off: [EnableNetworkIsolation]
        defaults: {Containers.Mode: SingleModel, PrimaryContainer.Mode: SingleModel}
    code:
      links:
        "*.ModelDataUrl": &in_bucket ["s3://{aws_s3_bucket.id}/{*}", "s3://{aws_s3_bucket.id}"]
        "*.ModelDataSource.S3DataSource.S3Uri": *in_bucket
  code:
    file: machine_learning
    words: [model]
    links:
      "*container.model_data_url": *in_bucket
      "*container.model_data_source.s3_data_source.s3_uri": *in_bucket
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: SageMaker checks that the role may read the model.

aws_sagemaker_endpoint_configuration:
  list: {call: sagemaker:ListEndpointConfigs, items: EndpointConfigs}
  id: "{EndpointConfigName}"
  reads: [sagemaker:DescribeEndpointConfig, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::EndpointConfig
    name: EndpointConfigName
    details:
      - {as: Described, call: sagemaker:DescribeEndpointConfig, with: {EndpointConfigName: "{EndpointConfigName}"}}
      - {<<: *tags, with: {ResourceArn: "{EndpointConfigArn}"}}
    lift: [Described]
    ref: "{EndpointConfigArn}"
    attributes: {EndpointConfigName: "{EndpointConfigName}"}
    settings:
      - off: [EnableNetworkIsolation]
        defaults: {"*ProductionVariants.InitialVariantWeight": 1, TracingConfig: {EnableTracing: false}}
    code:
      links:
        "*ProductionVariants.ModelName": aws_sagemaker_model.ModelName
        AsyncInferenceConfig.OutputConfig.S3*Path: *in_bucket
        DataCaptureConfig.DestinationS3Uri: *in_bucket
  settings:
    - defaults: {production_variants.volume_size_in_gb: 0}
  code:
    file: machine_learning
    words: [endpoint, config]
    links:
      "*production_variants.model_name": aws_sagemaker_model.name
      async_inference_config.output_config.s3_*_path: *in_bucket
      data_capture_config.destination_s3_uri: *in_bucket

aws_sagemaker_endpoint:
  list: {call: sagemaker:ListEndpoints, items: Endpoints}
  id: "{EndpointName}"
  reads: [sagemaker:DescribeEndpoint, sagemaker:ListTags]
  skip:
    - {when: EndpointStatus == 'Deleting', because: it is being deleted}
    - {when: EndpointStatus == 'Failed', because: it has failed}
  cloudformation:
    type: AWS::SageMaker::Endpoint
    name: EndpointName
    details:
      # The rest of the reply repeats the endpoint's configuration.
      - as: Described
        call: sagemaker:DescribeEndpoint
        with: {EndpointName: "{EndpointName}"}
        items: "{EndpointConfigName: EndpointConfigName, DeploymentConfig: LastDeploymentConfig}"
      - {<<: *tags, with: {ResourceArn: "{EndpointArn}"}}
    lift: [Described]
    ref: "{EndpointArn}"
    code:
      links:
        DeploymentConfig.AutoRollbackConfiguration.Alarms.AlarmName: aws_cloudwatch_metric_alarm.id
        EndpointConfigName: aws_sagemaker_endpoint_configuration.EndpointConfigName
  code:
    file: machine_learning
    words: [endpoint]
    links:
      deployment_config.auto_rollback_configuration.alarms.alarm_name: aws_cloudwatch_metric_alarm.alarm_name
      endpoint_config_name: aws_sagemaker_endpoint_configuration.name

aws_sagemaker_model_package_group:
  list: {call: sagemaker:ListModelPackageGroups, items: ModelPackageGroupSummaryList}
  id: "{ModelPackageGroupName}"
  reads: [sagemaker:DescribeModelPackageGroup, sagemaker:ListTags]
  skip:
    - {when: "like(ModelPackageGroupStatus, 'Delet*')", because: it is being deleted}
  cloudformation:
    type: AWS::SageMaker::ModelPackageGroup
    name: ModelPackageGroupName
    details: [{<<: *tags, with: {ResourceArn: "{ModelPackageGroupArn}"}}]
    ref: "{ModelPackageGroupArn}"
  code:
    file: machine_learning
    label: ["{model_package_group_name}"]
    first: [model_package_group_name]
    holds_data: true

aws_sagemaker_model_package_group_policy:
  parent: aws_sagemaker_model_package_group
  part: true
  list:
    call: sagemaker:GetModelPackageGroupPolicy
    with: {ModelPackageGroupName: "{_parent.ModelPackageGroupName}"}
    absent: ["ValidationException: *Cannot find*"]
  id: "{_parent.ModelPackageGroupName}"
  reads: [sagemaker:GetModelPackageGroupPolicy]
  cloudformation:
    type: AWS::SageMaker::ModelPackageGroup
    inline: true
    settings:
      - rename: {ResourcePolicy: ModelPackageGroupPolicy}
  code: {file: machine_learning, links: {model_package_group_name: _parent.model_package_group_name}}

aws_sagemaker_pipeline:
  list: {call: sagemaker:ListPipelines, items: PipelineSummaries}
  id: "{PipelineName}"
  reads: [sagemaker:DescribePipeline, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::Pipeline
    name: PipelineName
    details:
      - {as: Described, call: sagemaker:DescribePipeline, with: {PipelineName: "{PipelineName}"}}
      - {<<: *tags, with: {ResourceArn: "{PipelineArn}"}}
    lift: [Described]
    settings:
      - set: {PipelineDefinition: "{PipelineDefinitionBody: Described.PipelineDefinition}"}
        ignore: [CreatedBy, LastModifiedBy, PipelineArn, PipelineVersion*]
  code: {file: machine_learning, label: ["{pipeline_name}"], words: [pipeline], first: [pipeline_name, pipeline_display_name, pipeline_description]}

aws_sagemaker_feature_group:
  list: {call: sagemaker:ListFeatureGroups, items: FeatureGroupSummaries}
  id: "{FeatureGroupName}"
  reads: [sagemaker:DescribeFeatureGroup, sagemaker:ListTags]
  skip:
    - {when: "like(FeatureGroupStatus, 'Delet*')", because: it is being deleted}
    - {when: FeatureGroupStatus == 'CreateFailed', because: its creation failed}
  cloudformation:
    type: AWS::SageMaker::FeatureGroup
    name: FeatureGroupName
    details:
      - {as: Described, call: sagemaker:DescribeFeatureGroup, with: {FeatureGroupName: "{FeatureGroupName}"}}
      - {<<: *tags, with: {ResourceArn: "{FeatureGroupArn}"}}
    lift: [Described]
    settings:
      - ignore: [FeatureGroupArn, OfflineStoreConfig.S3StorageConfig.ResolvedOutputS3Uri, OnlineStoreTotalSizeBytes]
        off: [OfflineStoreConfig.DisableGlueTableCreation]
        defaults: {ThroughputConfig: {ThroughputMode: OnDemand}}
      - {when: "!(Described.OfflineStoreConfig.DisableGlueTableCreation)", ignore: [OfflineStoreConfig.DataCatalogConfig]}
    code: {links: {OfflineStoreConfig.S3StorageConfig.S3Uri: *in_bucket}}
  settings:
    - assigned: [offline_store_config.s3_storage_config.resolved_output_s3_uri]
      defaults: {throughput_config: {throughput_mode: OnDemand}}
    - {when: "!(_state.offline_store_config[0].disable_glue_table_creation)", assigned: [offline_store_config.data_catalog_config]}
  code:
    file: machine_learning
    label: ["{feature_group_name}"]
    first: [feature_group_name, description, record_identifier_feature_name, event_time_feature_name]
    holds_data: true
    links: {offline_store_config.s3_storage_config.s3_uri: *in_bucket}
