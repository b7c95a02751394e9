version: 2
service: rds
file: database

aws_rds_global_cluster:
  list: {call: DescribeGlobalClusters, items: GlobalClusters}
  only: "!like(Engine, ['docdb', 'neptune'])"
  id: "{GlobalClusterIdentifier}"
  reads: [DescribeGlobalClusters]
  tags: listed
  skip:
    - &deleting {when: Status == 'deleting', because: it is being deleted}
    - {when: "!GlobalClusterMembers", because: "it has no cluster, and so belongs to no region"}
    # Every region lists it.
    - when: "split(GlobalClusterMembers[?IsWriter] | [0].DBClusterArn, ':')[3] != _region"
      because: it goes with the region of its primary cluster
  cloudformation:
    type: AWS::RDS::GlobalCluster
    name: GlobalClusterIdentifier
    attributes: {GlobalEndpoint.Address: "{Endpoint}"}
    # Its primary cluster has the database's name.
    omit: [DatabaseName, Endpoint, GlobalClusterArn, GlobalClusterMembers, GlobalClusterResourceId, StorageEncryptionType]
    off: [DeletionProtection, StorageEncrypted]
    defaults: {EngineLifecycleSupport: open-source-rds-extended-support}
    cases: {drift_only: true, omit: [Engine, EngineVersion]}
  defaults: {engine_lifecycle_support: open-source-rds-extended-support, storage_encrypted: false}
  code:
    label: ["{global_cluster_identifier}"]
    words: [db, rds, global]
    first: [global_cluster_identifier, engine, engine_version]
    identifiers: [endpoint]

aws_rds_cluster_endpoint:
  part_of: aws_rds_cluster
  list:
    when: _parent.CustomEndpoints
    call: DescribeDBClusterEndpoints
    with: {DBClusterIdentifier: "{_parent.DBClusterIdentifier}"}
    items: DBClusterEndpoints
  only: EndpointType == 'CUSTOM'
  id: "{DBClusterEndpointIdentifier}"
  reads: [DescribeDBClusterEndpoints, ListTagsForResource]
  arn: "{DBClusterEndpointArn}"
  skip: *deleting
  cloudformation:
    type: AWS::RDS::DBClusterEndpoint
    name: DBClusterEndpointIdentifier
    details: {as: Tags, call: ListTagsForResource, with: {ResourceName: "{DBClusterEndpointArn}"}, items: TagList}
    ref: "{DBClusterEndpointArn}"
    attributes: {Endpoint: "{Endpoint}"}
    code: {label: ["{DBClusterEndpointIdentifier}"], links: {DBClusterIdentifier: _parent.id, "*Members": aws_rds_cluster_instance.id}}
  code:
    label: ["{cluster_endpoint_identifier}"]
    first: [cluster_endpoint_identifier, cluster_identifier]
    identifiers: [endpoint]
    links:
      cluster_identifier: _parent.cluster_identifier
      excluded_members: aws_rds_cluster_instance.identifier
      static_members: aws_rds_cluster_instance.identifier

aws_rds_cluster_role_association:
  part_of: aws_rds_cluster
  list: &roles {items: _parent.AssociatedRoles}
  only: &chosen "!like(RoleArn, '*:role/aws-service-role/*')"
  id: "{_parent.DBClusterIdentifier},{RoleArn}"
  reads: [DescribeDBClusters]
  managed:
    forms: {type: aws_rds_cluster, argument: iam_roles, id: "{id},{_each}", all_of: "{id}"}
  cloudformation: {in_parent: true, implied: true}
  code:
    label: ["{_parent}_{feature_name|role_arn}"]
    links: {db_cluster_identifier: _parent.cluster_identifier}

aws_db_instance_role_association:
  part_of: aws_db_instance
  list: *roles
  only: *chosen
  id: "{_parent.DBInstanceIdentifier},{RoleArn}"
  reads: [DescribeDBInstances]
  cloudformation: {in_parent: true, implied: true}
  code: {label: ["{_parent}_{feature_name}"], links: {db_instance_identifier: _parent.identifier}}

aws_rds_cluster_activity_stream:
  part_of: aws_rds_cluster
  list: {items: "_parent.{Status: ActivityStreamStatus}"}
  only: Status == 'started'
  id: "{_parent.DBClusterArn}"
  reads: [DescribeDBClusters]
  cloudformation: {cannot_write: CloudFormation cannot start an activity stream}
  code:
    provides: [id]
    waits: {for: aws_rds_cluster_instance, via: [aws_rds_cluster], because: The stream needs a running instance.}

aws_rds_integration:
  list: {call: DescribeIntegrations, items: Integrations, disabled: ["InvalidParameter*: *not available*", "InvalidParameter*: *not supported*"]}
  id: "{IntegrationArn}"
  reads: [DescribeIntegrations]
  tags: listed
  skip: {when: "like(Status, ['deleting', 'failed'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::RDS::Integration
    omit: [Errors]
    defaults: {DataFilter: "include: *.*"}
  defaults: {data_filter: "include: *.*"}
  code:
    label: ["{integration_name}"]
    first: [integration_name, source_arn, target_arn]
    waits: {for: aws_rds_cluster_instance, via: [aws_rds_cluster], because: The source needs a running instance.}

aws_db_instance_automated_backups_replication:
  list: {call: DescribeDBInstanceAutomatedBackups, items: DBInstanceAutomatedBackups}
  only: Status == 'replicating'
  id: "{DBInstanceAutomatedBackupsArn}"
  reads: [DescribeDBInstanceAutomatedBackups]
  cloudformation:
    cannot_write: "it has no type of its own, and is the AutomaticBackupReplicationRegion of {DBInstanceIdentifier}"
  code: {label: ["{source_db_instance_arn}"], first: [source_db_instance_arn]}

aws_db_snapshot:
  list: {call: DescribeDBSnapshots, with: &manual {SnapshotType: manual}, items: DBSnapshots}
  id: "{DBSnapshotIdentifier}"
  reads: [DescribeDBSnapshotAttributes, DescribeDBSnapshots]
  tags: listed
  when_named: &data it holds data rather than settings
  cloudformation:
    type: AWS::RDS::DBSnapshot
    name: DBSnapshotIdentifier
    ref: "{DBSnapshotArn}"
    takes: [DBSnapshotIdentifier, DBInstanceIdentifier, TagList]
    code: {links: {DBInstanceIdentifier: aws_db_instance.id}}
  code:
    label: ["{db_snapshot_identifier}"]
    first: [db_snapshot_identifier]
    identifiers: [db_snapshot_arn]
    holds_data: true
    links: {db_instance_identifier: aws_db_instance.identifier}

aws_db_cluster_snapshot:
  list: {call: DescribeDBClusterSnapshots, with: *manual, items: DBClusterSnapshots}
  only: "!like(Engine, ['docdb', 'neptune'])"
  id: "{DBClusterSnapshotIdentifier}"
  reads: [DescribeDBClusterSnapshotAttributes, DescribeDBClusterSnapshots]
  tags: listed
  when_named: *data
  cloudformation:
    type: AWS::RDS::ClusterSnapshot
    name: DBClusterSnapshotIdentifier
    ref: "{DBClusterSnapshotArn}"
    takes: [DBClusterSnapshotIdentifier, DBClusterIdentifier, TagList]
    code: {links: {DBClusterIdentifier: aws_rds_cluster.id}}
  code:
    label: ["{db_cluster_snapshot_identifier}"]
    first: [db_cluster_snapshot_identifier]
    identifiers: [db_cluster_snapshot_arn]
    holds_data: true
    links: {db_cluster_identifier: aws_rds_cluster.cluster_identifier}
