aws_ec2_transit_gateway:
  list: {call: ec2:DescribeTransitGateways, items: TransitGateways}
  id: "{TransitGatewayId}"
  reads: [ec2:DescribeTransitGateways]
  tags: listed
  known_as: "[Options.AssociationDefaultRouteTableId, Options.PropagationDefaultRouteTableId]"
  brings:
    holds: [
      aws_ec2_transit_gateway_route_table, aws_ec2_transit_gateway_route, aws_ec2_transit_gateway_vpc_attachment,
      aws_ec2_transit_gateway_peering_attachment, aws_ec2_transit_gateway_connect, aws_vpn_connection,
    ]
  skip:
    - &gone {when: "like(State, ['delet*', 'fail*', 'reject*', 'rollingBack'])", because: "it is {State}"}
    - &shared {when: OwnerId && OwnerId != _account, because: "account {OwnerId} shares it with this one"}
  cloudformation:
    type: AWS::EC2::TransitGateway
    noun: TransitGateway
    lift: [Options]
    attributes: {TransitGatewayArn: "{TransitGatewayArn}"}
    settings:
      - set: {EncryptionSupport: "Options.EncryptionSupport && (like(Options.EncryptionSupport.EncryptionState, 'enabl*') && 'enable' || 'disable')"}
        ignore: ["*DefaultRouteTableId"]
        defaults:
          AmazonSideAsn: 64512
          AutoAcceptSharedAttachments: disable
          DefaultRouteTable*: enable
          DnsSupport: enable
          EncryptionSupport: disable
          MulticastSupport: disable
          SecurityGroupReferencingSupport: disable
          VpnEcmpSupport: enable
      - &two_defaults
        when: >-
          Options.AssociationDefaultRouteTableId && Options.PropagationDefaultRouteTableId
          && Options.AssociationDefaultRouteTableId != Options.PropagationDefaultRouteTableId
        note: it has one default route table for associations and another for propagations, and a rebuilt one would have one for both
    code: {label: ["{tags.Name}", "{Description#3}"]}
  settings:
    - defaults: {encryption_support: disable}
    - *two_defaults
  code:
    file: transit
    label: ["{tags.Name}", "{description#3}"]
    words: [tgw, transit]
    provides: [association_default_route_table_id, propagation_default_route_table_id]
    outputs: [id]

aws_ec2_transit_gateway_vpc_attachment:
  list: &vpc_attachments {call: ec2:DescribeTransitGatewayVpcAttachments, items: TransitGatewayVpcAttachments}
  only: VpcOwnerId == _account
  id: "{TransitGatewayAttachmentId}"
  reads: &vpc_attachment_reads [
    ec2:DescribeTransitGatewayVpcAttachments, ec2:DescribeTransitGateways, ec2:GetTransitGatewayRouteTableAssociations,
    ec2:GetTransitGatewayRouteTablePropagations,
  ]
  details: &gateways
    - {as: _Gateways, call: ec2:DescribeTransitGateways, shared: true, items: TransitGateways}
  tags: listed
  skip: [*gone]
  cloudformation:
    type: AWS::EC2::TransitGatewayVpcAttachment
    noun: TransitGatewayAttachment
    settings:
      - defaults: {Options.ApplianceModeSupport: disable, Options.DnsSupport: enable, Options.Ipv6Support: disable, Options.SecurityGroupReferencingSupport: enable}
    code: {label: ["{tags.Name}", "{VpcId}"], first: [TransitGatewayId, VpcId]}
  settings:
    - defaults:
        security_group_referencing_support: enable
        transit_gateway_default_route_table_association: true
        transit_gateway_default_route_table_propagation: true
    - when: "pick(_Gateways, 'TransitGatewayId', TransitGatewayId).Options.DefaultRouteTableAssociation == 'disable'"
      defaults: {transit_gateway_default_route_table_association: false}
    - when: "pick(_Gateways, 'TransitGatewayId', TransitGatewayId).Options.DefaultRouteTablePropagation == 'disable'"
      defaults: {transit_gateway_default_route_table_propagation: false}
  code: {file: transit, label: ["{tags.Name}", "{vpc_id}"], words: [tgw, attach], first: [transit_gateway_id, vpc_id, subnet_ids]}

aws_ec2_transit_gateway_vpc_attachment_accepter:
  list: *vpc_attachments
  only: VpcOwnerId != _account
  id: "{TransitGatewayAttachmentId}"
  reads: *vpc_attachment_reads
  tags: listed
  skip:
    - *gone
    - &unaccepted {when: "like(State, ['initiating*', 'pendingAcceptance'])", because: nobody has accepted it}
  cloudformation: &no_accepter
    settings:
      - lacks: CloudFormation has no type that accepts an attachment
  code: {file: transit, label: ["{tags.Name}"], words: [tgw, attach, attachment]}

aws_ec2_transit_gateway_peering_attachment:
  list: &peerings {call: ec2:DescribeTransitGatewayPeeringAttachments, items: TransitGatewayPeeringAttachments}
  # Between two gateways of one account and region, each has an attachment, and the two look alike.
  details: &side
    - {as: _Attachments, call: ec2:DescribeTransitGatewayAttachments, shared: true, items: TransitGatewayAttachments}
    - as: _IsAccepter
      items: >-
        RequesterTgwInfo.OwnerId != _account || RequesterTgwInfo.Region != _region
        || pick(_Attachments, 'TransitGatewayAttachmentId', TransitGatewayAttachmentId).TransitGatewayId == AccepterTgwInfo.TransitGatewayId
  only: "!_IsAccepter"
  id: "{TransitGatewayAttachmentId}"
  reads: [ec2:DescribeTransitGatewayPeeringAttachments]
  tags: listed
  skip:
    - *gone
    - &cloud_wan {when: RequesterTgwInfo.CoreNetworkId || AccepterTgwInfo.CoreNetworkId, because: a Cloud WAN peering made it}
  cloudformation:
    type: AWS::EC2::TransitGatewayPeeringAttachment
    noun: PeeringAttachment
    settings:
      - rename:
          RequesterTgwInfo.TransitGatewayId: TransitGatewayId
          AccepterTgwInfo.TransitGatewayId: PeerTransitGatewayId
          AccepterTgwInfo.OwnerId: PeerAccountId
          AccepterTgwInfo.Region: PeerRegion
          Options.RequesterAllowMultipathResilience: Options.AllowMultipathResilience
          Options.RequesterMultipathResilienceMode: Options.MultipathResilienceMode
        ignore: [RequesterTgwInfo, Accepter*, Options.Accepter*]
        off: [Options.AllowMultipathResilience]
        defaults: {Options.DynamicRouting: disable}
    code: {label: ["{tags.Name}", "{TransitGatewayId}_to_{PeerRegion}"], first: [TransitGatewayId, PeerTransitGatewayId]}
  settings:
    - defaults: {peer_account_id: "{_account}", options: {dynamic_routing: disable}}
  code:
    file: transit
    label: ["{tags.Name}", "{transit_gateway_id}_to_{peer_transit_gateway_id|peer_region}"]
    words: [tgw, peering]
    first: [transit_gateway_id, peer_transit_gateway_id]

aws_ec2_transit_gateway_peering_attachment_accepter:
  list: *peerings
  details: *side
  only: _IsAccepter
  id: "{TransitGatewayAttachmentId}"
  reads: [ec2:DescribeTransitGatewayPeeringAttachments, ec2:DescribeTransitGateways]
  tags: listed
  skip: [*gone, *unaccepted, *cloud_wan]
  cloudformation: *no_accepter
  code: {file: transit, label: ["{tags.Name}", "{transit_gateway_attachment_id}"], words: [tgw, peering]}

aws_ec2_transit_gateway_connect:
  list: {call: ec2:DescribeTransitGatewayConnects, items: TransitGatewayConnects}
  id: "{TransitGatewayAttachmentId}"
  reads: [
    ec2:DescribeTransitGatewayAttachments, ec2:DescribeTransitGatewayConnects, ec2:DescribeTransitGateways,
    ec2:GetTransitGatewayRouteTableAssociations, ec2:GetTransitGatewayRouteTablePropagations,
  ]
  tags: listed
  skip: [*gone]
  cloudformation: {type: AWS::EC2::TransitGatewayConnect, code: {label: ["{tags.Name}", "{TransportTransitGatewayAttachmentId}"]}}
  code: {file: transit, label: ["{tags.Name}", "{transport_attachment_id}"], words: [tgw]}

aws_ec2_transit_gateway_connect_peer:
  parent: aws_ec2_transit_gateway_connect
  part: true
  belongs_to: "{TransitGatewayAttachmentId}"
  list: {call: ec2:DescribeTransitGatewayConnectPeers, items: TransitGatewayConnectPeers}
  id: "{TransitGatewayConnectPeerId}"
  reads: [ec2:DescribeTransitGatewayConnectPeers]
  tags: listed
  skip: [*gone]
  cloudformation:
    type: AWS::EC2::TransitGatewayConnectPeer
    settings:
      - when: "ConnectPeerConfiguration.BgpConfigurations[?PeerAsn != TransitGatewayAsn]"
        note: "a template cannot give its peer's ASN, {ConnectPeerConfiguration.BgpConfigurations[0].PeerAsn}"
    code: {label: ["{tags.Name}", "{_parent}_{ConnectPeerConfiguration.PeerAddress}"]}
  code: {file: transit, label: ["{tags.Name}", "{_parent}_{peer_address}"], words: [tgw], first: [transit_gateway_attachment_id]}

aws_ec2_transit_gateway_route_table:
  list: {call: ec2:DescribeTransitGatewayRouteTables, items: TransitGatewayRouteTables}
  details: *gateways
  id: "{TransitGatewayRouteTableId}"
  reads: [ec2:DescribeTransitGatewayRouteTables]
  tags: listed
  skip:
    - *gone
    - when: DefaultAssociationRouteTable || DefaultPropagationRouteTable
      because: "the default route table of {TransitGatewayId}, which comes with it{Tags && '; its tags are left out' || ''}"
  cloudformation:
    type: AWS::EC2::TransitGatewayRouteTable
    noun: TransitRouteTable
    settings:
      - ignore: [Default*RouteTable]
  code: {file: transit, label: ["{tags.Name}", "{transit_gateway_id}"], words: [tgw, rt, rtb, route]}

# What is in a table is no part of it, since a default table is skipped and its contents are not.
aws_ec2_transit_gateway_route:
  <<: &in_table {parent: aws_ec2_transit_gateway_route_table, companion: true}
  list:
    if: &is_live "!like(_parent.State, 'delet*')"
    call: ec2:SearchTransitGatewayRoutes
    with: {TransitGatewayRouteTableId: "{_parent.TransitGatewayRouteTableId}", Filters: [{Name: type, Values: [static]}]}
    items: Routes
  only: DestinationCidrBlock && !PrefixListId
  id: "{_parent.TransitGatewayRouteTableId}_{DestinationCidrBlock}"
  reads: [ec2:SearchTransitGatewayRoutes]
  skip: [*gone]
  cloudformation:
    type: AWS::EC2::TransitGatewayRoute
    noun: TransitRoute
    ref: "{_parent.TransitGatewayRouteTableId}|{DestinationCidrBlock}"
    settings:
      - set:
          TransitGatewayRouteTableId: _parent.TransitGatewayRouteTableId
          TransitGatewayAttachmentId: "TransitGatewayAttachments[0].TransitGatewayAttachmentId"
          Blackhole: "State == 'blackhole' && !TransitGatewayAttachments"
        ignore: [TransitGatewayAttachments, TransitGatewayRouteTableAnnouncementId, Type]
        off: [Blackhole]
    code:
      label: ["{TransitGatewayRouteTableId}_to_{DestinationCidrBlock}", "default_to_{DestinationCidrBlock}"]
      first: [TransitGatewayRouteTableId, DestinationCidrBlock]
  code:
    file: transit
    label: ["{transit_gateway_route_table_id}_to_{destination_cidr_block}", "default_to_{destination_cidr_block}"]
    first: [transit_gateway_route_table_id, destination_cidr_block]
    waits: &accepted
      - for: aws_ec2_transit_gateway_peering_attachment_accepter
        via: [aws_ec2_transit_gateway_peering_attachment]
        because: A peering can be used only once it is accepted.

aws_ec2_transit_gateway_prefix_list_reference:
  <<: *in_table
  list:
    if: *is_live
    call: ec2:GetTransitGatewayPrefixListReferences
    with: &table {TransitGatewayRouteTableId: "{_parent.TransitGatewayRouteTableId}"}
    items: TransitGatewayPrefixListReferences
  id: "{TransitGatewayRouteTableId}_{PrefixListId}"
  reads: [ec2:GetTransitGatewayPrefixListReferences]
  skip: [*gone]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a transit gateway's route to a prefix list
  code:
    file: transit
    label: ["{transit_gateway_route_table_id}_to_{prefix_list_id}", "{transit_gateway_route_table_id}"]
    first: [transit_gateway_route_table_id, prefix_list_id]
    waits: *accepted

aws_ec2_transit_gateway_route_table_association:
  <<: *in_table
  # AWS associates each attachment with the default table, unless the attachment's own argument says otherwise.
  list:
    if: "!like(_parent.State, 'delet*') && !(_parent.DefaultAssociationRouteTable)"
    call: ec2:GetTransitGatewayRouteTableAssociations
    with: *table
    items: "Associations[?like(State, 'associat*')]"
  details:
    - as: _HasDefault
      items: "pick(_parent._Gateways, 'TransitGatewayId', _parent.TransitGatewayId).Options.DefaultRouteTableAssociation == 'enable'"
  id: &pair "{_parent.TransitGatewayRouteTableId}_{TransitGatewayAttachmentId}"
  reads: [ec2:GetTransitGatewayRouteTableAssociations]
  cloudformation:
    type: AWS::EC2::TransitGatewayRouteTableAssociation
    noun: TransitAssociation
    ref: &pair_ref "{_parent.TransitGatewayRouteTableId}|{TransitGatewayAttachmentId}"
    settings:
      - &of_table {set: {TransitGatewayRouteTableId: _parent.TransitGatewayRouteTableId}, ignore: [Resource*, "*AnnouncementId"]}
      - when: _HasDefault
        note: a rebuilt attachment joins the gateway's default route table, and a template cannot take it out again
    code: {label: ["{TransitGatewayAttachmentId}", "{_parent}"]}
  settings:
    - when: "_HasDefault && !like(ResourceType, ['vpc', 'connect'])"
      supply: {replace_existing_association: true}
  code: {file: transit, label: ["{transit_gateway_attachment_id}", "{_parent}"], waits: *accepted}

aws_ec2_transit_gateway_route_table_propagation:
  <<: *in_table
  list:
    if: "!like(_parent.State, 'delet*') && !(_parent.DefaultPropagationRouteTable)"
    call: ec2:GetTransitGatewayRouteTablePropagations
    with: *table
    items: "TransitGatewayRouteTablePropagations[?like(State, 'enabl*')]"
  only: "!TransitGatewayRouteTableAnnouncementId"
  id: *pair
  reads: [ec2:GetTransitGatewayRouteTablePropagations]
  cloudformation:
    type: AWS::EC2::TransitGatewayRouteTablePropagation
    noun: Propagation
    ref: *pair_ref
    settings: [*of_table]
    code: {label: ["{TransitGatewayAttachmentId}_to_{TransitGatewayRouteTableId}", "{_parent}"]}
  code: {file: transit, label: ["{transit_gateway_attachment_id}_to_{transit_gateway_route_table_id}", "{_parent}"]}

aws_ec2_transit_gateway_policy_table:
  parent: aws_ec2_transit_gateway
  part: true
  belongs_to: "{TransitGatewayId}"
  list: {call: ec2:DescribeTransitGatewayPolicyTables, items: TransitGatewayPolicyTables}
  id: "{TransitGatewayPolicyTableId}"
  reads: [ec2:DescribeTransitGatewayPolicyTables]
  tags: listed
  skip: [*gone]
  cloudformation: {type: AWS::EC2::TransitGatewayPolicyTable, noun: PolicyTable}
  code: {file: transit, words: [tgw, policy]}

aws_ec2_transit_gateway_policy_table_association:
  parent: aws_ec2_transit_gateway_policy_table
  companion: true
  list:
    if: *is_live
    call: ec2:GetTransitGatewayPolicyTableAssociations
    with: {TransitGatewayPolicyTableId: "{_parent.TransitGatewayPolicyTableId}"}
    items: "Associations[?like(State, 'associat*')]"
  id: "{_parent.TransitGatewayPolicyTableId}_{TransitGatewayAttachmentId}"
  reads: [ec2:GetTransitGatewayPolicyTableAssociations]
  cloudformation:
    type: AWS::EC2::TransitGatewayPolicyTableAssociation
    ref: "{_parent.TransitGatewayPolicyTableId}|{TransitGatewayAttachmentId}"
    settings:
      - ignore: [ResourceId, ResourceType]
  code: {file: transit, label: ["{transit_gateway_attachment_id}", "{_parent}"]}

aws_ec2_transit_gateway_multicast_domain:
  parent: aws_ec2_transit_gateway
  part: true
  belongs_to: "{TransitGatewayId}"
  list: {call: ec2:DescribeTransitGatewayMulticastDomains, items: TransitGatewayMulticastDomains}
  details:
    - as: _Subnets
      call: ec2:GetTransitGatewayMulticastDomainAssociations
      with: {TransitGatewayMulticastDomainId: "{TransitGatewayMulticastDomainId}"}
      items: "MulticastDomainAssociations[].Subnet.SubnetId"
  id: "{TransitGatewayMulticastDomainId}"
  reads: [ec2:DescribeTransitGatewayMulticastDomains]
  tags: listed
  skip: [*gone, *shared]
  cloudformation:
    type: AWS::EC2::TransitGatewayMulticastDomain
    noun: MulticastDomain
    settings:
      - defaults: {Options.*: disable}
      - &subnets {when: _Subnets, note: "its associations with subnets, and its groups, are not imported: {join(', ', _Subnets)}"}
  settings: [*subnets]
  code: {file: transit, words: [tgw, multicast]}
