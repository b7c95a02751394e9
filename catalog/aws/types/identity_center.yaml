# No resource stands for the instance. This entry, named after its data source, only gives the others its ARN.
aws_ssoadmin_instances:
  list: {call: sso-admin:ListInstances, items: Instances}
  only: "!PrimaryRegion || PrimaryRegion == _region"
  id: "{InstanceArn}"
  skip:
    - {when: "OwnerAccountId && OwnerAccountId != _account", because: "the account {OwnerAccountId} owns it, with its users and permission sets"}
    - when: InstanceArn
      because: only the console can enable Identity Center for an organisation
      lookup:
        data: aws_ssoadmin_instances
        name: main
        arguments: {}
        gives: {arns.0: "{InstanceArn}", identity_store_ids.0: "{IdentityStoreId}"}
  cloudformation: {type: AWS::SSO::Instance, only: true}

aws_ssoadmin_permission_set:
  parent: aws_ssoadmin_instances
  list:
    if: &is_own "(_parent.OwnerAccountId || _account) == _account"
    call: sso-admin:ListPermissionSets
    with: {InstanceArn: "{_parent.InstanceArn}"}
    items: PermissionSets
    absent: &account_instance ["*not supported for account instances*"]
  details:
    - as: Set
      call: sso-admin:DescribePermissionSet
      with: {InstanceArn: "{_parent.InstanceArn}", PermissionSetArn: "{_value}"}
      items: PermissionSet
  id: "{_value},{_parent.InstanceArn}"
  reads: [sso-admin:DescribePermissionSet, sso-admin:ListTagsForResource]
  cloudformation:
    type: AWS::SSO::PermissionSet
    name: Name
    details:
      - {as: Tags, call: sso-admin:ListTagsForResource, with: {InstanceArn: "{_parent.InstanceArn}", ResourceArn: "{_value}"}, items: Tags}
    lift: [Set]
    ref: "{_parent.InstanceArn}|{_value}"
    attributes: {PermissionSetArn: "{_value}"}
    settings:
      - {rename: {RelayState: RelayStateType}, set: {InstanceArn: _parent.InstanceArn}, defaults: {SessionDuration: PT1H}}
    code: {identifiers: [PermissionSetArn]}
  code: {file: identity}

aws_ssoadmin_managed_policy_attachment:
  <<: &of_set {parent: aws_ssoadmin_permission_set, part: true}
  list:
    call: sso-admin:ListManagedPoliciesInPermissionSet
    with: &set {InstanceArn: "{_parent._parent.InstanceArn}", PermissionSetArn: "{_parent._value}"}
    items: AttachedManagedPolicies
  id: "{Arn},{_parent._value},{_parent._parent.InstanceArn}"
  reads: [sso-admin:ListManagedPoliciesInPermissionSet]
  managed:
    forms:
      - type: aws_ssoadmin_managed_policy_attachments_exclusive
        each: managed_policy_arns
        id: "{_each},{permission_set_arn},{instance_arn}"
        all_of: &whole_set "{permission_set_arn},{instance_arn}"
  cloudformation:
    <<: &in_set {type: AWS::SSO::PermissionSet, inline: true}
    takes: [Arn]
    settings:
      - rename: {Arn: ManagedPolicies}
  code: {file: identity, label: ["{_parent}_{managed_policy_arn}"], first: &set_first [instance_arn, permission_set_arn]}

aws_ssoadmin_customer_managed_policy_attachment:
  <<: *of_set
  list: {call: sso-admin:ListCustomerManagedPolicyReferencesInPermissionSet, with: *set, items: CustomerManagedPolicyReferences}
  id: "{Name},{Path || '/'},{_parent._value},{_parent._parent.InstanceArn}"
  reads: [sso-admin:ListCustomerManagedPolicyReferencesInPermissionSet]
  managed:
    forms:
      - type: aws_ssoadmin_customer_managed_policy_attachments_exclusive
        each: customer_managed_policy_reference
        id: "{_each.name},{_each.path},{permission_set_arn},{instance_arn}"
        all_of: *whole_set
  cloudformation:
    <<: *in_set
    under: CustomerManagedPolicyReferences
  code: {file: identity, label: ["{_parent}_{customer_managed_policy_reference.name}"], first: *set_first}

aws_ssoadmin_permission_set_inline_policy:
  <<: *of_set
  list: {call: sso-admin:GetInlinePolicyForPermissionSet, with: *set}
  only: InlinePolicy
  id: &set_id "{_parent._value},{_parent._parent.InstanceArn}"
  reads: [sso-admin:GetInlinePolicyForPermissionSet]
  cloudformation: *in_set
  code: {file: identity, first: *set_first}

aws_ssoadmin_permissions_boundary_attachment:
  <<: *of_set
  list: {call: sso-admin:GetPermissionsBoundaryForPermissionSet, with: *set, items: PermissionsBoundary, absent: [ResourceNotFoundException]}
  id: *set_id
  reads: [sso-admin:GetPermissionsBoundaryForPermissionSet]
  cloudformation:
    <<: *in_set
    under: PermissionsBoundary
  code: {file: identity, first: *set_first}

aws_identitystore_user:
  parent: aws_ssoadmin_instances
  list: {if: *is_own, call: identitystore:ListUsers, with: &store {IdentityStoreId: "{_parent.IdentityStoreId}"}, items: Users}
  id: "{IdentityStoreId}/{UserId}"
  reads: [identitystore:DescribeUser]
  skip:
    - {when: ExternalIds, because: an identity provider provisions it}
  cloudformation:
    type: AWS::IdentityStore::User
    name: UserName
    ref: "{UserArn || UserId}"
    attributes: {UserId: "{UserId}"}
    settings:
      - ignore: [ExternalIds, Revision]
      - {when: _region != 'us-east-1', lacks: "CloudFormation has no type for users in {_region}"}
    code: {identifiers: [UserId]}
  code: {file: identity, label: ["{user_name}"], first: [identity_store_id, user_name, display_name], identifiers: [user_id]}

aws_identitystore_group:
  parent: aws_ssoadmin_instances
  list: {if: *is_own, call: identitystore:ListGroups, with: *store, items: Groups}
  id: "{IdentityStoreId}/{GroupId}"
  reads: [identitystore:DescribeGroup]
  skip:
    - {when: ExternalIds, because: an identity provider provisions it}
    - when: >-
        like(DisplayName, ['AWSAccountFactory', 'AWSAuditAccountAdmins', 'AWSControlTowerAdmins', 'AWSLogArchive*',
        'AWSSecurityAudit*', 'AWSServiceCatalogAdmins'])
      because: Control Tower owns it
  cloudformation:
    type: AWS::IdentityStore::Group
    name: DisplayName
    ref: "{GroupId}|{IdentityStoreId}"
    attributes: {GroupId: "{GroupId}"}
    settings:
      - ignore: [CreatedBy, ExternalIds, GroupArn, Revision, UpdatedBy]
    code: {identifiers: [GroupId]}
  code: {file: identity, label: ["{display_name}"], first: [identity_store_id, display_name], identifiers: [group_id]}

aws_identitystore_group_membership:
  parent: aws_identitystore_group
  part: true
  list: {call: identitystore:ListGroupMemberships, with: {IdentityStoreId: "{_parent.IdentityStoreId}", GroupId: "{_parent.GroupId}"}, items: GroupMemberships}
  id: "{IdentityStoreId}/{MembershipId}"
  reads: [identitystore:DescribeGroupMembership]
  cloudformation:
    type: AWS::IdentityStore::GroupMembership
    ref: "{MembershipId}|{IdentityStoreId}"
    identifier: {MembershipId: "{MembershipId}"}
    settings:
      - ignore: [CreatedBy, MembershipArn, UpdatedBy]
    code: {label: ["{_parent}_{MemberId.UserId}"]}
  code: {file: identity, label: ["{_parent}_{member_id}"], first: [identity_store_id]}

aws_ssoadmin_account_assignment:
  parent: [aws_identitystore_group, aws_identitystore_user]
  companion: true
  list:
    call: sso-admin:ListAccountAssignmentsForPrincipal
    with:
      InstanceArn: "{_parent._parent.InstanceArn}"
      PrincipalId: "{_parent.GroupId || _parent.UserId}"
      PrincipalType: "{_parent.GroupId && 'GROUP' || 'USER'}"
    items: AccountAssignments
    absent: *account_instance
  # A user's listing includes the assignments of their groups.
  only: PrincipalId == (_parent.GroupId || _parent.UserId)
  id: "{PrincipalId},{PrincipalType},{AccountId},AWS_ACCOUNT,{PermissionSetArn},{_parent._parent.InstanceArn}"
  reads: [sso-admin:ListAccountAssignments]
  skip:
    - when: >-
        like(_parent.DisplayName, ['AWSAccountFactory', 'AWSAuditAccountAdmins', 'AWSControlTowerAdmins', 'AWSLogArchive*',
        'AWSSecurityAudit*', 'AWSServiceCatalogAdmins'])
      because: Control Tower owns it
  cloudformation:
    type: AWS::SSO::Assignment
    ref: "{_parent._parent.InstanceArn}|{AccountId}|AWS_ACCOUNT|{PermissionSetArn}|{PrincipalType}|{PrincipalId}"
    settings:
      - {rename: {AccountId: TargetId}, set: {InstanceArn: _parent._parent.InstanceArn, TargetType: "'AWS_ACCOUNT'"}}
    code: {label: ["{_parent}_{PermissionSetArn}", "{_parent}_{PermissionSetArn}_{TargetId}"]}
  code: {file: identity, label: ["{_parent}_{permission_set_arn}", "{_parent}_{permission_set_arn}_{target_id}"], first: *set_first}
