aws_inspector2_enabler:
  list: {call: inspector2:BatchGetAccountStatus, items: accounts}
  only: state.status == 'ENABLED'
  id: >-
    {accountId}-{join(':', [resourceState.codeRepository.status == 'ENABLED' && 'CODE_REPOSITORY',
    resourceState.ec2.status == 'ENABLED' && 'EC2', resourceState.ecr.status == 'ENABLED' && 'ECR',
    resourceState.lambda.status == 'ENABLED' && 'LAMBDA', resourceState.lambdaCode.status == 'ENABLED' && 'LAMBDA_CODE'][?@])}
  reads: [inspector2:BatchGetAccountStatus]
  cloudformation:
    settings:
      - lacks: CloudFormation cannot enable Inspector
  code: {file: security, label: [main]}

aws_inspector2_filter:
  parent: aws_inspector2_enabler
  list: {call: inspector2:ListFilters, items: filters}
  id: "{arn}"
  reads: [inspector2:ListFilters, inspector2:ListTagsForResource]
  tags: listed
  skip:
    - {when: "ownerId && ownerId != _account", because: "the administrator account {ownerId} owns it"}
  cloudformation:
    type: AWS::InspectorV2::Filter
    name: Name
    settings:
      - rename: {action: FilterAction, criteria: FilterCriteria}
  code:
    file: security
    waits:
      - {for: aws_inspector2_enabler, because: Inspector must be enabled first.}
