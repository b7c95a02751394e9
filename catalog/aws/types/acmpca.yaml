aws_acmpca_certificate_authority:
  list: {call: acm-pca:ListCertificateAuthorities, with: {ResourceOwner: SELF}, items: CertificateAuthorities}
  id: "{Arn}"
  reads: [acm-pca:DescribeCertificateAuthority, acm-pca:GetCertificateAuthorityCertificate, acm-pca:GetCertificateAuthorityCsr, acm-pca:ListTags]
  arn: "{Arn}"
  skip:
    - {when: "like(Status, ['DELETED', 'FAILED'])", because: "its status is {Status}"}
  cloudformation:
    type: AWS::ACMPCA::CertificateAuthority
    details:
      - {as: Tags, call: acm-pca:ListTags, with: {CertificateAuthorityArn: "{Arn}"}, items: Tags}
    lift: [CertificateAuthorityConfiguration]
    settings:
      - ignore: [Serial]
        defaults: {KeyStorageSecurityStandard: FIPS_140_2_LEVEL_3_OR_HIGHER, RevocationConfiguration.*: {Enabled: false}, UsageMode: GENERAL_PURPOSE}
      - &installed {when: Status == 'ACTIVE', note: a rebuilt authority issues nothing until a certificate is installed in it}
    code: {label: ["{tags.Name}", "{Subject.CommonName}"], links: {RevocationConfiguration.CrlConfiguration.S3BucketName: aws_s3_bucket.id}}
  settings:
    - defaults: {key_storage_security_standard: FIPS_140_2_LEVEL_3_OR_HIGHER, usage_mode: GENERAL_PURPOSE}
    - *installed
  code:
    file: certificates
    label: ["{tags.Name}", "{certificate_authority_configuration.subject.common_name}"]
    links: {revocation_configuration.crl_configuration.s3_bucket_name: aws_s3_bucket.bucket}
    holds_data: true
    waits:
      - {for: aws_s3_bucket_policy, via: [aws_s3_bucket], because: The authority checks that it may write its revocation list.}

aws_acmpca_policy:
  parent: aws_acmpca_certificate_authority
  part: true
  list: {call: acm-pca:GetPolicy, with: {ResourceArn: "{_parent.Arn}"}, absent: [ResourceNotFoundException, InvalidStateException]}
  only: Policy
  id: "{_parent.Arn}"
  reads: [acm-pca:GetPolicy]
  skip:
    - {when: "has(_marks.shared_through_ram, _parent.Arn)", because: a resource share writes it}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for an authority's policy
  code: {file: certificates, first: [resource_arn]}
