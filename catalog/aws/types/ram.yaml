aws_ram_resource_share:
  list: {call: ram:GetResourceShares, with: {resourceOwner: SELF}, items: resourceShares}
  id: "{resourceShareArn}"
  reads: [ram:GetResourceShares, ram:ListResourceSharePermissions]
  tags: listed
  skip:
    - {when: "like(status, ['DELET*', 'FAILED'])", because: "its status is {status}"}
    - {when: featureSet == 'CREATED_FROM_POLICY', because: RAM made it from a resource's policy}
    - {when: "like(name, 'LakeFormation-*')", because: Lake Formation made it}
  cloudformation:
    type: AWS::RAM::ResourceShare
    name: Name
    details:
      - as: PermissionArns
        call: ram:ListResourceSharePermissions
        with: {resourceShareArn: "{resourceShareArn}"}
        items: "permissions[?!isResourceTypeDefault].arn"
    settings:
      - {drift_only: true, defaults: {AllowExternalPrincipals: true}}
  code: {file: organization, words: [share]}

aws_ram_principal_association:
  <<: &association
    parent: aws_ram_resource_share
    part: true
    belongs_to: "{resourceShareArn}"
    only: "like(status, ['ASSOCIATED', 'ASSOCIATING'])"
    id: "{resourceShareArn},{associatedEntity}"
    reads: [ram:GetResourceShareAssociations]
  list: {call: ram:GetResourceShareAssociations, with: {associationType: PRINCIPAL}, items: resourceShareAssociations}
  cloudformation:
    <<: &in_share {type: AWS::RAM::ResourceShare, inline: true, takes: [associatedEntity]}
    settings:
      - rename: {associatedEntity: Principals}
  code: {file: organization, label: ["{_parent}_{principal}"], first: [resource_share_arn]}

aws_ram_resource_association:
  <<: *association
  list: {call: ram:GetResourceShareAssociations, with: {associationType: RESOURCE}, items: resourceShareAssociations}
  marks: {shared_through_ram: associatedEntity}
  cloudformation:
    <<: *in_share
    settings:
      - rename: {associatedEntity: ResourceArns}
  code: {file: organization, label: ["{_parent}_{resource_arn}"], first: [resource_share_arn]}
