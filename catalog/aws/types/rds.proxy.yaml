version: 2
service: rds
file: database

aws_db_proxy:
  list: {call: DescribeDBProxies, items: DBProxies}
  id: "{DBProxyName}"
  reads: [DescribeDBProxies, ListTagsForResource]
  arn: "{DBProxyArn}"
  skip: &deleting {when: Status == 'deleting', because: it is being deleted}
  cloudformation:
    type: AWS::RDS::DBProxy
    details: {as: Tags, call: ListTagsForResource, with: {ResourceName: "{DBProxyArn}"}, items: TagList}
    attributes: {DBProxyArn: "{DBProxyArn}", Endpoint: "{Endpoint}"}
    off: [DebugLogging, RequireTLS]
    defaults: {DefaultAuthScheme: NONE, EndpointNetworkType: IPV4, IdleClientTimeout: 1800, TargetConnectionNetworkType: IPV4}
    cases:
      drift_only: true
      defaults:
        Auth.AuthScheme: SECRETS
        Auth.ClientPasswordAuthType: >-
          {EngineFamily == 'MYSQL' && 'MYSQL_CACHING_SHA2_PASSWORD' || EngineFamily == 'POSTGRESQL' && 'POSTGRES_SCRAM_SHA_256'
          || 'SQL_SERVER_AUTHENTICATION'}
        Auth.IAMAuth: DISABLED
  defaults: {default_auth_scheme: NONE, endpoint_network_type: IPV4, idle_client_timeout: 1800, target_connection_network_type: IPV4}
  code:
    words: [db, rds, proxy]
    first: [name, engine_family, role_arn]
    identifiers: [endpoint]
    lookup: {by: {name: name}, gives: [name, arn, endpoint]}
    outputs: [endpoint]

aws_db_proxy_default_target_group:
  part_of: aws_db_proxy
  list: {call: DescribeDBProxyTargetGroups, with: &proxy {DBProxyName: "{_parent.DBProxyName}"}, items: TargetGroups}
  only: TargetGroupName == 'default'
  reads: [DescribeDBProxyTargetGroups]
  cloudformation:
    type: AWS::RDS::DBProxyTargetGroup
    details: {as: _Targets, call: DescribeDBProxyTargets, with: *proxy, items: Targets}
    ref: "{TargetGroupArn}"
    rename: {ConnectionPoolConfig: ConnectionPoolConfigurationInfo}
    set:
      DBClusterIdentifiers: "_Targets[?Type == 'TRACKED_CLUSTER'].RdsResourceId"
      DBInstanceIdentifiers: "_Targets[?Type == 'RDS_INSTANCE' && !TrackedClusterId].RdsResourceId"
    omit: [IsDefault]
    defaults: {ConnectionPoolConfigurationInfo.ConnectionBorrowTimeout: 120, ConnectionPoolConfigurationInfo.MaxConnectionsPercent: 100}
    cases: {drift_only: true, defaults: {ConnectionPoolConfigurationInfo.MaxIdleConnectionsPercent: 50}}
    code:
      links: {DBProxyName: _parent.id, DBClusterIdentifiers: aws_rds_cluster.id, DBInstanceIdentifiers: aws_db_instance.id}
  code: {label: ["{_parent}"], links: {db_proxy_name: _parent.name}}

aws_db_proxy_target:
  part_of: aws_db_proxy_default_target_group
  list: {call: DescribeDBProxyTargets, with: *proxy, items: Targets}
  # A tracked cluster brings its instances.
  only: "Type == 'TRACKED_CLUSTER' || !TrackedClusterId"
  id: "{_parent.DBProxyName}/{_parent.TargetGroupName}/{Type}/{RdsResourceId}"
  reads: [DescribeDBProxyTargets]
  cloudformation: {in_parent: true, implied: true}
  code:
    label: ["{_parent}"]
    first: [db_proxy_name, target_group_name]
    links:
      db_cluster_identifier: aws_rds_cluster.cluster_identifier
      db_instance_identifier: aws_db_instance.identifier
      db_proxy_name: aws_db_proxy.name
      target_group_name: _parent.name
    waits:
      - {for: aws_rds_cluster_instance, via: [aws_rds_cluster], because: A proxy refuses a cluster that has no instance.}

aws_db_proxy_endpoint:
  part_of: aws_db_proxy
  belongs_to: "{DBProxyName}"
  list: {call: DescribeDBProxyEndpoints, items: DBProxyEndpoints}
  only: "!IsDefault"
  id: "{DBProxyName}/{DBProxyEndpointName}"
  reads: [DescribeDBProxyEndpoints, ListTagsForResource]
  arn: "{DBProxyEndpointArn}"
  skip: *deleting
  cloudformation:
    type: AWS::RDS::DBProxyEndpoint
    details: {as: Tags, call: ListTagsForResource, with: {ResourceName: "{DBProxyEndpointArn}"}, items: TagList}
    ref: "{DBProxyEndpointName}"
    attributes: {DBProxyEndpointArn: "{DBProxyEndpointArn}", Endpoint: "{Endpoint}"}
    defaults: {EndpointNetworkType: IPV4, TargetRole: READ_WRITE}
    code: {links: {DBProxyName: _parent.id}}
  code:
    label: ["{db_proxy_endpoint_name}"]
    first: [db_proxy_endpoint_name, db_proxy_name]
    identifiers: [endpoint]
    links: {db_proxy_name: _parent.name}
