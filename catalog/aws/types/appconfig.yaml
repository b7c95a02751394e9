aws_appconfig_application:
  list: {call: appconfig:ListApplications, items: Items}
  id: "{Id}"
  reads: [appconfig:GetApplication, appconfig:ListTagsForResource]
  arn: &application_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{Id}"
  cloudformation:
    type: AWS::AppConfig::Application
    name: Name
    details:
      - &tags {as: Tags, call: appconfig:ListTagsForResource, with: {ResourceArn: *application_arn}, items: Tags}
    code: {identifiers: [id]}
  code: {file: parameters, words: [app], identifiers: [id]}

aws_appconfig_environment:
  <<: &in_application {parent: aws_appconfig_application, companion: true}
  list: {call: appconfig:ListEnvironments, with: &application {ApplicationId: "{_parent.Id}"}, items: Items}
  id: "{Id}:{_parent.Id}"
  reads: [appconfig:GetEnvironment, appconfig:ListTagsForResource]
  arn: &environment_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent.Id}/environment/{Id}"
  known_as: Id
  cloudformation:
    type: AWS::AppConfig::Environment
    name: Name
    details: [{<<: *tags, with: {ResourceArn: *environment_arn}}]
    ref: "{Id}"
    identifier: {EnvironmentId: "{Id}"}
    code: {first: [ApplicationId], identifiers: [id]}
  code: {file: parameters, label: ["{_parent}_{name}"], first: [application_id, name], identifiers: [environment_id]}

aws_appconfig_configuration_profile:
  <<: *in_application
  list: {call: appconfig:ListConfigurationProfiles, with: *application, items: Items}
  id: "{Id}:{_parent.Id}"
  reads: [appconfig:GetConfigurationProfile, appconfig:ListTagsForResource]
  arn: &profile_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent.Id}/configurationprofile/{Id}"
  known_as: Id
  cloudformation:
    type: AWS::AppConfig::ConfigurationProfile
    name: Name
    details:
      - {as: Profile, call: appconfig:GetConfigurationProfile, with: {<<: *application, ConfigurationProfileId: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: *profile_arn}}
    lift: [Profile]
    ref: "{Id}"
    identifier: {ConfigurationProfileId: "{Id}"}
    settings:
      - {ignore: [ValidatorTypes], defaults: {Type: AWS.Freeform}}
    code: {first: [ApplicationId], identifiers: [id]}
  settings:
    # A schema, or a function's ARN.
    - public: [validator.content]
  code:
    file: parameters
    first: [application_id, name, location_uri]
    identifiers: [configuration_profile_id]
    links: {location_uri: ["ssm-parameter://{aws_ssm_parameter.name}", "ssm-document://{aws_ssm_document.name}", "s3://{aws_s3_bucket.bucket}/{*}"]}

aws_appconfig_hosted_configuration_version:
  parent: aws_appconfig_configuration_profile
  part: true
  list:
    if: _parent.LocationUri == 'hosted'
    call: appconfig:ListHostedConfigurationVersions
    with: &profile {ApplicationId: "{_parent._parent.Id}", ConfigurationProfileId: "{_parent.Id}"}
    items: Items
  id: "{_parent._parent.Id}/{_parent.Id}/{VersionNumber}"
  reads: [appconfig:GetHostedConfigurationVersion]
  marks: {hosted_version: "join(':', [_parent.Id, to_string(VersionNumber)])"}
  skip:
    - {when: "is_superseded(_marks.hosted_version, join(':', [_parent.Id, to_string(VersionNumber)]))", because: an older version}
    - {when: KmsKeyArn, secret: true, because: "reading its content would decrypt it; --with-secrets imports it"}
  cloudformation:
    type: AWS::AppConfig::HostedConfigurationVersion
    details:
      - {as: _Content, call: appconfig:GetHostedConfigurationVersion, with: {<<: *profile, VersionNumber: "{VersionNumber}"}, items: Content}
    ref: "{VersionNumber}"
    identifier: {VersionNumber: "{VersionNumber}"}
    physical_ids: ["{_parent._parent.Id}|{_parent.Id}|{VersionNumber}"]
    settings:
      - {set: {Content: decoded(_Content) || _Content}, ignore: [KmsKeyArn], secret: [Content]}
    code: {label: ["{_parent}"], first: [ApplicationId, ConfigurationProfileId]}
  code: {file: parameters, label: ["{_parent}"], first: [application_id, configuration_profile_id]}

aws_appconfig_deployment_strategy:
  list: {call: appconfig:ListDeploymentStrategies, items: Items}
  only: "!like(Id, 'AppConfig.*')"
  id: "{Id}"
  reads: [appconfig:GetDeploymentStrategy, appconfig:ListTagsForResource]
  arn: &strategy_arn "arn:{_partition}:appconfig:{_region}:{_account}:deploymentstrategy/{Id}"
  cloudformation:
    type: AWS::AppConfig::DeploymentStrategy
    name: Name
    details: [{<<: *tags, with: {ResourceArn: *strategy_arn}}]
    settings:
      - {off: [FinalBakeTimeInMinutes], defaults: {GrowthType: LINEAR}}
    code: {identifiers: [id]}
  code: {file: parameters, identifiers: [id]}

aws_appconfig_deployment:
  parent: aws_appconfig_environment
  part: true
  when_named: it records a release rather than settings
  list:
    call: appconfig:ListDeployments
    with: &environment {ApplicationId: "{_parent._parent.Id}", EnvironmentId: "{_parent.Id}"}
    items: Items
  id: "{_parent._parent.Id}/{_parent.Id}/{DeploymentNumber}"
  reads: [appconfig:GetDeployment, appconfig:ListTagsForResource]
  tags: read
  marks: {deployment: "State == 'COMPLETE' && join('', [_parent.Id, '/', ConfigurationName, ':', to_string(DeploymentNumber)])"}
  skip:
    - {when: "State != 'COMPLETE'", because: it is not complete}
    - when: "is_superseded(_marks.deployment, join('', [_parent.Id, '/', ConfigurationName, ':', to_string(DeploymentNumber)]))"
      because: a later deployment replaced it
  cloudformation:
    type: AWS::AppConfig::Deployment
    details:
      - {as: Deployment, call: appconfig:GetDeployment, with: {<<: *environment, DeploymentNumber: "{DeploymentNumber}"}}
      - <<: *tags
        with:
          ResourceArn: "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent._parent.Id}/environment/{_parent.Id}/deployment/{DeploymentNumber}"
    lift: [Deployment]
    identifier: {DeploymentNumber: "{DeploymentNumber}"}
    physical_ids: ["{_parent._parent.Id}|{_parent.Id}|{DeploymentNumber}"]
    settings:
      # These come from its strategy, its profile and its progress.
      - ignore: [AppliedExtensions, ConfigurationLocationUri, ConfigurationName, "*InMinutes", EventLog, Growth*, KmsKeyArn, PercentageComplete, Type, VersionLabel]
        note: &numbered "it names version {ConfigurationVersion}, and a rebuilt profile numbers its versions from 1"
    code: {label: ["{_parent}_{ConfigurationProfileId}"]}
  settings:
    - note: *numbered
  code: {file: parameters, label: ["{_parent}_{configuration_profile_id}"], first: [application_id, environment_id]}

aws_appconfig_extension:
  list: {call: appconfig:ListExtensions, items: Items}
  # The ARNs of those that AWS and its partners offer name no account.
  only: "split(Arn, ':')[4] == _account"
  id: "{Id}"
  reads: [appconfig:GetExtension, appconfig:ListTagsForResource]
  cloudformation:
    type: AWS::AppConfig::Extension
    name: Name
    details:
      - {as: Extension, call: appconfig:GetExtension, with: {ExtensionIdentifier: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: "{Arn}"}}
    lift: [Extension]
    attributes: {Arn: "{Arn}"}
  code: {file: parameters}

aws_appconfig_extension_association:
  list: {call: appconfig:ListExtensionAssociations, items: Items}
  id: "{Id}"
  reads: [appconfig:GetExtensionAssociation]
  cloudformation:
    type: AWS::AppConfig::ExtensionAssociation
    details:
      - {as: Association, call: appconfig:GetExtensionAssociation, with: {ExtensionAssociationId: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: "{Association.Arn}"}}
    lift: [Association]
    settings:
      - {rename: {ExtensionArn: ExtensionIdentifier, ResourceArn: ResourceIdentifier}, ignore: [ExtensionVersionNumber]}
    code: {label: ["{ResourceIdentifier}_{ExtensionIdentifier}"]}
  code: {file: parameters, label: ["{resource_arn}_{extension_arn}"]}
