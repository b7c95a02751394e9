version: 2
service: codepipeline
file: deployment

aws_codepipeline:
  list: ListPipelines
  details: {call: GetPipeline, items: pipeline}
  marks:
    deployed_service: "Pipeline.stages[].actions[] | [?actionTypeId.provider == 'ECS'].join('/', [configuration.ClusterName, configuration.ServiceName])"
  cloudformation:
    details:
      - {call: ListTagsForResource, with: {resourceArn: "arn:{_partition}:codepipeline:{_region}:{_account}:{name}"}}
    attributes: {Arn: "arn:{_partition}:codepipeline:{_region}:{_account}:{name}"}
    set: {ArtifactStores: "pairs(Pipeline.artifactStores)[].{Region: Key, ArtifactStore: Value}"}
    defaults: {Stages.Actions.Region: "{_region}", Stages.Actions.RunOrder: 1}
    cases:
      - when: "Pipeline.stages[].actions[].configuration.OAuthToken"
        note: its GitHub token cannot be read, and must be set before the pipeline is changed or rebuilt
      - {only_for: drift, defaults: {ExecutionMode: SUPERSEDED, PipelineType: V1}}
    code:
      links:
        ArtifactStore.Location: aws_s3_bucket.id
        ArtifactStores.ArtifactStore.Location: aws_s3_bucket.id
        Stages.Actions.Configuration.ApplicationName: aws_codedeploy_app.id
        Stages.Actions.Configuration.BucketName: aws_s3_bucket.id
        Stages.Actions.Configuration.ClusterName: aws_ecs_cluster.id
        Stages.Actions.Configuration.DeploymentGroupName: aws_codedeploy_deployment_group.id
        Stages.Actions.Configuration.FunctionName: aws_lambda_function.id
        Stages.Actions.Configuration.ProjectName: aws_codebuild_project.id
        Stages.Actions.Configuration.RepositoryName: aws_codecommit_repository.Name
        Stages.Actions.Configuration.S3Bucket: aws_s3_bucket.id
        Stages.Actions.Configuration.ServiceName: aws_ecs_service.Name
  defaults: {artifact_store.region: "{_region}", stage.action.region: "{_region}", stage.action.run_order: 1}
  cases:
    unreadable: [stage.action.configuration.OAuthToken]
    resent_with: [artifact_store, execution_mode, pipeline_type, role_arn, trigger, variable]
  code:
    words: [pipeline]
    links:
      artifact_store.location: aws_s3_bucket.bucket
      stage.action.configuration.ApplicationName: aws_codedeploy_app.name
      stage.action.configuration.BucketName: aws_s3_bucket.bucket
      stage.action.configuration.ClusterName: aws_ecs_cluster.name
      stage.action.configuration.DeploymentGroupName: aws_codedeploy_deployment_group.deployment_group_name
      stage.action.configuration.FunctionName: aws_lambda_function.function_name
      stage.action.configuration.ProjectName: aws_codebuild_project.name
      stage.action.configuration.RepositoryName: aws_codecommit_repository.repository_name
      stage.action.configuration.S3Bucket: aws_s3_bucket.bucket
      stage.action.configuration.ServiceName: aws_ecs_service.name
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: A new pipeline runs at once, and needs its role's permissions.

aws_codepipeline_webhook:
  list: ListWebhooks
  id: "{arn}"
  cloudformation:
    lift: [definition]
    ref: "{definition.name}"
    attributes: [Url]
    omit: [arn, errorCode]
    secret: [AuthenticationConfiguration.SecretToken]
  code: {first: [name, target_pipeline, target_action], links: {target_pipeline: aws_codepipeline.name}}
