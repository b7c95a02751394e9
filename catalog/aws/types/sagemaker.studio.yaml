aws_sagemaker_domain:
  list: {call: sagemaker:ListDomains, items: Domains}
  id: "{DomainId}"
  reads: [sagemaker:DescribeDomain, sagemaker:ListTags]
  skip: &gone
    - {when: "like(Status, 'Delet*')", because: it is being deleted}
    - {when: Status == 'Failed', because: its creation failed}
  cloudformation:
    type: AWS::SageMaker::Domain
    name: DomainName
    details:
      - {as: Described, call: sagemaker:DescribeDomain, with: {DomainId: "{DomainId}"}}
      - {<<: &tags {as: Tags, call: sagemaker:ListTags, items: Tags}, with: {ResourceArn: "{DomainArn}"}}
    lift: [Described]
    attributes: {DomainArn: "{DomainArn}"}
    settings:
      - ignore: [DomainSettings.UnifiedStudioSettings.SingleSignOnApplicationArn, HomeEfsFileSystemKmsKeyId]
        defaults: {AppNetworkAccessType: PublicInternetOnly, HomeEfsFileSystemCreation: Enabled, TagPropagation: DISABLED}
      - defaults: {"**.ExecutionRoleSessionNameMode": STATIC, DomainSettings.DockerSettings.RootlessDocker: DISABLED}
      - drift_only: true
        defaults:
          DefaultUserSettings.DefaultLandingUri: "studio::"
          DefaultUserSettings.SpaceStorageSettings.DefaultEbsStorageSettings: {DefaultEbsVolumeSizeInGb: 5, MaximumEbsVolumeSizeInGb: 100}
          DefaultUserSettings.StudioWebPortal: ENABLED
    code:
      identifiers: [id]
      links:
        "*.*.CustomImages.AppImageConfigName": &image_config aws_sagemaker_app_image_config.id
        DefaultUserSettings.SharingSettings.S3OutputPath: &in_bucket ["s3://{aws_s3_bucket.id}/{*}", "s3://{aws_s3_bucket.id}"]
  code:
    file: machine_learning
    label: ["{domain_name}"]
    words: [sagemaker, domain]
    first: [domain_name, auth_mode, vpc_id, subnet_ids]
    identifiers: [id]
    provides: [home_efs_file_system_id, security_group_id_for_domain_boundary]
    holds_data: true
    links:
      <<: &images
        "*_settings.*.custom_image.app_image_config_name": aws_sagemaker_app_image_config.app_image_config_name
        "*_settings.*.custom_image.image_name": aws_sagemaker_image.image_name
      default_user_settings.sharing_settings.s3_output_path: *in_bucket

aws_sagemaker_user_profile:
  parent: aws_sagemaker_domain
  companion: true
  list: {call: sagemaker:ListUserProfiles, with: &of_domain {DomainIdEquals: "{_parent.DomainId}"}, items: UserProfiles}
  id: &profile_arn "arn:{_partition}:sagemaker:{_region}:{_account}:user-profile/{DomainId}/{UserProfileName}"
  reads: [sagemaker:DescribeUserProfile, sagemaker:ListTags]
  tags: read
  skip: *gone
  cloudformation:
    type: AWS::SageMaker::UserProfile
    name: UserProfileName
    details:
      - {as: Described, call: sagemaker:DescribeUserProfile, with: {DomainId: "{DomainId}", UserProfileName: "{UserProfileName}"}}
      - {<<: *tags, with: {ResourceArn: "{Described.UserProfileArn}"}}
    lift: [Described]
    ref: "{UserProfileName}|{DomainId}"
    attributes: {UserProfileArn: *profile_arn}
    settings:
      - {ignore: [HomeEfsFileSystemUid], defaults: {"**.ExecutionRoleSessionNameMode": STATIC}}
    code: {links: {"*.*.CustomImages.AppImageConfigName": *image_config}}
  code:
    file: machine_learning
    label: ["{user_profile_name}"]
    first: [domain_id, user_profile_name]
    links: *images

aws_sagemaker_space:
  parent: aws_sagemaker_domain
  companion: true
  list: {call: sagemaker:ListSpaces, with: *of_domain, items: Spaces}
  id: "arn:{_partition}:sagemaker:{_region}:{_account}:space/{DomainId}/{SpaceName}"
  reads: [sagemaker:DescribeSpace, sagemaker:ListTags]
  tags: read
  skip: *gone
  cloudformation:
    type: AWS::SageMaker::Space
    name: SpaceName
    details:
      - {as: Described, call: sagemaker:DescribeSpace, with: {DomainId: "{DomainId}", SpaceName: "{SpaceName}"}}
      - {<<: *tags, with: {ResourceArn: "{Described.SpaceArn}"}}
    lift: [Described]
    ref: "{DomainId}|{SpaceName}"
    settings:
      - ignore: ["*Summary", HomeEfsFileSystemUid]
  code:
    file: machine_learning
    label: ["{space_name}"]
    first: [domain_id, space_name]
    holds_data: true
    links: *images
    waits:
      - {for: aws_sagemaker_user_profile, via: [aws_sagemaker_domain], because: A space's owner must exist first.}

aws_sagemaker_studio_lifecycle_config:
  list: {call: sagemaker:ListStudioLifecycleConfigs, items: StudioLifecycleConfigs}
  id: "{StudioLifecycleConfigName}"
  reads: [sagemaker:DescribeStudioLifecycleConfig, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::StudioLifecycleConfig
    name: StudioLifecycleConfigName
    details:
      - {as: Described, call: sagemaker:DescribeStudioLifecycleConfig, with: {StudioLifecycleConfigName: "{StudioLifecycleConfigName}"}}
      - {<<: *tags, with: {ResourceArn: "{StudioLifecycleConfigArn}"}}
    lift: [Described]
    attributes: {StudioLifecycleConfigArn: "{StudioLifecycleConfigArn}"}
    settings:
      - base64: [StudioLifecycleConfigContent]
  settings:
    - base64: [studio_lifecycle_config_content]
  code: {file: machine_learning, label: ["{studio_lifecycle_config_name}"], first: [studio_lifecycle_config_name]}

aws_sagemaker_image:
  list: {call: sagemaker:ListImages, items: Images}
  id: "{ImageName}"
  reads: [sagemaker:DescribeImage, sagemaker:ListTags]
  skip:
    - {when: "like(ImageStatus, 'DELET*')", because: it is being deleted}
    - {when: ImageStatus == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::SageMaker::Image
    name: ImageName
    details:
      - {as: ImageRoleArn, call: sagemaker:DescribeImage, with: {ImageName: "{ImageName}"}, items: RoleArn}
      - {<<: *tags, with: {ResourceArn: "{ImageArn}"}}
    ref: "{ImageArn}"
    settings:
      - rename: {Description: ImageDescription, DisplayName: ImageDisplayName}
  code: {file: machine_learning, label: ["{image_name}"], words: [image], first: [image_name]}

aws_sagemaker_app_image_config:
  list: {call: sagemaker:ListAppImageConfigs, items: AppImageConfigs}
  id: "{AppImageConfigName}"
  reads: [sagemaker:DescribeAppImageConfig, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::AppImageConfig
    name: AppImageConfigName
    details: [{<<: *tags, with: {ResourceArn: "{AppImageConfigArn}"}}]
    settings:
      - when: CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
      - when: JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
  code: {file: machine_learning, label: ["{app_image_config_name}"], words: [config], first: [app_image_config_name]}

aws_sagemaker_notebook_instance:
  list: {call: sagemaker:ListNotebookInstances, items: NotebookInstances}
  id: "{NotebookInstanceName}"
  reads: [sagemaker:DescribeNotebookInstance, sagemaker:ListTags]
  skip:
    - {when: NotebookInstanceStatus == 'Deleting', because: it is being deleted}
  cloudformation:
    type: AWS::SageMaker::NotebookInstance
    name: NotebookInstanceName
    noun: Notebook
    details:
      - {as: Described, call: sagemaker:DescribeNotebookInstance, with: {NotebookInstanceName: "{NotebookInstanceName}"}}
      - {<<: *tags, with: {ResourceArn: "{NotebookInstanceArn}"}}
    lift: [Described]
    ref: "{NotebookInstanceArn}"
    settings:
      - rename: {NotebookInstanceLifecycleConfigName: LifecycleConfigName, SecurityGroups: SecurityGroupIds}
        ignore: [NetworkInterfaceId, Url]
        defaults: {DirectInternetAccess: Enabled, IpAddressType: ipv4, RootAccess: Enabled, VolumeSizeInGB: 5}
      - drift_only: true
        ignore: [PlatformIdentifier]
        defaults: {InstanceMetadataServiceConfiguration.MinimumInstanceMetadataServiceVersion: 2}
    code:
      links:
        "*CodeRepositor*": aws_sagemaker_code_repository.CodeRepositoryName
        LifecycleConfigName: aws_sagemaker_notebook_instance_lifecycle_configuration.NotebookInstanceLifecycleConfigName
  code:
    file: machine_learning
    words: [notebook]
    first: [name, instance_type, role_arn]
    holds_data: true
    links:
      "*_code_repositor*": aws_sagemaker_code_repository.code_repository_name
      lifecycle_config_name: aws_sagemaker_notebook_instance_lifecycle_configuration.name

aws_sagemaker_notebook_instance_lifecycle_configuration:
  list: {call: sagemaker:ListNotebookInstanceLifecycleConfigs, items: NotebookInstanceLifecycleConfigs}
  id: &script_name "{NotebookInstanceLifecycleConfigName}"
  reads: [sagemaker:DescribeNotebookInstanceLifecycleConfig, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::NotebookInstanceLifecycleConfig
    name: NotebookInstanceLifecycleConfigName
    noun: LifecycleConfig
    details:
      - {as: Described, call: sagemaker:DescribeNotebookInstanceLifecycleConfig, with: {NotebookInstanceLifecycleConfigName: *script_name}}
      - {<<: *tags, with: {ResourceArn: "{NotebookInstanceLifecycleConfigArn}"}}
    lift: [Described]
    ref: "{NotebookInstanceLifecycleConfigArn}"
    attributes: {NotebookInstanceLifecycleConfigName: *script_name}
    settings:
      - base64: [OnCreate.Content, OnStart.Content]
  settings:
    - base64: [on_create, on_start]
  code: {file: machine_learning, words: [lifecycle, config]}

aws_sagemaker_code_repository:
  list: {call: sagemaker:ListCodeRepositories, items: CodeRepositorySummaryList}
  id: "{CodeRepositoryName}"
  reads: [sagemaker:DescribeCodeRepository, sagemaker:ListTags]
  cloudformation:
    type: AWS::SageMaker::CodeRepository
    name: CodeRepositoryName
    details: [{<<: *tags, with: {ResourceArn: "{CodeRepositoryArn}"}}]
    ref: "{CodeRepositoryArn}"
    attributes: {CodeRepositoryName: "{CodeRepositoryName}"}
  code: {file: machine_learning, label: ["{code_repository_name}"], words: [repo], first: [code_repository_name]}
