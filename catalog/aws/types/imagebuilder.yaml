version: 2
service: imagebuilder
file: operations

aws_imagebuilder_component:
  list: {call: ListComponents, with: &own {owner: Self}, items: componentVersionList}
  details:
    as: Build
    call: ListComponentBuildVersions
    with: {componentVersionArn: "{arn}"}
    items: "max_by(componentSummaryList || `[]`, &dateCreated)"
  only: Build
  id: "{Build.arn}"
  reads: [GetComponent]
  cloudformation:
    type: AWS::ImageBuilder::Component
    details: {as: Component, call: GetComponent, with: {componentBuildVersionArn: "{Build.arn}"}, items: component}
    takes: [Component]
    lift: [Component]
    omit: [date*, obfuscate, owner, parameters, productCodes, publisher]
  code: &versioned {label: ["{name}"], first: [name, version, description]}

aws_imagebuilder_workflow:
  list: {call: ListWorkflows, with: *own, items: workflowVersionList}
  details:
    as: Build
    call: ListWorkflowBuildVersions
    with: {workflowVersionArn: "{arn}"}
    items: "max_by(workflowSummaryList || `[]`, &dateCreated)"
  only: Build
  id: "{Build.arn}"
  reads: [GetWorkflow]
  cloudformation:
    type: AWS::ImageBuilder::Workflow
    details: {as: Workflow, call: GetWorkflow, with: {workflowBuildVersionArn: "{Build.arn}"}, items: workflow}
    takes: [Workflow]
    lift: [Workflow]
    omit: [date*, owner, parameters]
  code: *versioned

aws_imagebuilder_image_recipe:
  <<: &by_arn {id: "{arn}", tags: listed}
  list: {call: ListImageRecipes, with: *own, items: imageRecipeSummaryList}
  reads: [GetImageRecipe]
  cloudformation:
    type: AWS::ImageBuilder::ImageRecipe
    details: {as: Recipe, call: GetImageRecipe, with: {imageRecipeArn: "{arn}"}, items: imageRecipe}
    lift: [Recipe]
    omit: [date*, owner, platform, type]
    base64: [AdditionalInstanceConfiguration.UserDataOverride]
  base64: [user_data_base64]
  defaults: {block_device_mapping.no_device: false}
  code: *versioned

aws_imagebuilder_container_recipe:
  <<: *by_arn
  list: {call: ListContainerRecipes, with: *own, items: containerRecipeSummaryList}
  reads: [GetContainerRecipe]
  cloudformation:
    type: AWS::ImageBuilder::ContainerRecipe
    details: {as: Recipe, call: GetContainerRecipe, with: {containerRecipeArn: "{arn}"}, items: containerRecipe}
    lift: [Recipe]
    omit: [date*, encrypted, instanceImage, owner, platform]
    code: {links: {TargetRepository.RepositoryName: aws_ecr_repository.id}}
  defaults: {instance_configuration.block_device_mapping.no_device: false}
  code: {<<: *versioned, links: {target_repository.repository_name: aws_ecr_repository.name}}

aws_imagebuilder_infrastructure_configuration:
  <<: *by_arn
  list: {call: ListInfrastructureConfigurations, items: infrastructureConfigurationSummaryList}
  reads: [GetInfrastructureConfiguration]
  cloudformation:
    type: AWS::ImageBuilder::InfrastructureConfiguration
    details:
      as: Configuration
      call: GetInfrastructureConfiguration
      with: {infrastructureConfigurationArn: "{arn}"}
      items: infrastructureConfiguration
    lift: [Configuration]
    omit: [date*]
    cases: {drift_only: true, defaults: {TerminateInstanceOnFailure: true}}
    code:
      links: {InstanceProfileName: aws_iam_instance_profile.id, KeyPair: aws_key_pair.id, Logging.S3Logs.S3BucketName: aws_s3_bucket.id}
  code:
    links:
      instance_profile_name: aws_iam_instance_profile.name
      key_pair: aws_key_pair.key_name
      logging.s3_logs.s3_bucket_name: aws_s3_bucket.bucket

aws_imagebuilder_distribution_configuration:
  <<: *by_arn
  list: {call: ListDistributionConfigurations, items: distributionConfigurationSummaryList}
  reads: [GetDistributionConfiguration]
  cloudformation:
    type: AWS::ImageBuilder::DistributionConfiguration
    details:
      as: Configuration
      call: GetDistributionConfiguration
      with: {distributionConfigurationArn: "{arn}"}
      items: distributionConfiguration
    lift: [Configuration]
    rename:
      distributions.amiDistributionConfiguration.launchPermission: distributions.amiDistributionConfiguration.LaunchPermissionConfiguration
    omit: [date*, regions, timeoutMinutes]
    code: {links: {Distributions.ContainerDistributionConfiguration.TargetRepository.RepositoryName: aws_ecr_repository.id}}
  code:
    links:
      distribution.container_distribution_configuration.target_repository.repository_name: aws_ecr_repository.name
      distribution.s3_export_configuration.role_name: aws_iam_role.name
      distribution.s3_export_configuration.s3_bucket: aws_s3_bucket.bucket

aws_imagebuilder_image_pipeline:
  <<: *by_arn
  list: {call: ListImagePipelines, items: imagePipelineList}
  reads: [GetImagePipeline]
  cloudformation:
    type: AWS::ImageBuilder::ImagePipeline
    omit: [date*, consecutiveFailures, platform]
    off: [ImageScanningConfiguration.ImageScanningEnabled]
    defaults: {EnhancedImageMetadataEnabled: true, ImageTestsConfiguration: {imageTestsEnabled: true, timeoutMinutes: 720}, Status: ENABLED}
  defaults: {image_tests_configuration: {image_tests_enabled: true, timeout_minutes: 720}}
  code: {links: {image_scanning_configuration.ecr_configuration.repository_name: aws_ecr_repository.name}}

aws_imagebuilder_lifecycle_policy:
  <<: *by_arn
  list: {call: ListLifecyclePolicies, items: lifecyclePolicySummaryList, disabled: ["ForbiddenException: *Access forbidden*"]}
  reads: [GetLifecyclePolicy]
  cloudformation:
    type: AWS::ImageBuilder::LifecyclePolicy
    details: {as: Policy, call: GetLifecyclePolicy, with: {lifecyclePolicyArn: "{arn}"}, items: lifecyclePolicy}
    lift: [Policy]
    defaults: {Status: ENABLED}
  defaults: {status: ENABLED}
  code: {links: {resource_selection.recipe.name: [aws_imagebuilder_image_recipe.name, aws_imagebuilder_container_recipe.name]}}
