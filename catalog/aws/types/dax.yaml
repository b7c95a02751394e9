version: 2
service: dax
file: cache

aws_dax_cluster:
  list:
    call: DescribeClusters
    items: Clusters
    absent: [ServiceLinkedRoleNotFoundFault]
  id: "{ClusterName}"
  reads: [DescribeClusters, ListTags]
  arn: "{ClusterArn}"
  skip: {when: Status == 'deleting', because: it is being deleted}
  cloudformation:
    type: AWS::DAX::Cluster
    details: {as: Tags, call: ListTags, with: {ResourceName: "{ClusterArn}"}, items: Tags}
    attributes: {Arn: "{ClusterArn}", ClusterDiscoveryEndpointURL: "{ClusterDiscoveryEndpoint.URL}"}
    rename: {NotificationConfiguration.TopicArn: NotificationTopicARN, SubnetGroup: SubnetGroupName, TotalNodes: ReplicationFactor}
    set:
      ParameterGroupName: ParameterGroup.ParameterGroupName
      SecurityGroupIds: "SecurityGroups[].SecurityGroupIdentifier"
      SSESpecification.SSEEnabled: "like(SSEDescription.Status, 'ENABL*')"
    omit: [ActiveNodes, NodeIdsToRemove, Nodes, ParameterGroup]
    off: [SSESpecification.SSEEnabled]
    defaults: {ClusterEndpointEncryptionType: NONE, NetworkType: ipv4, ParameterGroupName: default.dax1.0, SubnetGroupName: default}
    cases: {drift_only: true, omit: [PreferredMaintenanceWindow]}
    code: {links: {ParameterGroupName: aws_dax_parameter_group.id, SubnetGroupName: aws_dax_subnet_group.id}}
  defaults: {parameter_group_name: default.dax1.0, subnet_group_name: default}
  code:
    label: ["{cluster_name}"]
    words: [dax]
    first: [cluster_name, description, node_type, replication_factor, iam_role_arn]
    identifiers: [cluster_address, configuration_endpoint]
    links: {parameter_group_name: aws_dax_parameter_group.name, subnet_group_name: aws_dax_subnet_group.name}
    outputs: [cluster_address]

aws_dax_parameter_group:
  list: {call: DescribeParameterGroups, items: ParameterGroups, absent: [ServiceLinkedRoleNotFoundFault]}
  id: "{ParameterGroupName}"
  reads: [DescribeParameterGroups, DescribeParameters]
  skip: {when: "like(ParameterGroupName, 'default.*')", because: AWS's default}
  cloudformation:
    type: AWS::DAX::ParameterGroup
    details:
      as: ParameterNameValues
      call: DescribeParameters
      with: {ParameterGroupName: "{ParameterGroupName}"}
      items: "entries(Parameters, 'ParameterName', 'ParameterValue')"
  code: {words: [dax, parameter, params]}

aws_dax_subnet_group:
  list: {call: DescribeSubnetGroups, items: SubnetGroups, absent: [ServiceLinkedRoleNotFoundFault]}
  id: "{SubnetGroupName}"
  reads: [DescribeSubnetGroups]
  skip: {when: SubnetGroupName == 'default', because: AWS's default}
  cloudformation:
    type: AWS::DAX::SubnetGroup
    set: {SubnetIds: "Subnets[].SubnetIdentifier"}
    omit: [Subnets, SupportedNetworkTypes, VpcId]
  code: {words: [dax, subnet, subnets]}
