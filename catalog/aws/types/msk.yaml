aws_msk_cluster:
  list: {call: kafka:ListClustersV2, with: {ClusterTypeFilter: PROVISIONED}, items: ClusterInfoList}
  id: "{ClusterArn}"
  reads: [kafka:DescribeCluster, kafka:GetBootstrapBrokers]
  tags: listed
  skip: &gone
    - {when: State == 'DELETING', because: it is being deleted}
    - {when: State == 'FAILED', because: it has failed}
  cloudformation:
    type: AWS::MSK::Cluster
    name: ClusterName
    noun: KafkaCluster
    lift: [Provisioned]
    settings:
      - rename:
          CurrentBrokerSoftwareInfo.ConfigurationArn: ConfigurationInfo.Arn
          CurrentBrokerSoftwareInfo.ConfigurationRevision: ConfigurationInfo.Revision
          CurrentBrokerSoftwareInfo.KafkaVersion: KafkaVersion
        ignore: [ActiveOperationArn, BrokerNodeGroupInfo.ZoneIds, ClusterType, Serverless, StateInfo, Zookeeper*]
        defaults:
          BrokerNodeGroupInfo.BrokerAZDistribution: DEFAULT
          BrokerNodeGroupInfo.ConnectivityInfo.NetworkType: IPV4
          BrokerNodeGroupInfo.ConnectivityInfo.PublicAccess: {Type: DISABLED}
          BrokerNodeGroupInfo.ConnectivityInfo.VpcConnectivity.ClientAuthentication.Sasl.*: {Enabled: false}
          BrokerNodeGroupInfo.ConnectivityInfo.VpcConnectivity.ClientAuthentication.Tls: {Enabled: false}
          EnhancedMonitoring: DEFAULT
          LoggingInfo.*.*: {Enabled: false}
          OpenMonitoring.Prometheus.*: {EnabledInBroker: false}
          StorageMode: LOCAL
      - drift_only: true
        ignore: [BrokerNodeGroupInfo.SecurityGroups, EncryptionInfo.EncryptionAtRest]
        off: [BrokerNodeGroupInfo.StorageInfo.*.ProvisionedThroughput.Enabled, ClientAuthentication.**.Enabled]
        defaults:
          BrokerNodeGroupInfo.StorageInfo.*.VolumeSize: 1000
          EncryptionInfo.EncryptionInTransit.ClientBroker: TLS
          EncryptionInfo.EncryptionInTransit.InCluster: true
          Rebalancing.Status: ACTIVE
    code:
      first: [KafkaVersion, NumberOfBrokerNodes]
      links:
        LoggingInfo.*.CloudWatchLogs.LogGroup: aws_cloudwatch_log_group.id
        LoggingInfo.*.Firehose.DeliveryStream: aws_kinesis_firehose_delivery_stream.id
        LoggingInfo.*.S3.Bucket: aws_s3_bucket.id
  settings:
    - defaults:
        broker_node_group_info.connectivity_info.network_type: IPV4
        broker_node_group_info.connectivity_info.public_access: {type: DISABLED}
        broker_node_group_info.connectivity_info.vpc_connectivity.client_authentication.sasl.iam: false
        broker_node_group_info.connectivity_info.vpc_connectivity.client_authentication.sasl.scram: false
        broker_node_group_info.connectivity_info.vpc_connectivity.client_authentication.tls: false
        storage_mode: LOCAL
  code:
    <<: &cluster {file: streams, label: ["{cluster_name}"], words: [msk, kafka]}
    first: [cluster_name, kafka_version, number_of_broker_nodes]
    identifiers: [bootstrap_brokers, bootstrap_brokers_sasl_iam, bootstrap_brokers_sasl_scram, bootstrap_brokers_tls]
    holds_data: true
    links:
      logging_info.broker_logs.cloudwatch_logs.log_group: aws_cloudwatch_log_group.name
      logging_info.broker_logs.firehose.delivery_stream: aws_kinesis_firehose_delivery_stream.name
      logging_info.broker_logs.s3.bucket: aws_s3_bucket.bucket

aws_msk_serverless_cluster:
  list: {call: kafka:ListClustersV2, with: {ClusterTypeFilter: SERVERLESS}, items: ClusterInfoList}
  id: "{ClusterArn}"
  reads: [kafka:DescribeClusterV2, kafka:GetBootstrapBrokers]
  tags: listed
  skip: *gone
  cloudformation:
    type: AWS::MSK::ServerlessCluster
    name: ClusterName
    noun: KafkaCluster
    lift: [Serverless]
    settings:
      - rename: {VpcConfigs.SecurityGroupIds: VpcConfigs.SecurityGroups}
        ignore: [ActiveOperationArn, ClusterType, CurrentVersion, Provisioned, StateInfo]
        defaults: {ConnectivityInfo: {NetworkType: IPV4}}
  code: {<<: *cluster, first: [cluster_name], identifiers: [bootstrap_brokers_sasl_iam], holds_data: true}

aws_msk_cluster_policy:
  parent: [aws_msk_cluster, aws_msk_serverless_cluster]
  part: true
  list: {call: kafka:GetClusterPolicy, with: &of_cluster {ClusterArn: "{_parent.ClusterArn}"}, absent: [NotFoundException]}
  only: Policy
  id: "{_parent.ClusterArn}"
  reads: [kafka:GetClusterPolicy]
  cloudformation:
    type: AWS::MSK::ClusterPolicy
    settings: &in_cluster
      - set: {ClusterArn: _parent.ClusterArn}
  code: {file: streams, first: [cluster_arn]}

aws_msk_scram_secret_association:
  parent: aws_msk_cluster
  part: true
  list:
    if: _parent.Provisioned.ClientAuthentication.Sasl.Scram.Enabled
    call: kafka:ListScramSecrets
    with: *of_cluster
  only: SecretArnList
  id: "{_parent.ClusterArn}"
  reads: [kafka:ListScramSecrets]
  managed: {forms: [{type: aws_msk_single_scram_secret_association, id: "{cluster_arn}"}]}
  cloudformation: {type: AWS::MSK::BatchScramSecret, noun: ScramSecrets, settings: *in_cluster}
  code: {file: streams, first: [cluster_arn]}

aws_msk_configuration:
  list: {call: kafka:ListConfigurations, items: Configurations}
  id: "{Arn}"
  reads: [kafka:DescribeConfiguration, kafka:DescribeConfigurationRevision]
  skip:
    - {when: "like(State, 'DELET*')", because: it is being deleted}
  cloudformation:
    type: AWS::MSK::Configuration
    name: Name
    noun: KafkaConfiguration
    details:
      - {as: _Properties, call: kafka:DescribeConfigurationRevision, with: {Arn: "{Arn}", Revision: "{LatestRevision.Revision}"}, items: ServerProperties}
    settings:
      - rename: {KafkaVersions: KafkaVersionsList}
        set: {ServerProperties: decoded(_Properties)}
        ignore: [LatestRevision]
  code: {file: streams, words: [msk, kafka, config], beside: [latest_revision]}

aws_msk_vpc_connection:
  list: {call: kafka:ListVpcConnections, items: VpcConnections}
  id: "{VpcConnectionArn}"
  reads: [kafka:DescribeVpcConnection]
  skip: *gone
  cloudformation:
    type: AWS::MSK::VpcConnection
    details:
      - {as: Connection, call: kafka:DescribeVpcConnection, with: {Arn: "{VpcConnectionArn}"}}
    lift: [Connection]
    settings:
      - rename: {Subnets: ClientSubnets}
  code: {file: streams, label: ["{tags.Name}", "{vpc_id}_kafka"], first: [target_cluster_arn]}

aws_mskconnect_connector:
  list: {call: kafkaconnect:ListConnectors, items: connectors}
  id: "{connectorArn}"
  reads: [kafkaconnect:DescribeConnector, kafkaconnect:ListTagsForResource]
  skip:
    - {when: connectorState == 'DELETING', because: it is being deleted}
    - {when: connectorState == 'FAILED', because: it has failed}
  cloudformation:
    type: AWS::KafkaConnect::Connector
    name: ConnectorName
    details:
      - {as: ConnectorConfiguration, call: kafkaconnect:DescribeConnector, with: {connectorArn: "{connectorArn}"}, items: connectorConfiguration}
      - {<<: &tags {as: Tags, call: kafkaconnect:ListTagsForResource, items: tags}, with: {resourceArn: "{connectorArn}"}}
    settings:
      - {ignore: [currentVersion], defaults: {NetworkType: IPV4, LogDelivery.WorkerLogDelivery.*: {Enabled: false}}}
    code:
      links:
        LogDelivery.WorkerLogDelivery.CloudWatchLogs.LogGroup: aws_cloudwatch_log_group.id
        LogDelivery.WorkerLogDelivery.Firehose.DeliveryStream: aws_kinesis_firehose_delivery_stream.id
        LogDelivery.WorkerLogDelivery.S3.Bucket: aws_s3_bucket.id
  code:
    file: streams
    words: [connector]
    links:
      log_delivery.worker_log_delivery.cloudwatch_logs.log_group: aws_cloudwatch_log_group.name
      log_delivery.worker_log_delivery.firehose.delivery_stream: aws_kinesis_firehose_delivery_stream.name
      log_delivery.worker_log_delivery.s3.bucket: aws_s3_bucket.bucket
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: The connector fails unless its role may reach the cluster.

aws_mskconnect_custom_plugin:
  list: {call: kafkaconnect:ListCustomPlugins, items: customPlugins}
  id: "{customPluginArn}"
  reads: [kafkaconnect:DescribeCustomPlugin, kafkaconnect:ListTagsForResource]
  skip:
    - {when: customPluginState == 'DELETING', because: it is being deleted}
    - {when: customPluginState == 'CREATE_FAILED', because: its creation failed}
  cloudformation:
    type: AWS::KafkaConnect::CustomPlugin
    name: Name
    details: [{<<: *tags, with: {resourceArn: "{customPluginArn}"}}]
    settings:
      - rename: {latestRevision.contentType: ContentType, latestRevision.location: Location}
        ignore: [latestRevision]
  code: {file: streams, words: [plugin], beside: [latest_revision]}

aws_mskconnect_worker_configuration:
  list: {call: kafkaconnect:ListWorkerConfigurations, items: workerConfigurations}
  id: "{workerConfigurationArn}"
  reads: [kafkaconnect:DescribeWorkerConfiguration, kafkaconnect:ListTagsForResource]
  skip:
    - {when: workerConfigurationState == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::KafkaConnect::WorkerConfiguration
    name: Name
    details:
      - as: PropertiesFileContent
        call: kafkaconnect:DescribeWorkerConfiguration
        with: {workerConfigurationArn: "{workerConfigurationArn}"}
        items: latestRevision.propertiesFileContent
      - {<<: *tags, with: {resourceArn: "{workerConfigurationArn}"}}
    settings:
      - {ignore: [latestRevision], base64: [PropertiesFileContent]}
  code: {file: streams, words: [worker, config], beside: [latest_revision]}
