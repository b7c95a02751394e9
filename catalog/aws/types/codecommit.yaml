aws_codecommit_repository:
  list: {call: codecommit:ListRepositories, items: repositories}
  details:
    - {as: Triggers, call: codecommit:GetRepositoryTriggers, with: {repositoryName: "{repositoryName}"}, items: triggers}
  id: "{repositoryName}"
  reads: [codecommit:GetRepository, codecommit:ListTagsForResource]
  arn: &arn "arn:{_partition}:codecommit:{_region}:{_account}:{repositoryName}"
  cloudformation:
    type: AWS::CodeCommit::Repository
    name: RepositoryName
    details:
      - {as: Repository, call: codecommit:GetRepository, with: {repositoryName: "{repositoryName}"}, items: repositoryMetadata}
      - {as: Tags, call: codecommit:ListTagsForResource, with: {resourceArn: *arn}, items: tags}
      - as: _KeyManager
        if: Repository.kmsKeyId
        call: kms:DescribeKey
        shared: true
        with: {KeyId: "{Repository.kmsKeyId}"}
        items: KeyMetadata.KeyManager
        absent: [AccessDeniedException, NotFoundException]
    lift: [Repository]
    ref: "{repositoryId}"
    attributes: {Arn: *arn, CloneUrlHttp: "{Repository.cloneUrlHttp}", Name: "{repositoryName}"}
    settings:
      # The default branch comes with the commits.
      - ignore: [defaultBranch]
      - {when: _KeyManager == 'AWS', ignore: [KmsKeyId]}
    code: {identifiers: [CloneUrlHttp]}
  settings:
    - {when: Triggers, note: "its triggers are an aws_codecommit_trigger, which the provider cannot import"}
  code:
    file: deployment
    label: ["{repository_name}"]
    words: [repo]
    first: [repository_name]
    identifiers: [clone_url_http, clone_url_ssh]
    holds_data: true
    lookup: {by: {repository_name: repository_name}, gives: [repository_name, arn, clone_url_http, clone_url_ssh]}

aws_codecommit_approval_rule_template:
  list: {call: codecommit:ListApprovalRuleTemplates, items: approvalRuleTemplateNames}
  id: "{_value}"
  reads: [codecommit:GetApprovalRuleTemplate]
  cloudformation: &no_templates
    settings:
      - lacks: CloudFormation has no type for approval rule templates
  code: {file: deployment}

aws_codecommit_approval_rule_template_association:
  parent: aws_codecommit_approval_rule_template
  part: true
  list: {call: codecommit:ListRepositoriesForApprovalRuleTemplate, with: {approvalRuleTemplateName: "{_parent._value}"}, items: repositoryNames}
  id: "{_parent._value},{_value}"
  reads: [codecommit:ListRepositoriesForApprovalRuleTemplate]
  cloudformation: *no_templates
  code:
    file: deployment
    label: ["{repository_name}_{_parent}"]
    links: {approval_rule_template_name: _parent.name, repository_name: aws_codecommit_repository.repository_name}
