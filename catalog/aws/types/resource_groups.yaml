aws_resourcegroups_group:
  list: {call: resource-groups:ListGroups, items: GroupIdentifiers}
  id: "{GroupName}"
  reads: [resource-groups:GetGroup, resource-groups:GetGroupConfiguration, resource-groups:GetGroupQuery, resource-groups:GetTags]
  arn: "{GroupArn}"
  skip:
    - {when: "like(GroupName, ['AWS*', 'aws*'])", because: an AWS service made it}
    - {when: "like(GroupArn, '*:group/*/*')", because: it is an application of myApplications}
  cloudformation:
    type: AWS::ResourceGroups::Group
    name: Name
    details:
      # A group has a query or a configuration, and asking for the other is a bad request.
      - {as: ResourceQuery, call: resource-groups:GetGroupQuery, with: &group {Group: "{GroupName}"}, items: GroupQuery.ResourceQuery, absent: [BadRequestException]}
      - {as: Configuration, call: resource-groups:GetGroupConfiguration, with: *group, items: GroupConfiguration.Configuration, absent: [BadRequestException]}
      - {as: Tags, call: resource-groups:GetTags, with: {Arn: "{GroupArn}"}, items: Tags}
    attributes: {Arn: "{GroupArn}"}
    settings:
      - rename: {GroupName: Name}
  code: {file: organization}
