version: 2
service: sagemaker
file: machine_learning

aws_sagemaker_domain:
  list: {call: ListDomains, items: Domains}
  id: "{DomainId}"
  reads: [DescribeDomain, ListTags]
  skip: &gone
    - {when: "like(Status, 'Delet*')", because: it is being deleted}
    - {when: Status == 'Failed', because: its creation failed}
  cloudformation:
    type: AWS::SageMaker::Domain
    details:
      - {as: Described, call: DescribeDomain, with: {DomainId: "{DomainId}"}}
      - {<<: &tags {as: Tags, call: ListTags, items: Tags}, with: {ResourceArn: "{DomainArn}"}}
    lift: [Described]
    attributes: {DomainArn: "{DomainArn}"}
    omit: [DomainSettings.UnifiedStudioSettings.SingleSignOnApplicationArn, HomeEfsFileSystemKmsKeyId]
    defaults: {AppNetworkAccessType: PublicInternetOnly, HomeEfsFileSystemCreation: Enabled, TagPropagation: DISABLED}
    cases:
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
  companion_of: aws_sagemaker_domain
  list: {call: ListUserProfiles, with: &of_domain {DomainIdEquals: "{_parent.DomainId}"}, items: UserProfiles}
  id: &profile_arn "arn:{_partition}:sagemaker:{_region}:{_account}:user-profile/{DomainId}/{UserProfileName}"
  reads: [DescribeUserProfile, ListTags]
  tags: read
  skip: *gone
  cloudformation:
    type: AWS::SageMaker::UserProfile
    details:
      - {as: Described, call: DescribeUserProfile, with: {DomainId: "{DomainId}", UserProfileName: "{UserProfileName}"}}
      - {<<: *tags, with: {ResourceArn: "{Described.UserProfileArn}"}}
    lift: [Described]
    ref: "{UserProfileName}|{DomainId}"
    attributes: {UserProfileArn: *profile_arn}
    omit: [HomeEfsFileSystemUid]
    defaults: {"**.ExecutionRoleSessionNameMode": STATIC}
    code: {links: {"*.*.CustomImages.AppImageConfigName": *image_config}}
  code:
    label: ["{user_profile_name}"]
    first: [domain_id, user_profile_name]
    links: *images

aws_sagemaker_space:
  companion_of: aws_sagemaker_domain
  list: {call: ListSpaces, with: *of_domain, items: Spaces}
  id: "arn:{_partition}:sagemaker:{_region}:{_account}:space/{DomainId}/{SpaceName}"
  reads: [DescribeSpace, ListTags]
  tags: read
  skip: *gone
  cloudformation:
    type: AWS::SageMaker::Space
    details:
      - {as: Described, call: DescribeSpace, with: {DomainId: "{DomainId}", SpaceName: "{SpaceName}"}}
      - {<<: *tags, with: {ResourceArn: "{Described.SpaceArn}"}}
    lift: [Described]
    ref: "{DomainId}|{SpaceName}"
    omit: ["*Summary", HomeEfsFileSystemUid]
  code:
    label: ["{space_name}"]
    first: [domain_id, space_name]
    holds_data: true
    links: *images
    waits: {for: aws_sagemaker_user_profile, via: [aws_sagemaker_domain], because: A space's owner must exist first.}

aws_sagemaker_studio_lifecycle_config:
  list: {call: ListStudioLifecycleConfigs, items: StudioLifecycleConfigs}
  id: "{StudioLifecycleConfigName}"
  reads: [DescribeStudioLifecycleConfig, ListTags]
  cloudformation:
    type: AWS::SageMaker::StudioLifecycleConfig
    details:
      - {as: Described, call: DescribeStudioLifecycleConfig, with: {StudioLifecycleConfigName: "{StudioLifecycleConfigName}"}}
      - {<<: *tags, with: {ResourceArn: "{StudioLifecycleConfigArn}"}}
    lift: [Described]
    attributes: {StudioLifecycleConfigArn: "{StudioLifecycleConfigArn}"}
    base64: [StudioLifecycleConfigContent]
  base64: [studio_lifecycle_config_content]
  code: {label: ["{studio_lifecycle_config_name}"], first: [studio_lifecycle_config_name]}

aws_sagemaker_image:
  list: {call: ListImages, items: Images}
  id: "{ImageName}"
  reads: [DescribeImage, ListTags]
  skip:
    - {when: "like(ImageStatus, 'DELET*')", because: it is being deleted}
    - {when: ImageStatus == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::SageMaker::Image
    details:
      - {as: ImageRoleArn, call: DescribeImage, with: {ImageName: "{ImageName}"}, items: RoleArn}
      - {<<: *tags, with: {ResourceArn: "{ImageArn}"}}
    ref: "{ImageArn}"
    rename: {Description: ImageDescription, DisplayName: ImageDisplayName}
  code: {label: ["{image_name}"], words: [image], first: [image_name]}

aws_sagemaker_app_image_config:
  list: {call: ListAppImageConfigs, items: AppImageConfigs}
  id: "{AppImageConfigName}"
  reads: [DescribeAppImageConfig, ListTags]
  cloudformation:
    type: AWS::SageMaker::AppImageConfig
    details: {<<: *tags, with: {ResourceArn: "{AppImageConfigArn}"}}
    cases:
      - when: CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
      - when: JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
  code: {label: ["{app_image_config_name}"], words: [config], first: [app_image_config_name]}

aws_sagemaker_notebook_instance:
  list: {call: ListNotebookInstances, items: NotebookInstances}
  id: "{NotebookInstanceName}"
  reads: [DescribeNotebookInstance, ListTags]
  skip: {when: NotebookInstanceStatus == 'Deleting', because: it is being deleted}
  cloudformation:
    type: AWS::SageMaker::NotebookInstance
    noun: Notebook
    details:
      - {as: Described, call: DescribeNotebookInstance, with: {NotebookInstanceName: "{NotebookInstanceName}"}}
      - {<<: *tags, with: {ResourceArn: "{NotebookInstanceArn}"}}
    lift: [Described]
    ref: "{NotebookInstanceArn}"
    rename: {NotebookInstanceLifecycleConfigName: LifecycleConfigName, SecurityGroups: SecurityGroupIds}
    omit: [NetworkInterfaceId, Url]
    defaults: {DirectInternetAccess: Enabled, IpAddressType: ipv4, RootAccess: Enabled, VolumeSizeInGB: 5}
    cases:
      drift_only: true
      omit: [PlatformIdentifier]
      defaults: {InstanceMetadataServiceConfiguration.MinimumInstanceMetadataServiceVersion: 2}
    code:
      links:
        "*CodeRepositor*": aws_sagemaker_code_repository.CodeRepositoryName
        LifecycleConfigName: aws_sagemaker_notebook_instance_lifecycle_configuration.NotebookInstanceLifecycleConfigName
  code:
    words: [notebook]
    first: [name, instance_type, role_arn]
    holds_data: true
    links:
      "*_code_repositor*": aws_sagemaker_code_repository.code_repository_name
      lifecycle_config_name: aws_sagemaker_notebook_instance_lifecycle_configuration.name

aws_sagemaker_notebook_instance_lifecycle_configuration:
  list: {call: ListNotebookInstanceLifecycleConfigs, items: NotebookInstanceLifecycleConfigs}
  id: &script_name "{NotebookInstanceLifecycleConfigName}"
  reads: [DescribeNotebookInstanceLifecycleConfig, ListTags]
  cloudformation:
    type: AWS::SageMaker::NotebookInstanceLifecycleConfig
    noun: LifecycleConfig
    details:
      - {as: Described, call: DescribeNotebookInstanceLifecycleConfig, with: {NotebookInstanceLifecycleConfigName: *script_name}}
      - {<<: *tags, with: {ResourceArn: "{NotebookInstanceLifecycleConfigArn}"}}
    lift: [Described]
    ref: "{NotebookInstanceLifecycleConfigArn}"
    attributes: {NotebookInstanceLifecycleConfigName: *script_name}
    base64: [OnCreate.Content, OnStart.Content]
  base64: [on_create, on_start]
  code: {words: [lifecycle, config]}

aws_sagemaker_code_repository:
  list: {call: ListCodeRepositories, items: CodeRepositorySummaryList}
  id: "{CodeRepositoryName}"
  reads: [DescribeCodeRepository, ListTags]
  cloudformation:
    type: AWS::SageMaker::CodeRepository
    details: {<<: *tags, with: {ResourceArn: "{CodeRepositoryArn}"}}
    ref: "{CodeRepositoryArn}"
    attributes: {CodeRepositoryName: "{CodeRepositoryName}"}
  code: {label: ["{code_repository_name}"], words: [repo], first: [code_repository_name]}
