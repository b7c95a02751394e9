aws_memorydb_cluster:
  list: {call: memorydb:DescribeClusters, with: {ShowShardDetails: true}, items: Clusters, absent: &unused [ServiceLinkedRoleNotFoundFault]}
  id: "{Name}"
  reads: [memorydb:DescribeClusters, memorydb:ListTags]
  arn: "{ARN}"
  skip:
    - &deleting {when: Status == 'deleting', because: it is being deleted}
    - {when: Status == 'create-failed', because: its creation failed}
  cloudformation:
    type: AWS::MemoryDB::Cluster
    name: ClusterName
    details: &tags [{as: Tags, call: memorydb:ListTags, with: {ResourceArn: "{ARN}"}, items: TagList}]
    attributes: {ARN: "{ARN}", ClusterEndpoint.Address: "{ClusterEndpoint.Address}"}
    settings:
      - rename: {Name: ClusterName, NumberOfShards: NumShards}
        set:
          NumReplicasPerShard: "Shards && length(Shards[0].Nodes[1:] || `[]`)"
          Port: ClusterEndpoint.Port
          SecurityGroupIds: "SecurityGroups[].SecurityGroupId"
        ignore: [AvailabilityMode, ClusterEndpoint, EnginePatchVersion, Shards]
        off: [DataTiering, SnapshotRetentionLimit]
        defaults: {AutoMinorVersionUpgrade: true, IpDiscovery: ipv4, NetworkType: ipv4, Port: 6379, SnsTopicStatus: ACTIVE, TLSEnabled: true}
      - {when: "like(ParameterGroupName, 'default.*') && !like(ParameterGroupName, '*.search*')", ignore: [ParameterGroupName]}
      - drift_only: true
        ignore: [Engine, EngineVersion, MaintenanceWindow, SnapshotWindow]
        defaults: {NumReplicasPerShard: 1, NumShards: 1}
    code:
      first: [Engine, EngineVersion, NodeType]
      links:
        ACLName: aws_memorydb_acl.id
        ParameterGroupName: aws_memorydb_parameter_group.id
        SubnetGroupName: aws_memorydb_subnet_group.id
  settings:
    - defaults: {ip_discovery: ipv4, network_type: ipv4, port: 6379, snapshot_retention_limit: 0}
    - {when: "like(ParameterGroupName, 'default.*') && !like(ParameterGroupName, '*.search*')", assigned: [parameter_group_name]}
  code:
    file: cache
    words: [memorydb]
    first: [name, description, engine, engine_version, node_type]
    identifiers: [cluster_endpoint.0.address]
    holds_data: true
    links:
      acl_name: aws_memorydb_acl.name
      parameter_group_name: aws_memorydb_parameter_group.name
      subnet_group_name: aws_memorydb_subnet_group.name

aws_memorydb_subnet_group:
  list: {call: memorydb:DescribeSubnetGroups, items: SubnetGroups, absent: *unused}
  id: "{Name}"
  reads: [memorydb:DescribeSubnetGroups, memorydb:ListTags]
  skip:
    - &default {when: Name == 'default', because: AWS's default}
  cloudformation:
    type: AWS::MemoryDB::SubnetGroup
    name: SubnetGroupName
    noun: MemoryDbSubnetGroup
    details: *tags
    attributes: &arn {ARN: "{ARN}"}
    settings:
      - rename: {Name: SubnetGroupName}
        set: {SubnetIds: "Subnets[].Identifier"}
        ignore: [Subnets, VpcId]
  code: {file: cache, words: [memorydb, subnet, subnets]}

aws_memorydb_parameter_group:
  list: {call: memorydb:DescribeParameterGroups, items: ParameterGroups, absent: *unused}
  only: "!like(Name, 'default.*')"
  id: "{Name}"
  reads: [memorydb:DescribeParameterGroups, memorydb:DescribeParameters, memorydb:ListTags]
  cloudformation:
    type: AWS::MemoryDB::ParameterGroup
    name: ParameterGroupName
    details: *tags
    attributes: *arn
    settings:
      - rename: {Name: ParameterGroupName}
        note: its parameters are left out, because MemoryDB does not say which of them were changed
  code: {file: cache, words: [memorydb, parameter, params]}

aws_memorydb_user:
  list: {call: memorydb:DescribeUsers, items: Users, absent: *unused}
  id: "{Name}"
  reads: [memorydb:DescribeUsers, memorydb:ListTags]
  skip: [*default, *deleting]
  cloudformation:
    type: AWS::MemoryDB::User
    name: UserName
    details: *tags
    attributes: {Arn: "{ARN}"}
    settings:
      - rename: {Name: UserName, Authentication.Type: AuthenticationMode.Type}
        ignore: [ACLNames, Authentication, MinimumEngineVersion]
      - {when: Authentication.Type == 'password', unreadable: [AuthenticationMode.Passwords]}
  settings:
    - {when: Authentication.Type == 'password', unreadable: [authentication_mode.passwords], resent_with: [access_string]}
  code: {file: cache, label: ["{user_name}"], first: [user_name]}

aws_memorydb_acl:
  list: {call: memorydb:DescribeACLs, items: ACLs, absent: *unused}
  id: "{Name}"
  reads: [memorydb:DescribeACLs, memorydb:ListTags]
  skip:
    - {when: Name == 'open-access', because: AWS's default}
    - *deleting
  cloudformation:
    type: AWS::MemoryDB::ACL
    name: ACLName
    details: *tags
    attributes: {Arn: "{ARN}"}
    settings:
      - {rename: {Name: ACLName}, ignore: [Clusters, MinimumEngineVersion]}
    code: {links: {UserNames: aws_memorydb_user.id}}
  code: {file: cache, words: [acl], links: {user_names: aws_memorydb_user.user_name}}
