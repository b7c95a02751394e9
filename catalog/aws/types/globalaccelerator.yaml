aws_globalaccelerator_accelerator:
  <<: &accelerator
    global: true
    id: "{AcceleratorArn}"
    settings:
      - defaults: {attributes: {flow_logs_enabled: false}}
  list: {if: _partition == 'aws', call: globalaccelerator:ListAccelerators, in: us-west-2, items: Accelerators}
  reads: [globalaccelerator:DescribeAccelerator, globalaccelerator:DescribeAcceleratorAttributes, globalaccelerator:ListTagsForResource]
  known_as: "[DnsName, DualStackDnsName]"
  cloudformation:
    type: AWS::GlobalAccelerator::Accelerator
    name: Name
    details:
      - as: Attributes
        call: globalaccelerator:DescribeAcceleratorAttributes
        in: us-west-2
        with: {AcceleratorArn: "{AcceleratorArn}"}
        items: AcceleratorAttributes
      - {as: Tags, call: globalaccelerator:ListTagsForResource, in: us-west-2, with: {ResourceArn: "{AcceleratorArn}"}, items: Tags}
    lift: [Attributes]
    attributes: {DnsName: "{DnsName}", DualStackDnsName: "{DualStackDnsName}"}
    settings:
      - ignore: [Events, IpSets]
      - {drift_only: true, off: [FlowLogsEnabled]}
    code: {identifiers: [DnsName, DualStackDnsName], links: {FlowLogsS3Bucket: aws_s3_bucket.id}}
  code:
    <<: &accelerator_code
      file: cdn
      identifiers: [dns_name]
      beside: [hosted_zone_id]
      links: {attributes.flow_logs_s3_bucket: aws_s3_bucket.bucket}
      outputs: [dns_name]
    identifiers: [dns_name, dual_stack_dns_name]

aws_globalaccelerator_listener:
  parent: aws_globalaccelerator_accelerator
  part: true
  list: {call: globalaccelerator:ListListeners, in: us-west-2, with: &of_accelerator {AcceleratorArn: "{_parent.AcceleratorArn}"}, items: Listeners}
  id: "{ListenerArn}"
  reads: [globalaccelerator:DescribeListener]
  cloudformation:
    type: AWS::GlobalAccelerator::Listener
    settings:
      - set: {AcceleratorArn: _parent.AcceleratorArn}
    code: {label: ["{_parent}_{PortRanges.FromPort}"]}
  code: &listener {file: cdn, label: ["{_parent}_{port_range.from_port}"], first: [accelerator_arn]}

aws_globalaccelerator_endpoint_group:
  parent: aws_globalaccelerator_listener
  part: true
  list: {call: globalaccelerator:ListEndpointGroups, in: us-west-2, with: &of_listener {ListenerArn: "{_parent.ListenerArn}"}, items: EndpointGroups}
  id: "{EndpointGroupArn}"
  reads: [globalaccelerator:DescribeEndpointGroup, globalaccelerator:ListCrossAccountResources]
  cloudformation:
    type: AWS::GlobalAccelerator::EndpointGroup
    settings:
      - rename: {EndpointDescriptions: EndpointConfigurations}
        set: {ListenerArn: _parent.ListenerArn}
        keep: [EndpointConfigurations.Weight]
      - {drift_only: true, defaults: {EndpointConfigurations.Weight: 128, HealthCheckPort: "{_parent.PortRanges[0].FromPort}"}}
    code: {label: ["{_parent}", "{_parent}_{EndpointGroupRegion}"]}
  code: &endpoint_group {file: cdn, label: ["{_parent}", "{_parent}_{endpoint_group_region}"], first: [listener_arn, endpoint_group_region]}

aws_globalaccelerator_custom_routing_accelerator:
  <<: *accelerator
  list: {if: _partition == 'aws', call: globalaccelerator:ListCustomRoutingAccelerators, in: us-west-2, items: Accelerators}
  reads: [globalaccelerator:DescribeCustomRoutingAccelerator, globalaccelerator:DescribeCustomRoutingAcceleratorAttributes,
    globalaccelerator:ListTagsForResource]
  known_as: DnsName
  cloudformation: &no_custom_routing
    settings:
      - lacks: CloudFormation has no types for custom routing
  code: *accelerator_code

aws_globalaccelerator_custom_routing_listener:
  parent: aws_globalaccelerator_custom_routing_accelerator
  part: true
  list: {call: globalaccelerator:ListCustomRoutingListeners, in: us-west-2, with: *of_accelerator, items: Listeners}
  id: "{ListenerArn}"
  reads: [globalaccelerator:DescribeCustomRoutingListener]
  cloudformation: *no_custom_routing
  code: *listener

aws_globalaccelerator_custom_routing_endpoint_group:
  parent: aws_globalaccelerator_custom_routing_listener
  part: true
  list: {call: globalaccelerator:ListCustomRoutingEndpointGroups, in: us-west-2, with: *of_listener, items: EndpointGroups}
  id: "{EndpointGroupArn}"
  reads: [globalaccelerator:DescribeCustomRoutingEndpointGroup]
  cloudformation: *no_custom_routing
  settings:
    - {when: EndpointDescriptions, note: the provider cannot say which addresses and ports in its subnets are allowed traffic}
  code: *endpoint_group
