# Neptune answers RDS's calls, so its objects are told from RDS's by their engine.
aws_neptune_cluster:
  list: {call: rds:DescribeDBClusters, items: DBClusters}
  only: &neptune Engine == 'neptune'
  id: "{DBClusterIdentifier}"
  reads: [rds:DescribeDBClusters, rds:DescribeGlobalClusters, rds:ListTagsForResource]
  tags: listed
  known_as: DbClusterResourceId
  brings: {behind: [aws_appautoscaling_target]}
  skip:
    - &deleting {when: Status == 'deleting', because: it is being deleted}
  managed: {forms: [{type: aws_rds_cluster, whole: true}]}
  cloudformation:
    type: AWS::Neptune::DBCluster
    name: DBClusterIdentifier
    details:
      # For drift alone, so a reader who may not ask loses nothing else.
      - as: _DefaultGroups
        call: ec2:DescribeSecurityGroups
        shared: true
        with: {Filters: [{Name: group-name, Values: [default]}]}
        items: "SecurityGroups[].GroupId"
        absent: [UnauthorizedOperation]
    attributes: {ClusterResourceId: "{DbClusterResourceId}", Endpoint: "{Endpoint}", ReadEndpoint: "{ReaderEndpoint}"}
    # RDS's reply has many members that mean nothing to this engine.
    takes: [
      AssociatedRoles, BackupRetentionPeriod, CopyTagsToSnapshot, DBClusterIdentifier, DBClusterParameterGroup, DBSubnetGroup,
      DeletionProtection, EnabledCloudwatchLogsExports, EngineVersion, GlobalClusterIdentifier, IAMDatabaseAuthenticationEnabled, KmsKeyId,
      NetworkType, Port, PreferredBackupWindow, PreferredMaintenanceWindow, ReplicationSourceIdentifier, ServerlessV2ScalingConfiguration,
      StorageEncrypted, StorageType, TagList,
    ]
    settings:
      - rename:
          DBClusterParameterGroup: DBClusterParameterGroupName
          DBSubnetGroup: DBSubnetGroupName
          EnabledCloudwatchLogsExports: EnableCloudwatchLogsExports
          IAMDatabaseAuthenticationEnabled: IamAuthEnabled
          Port: DBPort
          ServerlessV2ScalingConfiguration: ServerlessScalingConfiguration
        set: {VpcSecurityGroupIds: "VpcSecurityGroups[].VpcSecurityGroupId"}
        ignore: [ServerlessScalingConfiguration.SecondsUntilAutoPause]
        off: [CopyTagsToSnapshot, DeletionProtection, IamAuthEnabled, StorageEncrypted]
        defaults: {DBPort: 8182, NetworkType: IPV4, StorageType: standard}
      - {when: &default_group "like(DBClusterParameterGroup, 'default.*')", ignore: [DBClusterParameterGroupName]}
      - {drift_only: true, ignore: [EngineVersion, Preferred*Window]}
      - drift_only: true
        when: "length(VpcSecurityGroups || `[]`) == `1` && contains(_DefaultGroups || `[]`, VpcSecurityGroups[0].VpcSecurityGroupId)"
        ignore: [VpcSecurityGroupIds]
    code:
      label: ["{DBClusterIdentifier}"]
      links:
        DBClusterParameterGroupName: aws_neptune_cluster_parameter_group.id
        DBSubnetGroupName: [aws_neptune_subnet_group.id, aws_db_subnet_group.id, aws_docdb_subnet_group.id]
        GlobalClusterIdentifier: aws_neptune_global_cluster.id
  settings:
    - {assigned: [availability_zones], defaults: {storage_type: standard}}
    - {when: *default_group, assigned: [neptune_cluster_parameter_group_name]}
    # The provider calls ModifyDBCluster when it records the snapshot's name, so the first apply cannot give one.
    - recorded: {skip_final_snapshot: false}
      keep: [skip_final_snapshot]
      comment: {skip_final_snapshot: "A destroy stops until you set final_snapshot_identifier and apply that."}
  code:
    file: database
    label: ["{cluster_identifier}"]
    words: [db, neptune]
    first: [cluster_identifier, engine_version]
    identifiers: [endpoint, reader_endpoint, cluster_resource_id]
    holds_data: true
    links:
      global_cluster_identifier: aws_neptune_global_cluster.global_cluster_identifier
      neptune_cluster_parameter_group_name: aws_neptune_cluster_parameter_group.name
      neptune_subnet_group_name: [aws_neptune_subnet_group.name, aws_db_subnet_group.name, aws_docdb_subnet_group.name]
    outputs: [endpoint]

aws_neptune_cluster_instance:
  parent: aws_neptune_cluster
  part: true
  belongs_to: "{DBClusterIdentifier}"
  list: {call: rds:DescribeDBInstances, items: DBInstances}
  id: "{DBInstanceIdentifier}"
  reads: [rds:DescribeDBClusters, rds:DescribeDBInstances, rds:ListTagsForResource]
  tags: listed
  skip:
    - {when: "like(DBInstanceIdentifier, ['autoscaled-reader*', 'application-autoscaling-*'])", because: Auto Scaling added this replica}
  managed: {forms: [{type: aws_rds_cluster_instance, whole: true}]}
  cloudformation:
    type: AWS::Neptune::DBInstance
    name: DBInstanceIdentifier
    attributes: {Endpoint: "{Endpoint.Address}"}
    # Its cluster sets the rest.
    takes: [
      AutoMinorVersionUpgrade, AvailabilityZone, DBClusterIdentifier, DBInstanceClass, DBInstanceIdentifier, PreferredMaintenanceWindow,
      PromotionTier, PubliclyAccessible, TagList,
    ]
    settings:
      - set: {DBParameterGroupName: "DBParameterGroups[?!like(DBParameterGroupName, 'default.*')] | [0].DBParameterGroupName"}
        off: [PubliclyAccessible]
        defaults: {PromotionTier: 1}
      - {drift_only: true, ignore: [PreferredMaintenanceWindow], defaults: {AutoMinorVersionUpgrade: true}}
    code:
      label: ["{DBInstanceIdentifier}"]
      first: [DBClusterIdentifier, DBInstanceClass]
      links: {DBClusterIdentifier: _parent.id, DBParameterGroupName: aws_neptune_parameter_group.id}
  settings:
    - restated: [engine_version, neptune_subnet_group_name, preferred_backup_window]
      recorded: {skip_final_snapshot: false}
    - {when: "like(_state.neptune_parameter_group_name, 'default.*')", assigned: [neptune_parameter_group_name]}
  code:
    file: database
    label: ["{identifier}"]
    first: [identifier, cluster_identifier, instance_class]
    identifiers: [address, endpoint]
    links: {cluster_identifier: _parent.cluster_identifier, neptune_parameter_group_name: aws_neptune_parameter_group.name}

aws_neptune_cluster_endpoint:
  parent: aws_neptune_cluster
  part: true
  list:
    if: _parent.CustomEndpoints
    call: rds:DescribeDBClusterEndpoints
    with: {DBClusterIdentifier: "{_parent.DBClusterIdentifier}"}
    items: DBClusterEndpoints
  only: EndpointType == 'CUSTOM'
  id: "{DBClusterIdentifier}:{DBClusterEndpointIdentifier}"
  reads: [rds:DescribeDBClusterEndpoints, rds:ListTagsForResource]
  arn: "{DBClusterEndpointArn}"
  skip: [*deleting]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for Neptune's custom endpoints
  code:
    file: database
    label: ["{cluster_endpoint_identifier}"]
    first: [cluster_endpoint_identifier, cluster_identifier]
    identifiers: [endpoint]
    links:
      cluster_identifier: _parent.cluster_identifier
      excluded_members: aws_neptune_cluster_instance.identifier
      static_members: aws_neptune_cluster_instance.identifier

aws_neptune_subnet_group:
  list: {call: rds:DescribeDBSubnetGroups, items: DBSubnetGroups}
  details:
    - {as: _Clusters, call: rds:DescribeDBClusters, shared: true, items: "sort_by(DBClusters || `[]`, &Engine)"}
  only: "DBSubnetGroupName != 'default' && pick(_Clusters, 'DBSubnetGroup', DBSubnetGroupName).Engine == 'neptune'"
  id: "{DBSubnetGroupName}"
  reads: [rds:DescribeDBSubnetGroups, rds:ListTagsForResource]
  managed: {forms: [{type: [aws_db_subnet_group, aws_docdb_subnet_group], whole: true}]}
  cloudformation:
    type: AWS::Neptune::DBSubnetGroup
    name: DBSubnetGroupName
    details:
      - {as: Tags, call: rds:ListTagsForResource, with: {ResourceName: "{DBSubnetGroupArn}"}, items: TagList}
    settings:
      - {set: {SubnetIds: "Subnets[].SubnetIdentifier"}, ignore: [DBSubnetGroupArn, Subnets, SupportedNetworkTypes, VpcId]}
  code: {file: database, words: [db, neptune, subnet, subnets]}

aws_neptune_cluster_parameter_group:
  list: {call: rds:DescribeDBClusterParameterGroups, items: DBClusterParameterGroups}
  only: &family "like(DBParameterGroupFamily, 'neptune*')"
  id: "{DBClusterParameterGroupName}"
  reads: [rds:DescribeDBClusterParameterGroups, rds:DescribeDBClusterParameters, rds:ListTagsForResource]
  skip:
    - {when: "like(DBClusterParameterGroupName, 'default.*')", because: AWS's default}
  managed: {forms: [{type: aws_rds_cluster_parameter_group, whole: true}]}
  cloudformation:
    type: AWS::Neptune::DBClusterParameterGroup
    name: Name
    details:
      - as: Parameters
        call: rds:DescribeDBClusterParameters
        with: {DBClusterParameterGroupName: "{DBClusterParameterGroupName}", Source: user}
        items: &values "entries(Parameters, 'ParameterName', 'ParameterValue')"
      - {as: Tags, call: rds:ListTagsForResource, with: {ResourceName: "{DBClusterParameterGroupArn}"}, items: TagList}
    settings:
      - {rename: {DBClusterParameterGroupName: Name, DBParameterGroupFamily: Family}, ignore: [DBClusterParameterGroupArn]}
  code: &parameters {file: database, words: [db, neptune, parameter, params]}

aws_neptune_parameter_group:
  list: {call: rds:DescribeDBParameterGroups, items: DBParameterGroups}
  only: *family
  id: "{DBParameterGroupName}"
  reads: [rds:DescribeDBParameterGroups, rds:DescribeDBParameters, rds:ListTagsForResource]
  skip:
    - {when: "like(DBParameterGroupName, 'default.*')", because: AWS's default}
  managed: {forms: [{type: aws_db_parameter_group, whole: true}]}
  cloudformation:
    type: AWS::Neptune::DBParameterGroup
    name: Name
    details:
      - {as: Parameters, call: rds:DescribeDBParameters, with: {DBParameterGroupName: "{DBParameterGroupName}", Source: user}, items: *values}
      - {as: Tags, call: rds:ListTagsForResource, with: {ResourceName: "{DBParameterGroupArn}"}, items: TagList}
    settings:
      - {rename: {DBParameterGroupName: Name, DBParameterGroupFamily: Family}, ignore: [DBParameterGroupArn]}
  code: *parameters

aws_neptune_event_subscription:
  list: {call: rds:DescribeEventSubscriptions, items: EventSubscriptionsList}
  details:
    - {as: _Clusters, if: "SourceType == 'db-cluster'", call: rds:DescribeDBClusters, shared: true, items: DBClusters}
  only: "pick(_Clusters, 'DBClusterIdentifier', SourceIdsList[0]).Engine == 'neptune'"
  id: "{CustSubscriptionId}"
  reads: [rds:DescribeEventSubscriptions, rds:ListTagsForResource]
  managed: {forms: [{type: [aws_db_event_subscription, aws_docdb_event_subscription], whole: true}]}
  cloudformation:
    type: AWS::Neptune::EventSubscription
    name: SubscriptionName
    details:
      - {as: Tags, call: rds:ListTagsForResource, with: {ResourceName: "{EventSubscriptionArn}"}, items: TagList}
    settings:
      - rename: {CustSubscriptionId: SubscriptionName, EventCategoriesList: EventCategories, SourceIdsList: SourceIds}
        ignore: [CustomerAwsId, EventSubscriptionArn, SubscriptionCreationTime]
    code: {links: {SourceIds: [aws_neptune_cluster.id, aws_docdb_cluster.id, aws_rds_cluster.id]}}
  code:
    file: database
    words: [db, neptune]
    links: {source_ids: [aws_neptune_cluster.cluster_identifier, aws_docdb_cluster.cluster_identifier, aws_rds_cluster.cluster_identifier]}

aws_neptune_global_cluster:
  list: {call: rds:DescribeGlobalClusters, items: GlobalClusters}
  only: *neptune
  id: "{GlobalClusterIdentifier}"
  reads: [rds:DescribeGlobalClusters]
  tags: listed
  skip:
    - *deleting
    - {when: "!GlobalClusterMembers", because: "it has no cluster, and so belongs to no region"}
    # Every region lists it.
    - when: "split(GlobalClusterMembers[?IsWriter] | [0].DBClusterArn, ':')[3] != _region"
      because: it goes with the region of its primary cluster
  cloudformation:
    type: AWS::Neptune::GlobalCluster
    name: GlobalClusterIdentifier
    takes: [DeletionProtection, Engine, EngineVersion, GlobalClusterIdentifier, StorageEncrypted, TagList]
    settings:
      - off: [DeletionProtection, StorageEncrypted]
      - {drift_only: true, ignore: [Engine, EngineVersion]}
  settings:
    - defaults: {storage_encrypted: false}
  code: {file: database, label: ["{global_cluster_identifier}"], words: [neptune, global], first: [global_cluster_identifier]}

aws_neptune_cluster_snapshot:
  list: {call: rds:DescribeDBClusterSnapshots, with: {SnapshotType: manual}, items: DBClusterSnapshots}
  only: *neptune
  id: "{DBClusterSnapshotIdentifier}"
  reads: [rds:DescribeDBClusterSnapshots]
  tags: listed
  when_named: it holds data rather than settings
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for Neptune's snapshots
  code:
    file: database
    label: ["{db_cluster_snapshot_identifier}"]
    first: [db_cluster_snapshot_identifier]
    holds_data: true
    links: {db_cluster_identifier: aws_neptune_cluster.cluster_identifier}
