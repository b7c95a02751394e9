version: 2
service: appconfig
file: parameters

aws_appconfig_application:
  list: {call: ListApplications, items: Items}
  id: "{Id}"
  reads: [GetApplication, ListTagsForResource]
  arn: &application_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{Id}"
  cloudformation:
    type: AWS::AppConfig::Application
    details: &tags {as: Tags, call: ListTagsForResource, with: {ResourceArn: *application_arn}, items: Tags}
    code: {identifiers: [id]}
  code: {words: [app], identifiers: [id]}

aws_appconfig_environment:
  companion_of: aws_appconfig_application
  list: {call: ListEnvironments, with: &application {ApplicationId: "{_parent.Id}"}, items: Items}
  id: "{Id}:{_parent.Id}"
  reads: [GetEnvironment, ListTagsForResource]
  arn: &environment_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent.Id}/environment/{Id}"
  known_as: Id
  cloudformation:
    type: AWS::AppConfig::Environment
    details: {<<: *tags, with: {ResourceArn: *environment_arn}}
    ref: "{Id}"
    identity: {EnvironmentId: "{Id}"}
    code: {first: [ApplicationId], identifiers: [id]}
  code: {label: ["{_parent}_{name}"], first: [application_id, name], identifiers: [environment_id]}

aws_appconfig_configuration_profile:
  companion_of: aws_appconfig_application
  list: {call: ListConfigurationProfiles, with: *application, items: Items}
  id: "{Id}:{_parent.Id}"
  reads: [GetConfigurationProfile, ListTagsForResource]
  arn: &profile_arn "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent.Id}/configurationprofile/{Id}"
  known_as: Id
  cloudformation:
    type: AWS::AppConfig::ConfigurationProfile
    details:
      - {as: Profile, call: GetConfigurationProfile, with: {ApplicationId: "{_parent.Id}", ConfigurationProfileId: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: *profile_arn}}
    lift: [Profile]
    ref: "{Id}"
    identity: {ConfigurationProfileId: "{Id}"}
    omit: [ValidatorTypes]
    defaults: {Type: AWS.Freeform}
    code: {first: [ApplicationId], identifiers: [id]}
  # A schema, or a function's ARN.
  public: [validator.content]
  code:
    first: [application_id, name, location_uri]
    identifiers: [configuration_profile_id]
    links: {location_uri: ["ssm-parameter://{aws_ssm_parameter.name}", "ssm-document://{aws_ssm_document.name}", "s3://{aws_s3_bucket.bucket}/{*}"]}

aws_appconfig_hosted_configuration_version:
  part_of: aws_appconfig_configuration_profile
  list:
    when: _parent.LocationUri == 'hosted'
    call: ListHostedConfigurationVersions
    with: &profile {ApplicationId: "{_parent._parent.Id}", ConfigurationProfileId: "{_parent.Id}"}
    items: Items
  id: "{_parent._parent.Id}/{_parent.Id}/{VersionNumber}"
  reads: [GetHostedConfigurationVersion]
  marks: {hosted_version: "join(':', [_parent.Id, to_string(VersionNumber)])"}
  skip:
    - {when: "is_superseded(_marks.hosted_version, join(':', [_parent.Id, to_string(VersionNumber)]))", because: an older version}
    - {when: KmsKeyArn, secret: true, because: "reading its content would decrypt it; --with-secrets imports it"}
  cloudformation:
    type: AWS::AppConfig::HostedConfigurationVersion
    details:
      - {as: _Content, call: GetHostedConfigurationVersion, with: {<<: *profile, VersionNumber: "{VersionNumber}"}, items: Content}
    ref: "{VersionNumber}"
    identity: {VersionNumber: "{VersionNumber}"}
    known_as: ["{_parent._parent.Id}|{_parent.Id}|{VersionNumber}"]
    set: {Content: decoded(_Content) || _Content}
    omit: [KmsKeyArn]
    secret: [Content]
    code: {first: [ApplicationId, ConfigurationProfileId]}
  code: {label: ["{_parent}"], first: [application_id, configuration_profile_id]}

aws_appconfig_deployment_strategy:
  list: {call: ListDeploymentStrategies, items: Items}
  only: "!like(Id, 'AppConfig.*')"
  id: "{Id}"
  reads: [GetDeploymentStrategy, ListTagsForResource]
  arn: &strategy_arn "arn:{_partition}:appconfig:{_region}:{_account}:deploymentstrategy/{Id}"
  cloudformation:
    type: AWS::AppConfig::DeploymentStrategy
    details: {<<: *tags, with: {ResourceArn: *strategy_arn}}
    off: [FinalBakeTimeInMinutes]
    defaults: {GrowthType: LINEAR}
    code: {identifiers: [id]}
  code: {identifiers: [id]}

aws_appconfig_deployment:
  part_of: aws_appconfig_environment
  when_named: it records a release rather than settings
  list:
    call: ListDeployments
    with: &environment {ApplicationId: "{_parent._parent.Id}", EnvironmentId: "{_parent.Id}"}
    items: Items
  id: "{_parent._parent.Id}/{_parent.Id}/{DeploymentNumber}"
  reads: [GetDeployment, ListTagsForResource]
  tags: read
  marks: {deployment: "State == 'COMPLETE' && join('', [_parent.Id, '/', ConfigurationName, ':', to_string(DeploymentNumber)])"}
  skip:
    - {when: "State != 'COMPLETE'", because: it is not complete}
    - when: "is_superseded(_marks.deployment, join('', [_parent.Id, '/', ConfigurationName, ':', to_string(DeploymentNumber)]))"
      because: a later deployment replaced it
  cloudformation:
    type: AWS::AppConfig::Deployment
    details:
      - {as: Deployment, call: GetDeployment, with: {<<: *environment, DeploymentNumber: "{DeploymentNumber}"}}
      - <<: *tags
        with:
          ResourceArn: "arn:{_partition}:appconfig:{_region}:{_account}:application/{_parent._parent.Id}/environment/{_parent.Id}/deployment/{DeploymentNumber}"
    lift: [Deployment]
    identity: {DeploymentNumber: "{DeploymentNumber}"}
    known_as: ["{_parent._parent.Id}|{_parent.Id}|{DeploymentNumber}"]
    # These come from its strategy, its profile and its progress.
    omit: [AppliedExtensions, ConfigurationLocationUri, ConfigurationName, "*InMinutes", EventLog, Growth*, KmsKeyArn, PercentageComplete, Type, VersionLabel]
    note: &numbered "it names version {ConfigurationVersion}, and a rebuilt profile numbers its versions from 1"
  note: *numbered
  code: {label: ["{_parent}_{configuration_profile_id}"], first: [application_id, environment_id]}

aws_appconfig_extension:
  list: {call: ListExtensions, items: Items}
  # The ARNs of those that AWS and its partners offer name no account.
  only: "split(Arn, ':')[4] == _account"
  id: "{Id}"
  reads: [GetExtension, ListTagsForResource]
  cloudformation:
    type: AWS::AppConfig::Extension
    details:
      - {as: Extension, call: GetExtension, with: {ExtensionIdentifier: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: "{Arn}"}}
    lift: [Extension]
    attributes: {Arn: "{Arn}"}

aws_appconfig_extension_association:
  list: {call: ListExtensionAssociations, items: Items}
  id: "{Id}"
  reads: [GetExtensionAssociation]
  cloudformation:
    type: AWS::AppConfig::ExtensionAssociation
    details:
      - {as: Association, call: GetExtensionAssociation, with: {ExtensionAssociationId: "{Id}"}}
      - {<<: *tags, with: {ResourceArn: "{Association.Arn}"}}
    lift: [Association]
    rename: {ExtensionArn: ExtensionIdentifier, ResourceArn: ResourceIdentifier}
    omit: [ExtensionVersionNumber]
    code: {label: ["{ResourceIdentifier}_{ExtensionIdentifier}"]}
  code: {label: ["{resource_arn}_{extension_arn}"]}
