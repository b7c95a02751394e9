version: 2
service: sagemaker
file: machine_learning

aws_sagemaker_domain:
  list: ListDomains
  skip: &gone
    - {when: "like(Status, 'Delet*')", because: it is being deleted}
    - {when: Status == 'Failed', because: its creation failed}
  cloudformation:
    details: [DescribeDomain, ListTags]
    attributes: [DomainArn]
    omit: [DomainSettings.UnifiedStudioSettings.SingleSignOnApplicationArn, HomeEfsFileSystemKmsKeyId]
    defaults: {AppNetworkAccessType: PublicInternetOnly, HomeEfsFileSystemCreation: Enabled, TagPropagation: DISABLED}
    cases:
      - defaults: {"**.ExecutionRoleSessionNameMode": STATIC, DomainSettings.DockerSettings.RootlessDocker: DISABLED}
      - only_for: drift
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
    identifiers: [id, {home_efs_file_system_id: provided, security_group_id_for_domain_boundary: provided}]
    holds_data: true
    links:
      <<: &images
        "*_settings.*.custom_image.app_image_config_name": aws_sagemaker_app_image_config.app_image_config_name
        "*_settings.*.custom_image.image_name": aws_sagemaker_image.image_name
      default_user_settings.sharing_settings.s3_output_path: *in_bucket

aws_sagemaker_user_profile:
  companion_of: aws_sagemaker_domain
  list: {call: ListUserProfiles, with: &of_domain {DomainIdEquals: "{_parent.DomainId}"}}
  id: &profile_arn "arn:{_partition}:sagemaker:{_region}:{_account}:user-profile/{DomainId}/{UserProfileName}"
  skip: *gone
  cloudformation:
    details:
      - {as: Described, call: DescribeUserProfile, items: "@"}
      - {call: ListTags, with: {ResourceArn: "{Described.UserProfileArn}"}}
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
  list: {call: ListSpaces, with: *of_domain}
  id: "arn:{_partition}:sagemaker:{_region}:{_account}:space/{DomainId}/{SpaceName}"
  skip: *gone
  cloudformation:
    details:
      - {as: Described, call: DescribeSpace}
      - {call: ListTags, with: {ResourceArn: "{Described.SpaceArn}"}}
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
  list: ListStudioLifecycleConfigs
  cloudformation:
    details: [DescribeStudioLifecycleConfig, ListTags]
    attributes: [StudioLifecycleConfigArn]
    encoding: {StudioLifecycleConfigContent: base64}
  encoding: {studio_lifecycle_config_content: base64}
  code: {label: ["{studio_lifecycle_config_name}"], first: [studio_lifecycle_config_name]}

aws_sagemaker_image:
  list: ListImages
  id: "{ImageName}"
  skip:
    - {when: "like(ImageStatus, 'DELET*')", because: it is being deleted}
    - {when: ImageStatus == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    details: [{as: ImageRoleArn, call: DescribeImage, items: RoleArn}, ListTags]
    rename: {Description: ImageDescription, DisplayName: ImageDisplayName}
  code: {label: ["{image_name}"], words: [image], first: [image_name]}

aws_sagemaker_app_image_config:
  list: ListAppImageConfigs
  cloudformation:
    details: ListTags
    cases:
      - when: CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(CodeEditorAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
      - when: JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables
        set:
          JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables: pairs(JupyterLabAppImageConfig.ContainerConfig.ContainerEnvironmentVariables)
  code: {label: ["{app_image_config_name}"], words: [config], first: [app_image_config_name]}

aws_sagemaker_notebook_instance:
  list: ListNotebookInstances
  id: "{NotebookInstanceName}"
  skip: {when: NotebookInstanceStatus == 'Deleting', because: it is being deleted}
  cloudformation:
    noun: Notebook
    details: [DescribeNotebookInstance, ListTags]
    rename: {NotebookInstanceLifecycleConfigName: LifecycleConfigName, SecurityGroups: SecurityGroupIds}
    omit: [NetworkInterfaceId, Url]
    defaults: {DirectInternetAccess: Enabled, IpAddressType: ipv4, RootAccess: Enabled, VolumeSizeInGB: 5}
    cases:
      only_for: drift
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
  list: ListNotebookInstanceLifecycleConfigs
  id: "{NotebookInstanceLifecycleConfigName}"
  cloudformation:
    type: AWS::SageMaker::NotebookInstanceLifecycleConfig
    noun: LifecycleConfig
    details:
      - DescribeNotebookInstanceLifecycleConfig
      - {call: ListTags, with: {ResourceArn: "{NotebookInstanceLifecycleConfigArn}"}}
    attributes: [NotebookInstanceLifecycleConfigName]
    encoding: {OnCreate.Content: base64, OnStart.Content: base64}
  encoding: {on_create: base64, on_start: base64}
  code: {words: [lifecycle, config]}

aws_sagemaker_code_repository:
  list: ListCodeRepositories
  id: "{CodeRepositoryName}"
  cloudformation:
    details: ListTags
    attributes: [CodeRepositoryName]
  code: {label: ["{code_repository_name}"], words: [repo], first: [code_repository_name]}
