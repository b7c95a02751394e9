version: 2
service: globalaccelerator
file: cdn

aws_globalaccelerator_accelerator:
  <<: &accelerator
    global: true
    id: "{AcceleratorArn}"
    defaults: {attributes: {flow_logs_enabled: false}}
  list: {when: _partition == 'aws', call: ListAccelerators, in: us-west-2, items: Accelerators}
  reads: [DescribeAccelerator, DescribeAcceleratorAttributes, ListTagsForResource]
  known_as: "[DnsName, DualStackDnsName]"
  cloudformation:
    type: AWS::GlobalAccelerator::Accelerator
    details:
      - as: Attributes
        call: DescribeAcceleratorAttributes
        in: us-west-2
        with: {AcceleratorArn: "{AcceleratorArn}"}
        items: AcceleratorAttributes
      - {as: Tags, call: ListTagsForResource, in: us-west-2, with: {ResourceArn: "{AcceleratorArn}"}, items: Tags}
    lift: [Attributes]
    attributes: {DnsName: "{DnsName}", DualStackDnsName: "{DualStackDnsName}"}
    omit: [Events, IpSets]
    cases: {drift_only: true, off: [FlowLogsEnabled]}
    code: {identifiers: [DnsName, DualStackDnsName], links: {FlowLogsS3Bucket: aws_s3_bucket.id}}
  code:
    <<: &accelerator_code
      identifiers: [dns_name]
      beside: [hosted_zone_id]
      links: {attributes.flow_logs_s3_bucket: aws_s3_bucket.bucket}
      outputs: [dns_name]
    identifiers: [dns_name, dual_stack_dns_name]

aws_globalaccelerator_listener:
  part_of: aws_globalaccelerator_accelerator
  list: {call: ListListeners, in: us-west-2, with: &of_accelerator {AcceleratorArn: "{_parent.AcceleratorArn}"}, items: Listeners}
  id: "{ListenerArn}"
  reads: [DescribeListener]
  cloudformation:
    type: AWS::GlobalAccelerator::Listener
    set: {AcceleratorArn: _parent.AcceleratorArn}
    code: {label: ["{_parent}_{PortRanges.FromPort}"]}
  code: &listener {label: ["{_parent}_{port_range.from_port}"], first: [accelerator_arn]}

aws_globalaccelerator_endpoint_group:
  part_of: aws_globalaccelerator_listener
  list: {call: ListEndpointGroups, in: us-west-2, with: &of_listener {ListenerArn: "{_parent.ListenerArn}"}, items: EndpointGroups}
  id: "{EndpointGroupArn}"
  reads: [DescribeEndpointGroup, ListCrossAccountResources]
  cloudformation:
    type: AWS::GlobalAccelerator::EndpointGroup
    rename: {EndpointDescriptions: EndpointConfigurations}
    set: {ListenerArn: _parent.ListenerArn}
    keep: [EndpointConfigurations.Weight]
    cases:
      - {drift_only: true, defaults: {EndpointConfigurations.Weight: 128, HealthCheckPort: "{_parent.PortRanges[0].FromPort}"}}
  code: &endpoint_group {label: ["{_parent}", "{_parent}_{endpoint_group_region}"], first: [listener_arn, endpoint_group_region]}

aws_globalaccelerator_custom_routing_accelerator:
  <<: *accelerator
  list: {when: _partition == 'aws', call: ListCustomRoutingAccelerators, in: us-west-2, items: Accelerators}
  reads: [DescribeCustomRoutingAccelerator, DescribeCustomRoutingAcceleratorAttributes, ListTagsForResource]
  known_as: DnsName
  cloudformation: &no_custom_routing {cannot_write: CloudFormation has no types for custom routing}
  code: *accelerator_code

aws_globalaccelerator_custom_routing_listener:
  part_of: aws_globalaccelerator_custom_routing_accelerator
  list: {call: ListCustomRoutingListeners, in: us-west-2, with: *of_accelerator, items: Listeners}
  id: "{ListenerArn}"
  reads: [DescribeCustomRoutingListener]
  cloudformation: *no_custom_routing
  code: *listener

aws_globalaccelerator_custom_routing_endpoint_group:
  part_of: aws_globalaccelerator_custom_routing_listener
  list: {call: ListCustomRoutingEndpointGroups, in: us-west-2, with: *of_listener, items: EndpointGroups}
  id: "{EndpointGroupArn}"
  reads: [DescribeCustomRoutingEndpointGroup]
  cloudformation: *no_custom_routing
  cases:
    - {when: EndpointDescriptions, note: the provider cannot say which addresses and ports in its subnets are allowed traffic}
  code: *endpoint_group
