aws_elastic_beanstalk_application:
  list: {call: elasticbeanstalk:DescribeApplications, items: Applications}
  id: "{ApplicationName}"
  reads: [elasticbeanstalk:DescribeApplications, elasticbeanstalk:ListTagsForResource]
  arn: "{ApplicationArn}"
  cloudformation:
    type: AWS::ElasticBeanstalk::Application
    name: ApplicationName
    settings:
      - ignore: [ConfigurationTemplates, Versions]
        defaults: {ResourceLifecycleConfig.VersionLifecycleConfig.*: {Enabled: false}}
      - &templates {when: ConfigurationTemplates, note: "its saved configurations are not imported: {join(', ', ConfigurationTemplates)}"}
  settings: [*templates]
  code: {file: compute, words: [eb, app]}

aws_elastic_beanstalk_environment:
  parent: aws_elastic_beanstalk_application
  companion: true
  belongs_to: "{ApplicationName}"
  list: {call: elasticbeanstalk:DescribeEnvironments, with: {IncludeDeleted: false}, items: Environments}
  details:
    - as: _Options
      call: elasticbeanstalk:DescribeConfigurationSettings
      with: {ApplicationName: "{ApplicationName}", EnvironmentName: "{EnvironmentName}"}
      # The platform chooses the image, and Beanstalk's own stack parameters repeat the other options.
      items: "ConfigurationSettings[0].OptionSettings[?Value && !like(OptionName, ['DBPassword', 'ImageId']) && !like(Namespace, 'aws:cloudformation:*')]"
    - as: _Settings
      items: >-
        _Options[].merge({namespace: Namespace, name: OptionName, value: Value},
        Namespace == 'aws:autoscaling:scheduledaction' && {resource: ResourceName} || `{}`)
  id: "{EnvironmentId}"
  reads: [ec2:DescribeSecurityGroups, elasticbeanstalk:DescribeConfigurationSettings, elasticbeanstalk:DescribeEnvironmentResources,
    elasticbeanstalk:DescribeEnvironments, elasticbeanstalk:ListTagsForResource]
  arn: "{EnvironmentArn}"
  known_as: "[CNAME, EndpointURL, EnvironmentName]"
  skip:
    - {when: "like(Status, 'Terminat*')", because: it is terminated}
  cloudformation:
    type: AWS::ElasticBeanstalk::Environment
    name: EnvironmentName
    details:
      - as: Tags
        call: elasticbeanstalk:ListTagsForResource
        with: {ResourceArn: "{EnvironmentArn}"}
        items: "ResourceTags[?!like(Key, ['elasticbeanstalk:*', 'Name'])]"
    ref: "{EnvironmentName}"
    attributes: {EndpointURL: "{EndpointURL}"}
    settings:
      - set:
          CNAMEPrefix: "split(CNAME, '.')[0]"
          OptionSettings: "_Options[?Namespace != 'aws:elasticbeanstalk:application:environment']"
        ignore: [AbortableOperationInProgress, EnvironmentId, Health, PlatformArn, Resources, Tier.Version, VersionLabel]
        defaults: {Tier: {Name: WebServer}}
      - {when: "!SolutionStackName", note: "its custom platform, {PlatformArn}, is left out"}
      - when: "_Options[?Namespace == 'aws:elasticbeanstalk:application:environment']"
        note: >-
          its environment properties can hold secrets, and are left out:
          {join(', ', _Options[?Namespace == 'aws:elasticbeanstalk:application:environment'].OptionName)}
      - &version {when: VersionLabel, note: "it runs the application version {VersionLabel}, which each deployment replaces and a rebuilt one lacks"}
      - &database {when: "_Options[?Namespace == 'aws:rds:dbinstance']", note: "AWS does not return its database's password, which a rebuilt one needs"}
    code: {first: [ApplicationName], links: {ApplicationName: _parent.id}}
  settings:
    - assigned: [version_label]
      supply: {setting: "{_Settings}"}
    - {when: SolutionStackName, restated: [platform_arn]}
    - *version
    - *database
    # Without it the provider can neither change nor destroy the environment.
    - recorded: {wait_for_ready_timeout: 20m}
  code:
    file: compute
    words: [eb, env]
    first: [name, application, solution_stack_name]
    identifiers: [cname]
    provides: [endpoint_url]
    links: {application: _parent.name}
    outputs: [cname]
