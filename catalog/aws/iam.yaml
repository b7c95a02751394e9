# One attachment for each role, user or group. The account-wide aws_iam_policy_attachment revokes what others attached.
aws_iam_role:
  global: true
  list: {call: iam:ListRoles, items: Roles}
  id: "{RoleName}"
  skip:
    - {when: "like(Path, '/aws-service-role/*')", because: "a service-linked role of {split(Path, '/')[2]}"}
    - {when: "like(Path, '/aws-reserved/*')", because: IAM Identity Center owns it}
    - {when: "like(RoleName, ['AWSControlTower*', 'aws-controltower-*'])", because: Control Tower owns it}
    - {when: "like(RoleName, 'stacksets-exec-*')", because: CloudFormation StackSets owns it}
  cloudformation: {type: AWS::IAM::Role}
  settings:
    - elsewhere: {inline_policy: aws_iam_role_policy, managed_policy_arns: aws_iam_role_policy_attachment}
  code:
    lookup: {by: {name: name}, gives: [name, arn]}

aws_iam_role_policy:
  parent: aws_iam_role
  part: true
  list: {call: iam:ListRolePolicies, with: {RoleName: "{_parent.RoleName}"}, items: PolicyNames}
  id: "{_parent.RoleName}:{_value}"
  code: {label: ["{_parent}_{name}"], links: {role: _parent.name}}

aws_iam_role_policy_attachment:
  parent: aws_iam_role
  part: true
  list: {call: iam:ListAttachedRolePolicies, with: {RoleName: "{_parent.RoleName}"}, items: AttachedPolicies}
  id: "{_parent.RoleName}/{PolicyArn}"
  code: {label: ["{_parent}_{policy_arn}"], links: {role: _parent.name}}

aws_iam_instance_profile:
  global: true
  list: {call: iam:ListInstanceProfiles, items: InstanceProfiles}
  id: "{InstanceProfileName}"
  cloudformation: {type: AWS::IAM::InstanceProfile}
  code:
    links: {role: aws_iam_role.name}
    lookup: {by: {name: name}, gives: [name, arn]}

aws_iam_policy:
  global: true
  list: {call: iam:ListPolicies, with: {Scope: Local}, items: Policies}
  id: "{Arn}"
  skip:
    - {when: "like(PolicyName, 'AWSControlTower*')", because: Control Tower owns it}
  cloudformation: {type: AWS::IAM::ManagedPolicy}
  code:
    lookup: {by: {name: name}, gives: [arn]}

aws_iam_group:
  global: true
  list: {call: iam:ListGroups, items: Groups}
  id: "{GroupName}"
  cloudformation: {type: AWS::IAM::Group}

aws_iam_group_policy:
  parent: aws_iam_group
  part: true
  list: {call: iam:ListGroupPolicies, with: {GroupName: "{_parent.GroupName}"}, items: PolicyNames}
  id: "{_parent.GroupName}:{_value}"
  code: {label: ["{_parent}_{name}"], links: {group: _parent.name}}

aws_iam_group_policy_attachment:
  parent: aws_iam_group
  part: true
  list: {call: iam:ListAttachedGroupPolicies, with: {GroupName: "{_parent.GroupName}"}, items: AttachedPolicies}
  id: "{_parent.GroupName}/{PolicyArn}"
  code: {label: ["{_parent}_{policy_arn}"], links: {group: _parent.name}}

aws_iam_user:
  global: true
  list: {call: iam:ListUsers, items: Users}
  id: "{UserName}"
  cloudformation: {type: AWS::IAM::User}
  code:
    lookup: {by: {user_name: name}, gives: [arn]}

aws_iam_user_group_membership:
  parent: aws_iam_user
  part: true
  list:
    call: iam:ListGroupsForUser
    with: {UserName: "{_parent.UserName}"}
    items: "Groups && join('/', sort(Groups[].GroupName))"
  id: "{_parent.UserName}/{_value}"
  code: {links: {user: _parent.name, groups: aws_iam_group.name}}

aws_iam_user_policy:
  parent: aws_iam_user
  part: true
  list: {call: iam:ListUserPolicies, with: {UserName: "{_parent.UserName}"}, items: PolicyNames}
  id: "{_parent.UserName}:{_value}"
  code: {label: ["{_parent}_{name}"], links: {user: _parent.name}}

aws_iam_user_policy_attachment:
  parent: aws_iam_user
  part: true
  list: {call: iam:ListAttachedUserPolicies, with: {UserName: "{_parent.UserName}"}, items: AttachedPolicies}
  id: "{_parent.UserName}/{PolicyArn}"
  code: {label: ["{_parent}_{policy_arn}"], links: {user: _parent.name}}

aws_iam_openid_connect_provider:
  global: true
  list: {call: iam:ListOpenIDConnectProviders, items: OpenIDConnectProviderList}
  id: "{Arn}"
  cloudformation: {type: AWS::IAM::OIDCProvider}
  code: {label: ["{tags.Name}", "{url}"], first: [url]}
