# Organizations denies a member account every listing but the first.
aws_organizations_organization:
  global: true
  list: {call: organizations:DescribeOrganization, items: Organization, absent: [AWSOrganizationsNotInUseException]}
  details:
    - {as: _Root, call: organizations:ListRoots, items: "Roots[0]"}
    - as: _Unrestricted
      if: "_Root.PolicyTypes[?Type == 'SERVICE_CONTROL_POLICY']"
      call: organizations:ListTargetsForPolicy
      with: {PolicyId: p-FullAWSAccess}
      items: "Targets[].TargetId"
    - {as: _Delegates, call: organizations:ListDelegatedAdministrators, items: "DelegatedAdministrators[].Id", absent: [UnsupportedAPIEndpointException]}
  id: "{Id}"
  reads: [organizations:DescribeOrganization, organizations:ListAWSServiceAccessForOrganization, organizations:ListAccounts, organizations:ListRoots]
  skip:
    - {when: MasterAccountId != _account, because: "the management account {MasterAccountId} owns it"}
  cloudformation:
    type: AWS::Organizations::Organization
    details:
      - {as: _Services, call: organizations:ListAWSServiceAccessForOrganization, items: EnabledServicePrincipals}
    takes: [FeatureSet]
    attributes: {Arn: "{Arn}", RootId: "{_Root.Id}"}
    settings:
      - {when: _Root.PolicyTypes, note: "CloudFormation cannot enable its policy types: {join(', ', sort(_Root.PolicyTypes[].Type))}"}
      - {when: _Services, note: "CloudFormation cannot give trusted access to {join(', ', sort(_Services[].ServicePrincipal))}"}
    code: {label: [main], identifiers: [id]}
  code: {file: organization, label: [main], identifiers: [id], holds_data: true}

aws_organizations_organizational_unit:
  parent: aws_organizations_organization
  nests: true
  list:
    if: (_parent.MasterAccountId || _account) == _account
    call: organizations:ListOrganizationalUnitsForParent
    with: {ParentId: "{_parent._Root.Id || _parent.Id}"}
    items: OrganizationalUnits
  details: &unrestricted
    - {as: _Unrestricted, items: _parent._Unrestricted}
  id: "{Id}"
  reads: [organizations:DescribeOrganizationalUnit, organizations:ListAccountsForParent, organizations:ListParents, organizations:ListTagsForResource]
  cloudformation:
    type: AWS::Organizations::OrganizationalUnit
    name: Name
    noun: Unit
    details:
      - &tags {as: Tags, call: organizations:ListTagsForResource, with: {ResourceId: "{Id}"}, items: Tags}
    attributes: {Arn: "{Arn}"}
    settings:
      - set: {ParentId: _parent._Root.Id || _parent.Id}
      - &restricted
        when: "_Unrestricted && !contains(_Unrestricted, Id)"
        note: FullAWSAccess is detached from it, and AWS would attach that policy to a rebuilt one
    code: {identifiers: [id], links: {ParentId: aws_organizations_organization.RootId}}
  settings: [*restricted]
  code:
    file: organization
    label: ["{name}", "{_parent}_{name}"]
    identifiers: [id]
    links: {parent_id: aws_organizations_organization.roots.0.id}

aws_organizations_account:
  parent: aws_organizations_organization
  list: {if: &is_management _parent.MasterAccountId == _account, call: organizations:ListAccounts, items: Accounts}
  details: *unrestricted
  id: "{Id}"
  reads: [organizations:DescribeAccount, organizations:ListParents, organizations:ListTagsForResource]
  when_named: destroying it would take a whole account out of the organisation
  skip:
    - {when: Id == _account, because: "it is the management account, in which the organisation is made"}
    - {when: "like(State || Status, ['SUSPENDED', '*CLOS*'])", because: it is closed}
  cloudformation:
    type: AWS::Organizations::Account
    name: AccountName
    details:
      - {as: ParentIds, call: organizations:ListParents, with: {ChildId: "{Id}"}, items: "Parents[].Id"}
      - *tags
    attributes: {Arn: "{Arn}"}
    settings:
      - rename: {Name: AccountName}
      - *restricted
      - {drift_only: true, when: "like(ParentIds, 'r-*')", ignore: [ParentIds]}
    code: {identifiers: [id], links: {ParentIds: aws_organizations_organization.RootId}}
  settings: [*restricted]
  code:
    file: organization
    identifiers: [id]
    links: {parent_id: aws_organizations_organization.roots.0.id}
    holds_data: true

aws_organizations_policy:
  parent: aws_organizations_organization
  list:
    if: *is_management
    call: organizations:ListPolicies
    each: [
      AISERVICES_OPT_OUT_POLICY, BACKUP_POLICY, BEDROCK_POLICY, CHATBOT_POLICY, DECLARATIVE_POLICY_EC2, GUARDDUTY_POLICY,
      INSPECTOR_POLICY, NETWORK_SECURITY_DIRECTOR_POLICY, RESOURCE_CONTROL_POLICY, S3_POLICY, SECURITYHUB_CSPM_POLICY,
      SECURITYHUB_POLICY, SERVICE_CONTROL_POLICY, TAG_POLICY, UPGRADE_ROLLOUT_POLICY,
    ]
    with: {Filter: "{_each}"}
    items: Policies
    # Not every partition has every type.
    absent: [InvalidInputException, UnsupportedAPIEndpointException]
  id: "{Id}"
  reads: [organizations:DescribePolicy, organizations:ListTagsForResource]
  skip:
    - {when: AwsManaged, because: "AWS manages it, and attaches it to each new unit and account"}
    - {when: "like(Name, ['aws-guardrails-*', 'AWSControlTower*', 'aws-controltower-*'])", because: Control Tower owns it}
  cloudformation:
    type: AWS::Organizations::Policy
    name: Name
    details:
      - {as: Content, call: organizations:DescribePolicy, with: {PolicyId: "{Id}"}, items: Policy.Content}
      - *tags
    attributes: {Arn: "{Arn}"}
  code:
    file: organization
    words: [scp]
    identifiers: [id]
    waits: &organization
      - {for: aws_organizations_organization, because: The organisation must exist first.}

aws_organizations_policy_attachment:
  parent: aws_organizations_policy
  part: true
  list: {call: organizations:ListTargetsForPolicy, with: {PolicyId: "{_parent.Id}"}, items: Targets}
  id: "{TargetId}:{_parent.Id}"
  reads: [organizations:ListTargetsForPolicy]
  cloudformation:
    type: AWS::Organizations::Policy
    inline: true
    takes: [TargetId]
    settings:
      - rename: {TargetId: TargetIds}
    code: {links: {TargetIds: aws_organizations_organization.RootId}}
  code:
    file: organization
    label: ["{_parent}_{target_id}"]
    links: {target_id: aws_organizations_organization.roots.0.id}

aws_organizations_delegated_administrator:
  parent: aws_organizations_account
  list:
    if: "contains(_parent._parent._Delegates || `[]`, _parent.Id)"
    call: organizations:ListDelegatedServicesForAccount
    with: {AccountId: "{_parent.Id}"}
    items: DelegatedServices
  id: "{_parent.Id}/{ServicePrincipal}"
  reads: [organizations:ListDelegatedAdministrators]
  managed: {borrows_arn: true}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a delegated administrator
  code: {file: organization, label: ["{service_principal#1}", "{service_principal}"], waits: *organization}

aws_organizations_resource_policy:
  parent: aws_organizations_organization
  part: true
  list:
    call: organizations:DescribeResourcePolicy
    items: ResourcePolicy
    absent: [ResourcePolicyNotFoundException, UnsupportedAPIEndpointException]
  id: "{ResourcePolicySummary.Id}"
  reads: [organizations:DescribeResourcePolicy, organizations:ListTagsForResource]
  cloudformation:
    type: AWS::Organizations::ResourcePolicy
    details:
      - {as: Tags, call: organizations:ListTagsForResource, with: {ResourceId: "{ResourcePolicySummary.Id}"}, items: Tags}
    takes: [Content, Tags]
    code: {label: [delegation]}
  code: {file: organization, label: [delegation], waits: *organization}
