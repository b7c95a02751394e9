version: 2
service: codeartifact
file: deployment

aws_codeartifact_domain:
  list: ListDomains
  arn: "{arn}"
  skip: {when: status == 'Deleted', because: it is being deleted}
  cloudformation:
    details: ListTagsForResource
    attributes: [Name]
    rename: {name: DomainName}
    code: {label: ["{DomainName}"]}
  code: {label: ["{domain}"], first: [domain], holds_data: true}

aws_codeartifact_domain_permissions_policy:
  part_of: aws_codeartifact_domain
  list: {call: GetDomainPermissionsPolicy, with: {domain: "{_parent.name}"}, absent: [ResourceNotFoundException]}
  cloudformation:
    in_parent: true
    <<: &policy
      takes: [document]
      rename: {document: PermissionsPolicyDocument}
  cases: &revised
    - {omit: [policy_revision], defaults: {domain_owner: "{_account}"}}
  code: {links: {domain: _parent.domain}}

aws_codeartifact_repository:
  list: ListRepositories
  arn: "{arn}"
  skip: {when: administratorAccount != _account, because: "the account {administratorAccount} administers it"}
  cloudformation:
    details:
      - {as: _Repository, call: DescribeRepository, with: {domain: "{domainName}", domainOwner: "{domainOwner}", repository: "{name}"}}
      - ListTagsForResource
    attributes: [Name]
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
    absent: [ResourceNotFoundException]
  cloudformation:
    in_parent: true
    <<: *policy
  cases: *revised
  code: {links: {domain: _parent.domain, repository: _parent.repository}}
