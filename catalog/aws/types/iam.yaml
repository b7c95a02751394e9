version: 2
service: iam

# One attachment for each role, user or group. The account-wide aws_iam_policy_attachment revokes what others attached.
aws_iam_role:
  global: true
  list: {call: ListRoles, items: Roles}
  id: "{RoleName}"
  reads: [GetRole, GetRolePolicy, ListAttachedRolePolicies, ListRolePolicies]
  skip:
    - {when: "like(Path, '/aws-service-role/*')", because: "a service-linked role of {split(Path, '/')[2]}"}
    - {when: "like(Path, '/aws-reserved/*')", because: IAM Identity Center owns it}
    - {when: "like(RoleName, ['AWSControlTower*', 'aws-controltower-*'])", because: Control Tower owns it}
    - {when: "like(RoleName, 'stacksets-exec-*')", because: CloudFormation StackSets owns it}
    - {when: "RoleName == 'OrganizationAccountAccessRole'", because: "AWS Organizations made it, as the management account's way in"}
  managed: {forms: {type: aws_iam_service_linked_role, id: "{name}", whole: true}}
  cloudformation:
    type: AWS::IAM::Role
    details: {as: Role, call: GetRole, with: {RoleName: "{RoleName}"}, items: Role}
    lift: [Role]
    attributes: {Arn: "{Arn}", RoleId: "{RoleId}"}
    set: {PermissionsBoundary: Role.PermissionsBoundary.PermissionsBoundaryArn}
    omit: [RoleLastUsed, SourceRoleTemplate]
    defaults: {MaxSessionDuration: 3600}
    cases: {drift_only: true, defaults: {MaxSigninSessionDuration: "{Role.MaxSessionDuration}"}}
  elsewhere: {inline_policy: aws_iam_role_policy, managed_policy_arns: aws_iam_role_policy_attachment}
  code: {lookup: {by: {name: name}, gives: [name, arn]}}

aws_iam_role_policy:
  part_of: aws_iam_role
  list: {call: ListRolePolicies, with: {RoleName: "{_parent.RoleName}"}, items: PolicyNames}
  id: "{_parent.RoleName}:{_value}"
  reads: [GetRolePolicy]
  managed:
    forms:
      - {type: aws_iam_role, argument: inline_policy, each: "inline_policy[].name", id: "{id}:{_each}", all_of: "{id}"}
      - {type: aws_iam_role_policies_exclusive, each: policy_names, id: "{role_name}:{_each}", all_of: "{role_name}"}
  cloudformation:
    type: AWS::IAM::RolePolicy
    known_as: ["{_value}|{_parent.RoleName}"]
    noun: Policy
    details: {as: Policy, call: GetRolePolicy, with: {RoleName: "{_parent.RoleName}", PolicyName: "{_value}"}}
    lift: [Policy]
    code: {label: ["{_parent}_{PolicyName}"], first: [PolicyName, RoleName], links: {RoleName: _parent.id}}
  code: {label: ["{_parent}_{name}"], links: {role: _parent.name}}

aws_iam_role_policy_attachment:
  part_of: aws_iam_role
  list: {call: ListAttachedRolePolicies, with: {RoleName: "{_parent.RoleName}"}, items: AttachedPolicies}
  id: "{_parent.RoleName}/{PolicyArn}"
  reads: [ListAttachedRolePolicies]
  managed:
    id: "{role}/{policy_arn}"
    within: &policy ["arn:{split(_id, '/arn:')[1]}"]
    forms:
      - {type: aws_iam_role, argument: managed_policy_arns, id: "{id}/{_each}", all_of: "{id}"}
      - {type: aws_iam_role_policy_attachments_exclusive, each: policy_arns, id: "{role_name}/{_each}", all_of: "{role_name}"}
      - {type: aws_iam_policy_attachment, each: roles, id: "{_each}/{policy_arn}", all_of: "{policy_arn}"}
  cloudformation:
    in_parent: true
    <<: &attached
      takes: [PolicyArn]
      rename: {PolicyArn: ManagedPolicyArns}
  code: {label: ["{_parent}_{policy_arn}"], links: {role: _parent.name}}

aws_iam_instance_profile:
  global: true
  list: {call: ListInstanceProfiles, items: InstanceProfiles}
  # If the role is gone, the provider's read removes it from the profile. So this fails first.
  details: {as: _role, when: Roles, call: GetRole, with: {RoleName: "{Roles[0].RoleName}"}, items: Role.Arn}
  id: "{InstanceProfileName}"
  reads: [GetInstanceProfile, GetRole]
  cloudformation:
    type: AWS::IAM::InstanceProfile
    details:
      - {as: Tags, call: ListInstanceProfileTags, with: {InstanceProfileName: "{InstanceProfileName}"}, items: Tags}
    attributes: {Arn: "{Arn}"}
    set: {Roles: "Roles[].RoleName"}
    omit: [InstanceProfileId]
    defaults: {Path: /}
    code: {links: {Roles: aws_iam_role.id}}
  code:
    links: {role: aws_iam_role.name}
    lookup: {by: {name: name}, gives: [name, arn]}

aws_iam_policy:
  global: true
  list: {call: ListPolicies, with: {Scope: Local}, items: Policies}
  id: "{Arn}"
  reads: [GetPolicy, GetPolicyVersion]
  skip: {when: "like(PolicyName, 'AWSControlTower*')", because: Control Tower owns it}
  cloudformation:
    type: AWS::IAM::ManagedPolicy
    details:
      - {as: Policy, call: GetPolicy, with: {PolicyArn: "{Arn}"}, items: Policy}
      - {as: PolicyDocument, call: GetPolicyVersion, with: {PolicyArn: "{Arn}", VersionId: "{DefaultVersionId}"}, items: PolicyVersion.Document}
    lift: [Policy]
    rename: {PolicyName: ManagedPolicyName}
  code: {lookup: {by: {name: name}, gives: [arn]}}

aws_iam_group:
  global: true
  list: {call: ListGroups, items: Groups}
  id: "{GroupName}"
  reads: [GetGroup]
  cloudformation:
    type: AWS::IAM::Group
    attributes: {Arn: "{Arn}"}
    omit: [GroupId]
    defaults: {Path: /}

aws_iam_group_policy:
  part_of: aws_iam_group
  list: {call: ListGroupPolicies, with: {GroupName: "{_parent.GroupName}"}, items: PolicyNames}
  id: "{_parent.GroupName}:{_value}"
  reads: [GetGroupPolicy]
  managed:
    forms: {type: aws_iam_group_policies_exclusive, each: policy_names, id: "{group_name}:{_each}", all_of: "{group_name}"}
  cloudformation:
    type: AWS::IAM::GroupPolicy
    known_as: ["{_value}|{_parent.GroupName}"]
    details: {as: Policy, call: GetGroupPolicy, with: {GroupName: "{_parent.GroupName}", PolicyName: "{_value}"}}
    lift: [Policy]
    code: {label: ["{_parent}_{PolicyName}"], first: [PolicyName, GroupName], links: {GroupName: _parent.id}}
  code: {label: ["{_parent}_{name}"], links: {group: _parent.name}}

aws_iam_group_policy_attachment:
  part_of: aws_iam_group
  list: {call: ListAttachedGroupPolicies, with: {GroupName: "{_parent.GroupName}"}, items: AttachedPolicies}
  id: "{_parent.GroupName}/{PolicyArn}"
  reads: [ListAttachedGroupPolicies]
  managed:
    id: "{group}/{policy_arn}"
    within: *policy
    forms:
      - {type: aws_iam_group_policy_attachments_exclusive, each: policy_arns, id: "{group_name}/{_each}", all_of: "{group_name}"}
      - {type: aws_iam_policy_attachment, each: groups, id: "{_each}/{policy_arn}", all_of: "{policy_arn}"}
  cloudformation:
    in_parent: true
    <<: *attached
  code: {label: ["{_parent}_{policy_arn}"], links: {group: _parent.name}}

aws_iam_user:
  global: true
  list: {call: ListUsers, items: Users}
  id: "{UserName}"
  reads: [GetUser]
  cloudformation:
    type: AWS::IAM::User
    details: {as: User, call: GetUser, with: {UserName: "{UserName}"}, items: User}
    lift: [User]
    attributes: {Arn: "{Arn}"}
    set: {PermissionsBoundary: User.PermissionsBoundary.PermissionsBoundaryArn}
    omit: [UserId]
    defaults: {Path: /}
  code: {lookup: {by: {user_name: name}, gives: [arn]}}

aws_iam_user_group_membership:
  part_of: aws_iam_user
  list:
    call: ListGroupsForUser
    with: {UserName: "{_parent.UserName}"}
    items: "Groups && join('/', sort(Groups[].GroupName))"
  id: "{_parent.UserName}/{_value}"
  reads: [ListGroupsForUser]
  managed:
    id: "{user}/{join('/', sort(groups))}"
    members: {argument: groups, property: Groups}
    # A user may have a group's name.
    within: ["group {split(_id, '/')[1]}"]
    forms:
      - {type: aws_iam_user_group_membership, each: "groups || split(id, '/')[1:]", id: "{user || split(id, '/')[0]}/{_each}"}
      - {type: aws_iam_group_membership, each: users, id: "{_each}/{group}", all_of: "group {group}"}
  cloudformation:
    in_parent: true
    set: {Groups: "split(_value, '/')"}
    code: {links: {Groups: aws_iam_group.id}}
  code: {links: {user: _parent.name, groups: aws_iam_group.name}}

aws_iam_user_policy:
  part_of: aws_iam_user
  list: {call: ListUserPolicies, with: {UserName: "{_parent.UserName}"}, items: PolicyNames}
  id: "{_parent.UserName}:{_value}"
  reads: [GetUserPolicy]
  managed:
    forms: {type: aws_iam_user_policies_exclusive, each: policy_names, id: "{user_name}:{_each}", all_of: "{user_name}"}
  cloudformation:
    type: AWS::IAM::UserPolicy
    known_as: ["{_value}|{_parent.UserName}"]
    details: {as: Policy, call: GetUserPolicy, with: {UserName: "{_parent.UserName}", PolicyName: "{_value}"}}
    lift: [Policy]
    code: {label: ["{_parent}_{PolicyName}"], first: [PolicyName, UserName], links: {UserName: _parent.id}}
  code: {label: ["{_parent}_{name}"], links: {user: _parent.name}}

aws_iam_user_policy_attachment:
  part_of: aws_iam_user
  list: {call: ListAttachedUserPolicies, with: {UserName: "{_parent.UserName}"}, items: AttachedPolicies}
  id: "{_parent.UserName}/{PolicyArn}"
  reads: [ListAttachedUserPolicies]
  managed:
    id: "{user}/{policy_arn}"
    within: *policy
    forms:
      - {type: aws_iam_user_policy_attachments_exclusive, each: policy_arns, id: "{user_name}/{_each}", all_of: "{user_name}"}
      - {type: aws_iam_policy_attachment, each: users, id: "{_each}/{policy_arn}", all_of: "{policy_arn}"}
  cloudformation:
    in_parent: true
    <<: *attached
  code: {label: ["{_parent}_{policy_arn}"], links: {user: _parent.name}}

aws_iam_openid_connect_provider:
  global: true
  list: {call: ListOpenIDConnectProviders, items: OpenIDConnectProviderList}
  id: "{Arn}"
  reads: [GetOpenIDConnectProvider]
  cloudformation:
    type: AWS::IAM::OIDCProvider
    details: {as: Provider, call: GetOpenIDConnectProvider, with: {OpenIDConnectProviderArn: "{Arn}"}}
    lift: [Provider]
    # IAM returns the address without its scheme.
    set: {Url: "join('', ['https://', split(Provider.Url, '://')[-1]])"}
    omit: [IsTrustedIdentityPropagationEnabled]
    # IAM fetches one thumbprint by itself.
    cases: {drift_only: true, when: "!(Provider.ThumbprintList[1])", omit: [ThumbprintList]}
    code: {label: ["{tags.Name}", "{Url#-3}"]}
  # IAM returns the address without its scheme, and the provider refuses it so.
  supply: {url: "https://{split(_state.url, '://')[-1]}"}
  code: {label: ["{tags.Name}", "{url}"], words: [https], first: [url]}
