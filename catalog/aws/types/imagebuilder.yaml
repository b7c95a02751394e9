aws_imagebuilder_component:
  list: {call: imagebuilder:ListComponents, with: &own {owner: Self}, items: componentVersionList}
  details:
    - as: Build
      call: imagebuilder:ListComponentBuildVersions
      with: {componentVersionArn: "{arn}"}
      items: "max_by(componentSummaryList || `[]`, &dateCreated)"
  only: Build
  id: "{Build.arn}"
  reads: [imagebuilder:GetComponent]
  cloudformation:
    type: AWS::ImageBuilder::Component
    name: Name
    details:
      - {as: Component, call: imagebuilder:GetComponent, with: {componentBuildVersionArn: "{Build.arn}"}, items: component}
    takes: [Component]
    lift: [Component]
    settings:
      - ignore: [date*, obfuscate, owner, parameters, productCodes, publisher]
  code: &versioned {file: operations, label: ["{name}"], first: [name, version, description]}

aws_imagebuilder_workflow:
  list: {call: imagebuilder:ListWorkflows, with: *own, items: workflowVersionList}
  details:
    - as: Build
      call: imagebuilder:ListWorkflowBuildVersions
      with: {workflowVersionArn: "{arn}"}
      items: "max_by(workflowSummaryList || `[]`, &dateCreated)"
  only: Build
  id: "{Build.arn}"
  reads: [imagebuilder:GetWorkflow]
  cloudformation:
    type: AWS::ImageBuilder::Workflow
    name: Name
    details:
      - {as: Workflow, call: imagebuilder:GetWorkflow, with: {workflowBuildVersionArn: "{Build.arn}"}, items: workflow}
    takes: [Workflow]
    lift: [Workflow]
    settings:
      - ignore: [date*, owner, parameters]
  code: *versioned

aws_imagebuilder_image_recipe:
  <<: &by_arn {id: "{arn}", tags: listed}
  list: {call: imagebuilder:ListImageRecipes, with: *own, items: imageRecipeSummaryList}
  reads: [imagebuilder:GetImageRecipe]
  cloudformation:
    type: AWS::ImageBuilder::ImageRecipe
    name: Name
    details:
      - {as: Recipe, call: imagebuilder:GetImageRecipe, with: {imageRecipeArn: "{arn}"}, items: imageRecipe}
    lift: [Recipe]
    settings:
      - {ignore: [date*, owner, platform, type], base64: [AdditionalInstanceConfiguration.UserDataOverride]}
  settings:
    - {base64: [user_data_base64], defaults: {block_device_mapping.no_device: false}}
  code: *versioned

aws_imagebuilder_container_recipe:
  <<: *by_arn
  list: {call: imagebuilder:ListContainerRecipes, with: *own, items: containerRecipeSummaryList}
  reads: [imagebuilder:GetContainerRecipe]
  cloudformation:
    type: AWS::ImageBuilder::ContainerRecipe
    name: Name
    details:
      - {as: Recipe, call: imagebuilder:GetContainerRecipe, with: {containerRecipeArn: "{arn}"}, items: containerRecipe}
    lift: [Recipe]
    settings:
      - ignore: [date*, encrypted, instanceImage, owner, platform]
    code: {links: {TargetRepository.RepositoryName: aws_ecr_repository.id}}
  settings:
    - defaults: {instance_configuration.block_device_mapping.no_device: false}
  code: {<<: *versioned, links: {target_repository.repository_name: aws_ecr_repository.name}}

aws_imagebuilder_infrastructure_configuration:
  <<: *by_arn
  list: {call: imagebuilder:ListInfrastructureConfigurations, items: infrastructureConfigurationSummaryList}
  reads: [imagebuilder:GetInfrastructureConfiguration]
  cloudformation:
    type: AWS::ImageBuilder::InfrastructureConfiguration
    name: Name
    details:
      - as: Configuration
        call: imagebuilder:GetInfrastructureConfiguration
        with: {infrastructureConfigurationArn: "{arn}"}
        items: infrastructureConfiguration
    lift: [Configuration]
    settings:
      - ignore: [date*]
      - {drift_only: true, defaults: {TerminateInstanceOnFailure: true}}
    code:
      links: {InstanceProfileName: aws_iam_instance_profile.id, KeyPair: aws_key_pair.id, Logging.S3Logs.S3BucketName: aws_s3_bucket.id}
  code:
    file: operations
    links:
      instance_profile_name: aws_iam_instance_profile.name
      key_pair: aws_key_pair.key_name
      logging.s3_logs.s3_bucket_name: aws_s3_bucket.bucket

aws_imagebuilder_distribution_configuration:
  <<: *by_arn
  list: {call: imagebuilder:ListDistributionConfigurations, items: distributionConfigurationSummaryList}
  reads: [imagebuilder:GetDistributionConfiguration]
  cloudformation:
    type: AWS::ImageBuilder::DistributionConfiguration
    name: Name
    details:
      - as: Configuration
        call: imagebuilder:GetDistributionConfiguration
        with: {distributionConfigurationArn: "{arn}"}
        items: distributionConfiguration
    lift: [Configuration]
    settings:
      - rename:
          distributions.amiDistributionConfiguration.launchPermission: distributions.amiDistributionConfiguration.LaunchPermissionConfiguration
        ignore: [date*, regions, timeoutMinutes]
    code: {links: {Distributions.ContainerDistributionConfiguration.TargetRepository.RepositoryName: aws_ecr_repository.id}}
  code:
    file: operations
    links:
      distribution.container_distribution_configuration.target_repository.repository_name: aws_ecr_repository.name
      distribution.s3_export_configuration.role_name: aws_iam_role.name
      distribution.s3_export_configuration.s3_bucket: aws_s3_bucket.bucket

aws_imagebuilder_image_pipeline:
  <<: *by_arn
  list: {call: imagebuilder:ListImagePipelines, items: imagePipelineList}
  reads: [imagebuilder:GetImagePipeline]
  cloudformation:
    type: AWS::ImageBuilder::ImagePipeline
    name: Name
    settings:
      - ignore: [date*, consecutiveFailures, platform]
        off: [ImageScanningConfiguration.ImageScanningEnabled]
        defaults: {EnhancedImageMetadataEnabled: true, ImageTestsConfiguration: {imageTestsEnabled: true, timeoutMinutes: 720}, Status: ENABLED}
  settings:
    - defaults: {image_tests_configuration: {image_tests_enabled: true, timeout_minutes: 720}}
  code: {file: operations, links: {image_scanning_configuration.ecr_configuration.repository_name: aws_ecr_repository.name}}

aws_imagebuilder_lifecycle_policy:
  <<: *by_arn
  list: {call: imagebuilder:ListLifecyclePolicies, items: lifecyclePolicySummaryList, disabled: ["ForbiddenException: *Access forbidden*"]}
  reads: [imagebuilder:GetLifecyclePolicy]
  cloudformation:
    type: AWS::ImageBuilder::LifecyclePolicy
    name: Name
    details:
      - {as: Policy, call: imagebuilder:GetLifecyclePolicy, with: {lifecyclePolicyArn: "{arn}"}, items: lifecyclePolicy}
    lift: [Policy]
    settings:
      - defaults: {Status: ENABLED}
  settings:
    - defaults: {status: ENABLED}
  code: {file: operations, links: {resource_selection.recipe.name: [aws_imagebuilder_image_recipe.name, aws_imagebuilder_container_recipe.name]}}
