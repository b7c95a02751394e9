version: 2
service: ec2
file: network

# An IPAM's objects are seen in each region that it operates in, and belong to its home region.
aws_vpc_ipam:
  list: {call: DescribeIpams, items: Ipams}
  only: &at_home (IpamRegion || _region) == _region
  id: "{IpamId}"
  reads: [DescribeIpams]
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
    omit: [IpamRegion]
    off: [EnablePrivateGua]
    defaults: {MeteredAccount: ipam-owner}
    cases: {drift_only: true, defaults: {Tier: advanced}}
    code: {label: ["{tags.Name}", "{Description#3}"], provides: [PrivateDefaultScopeId, PublicDefaultScopeId]}
  keep: [tier]
  defaults: {metered_account: ipam-owner}
  code:
    <<: &code {label: ["{tags.Name}", "{description#3}"], words: [ipam]}
    provides: [private_default_scope_id, public_default_scope_id, default_resource_discovery_id]

aws_vpc_ipam_scope:
  part_of: aws_vpc_ipam
  belongs_to: "{split(IpamArn, '/')[-1]}"
  list: {call: DescribeIpamScopes, items: IpamScopes}
  only: "!IsDefault"
  id: "{IpamScopeId}"
  reads: [DescribeIpamScopes]
  tags: listed
  skip: *gone_or_shared
  cloudformation:
    type: AWS::EC2::IPAMScope
    noun: IpamScope
    attributes: {Arn: "{IpamScopeArn}"}
    rename: {ExternalAuthorityConfiguration.Type: ExternalAuthorityConfiguration.IpamScopeExternalAuthorityType}
    set: {IpamId: _parent.IpamId}
    omit: [IpamRegion]
  cases: {when: ExternalAuthorityConfiguration, note: the provider has no argument for its external authority}
  code: *code

aws_vpc_ipam_pool:
  list: {call: DescribeIpamPools, items: IpamPools}
  only: *at_home
  id: "{IpamPoolId}"
  reads: [DescribeIpamPools]
  tags: listed
  skip: *gone_or_shared
  cloudformation:
    type: AWS::EC2::IPAMPool
    noun: IpamPool
    attributes: {Arn: "{IpamPoolArn}"}
    set: {IpamScopeId: "split(IpamScopeArn, '/')[-1]"}
    omit: [IpamRegion]
    off: [AutoImport, PubliclyAdvertisable]
    defaults: {Locale: None}
  code: {<<: *code, first: [ipam_scope_id, source_ipam_pool_id, address_family, locale]}

aws_vpc_ipam_pool_cidr:
  part_of: aws_vpc_ipam_pool
  list:
    call: GetIpamPoolCidrs
    with: {IpamPoolId: "{_parent.IpamPoolId}"}
    items: "IpamPoolCidrs[?like(State, ['provisioned', 'pending-provision', 'failed-deprovision'])]"
  id: "{Cidr}_{_parent.IpamPoolId}"
  reads: [GetIpamPoolCidrs]
  cloudformation:
    type: AWS::EC2::IPAMPoolCidr
    noun: PoolCidr
    ref: "{_parent.IpamPoolId}|{IpamPoolCidrId}"
    identity: {IpamPoolCidrId: "{IpamPoolCidrId}"}
    set: {IpamPoolId: _parent.IpamPoolId}
    omit: [NetmaskLength]
  omit: [netmask_length]
  code:
    label: ["{_parent}", "{_parent}_{cidr}"]
    first: [ipam_pool_id]
    waits:
      - {for: aws_vpc_ipam_pool_cidr, via: [aws_vpc_ipam_pool, aws_vpc_ipam_pool], because: Its addresses come from the source pool.}

aws_vpc_ipam_resource_discovery:
  list: {call: DescribeIpamResourceDiscoveries, items: IpamResourceDiscoveries}
  only: "!IsDefault && (IpamResourceDiscoveryRegion || _region) == _region"
  id: "{IpamResourceDiscoveryId}"
  reads: [DescribeIpamResourceDiscoveries]
  tags: listed
  skip: *gone_or_shared
  cloudformation: {type: AWS::EC2::IPAMResourceDiscovery, noun: ResourceDiscovery}
  code: *code

aws_vpc_ipam_resource_discovery_association:
  part_of: aws_vpc_ipam
  belongs_to: "{IpamId}"
  list: {call: DescribeIpamResourceDiscoveryAssociations, items: IpamResourceDiscoveryAssociations}
  only: "!IsDefault"
  id: "{IpamResourceDiscoveryAssociationId}"
  reads: [DescribeIpamResourceDiscoveryAssociations]
  tags: listed
  skip: {when: "like(State, ['disassociate-*', 'associate-failed'])", because: "its state is {State}"}
  cloudformation: {type: AWS::EC2::IPAMResourceDiscoveryAssociation, noun: DiscoveryAssociation}
  code: {label: ["{tags.Name}", "{ipam_resource_discovery_id}", "{_parent}"]}
