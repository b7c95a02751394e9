aws_mq_broker:
  list: {call: mq:ListBrokers, items: BrokerSummaries}
  id: "{BrokerId}"
  reads: [mq:DescribeBroker, mq:DescribeUser]
  arn: "{BrokerArn}"
  skip:
    - {when: BrokerState == 'DELETION_IN_PROGRESS', because: it is being deleted}
    - {when: BrokerState == 'CREATION_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::AmazonMQ::Broker
    name: BrokerName
    details:
      - {as: Broker, call: mq:DescribeBroker, with: {BrokerId: "{BrokerId}"}}
      # For drift alone, so a reader who may not ask loses nothing else.
      - as: _DefaultGroups
        call: ec2:DescribeSecurityGroups
        shared: true
        with: {Filters: [{Name: group-name, Values: [default]}]}
        items: "SecurityGroups[].GroupId"
        absent: [UnauthorizedOperation]
    lift: [Broker]
    attributes: {Arn: "{BrokerArn}"}
    settings:
      - rename: {Configurations.Current: Configuration}
        ignore: [ActionsRequired, BrokerInstances, Configurations, DataReplicationMetadata, Logs.*LogGroup, Users]
        off: [Logs.Audit, Logs.General]
        unreadable: [LdapServerMetadata.ServiceAccountPassword]
        defaults: {AuthenticationStrategy: simple, DataReplicationMode: NONE, EncryptionOptions: {UseAwsOwnedKey: true}}
      - {when: "has(_marks.default_mq_configuration, Broker.Configurations.Current.Id)", ignore: [Configuration]}
      - &first_user
        when: "like(EngineType, ['RabbitMQ', 'RABBITMQ'])"
        note: AWS does not return a RabbitMQ broker's first user, which a rebuilt one needs
      - when: Broker.DataReplicationMetadata.DataReplicationRole == 'REPLICA'
        note: it is a replica, so a rebuilt one needs its primary's ARN as DataReplicationPrimaryBrokerArn
      - {drift_only: true, ignore: [EngineVersion, MaintenanceWindowStartTime], defaults: {AutoMinorVersionUpgrade: true}}
      - drift_only: true
        when: "length(Broker.SecurityGroups || `[]`) == `1` && contains(_DefaultGroups || `[]`, Broker.SecurityGroups[0])"
        ignore: [SecurityGroups]
  settings:
    - unreadable: [user.password, ldap_server_metadata.service_account_password]
      defaults: {authentication_strategy: simple, data_replication_mode: NONE, encryption_options: {use_aws_owned_key: true}}
    - {when: "has(_marks.default_mq_configuration, _state.configuration[0].id)", assigned: [configuration]}
    - *first_user
    - to_change: {user: "To change the users, set the variable of each password and remove it here. That apply sets those passwords."}
  code:
    file: messaging
    label: ["{broker_name}"]
    words: [mq, broker]
    first: [broker_name, engine_type, engine_version, host_instance_type, deployment_mode]
    identifiers: [id]
    holds_data: true

aws_mq_broker_user:
  parent: aws_mq_broker
  part: true
  list:
    if: "like(_parent.EngineType, ['ActiveMQ', 'ACTIVEMQ'])"
    call: mq:DescribeBroker
    with: &broker {BrokerId: "{_parent.BrokerId}"}
    items: "Users[].{Username: Username}"
  id: "{_parent.BrokerId}/{Username}"
  cloudformation:
    type: AWS::AmazonMQ::Broker
    only: true
    inline: true
    details:
      - {as: User, call: mq:DescribeUser, with: {<<: *broker, Username: "{Username}"}}
    lift: [User]
    under: Users
    settings:
      - {ignore: [Users.BrokerId], off: [Users.ConsoleAccess, Users.ReplicationUser], unreadable: [Users.Password]}

aws_mq_configuration:
  list: {call: mq:ListConfigurations, items: Configurations}
  id: "{Id}"
  reads: [mq:DescribeConfiguration, mq:DescribeConfigurationRevision]
  arn: "{Arn}"
  skip:
    # The first revision of every configuration is AWS's.
    - {when: "LatestRevision.Revision == `1` && like(Name, '*-configuration*')", because: "it came with a broker, and was never edited"}
  marks: {default_mq_configuration: "LatestRevision.Revision == `1` && like(Name, '*-configuration*') && Id"}
  cloudformation:
    type: AWS::AmazonMQ::Configuration
    name: Name
    noun: MqConfiguration
    details:
      - as: Data
        call: mq:DescribeConfigurationRevision
        with: {ConfigurationId: "{Id}", ConfigurationRevision: "{to_string(LatestRevision.Revision)}"}
        items: Data
    attributes: {Arn: "{Arn}"}
    settings:
      - set: {Description: LatestRevision.Description}
        ignore: [LatestRevision]
        base64: [Data]
        defaults: {AuthenticationStrategy: simple}
    code: {identifiers: [id]}
  settings:
    - defaults: {authentication_strategy: simple}
  code:
    file: messaging
    words: [mq, config]
    first: [name, description, engine_type, engine_version]
    identifiers: [id]
    beside: [latest_revision]
