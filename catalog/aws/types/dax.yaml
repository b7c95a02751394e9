aws_dax_cluster:
  list:
    call: dax:DescribeClusters
    items: Clusters
    <<: &unused {absent: [ServiceLinkedRoleNotFoundFault]}
  id: "{ClusterName}"
  reads: [dax:DescribeClusters, dax:ListTags]
  arn: "{ClusterArn}"
  skip:
    - {when: Status == 'deleting', because: it is being deleted}
  cloudformation:
    type: AWS::DAX::Cluster
    name: ClusterName
    details:
      - {as: Tags, call: dax:ListTags, with: {ResourceName: "{ClusterArn}"}, items: Tags}
    attributes: {Arn: "{ClusterArn}", ClusterDiscoveryEndpointURL: "{ClusterDiscoveryEndpoint.URL}"}
    settings:
      - rename: {NotificationConfiguration.TopicArn: NotificationTopicARN, SubnetGroup: SubnetGroupName, TotalNodes: ReplicationFactor}
        set:
          ParameterGroupName: ParameterGroup.ParameterGroupName
          SecurityGroupIds: "SecurityGroups[].SecurityGroupIdentifier"
          SSESpecification.SSEEnabled: "like(SSEDescription.Status, 'ENABL*')"
        ignore: [ActiveNodes, NodeIdsToRemove, Nodes, ParameterGroup]
        off: [SSESpecification.SSEEnabled]
        defaults: {ClusterEndpointEncryptionType: NONE, NetworkType: ipv4, ParameterGroupName: default.dax1.0, SubnetGroupName: default}
      - {drift_only: true, ignore: [PreferredMaintenanceWindow]}
    code: {links: {ParameterGroupName: aws_dax_parameter_group.id, SubnetGroupName: aws_dax_subnet_group.id}}
  settings:
    - defaults: {parameter_group_name: default.dax1.0, subnet_group_name: default}
  code:
    file: cache
    label: ["{cluster_name}"]
    words: [dax]
    first: [cluster_name, description, node_type, replication_factor, iam_role_arn]
    identifiers: [cluster_address, configuration_endpoint]
    links: {parameter_group_name: aws_dax_parameter_group.name, subnet_group_name: aws_dax_subnet_group.name}
    outputs: [cluster_address]

aws_dax_parameter_group:
  list: {call: dax:DescribeParameterGroups, items: ParameterGroups, <<: *unused}
  id: "{ParameterGroupName}"
  reads: [dax:DescribeParameterGroups, dax:DescribeParameters]
  skip:
    - {when: "like(ParameterGroupName, 'default.*')", because: AWS's default}
  cloudformation:
    type: AWS::DAX::ParameterGroup
    name: ParameterGroupName
    details:
      - as: ParameterNameValues
        call: dax:DescribeParameters
        with: {ParameterGroupName: "{ParameterGroupName}"}
        items: "entries(Parameters, 'ParameterName', 'ParameterValue')"
  code: {file: cache, words: [dax, parameter, params]}

aws_dax_subnet_group:
  list: {call: dax:DescribeSubnetGroups, items: SubnetGroups, <<: *unused}
  id: "{SubnetGroupName}"
  reads: [dax:DescribeSubnetGroups]
  skip:
    - {when: SubnetGroupName == 'default', because: AWS's default}
  cloudformation:
    type: AWS::DAX::SubnetGroup
    name: SubnetGroupName
    settings:
      - {set: {SubnetIds: "Subnets[].SubnetIdentifier"}, ignore: [Subnets, SupportedNetworkTypes, VpcId]}
  code: {file: cache, words: [dax, subnet, subnets]}
