version: 2
service: codeartifact
file: deployment

aws_codeartifact_domain:
  list: {call: ListDomains, items: domains}
  id: "{arn}"
  reads: [DescribeDomain, ListTagsForResource]
  arn: "{arn}"
  skip: {when: status == 'Deleted', because: it is being deleted}
  cloudformation:
    type: AWS::CodeArtifact::Domain
    details: &tags {as: Tags, call: ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    attributes: {Name: "{name}"}
    rename: {name: DomainName}
    code: {label: ["{DomainName}"]}
  code: {label: ["{domain}"], first: [domain], holds_data: true}

aws_codeartifact_domain_permissions_policy:
  part_of: aws_codeartifact_domain
  list: {call: GetDomainPermissionsPolicy, with: {domain: "{_parent.name}"}, items: policy, absent: [ResourceNotFoundException]}
  reads: [GetDomainPermissionsPolicy]
  cloudformation:
    in_parent: true
    <<: &policy
      takes: [document]
      rename: {document: PermissionsPolicyDocument}
  cases: &revised
    - {omit: [policy_revision], defaults: {domain_owner: "{_account}"}}
  code: {links: {domain: _parent.domain}}

aws_codeartifact_repository:
  list: {call: ListRepositories, items: repositories}
  id: "{arn}"
  reads: [DescribeRepository, ListTagsForResource]
  arn: "{arn}"
  skip: {when: administratorAccount != _account, because: "the account {administratorAccount} administers it"}
  cloudformation:
    type: AWS::CodeArtifact::Repository
    details:
      - {as: _Repository, call: DescribeRepository, with: {domain: "{domainName}", domainOwner: "{domainOwner}", repository: "{name}"}, items: repository}
      - *tags
    attributes: {Name: "{name}"}
    rename: {name: RepositoryName}
    set:
      ExternalConnections: "_Repository.externalConnections[].externalConnectionName"
      Upstreams: "_Repository.upstreams[].repositoryName"
    code:
      label: ["{RepositoryName}", "{DomainName}_{RepositoryName}"]
      links: {DomainName: aws_codeartifact_domain.Name, Upstreams: aws_codeartifact_repository.Name}
  defaults: {domain_owner: "{_account}"}
  code:
    label: ["{repository}", "{domain}_{repository}"]
    first: [repository, domain]
    links: {domain: aws_codeartifact_domain.domain, upstream.repository_name: aws_codeartifact_repository.repository}
    holds_data: true

aws_codeartifact_repository_permissions_policy:
  part_of: aws_codeartifact_repository
  list:
    call: GetRepositoryPermissionsPolicy
    with: {domain: "{_parent.domainName}", domainOwner: "{_parent.domainOwner}", repository: "{_parent.name}"}
    items: policy
    absent: [ResourceNotFoundException]
  reads: [GetRepositoryPermissionsPolicy]
  cloudformation:
    in_parent: true
    <<: *policy
  cases: *revised
  code: {links: {domain: _parent.domain, repository: _parent.repository}}
