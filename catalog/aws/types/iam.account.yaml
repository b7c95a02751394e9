version: 2
service: iam

aws_iam_account_alias:
  global: true
  list: {call: ListAccountAliases, items: AccountAliases}
  id: "{_value}"
  reads: [ListAccountAliases]
  cloudformation: {cannot_write: CloudFormation has no type for an account's alias}
  code: {label: ["{account_alias}"]}

aws_iam_account_password_policy:
  global: true
  list: {call: GetAccountPasswordPolicy, items: PasswordPolicy, absent: [NoSuchEntity]}
  id: iam-account-password-policy
  reads: [GetAccountPasswordPolicy]
  cloudformation: {cannot_write: CloudFormation has no type for the password policy}
  defaults: {hard_expiry: false, max_password_age: 0, password_reuse_prevention: 0, require_*: false}
  code: {label: [main]}

aws_iam_saml_provider:
  global: true
  list: {call: ListSAMLProviders, items: SAMLProviderList}
  id: "{Arn}"
  reads: [GetSAMLProvider]
  skip: {when: "like(Arn, '*/AWSSSO_*_DO_NOT_DELETE')", because: IAM Identity Center owns it}
  cloudformation:
    type: AWS::IAM::SAMLProvider
    details: {as: Provider, call: GetSAMLProvider, with: {SAMLProviderArn: "{Arn}"}}
    lift: [Provider]
    set: {Name: "split(Arn, '/')[-1]"}
    omit: [IsTrustedIdentityPropagationEnabled, SAMLKeyHashes]
    cases: {drift_only: true, defaults: {AssertionEncryptionMode: Allowed}}
  code: {words: [saml]}

aws_iam_server_certificate:
  global: true
  list: {call: ListServerCertificates, items: ServerCertificateMetadataList}
  id: "{ServerCertificateName}"
  reads: [GetServerCertificate]
  managed: {id: "{name || id}"}
  cloudformation:
    type: AWS::IAM::ServerCertificate
    details:
      - {as: Certificate, call: GetServerCertificate, with: {ServerCertificateName: "{ServerCertificateName}"}, items: ServerCertificate}
    lift: [Certificate]
    attributes: {Arn: "{Arn}"}
    omit: [ServerCertificateId, ServerCertificateMetadata]
    defaults: {Path: /}
    unreadable: [PrivateKey]
  unreadable: [private_key]
  code: {file: certificates, words: [cert]}

aws_iam_access_key:
  part_of: aws_iam_user
  list: {call: ListAccessKeys, with: {UserName: "{_parent.UserName}"}, items: AccessKeyMetadata}
  id: "{AccessKeyId}"
  reads: [GetAccessKeyLastUsed, ListAccessKeys]
  when_named: it is a credential
  cloudformation:
    type: AWS::IAM::AccessKey
    defaults: {Status: Active}
    code: {links: {UserName: _parent.id}}
  code: {links: {user: _parent.name}}
