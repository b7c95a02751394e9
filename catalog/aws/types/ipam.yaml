version: 2
service: ec2
file: network

# An IPAM's objects are seen in each region that it operates in, and belong to its home region.
aws_vpc_ipam:
  list: DescribeIpams
  only: &at_home (IpamRegion || _region) == _region
  known_as: "[PrivateDefaultScopeId, PublicDefaultScopeId]"
  brings: {aws_vpc_ipam_pool: if_named}
  skip: &gone_or_shared
    - {when: "like(State, ['delete-*', 'create-failed'])", because: "its state is {State}"}
    - {when: OwnerId && OwnerId != _account, because: "account {OwnerId} shares it with this one"}
  cloudformation:
    noun: Ipam
    attributes: [Arn, PrivateDefaultScopeId, PublicDefaultScopeId]
    omit: [IpamRegion]
    off: [EnablePrivateGua]
    defaults: {MeteredAccount: ipam-owner}
    cases: {only_for: drift, defaults: {Tier: advanced}}
    code: {label: ["{tags.Name}", "{Description#3}"], identifiers: {PrivateDefaultScopeId: provided, PublicDefaultScopeId: provided}}
  keep: [tier]
  defaults: {metered_account: ipam-owner}
  code:
    <<: &code {label: ["{tags.Name}", "{description#3}"], words: [ipam]}
    identifiers:
      private_default_scope_id: provided
      public_default_scope_id: provided
      default_resource_discovery_id: provided

aws_vpc_ipam_scope:
  part_of: aws_vpc_ipam
  belongs_to: "{split(IpamArn, '/')[-1]}"
  list: DescribeIpamScopes
  only: "!IsDefault"
  skip: *gone_or_shared
  cloudformation:
    noun: IpamScope
    attributes: [Arn]
    rename: {ExternalAuthorityConfiguration.Type: ExternalAuthorityConfiguration.IpamScopeExternalAuthorityType}
    set: {IpamId: _parent.IpamId}
    omit: [IpamRegion]
  cases: {when: ExternalAuthorityConfiguration, note: the provider has no argument for its external authority}
  code: *code

aws_vpc_ipam_pool:
  list: DescribeIpamPools
  only: *at_home
  skip: *gone_or_shared
  cloudformation:
    noun: IpamPool
    attributes: [Arn]
    set: {IpamScopeId: "split(IpamScopeArn, '/')[-1]"}
    omit: [IpamRegion]
    off: [AutoImport, PubliclyAdvertisable]
    defaults: {Locale: None}
  code: {<<: *code, first: [ipam_scope_id, source_ipam_pool_id, address_family, locale]}

aws_vpc_ipam_pool_cidr:
  part_of: aws_vpc_ipam_pool
  list:
    call: GetIpamPoolCidrs
    items: "IpamPoolCidrs[?like(State, ['provisioned', 'pending-provision', 'failed-deprovision'])]"
  id: "{Cidr}_{_parent.IpamPoolId}"
  cloudformation:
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
  list: DescribeIpamResourceDiscoveries
  only: "!IsDefault && (IpamResourceDiscoveryRegion || _region) == _region"
  skip: *gone_or_shared
  cloudformation: {noun: ResourceDiscovery}
  code: *code

aws_vpc_ipam_resource_discovery_association:
  part_of: aws_vpc_ipam
  belongs_to: "{IpamId}"
  list: DescribeIpamResourceDiscoveryAssociations
  only: "!IsDefault"
  skip: {when: "like(State, ['disassociate-*', 'associate-failed'])", because: "its state is {State}"}
  cloudformation: {noun: DiscoveryAssociation}
  code: {label: ["{tags.Name}", "{ipam_resource_discovery_id}", "{_parent}"]}
