aws_codepipeline:
  list: {call: codepipeline:ListPipelines, items: pipelines}
  details:
    - {as: Pipeline, call: codepipeline:GetPipeline, with: {name: "{name}"}, items: pipeline}
  id: "{name}"
  marks:
    deployed_service: "Pipeline.stages[].actions[] | [?actionTypeId.provider == 'ECS'].join('/', [configuration.ClusterName, configuration.ServiceName])"
  cloudformation: {type: AWS::CodePipeline::Pipeline}
  settings:
    - defaults: {artifact_store.region: "{_region}", stage.action.region: "{_region}", stage.action.run_order: 1}
    - when: "Pipeline.stages[].actions[].configuration.OAuthToken"
      note: its GitHub token cannot be read, and must be set before the pipeline is changed or rebuilt
  code:
    file: deployment
    words: [pipeline]
    links:
      artifact_store.location: aws_s3_bucket.bucket
      stage.action.configuration.ApplicationName: aws_codedeploy_app.name
      stage.action.configuration.BucketName: aws_s3_bucket.bucket
      stage.action.configuration.ClusterName: aws_ecs_cluster.name
      stage.action.configuration.DeploymentGroupName: aws_codedeploy_deployment_group.deployment_group_name
      stage.action.configuration.FunctionName: aws_lambda_function.function_name
      stage.action.configuration.S3Bucket: aws_s3_bucket.bucket
      stage.action.configuration.ServiceName: aws_ecs_service.name
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: A new pipeline runs at once, and needs its role's permissions.
