version: 2
service: ecr
file: containers

aws_ecr_repository:
  list: {call: DescribeRepositories, items: repositories}
  id: "{repositoryName}"
  reads: [DescribeRepositories, ListTagsForResource]
  arn: "{repositoryArn}"
  skip:
    when: "has(_marks.cached_prefix, [split(repositoryName, '/')[:-1] | [0], join('/', split(repositoryName, '/')[:-1] | [:2])])"
    because: a pull-through cache rule made it
  cloudformation:
    type: AWS::ECR::Repository
    details: {as: Tags, call: ListTagsForResource, with: {resourceArn: "{repositoryArn}"}, items: tags}
    attributes: {Arn: "{repositoryArn}", RepositoryUri: "{repositoryUri}"}
    rename: &filters
      imageTagMutabilityExclusionFilters.filter: imageTagMutabilityExclusionFilters.ImageTagMutabilityExclusionFilterValue
      imageTagMutabilityExclusionFilters.filterType: imageTagMutabilityExclusionFilters.ImageTagMutabilityExclusionFilterType
    omit: [registryId]
    off: [ImageScanningConfiguration.ScanOnPush]
    defaults: &repository_defaults {EncryptionConfiguration: {encryptionType: AES256}, ImageTagMutability: MUTABLE}
  defaults: {encryption_configuration: {encryption_type: AES256}}
  code:
    words: [ecr, repo]
    identifiers: [repository_url]
    holds_data: true
    lookup: {by: {name: name}, gives: [name, arn, repository_url]}
    outputs: [repository_url]

aws_ecr_lifecycle_policy:
  part_of: aws_ecr_repository
  list: {call: GetLifecyclePolicy, with: &repository {repositoryName: "{_parent.repositoryName}"}, absent: [LifecyclePolicyNotFoundException]}
  reads: [GetLifecyclePolicy]
  cloudformation:
    in_parent: LifecyclePolicy
    takes: [lifecyclePolicyText]
  code: {links: {repository: _parent.name}}

aws_ecr_repository_policy:
  part_of: aws_ecr_repository
  list: {call: GetRepositoryPolicy, with: *repository, absent: [RepositoryPolicyNotFoundException]}
  reads: [GetRepositoryPolicy]
  cloudformation:
    in_parent: true
    takes: [policyText]
    rename: {policyText: RepositoryPolicyText}
  code: {links: {repository: _parent.name}}

aws_ecr_pull_through_cache_rule:
  list: {call: DescribePullThroughCacheRules, items: pullThroughCacheRules}
  id: "{ecrRepositoryPrefix}"
  reads: [DescribePullThroughCacheRules]
  marks: {cached_prefix: ecrRepositoryPrefix}
  cloudformation: {type: AWS::ECR::PullThroughCacheRule, name: EcrRepositoryPrefix, omit: [registryId]}
  code: {label: ["{ecr_repository_prefix}"], first: [ecr_repository_prefix, upstream_registry_url]}

aws_ecr_repository_creation_template:
  list: {call: DescribeRepositoryCreationTemplates, items: repositoryCreationTemplates}
  id: "{prefix}"
  reads: [DescribeRepositoryCreationTemplates]
  cloudformation:
    type: AWS::ECR::RepositoryCreationTemplate
    name: Prefix
    rename: *filters
    defaults: *repository_defaults
  defaults: {encryption_configuration: {encryption_type: AES256}}
  code: {label: ["{prefix}"], first: [prefix, description, applied_for]}

aws_ecr_registry_policy:
  list: {call: GetRegistryPolicy, absent: [RegistryPolicyNotFoundException]}
  id: "{_account}"
  reads: [GetRegistryPolicy]
  cloudformation: {type: AWS::ECR::RegistryPolicy}
  code: &of_registry {label: [registry]}

aws_ecr_registry_scanning_configuration:
  list: {call: GetRegistryScanningConfiguration, items: scanningConfiguration}
  only: scanType == 'ENHANCED' || rules
  id: "{_account}"
  reads: [GetRegistryScanningConfiguration]
  cloudformation:
    type: AWS::ECR::RegistryScanningConfiguration
    set: {Rules: "rules || `[]`"}
  code: *of_registry

aws_ecr_replication_configuration:
  list: {call: DescribeRegistry}
  only: replicationConfiguration.rules
  id: "{_account}"
  reads: [DescribeRegistry]
  cloudformation: {type: AWS::ECR::ReplicationConfiguration}
  cases:
    - {when: "replicationConfiguration.rules[?deleteReplication.enabled]", note: the provider cannot express that it replicates deletions}
  code: *of_registry

aws_ecr_account_setting:
  list:
    call: GetAccountSetting
    each: [BASIC_SCAN_TYPE_VERSION, BLOB_MOUNTING, REGISTRY_POLICY_SCOPE]
    with: {name: "{_each}"}
    absent: [ValidationException]
  only: "like(value, ['CLAIR', 'ENABLED', 'V1'])"
  id: "{name}"
  reads: [GetAccountSetting]
  managed: {id: "{name}"}
  cloudformation: {cannot_write: CloudFormation has no type for ECR's account settings}

aws_ecr_pull_time_update_exclusion:
  list: {call: ListPullTimeUpdateExclusions, items: pullTimeUpdateExclusions}
  id: "{_value}"
  reads: [ListPullTimeUpdateExclusions]
  managed: {id: "{principal_arn}"}
  cloudformation:
    type: AWS::ECR::PullTimeUpdateExclusion
    # Ref gives the role's own ARN, which must not lead others here.
    ref: "exclusion/{split(_value, '/')[-1]}"
    known_as: ["{_value}"]
    identity: {PrincipalArn: "{_value}"}
    set: {PrincipalArn: _value}
  code: {label: ["{principal_arn}"]}

aws_ecrpublic_repository:
  global: true
  list: {when: _partition == 'aws', call: ecr-public:DescribeRepositories, in: us-east-1, items: repositories}
  id: "{repositoryName}"
  region: us-east-1
  reads: [ecr-public:DescribeRepositories, ecr-public:GetRepositoryCatalogData, ecr-public:ListTagsForResource]
  cloudformation:
    type: AWS::ECR::PublicRepository
    name: RepositoryName
    details:
      - as: RepositoryCatalogData
        call: ecr-public:GetRepositoryCatalogData
        with: {repositoryName: "{repositoryName}"}
        items: catalogData
        absent: [RepositoryCatalogDataNotFoundException]
      - {as: Tags, call: ecr-public:ListTagsForResource, with: {resourceArn: "{repositoryArn}"}, items: tags}
    attributes: {Arn: "{repositoryArn}"}
    rename: {RepositoryCatalogData.description: RepositoryCatalogData.RepositoryDescription}
    omit: [associatedRepositories, registryId, RepositoryCatalogData.badges, RepositoryCatalogData.marketplaceCertified]
  code: {label: ["{repository_name}"], words: [ecr, repo], identifiers: [repository_uri], holds_data: true, outputs: [repository_uri]}

aws_ecrpublic_repository_policy:
  part_of: aws_ecrpublic_repository
  list: {call: ecr-public:GetRepositoryPolicy, with: *repository, absent: [RepositoryPolicyNotFoundException]}
  reads: [ecr-public:GetRepositoryPolicy]
  cloudformation:
    in_parent: true
    takes: [policyText]
    rename: {policyText: RepositoryPolicyText}
  code: {first: [repository_name], links: {repository_name: _parent.repository_name}}
