aws_iam_account_alias:
  global: true
  list: {call: iam:ListAccountAliases, items: AccountAliases}
  id: "{_value}"
  reads: [iam:ListAccountAliases]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for an account's alias
  code: {file: iam, label: ["{account_alias}"]}

aws_iam_account_password_policy:
  global: true
  list: {call: iam:GetAccountPasswordPolicy, items: PasswordPolicy, absent: [NoSuchEntity]}
  id: iam-account-password-policy
  reads: [iam:GetAccountPasswordPolicy]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for the password policy
  settings:
    - defaults: {hard_expiry: false, max_password_age: 0, password_reuse_prevention: 0, require_*: false}
  code: {file: iam, label: [main]}

aws_iam_saml_provider:
  global: true
  list: {call: iam:ListSAMLProviders, items: SAMLProviderList}
  id: "{Arn}"
  reads: [iam:GetSAMLProvider]
  skip:
    - {when: "like(Arn, '*/AWSSSO_*_DO_NOT_DELETE')", because: IAM Identity Center owns it}
  cloudformation:
    type: AWS::IAM::SAMLProvider
    name: Name
    details:
      - {as: Provider, call: iam:GetSAMLProvider, with: {SAMLProviderArn: "{Arn}"}}
    lift: [Provider]
    settings:
      - {set: {Name: "split(Arn, '/')[-1]"}, ignore: [IsTrustedIdentityPropagationEnabled, SAMLKeyHashes]}
      - {drift_only: true, defaults: {AssertionEncryptionMode: Allowed}}
  code: {file: iam, words: [saml]}

aws_iam_server_certificate:
  global: true
  list: {call: iam:ListServerCertificates, items: ServerCertificateMetadataList}
  id: "{ServerCertificateName}"
  reads: [iam:GetServerCertificate]
  managed: {id: "{name || id}"}
  cloudformation:
    type: AWS::IAM::ServerCertificate
    name: ServerCertificateName
    details:
      - {as: Certificate, call: iam:GetServerCertificate, with: {ServerCertificateName: "{ServerCertificateName}"}, items: ServerCertificate}
    lift: [Certificate]
    attributes: {Arn: "{Arn}"}
    settings:
      - {ignore: [ServerCertificateId, ServerCertificateMetadata], defaults: {Path: /}, unreadable: [PrivateKey]}
  settings:
    - unreadable: [private_key]
  code: {file: certificates, words: [cert]}

aws_iam_access_key:
  parent: aws_iam_user
  part: true
  list: {call: iam:ListAccessKeys, with: {UserName: "{_parent.UserName}"}, items: AccessKeyMetadata}
  id: "{AccessKeyId}"
  reads: [iam:GetAccessKeyLastUsed, iam:ListAccessKeys]
  when_named: it is a credential
  cloudformation:
    type: AWS::IAM::AccessKey
    settings:
      - defaults: {Status: Active}
    code: {links: {UserName: _parent.id}}
  code: {file: iam, links: {user: _parent.name}}
