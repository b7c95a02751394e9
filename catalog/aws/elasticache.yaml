aws_elasticache_cluster:
  list: {call: elasticache:DescribeCacheClusters, items: CacheClusters}
  id: "{CacheClusterId}"
  arn: "{ARN}"
  skip:
    - {when: ReplicationGroupId, because: "a member of the replication group {ReplicationGroupId}"}
  cloudformation: {type: AWS::ElastiCache::CacheCluster}
  settings:
    - defaults: {az_mode: single-az, ip_discovery: ipv4, network_type: ipv4, port: 0, transit_encryption_enabled: false}
    - {when: "like(_state.parameter_group_name, 'default.*')", assigned: [parameter_group_name]}
    - {when: PreferredAvailabilityZone == 'Multiple', assigned: [availability_zone]}
  code:
    file: cache
    label: ["{cluster_id}"]
    words: [cache]
    first: [cluster_id, engine, engine_version, node_type, num_cache_nodes]
    identifiers: [cluster_address, configuration_endpoint, cache_nodes.0.address]
    links: &groups
      parameter_group_name: aws_elasticache_parameter_group.name
      subnet_group_name: aws_elasticache_subnet_group.name
      log_delivery_configuration.destination: aws_cloudwatch_log_group.name

aws_elasticache_replication_group:
  list: {call: elasticache:DescribeReplicationGroups, items: ReplicationGroups}
  id: "{ReplicationGroupId}"
  arn: "{ARN}"
  cloudformation: {type: AWS::ElastiCache::ReplicationGroup}
  settings:
    - assigned: [node_group_configuration]
      defaults:
        at_rest_encryption_enabled: "false"
        cluster_mode: disabled
        data_tiering_enabled: false
        ip_discovery: ipv4
        network_type: ipv4
        transit_encryption_enabled: false
    - {when: ClusterEnabled, restated: [num_cache_clusters]}
    - {when: "!ClusterEnabled", restated: [num_node_groups, replicas_per_node_group]}
    - {when: AuthTokenEnabled, unreadable: [auth_token]}
  code:
    file: cache
    label: ["{replication_group_id}"]
    words: [cache]
    first: [replication_group_id, description, engine, engine_version, node_type]
    identifiers: [primary_endpoint_address, reader_endpoint_address, configuration_endpoint_address]
    holds_data: true
    links: *groups
    lookup: {by: {replication_group_id: replication_group_id}, gives: [arn, primary_endpoint_address, reader_endpoint_address]}

aws_elasticache_subnet_group:
  list: {call: elasticache:DescribeCacheSubnetGroups, items: CacheSubnetGroups}
  id: "{CacheSubnetGroupName}"
  skip:
    - {when: CacheSubnetGroupName == 'default', because: AWS's default}
  cloudformation: {type: AWS::ElastiCache::SubnetGroup}
  code:
    file: cache
    words: [cache, subnet, subnets]
    lookup: {by: {name: name}, gives: [name]}

aws_elasticache_parameter_group:
  list: {call: elasticache:DescribeCacheParameterGroups, items: CacheParameterGroups}
  id: "{CacheParameterGroupName}"
  skip:
    - {when: "like(CacheParameterGroupName, 'default.*')", because: AWS's default}
  cloudformation: {type: AWS::ElastiCache::ParameterGroup}
  code: {file: cache, words: [cache, parameter, params]}
