aws_codeartifact_domain:
  list: {call: codeartifact:ListDomains, items: domains}
  id: "{arn}"
  reads: [codeartifact:DescribeDomain, codeartifact:ListTagsForResource]
  arn: "{arn}"
  skip:
    - {when: status == 'Deleted', because: it is being deleted}
  cloudformation:
    type: AWS::CodeArtifact::Domain
    name: DomainName
    details:
      - &tags {as: Tags, call: codeartifact:ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    attributes: {Name: "{name}"}
    settings:
      - rename: {name: DomainName}
    code: {label: ["{DomainName}"]}
  code: {file: deployment, label: ["{domain}"], first: [domain], holds_data: true}

aws_codeartifact_domain_permissions_policy:
  parent: aws_codeartifact_domain
  part: true
  list: {call: codeartifact:GetDomainPermissionsPolicy, with: {domain: "{_parent.name}"}, items: policy, absent: [ResourceNotFoundException]}
  id: "{_parent.arn}"
  reads: [codeartifact:GetDomainPermissionsPolicy]
  cloudformation:
    type: AWS::CodeArtifact::Domain
    <<: &policy
      inline: true
      takes: [document]
      settings:
        - rename: {document: PermissionsPolicyDocument}
  settings: &revised
    - {assigned: [policy_revision], defaults: {domain_owner: "{_account}"}}
  code: {file: deployment, links: {domain: _parent.domain}}

aws_codeartifact_repository:
  list: {call: codeartifact:ListRepositories, items: repositories}
  id: "{arn}"
  reads: [codeartifact:DescribeRepository, codeartifact:ListTagsForResource]
  arn: "{arn}"
  skip:
    - {when: administratorAccount != _account, because: "the account {administratorAccount} administers it"}
  cloudformation:
    type: AWS::CodeArtifact::Repository
    name: RepositoryName
    details:
      - {as: _Repository, call: codeartifact:DescribeRepository, with: {domain: "{domainName}", domainOwner: "{domainOwner}", repository: "{name}"}, items: repository}
      - *tags
    attributes: {Name: "{name}"}
    settings:
      - rename: {name: RepositoryName}
        set:
          ExternalConnections: "_Repository.externalConnections[].externalConnectionName"
          Upstreams: "_Repository.upstreams[].repositoryName"
    code:
      label: ["{RepositoryName}", "{DomainName}_{RepositoryName}"]
      links: {DomainName: aws_codeartifact_domain.Name, Upstreams: aws_codeartifact_repository.Name}
  settings:
    - defaults: {domain_owner: "{_account}"}
  code:
    file: deployment
    label: ["{repository}", "{domain}_{repository}"]
    first: [repository, domain]
    links: {domain: aws_codeartifact_domain.domain, upstream.repository_name: aws_codeartifact_repository.repository}
    holds_data: true

aws_codeartifact_repository_permissions_policy:
  parent: aws_codeartifact_repository
  part: true
  list:
    call: codeartifact:GetRepositoryPermissionsPolicy
    with: {domain: "{_parent.domainName}", domainOwner: "{_parent.domainOwner}", repository: "{_parent.name}"}
    items: policy
    absent: [ResourceNotFoundException]
  id: "{_parent.arn}"
  reads: [codeartifact:GetRepositoryPermissionsPolicy]
  cloudformation:
    type: AWS::CodeArtifact::Repository
    <<: *policy
  settings: *revised
  code: {file: deployment, links: {domain: _parent.domain, repository: _parent.repository}}
