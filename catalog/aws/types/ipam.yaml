# An IPAM's objects are seen in each region that it operates in, and belong to its home region.
aws_vpc_ipam:
  list: {call: ec2:DescribeIpams, items: Ipams}
  only: &at_home (IpamRegion || _region) == _region
  id: "{IpamId}"
  reads: [ec2:DescribeIpams]
  tags: listed
  known_as: "[PrivateDefaultScopeId, PublicDefaultScopeId]"
  brings: {holds: [aws_vpc_ipam_pool]}
  skip: &gone_or_shared
    - {when: "like(State, ['delete-*', 'create-failed'])", because: "its state is {State}"}
    - {when: OwnerId && OwnerId != _account, because: "account {OwnerId} shares it with this one"}
  cloudformation:
    type: AWS::EC2::IPAM
    noun: Ipam
    attributes: {Arn: "{IpamArn}", PrivateDefaultScopeId: "{PrivateDefaultScopeId}", PublicDefaultScopeId: "{PublicDefaultScopeId}"}
    settings:
      - {ignore: [IpamRegion], off: [EnablePrivateGua], defaults: {MeteredAccount: ipam-owner}}
      - {drift_only: true, defaults: {Tier: advanced}}
    code: {label: &described ["{tags.Name}", "{Description#3}"], provides: [PrivateDefaultScopeId, PublicDefaultScopeId]}
  settings:
    - {keep: [tier], defaults: {metered_account: ipam-owner}}
  code:
    <<: &code {file: network, label: ["{tags.Name}", "{description#3}"], words: [ipam]}
    provides: [private_default_scope_id, public_default_scope_id, default_resource_discovery_id]

aws_vpc_ipam_scope:
  parent: aws_vpc_ipam
  part: true
  belongs_to: "{split(IpamArn, '/')[-1]}"
  list: {call: ec2:DescribeIpamScopes, items: IpamScopes}
  only: "!IsDefault"
  id: "{IpamScopeId}"
  reads: [ec2:DescribeIpamScopes]
  tags: listed
  skip: *gone_or_shared
  cloudformation:
    type: AWS::EC2::IPAMScope
    noun: IpamScope
    attributes: {Arn: "{IpamScopeArn}"}
    settings:
      - rename: {ExternalAuthorityConfiguration.Type: ExternalAuthorityConfiguration.IpamScopeExternalAuthorityType}
        set: {IpamId: _parent.IpamId}
        ignore: [IpamRegion]
    code: {label: *described}
  settings:
    - {when: ExternalAuthorityConfiguration, note: the provider has no argument for its external authority}
  code: *code

aws_vpc_ipam_pool:
  list: {call: ec2:DescribeIpamPools, items: IpamPools}
  only: *at_home
  id: "{IpamPoolId}"
  reads: [ec2:DescribeIpamPools]
  tags: listed
  skip: *gone_or_shared
  cloudformation:
    type: AWS::EC2::IPAMPool
    noun: IpamPool
    attributes: {Arn: "{IpamPoolArn}"}
    settings:
      - set: {IpamScopeId: "split(IpamScopeArn, '/')[-1]"}
        ignore: [IpamRegion]
        off: [AutoImport, PubliclyAdvertisable]
        defaults: {Locale: None}
    code: {label: *described}
  code: {<<: *code, first: [ipam_scope_id, source_ipam_pool_id, address_family, locale]}

aws_vpc_ipam_pool_cidr:
  parent: aws_vpc_ipam_pool
  part: true
  list:
    call: ec2:GetIpamPoolCidrs
    with: {IpamPoolId: "{_parent.IpamPoolId}"}
    items: "IpamPoolCidrs[?like(State, ['provisioned', 'pending-provision', 'failed-deprovision'])]"
  id: "{Cidr}_{_parent.IpamPoolId}"
  reads: [ec2:GetIpamPoolCidrs]
  cloudformation:
    type: AWS::EC2::IPAMPoolCidr
    noun: PoolCidr
    ref: "{_parent.IpamPoolId}|{IpamPoolCidrId}"
    identifier: {IpamPoolCidrId: "{IpamPoolCidrId}"}
    settings:
      - {set: {IpamPoolId: _parent.IpamPoolId}, ignore: [NetmaskLength]}
    code: {label: ["{_parent}", "{_parent}_{Cidr}"]}
  settings:
    - restated: [netmask_length]
  code:
    file: network
    label: ["{_parent}", "{_parent}_{cidr}"]
    first: [ipam_pool_id]
    waits:
      - {for: aws_vpc_ipam_pool_cidr, via: [aws_vpc_ipam_pool, aws_vpc_ipam_pool], because: Its addresses come from the source pool.}

aws_vpc_ipam_resource_discovery:
  list: {call: ec2:DescribeIpamResourceDiscoveries, items: IpamResourceDiscoveries}
  only: "!IsDefault && (IpamResourceDiscoveryRegion || _region) == _region"
  id: "{IpamResourceDiscoveryId}"
  reads: [ec2:DescribeIpamResourceDiscoveries]
  tags: listed
  skip: *gone_or_shared
  cloudformation: {type: AWS::EC2::IPAMResourceDiscovery, noun: ResourceDiscovery, code: {label: *described}}
  code: *code

aws_vpc_ipam_resource_discovery_association:
  parent: aws_vpc_ipam
  part: true
  belongs_to: "{IpamId}"
  list: {call: ec2:DescribeIpamResourceDiscoveryAssociations, items: IpamResourceDiscoveryAssociations}
  only: "!IsDefault"
  id: "{IpamResourceDiscoveryAssociationId}"
  reads: [ec2:DescribeIpamResourceDiscoveryAssociations]
  tags: listed
  skip:
    - {when: "like(State, ['disassociate-*', 'associate-failed'])", because: "its state is {State}"}
  cloudformation: {type: AWS::EC2::IPAMResourceDiscoveryAssociation, noun: DiscoveryAssociation}
  code: {file: network, label: ["{tags.Name}", "{ipam_resource_discovery_id}", "{_parent}"]}
