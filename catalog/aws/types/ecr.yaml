aws_ecr_repository:
  list: {call: ecr:DescribeRepositories, items: repositories}
  id: "{repositoryName}"
  reads: [ecr:DescribeRepositories, ecr:ListTagsForResource]
  arn: "{repositoryArn}"
  skip:
    - when: "has(_marks.cached_prefix, [split(repositoryName, '/')[:-1] | [0], join('/', split(repositoryName, '/')[:-1] | [:2])])"
      because: a pull-through cache rule made it
  cloudformation:
    type: AWS::ECR::Repository
    name: RepositoryName
    details:
      - {as: Tags, call: ecr:ListTagsForResource, with: {resourceArn: "{repositoryArn}"}, items: tags}
    attributes: {Arn: "{repositoryArn}", RepositoryUri: "{repositoryUri}"}
    settings:
      - rename: &filters
          imageTagMutabilityExclusionFilters.filter: imageTagMutabilityExclusionFilters.ImageTagMutabilityExclusionFilterValue
          imageTagMutabilityExclusionFilters.filterType: imageTagMutabilityExclusionFilters.ImageTagMutabilityExclusionFilterType
        ignore: [registryId]
        off: [ImageScanningConfiguration.ScanOnPush]
        defaults: &repository_defaults {EncryptionConfiguration: {encryptionType: AES256}, ImageTagMutability: MUTABLE}
  settings:
    - defaults: {encryption_configuration: {encryption_type: AES256}}
  code:
    file: containers
    words: [ecr, repo]
    identifiers: [repository_url]
    holds_data: true
    lookup: {by: {name: name}, gives: [name, arn, repository_url]}
    outputs: [repository_url]

aws_ecr_lifecycle_policy:
  <<: &companion
    parent: aws_ecr_repository
    part: true
    id: "{_parent.repositoryName}"
    code: {file: containers, links: {repository: _parent.name}}
  list: {call: ecr:GetLifecyclePolicy, with: &repository {repositoryName: "{_parent.repositoryName}"}, absent: [LifecyclePolicyNotFoundException]}
  reads: [ecr:GetLifecyclePolicy]
  cloudformation:
    <<: &in_repository {type: AWS::ECR::Repository, inline: true}
    takes: [lifecyclePolicyText]
    under: LifecyclePolicy

aws_ecr_repository_policy:
  <<: *companion
  list: {call: ecr:GetRepositoryPolicy, with: *repository, absent: [RepositoryPolicyNotFoundException]}
  reads: [ecr:GetRepositoryPolicy]
  cloudformation:
    <<: *in_repository
    takes: [policyText]
    settings:
      - rename: {policyText: RepositoryPolicyText}

aws_ecr_pull_through_cache_rule:
  list: {call: ecr:DescribePullThroughCacheRules, items: pullThroughCacheRules}
  id: "{ecrRepositoryPrefix}"
  reads: [ecr:DescribePullThroughCacheRules]
  marks: {cached_prefix: ecrRepositoryPrefix}
  cloudformation: {type: AWS::ECR::PullThroughCacheRule, name: EcrRepositoryPrefix, settings: [{ignore: [registryId]}]}
  code: {file: containers, label: ["{ecr_repository_prefix}"], first: [ecr_repository_prefix, upstream_registry_url]}

aws_ecr_repository_creation_template:
  list: {call: ecr:DescribeRepositoryCreationTemplates, items: repositoryCreationTemplates}
  id: "{prefix}"
  reads: [ecr:DescribeRepositoryCreationTemplates]
  cloudformation:
    type: AWS::ECR::RepositoryCreationTemplate
    name: Prefix
    settings:
      - {rename: *filters, defaults: *repository_defaults}
  settings:
    - defaults: {encryption_configuration: {encryption_type: AES256}}
  code: {file: containers, label: ["{prefix}"], first: [prefix, description, applied_for]}

aws_ecr_registry_policy:
  list: {call: ecr:GetRegistryPolicy, absent: [RegistryPolicyNotFoundException]}
  id: "{_account}"
  reads: [ecr:GetRegistryPolicy]
  cloudformation: {type: AWS::ECR::RegistryPolicy, code: &registry {label: [registry]}}
  code: &of_registry {file: containers, label: [registry]}

aws_ecr_registry_scanning_configuration:
  list: {call: ecr:GetRegistryScanningConfiguration, items: scanningConfiguration}
  only: scanType == 'ENHANCED' || rules
  id: "{_account}"
  reads: [ecr:GetRegistryScanningConfiguration]
  cloudformation:
    type: AWS::ECR::RegistryScanningConfiguration
    settings:
      - set: {Rules: "rules || `[]`"}
    code: *registry
  code: *of_registry

aws_ecr_replication_configuration:
  list: {call: ecr:DescribeRegistry}
  only: replicationConfiguration.rules
  id: "{_account}"
  reads: [ecr:DescribeRegistry]
  cloudformation: {type: AWS::ECR::ReplicationConfiguration, code: *registry}
  settings:
    - {when: "replicationConfiguration.rules[?deleteReplication.enabled]", note: the provider cannot express that it replicates deletions}
  code: *of_registry

aws_ecr_account_setting:
  list:
    call: ecr:GetAccountSetting
    each: [BASIC_SCAN_TYPE_VERSION, BLOB_MOUNTING, REGISTRY_POLICY_SCOPE]
    with: {name: "{_each}"}
    absent: [ValidationException]
  only: "like(value, ['CLAIR', 'ENABLED', 'V1'])"
  id: "{name}"
  reads: [ecr:GetAccountSetting]
  managed: {id: "{name}"}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for ECR's account settings
  code: {file: containers}

aws_ecr_pull_time_update_exclusion:
  list: {call: ecr:ListPullTimeUpdateExclusions, items: pullTimeUpdateExclusions}
  id: "{_value}"
  reads: [ecr:ListPullTimeUpdateExclusions]
  managed: {id: "{principal_arn}"}
  cloudformation:
    type: AWS::ECR::PullTimeUpdateExclusion
    # Ref gives the role's own ARN, which must not lead others here.
    ref: "exclusion/{split(_value, '/')[-1]}"
    physical_ids: ["{_value}"]
    identifier: {PrincipalArn: "{_value}"}
    settings:
      - set: {PrincipalArn: _value}
    code: {label: ["{PrincipalArn}"]}
  code: {file: containers, label: ["{principal_arn}"]}

aws_ecrpublic_repository:
  global: true
  list: {if: _partition == 'aws', call: ecr-public:DescribeRepositories, in: us-east-1, items: repositories}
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
    settings:
      - rename: {RepositoryCatalogData.description: RepositoryCatalogData.RepositoryDescription}
        ignore: [associatedRepositories, registryId, RepositoryCatalogData.badges, RepositoryCatalogData.marketplaceCertified]
  code: {file: containers, label: ["{repository_name}"], words: [ecr, repo], identifiers: [repository_uri], holds_data: true, outputs: [repository_uri]}

aws_ecrpublic_repository_policy:
  parent: aws_ecrpublic_repository
  part: true
  list: {call: ecr-public:GetRepositoryPolicy, with: *repository, absent: [RepositoryPolicyNotFoundException]}
  id: "{_parent.repositoryName}"
  reads: [ecr-public:GetRepositoryPolicy]
  cloudformation:
    type: AWS::ECR::PublicRepository
    inline: true
    takes: [policyText]
    settings:
      - rename: {policyText: RepositoryPolicyText}
  code: {file: containers, first: [repository_name], links: {repository_name: _parent.repository_name}}
