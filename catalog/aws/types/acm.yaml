version: 2
service: acm
file: certificates

aws_acm_certificate:
  list:
    call: ListCertificates
    # Without this, ACM lists only the smaller RSA keys.
    with: {Includes: {keyTypes: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1]}}
  arn: "{CertificateArn}"
  skip: {when: ManagedBy, because: "{ManagedBy} manages it"}
  cloudformation:
    type: AWS::CertificateManager::Certificate
    details: [DescribeCertificate, ListTagsForCertificate]
    takes: [Certificate, Tags]
    cases:
      - {when: "Certificate.Type == 'IMPORTED'", cannot_write: "it was uploaded, and CloudFormation can only request certificates"}
      - rename:
          Options.CertificateTransparencyLoggingPreference: CertificateTransparencyLoggingPreference
          Options.Export: CertificateExport
        set:
          ValidationMethod: "Certificate.DomainValidationOptions[0].ValidationMethod"
          DomainValidationOptions: >-
            Certificate.DomainValidationOptions[?ValidationMethod == 'EMAIL' && ValidationDomain != DomainName].{DomainName: DomainName,
            ValidationDomain: ValidationDomain}
          # ACM describes RSA_2048 as RSA-2048.
          KeyAlgorithm: "Certificate.KeyAlgorithm && join('_', split(Certificate.KeyAlgorithm, '-'))"
        omit: [
          CertificateKeyPairOrigin, InUseBy, Issuer, "*KeyUsages", Options.ValidationMethod, Renewal*, Serial, SignatureAlgorithm,
          Subject, Type, UpdateSummary,
        ]
        defaults:
          CertificateExport: DISABLED
          CertificateTransparencyLoggingPreference: ENABLED
          KeyAlgorithm: RSA_2048
          SubjectAlternativeNames: ["{DomainName}"]
      - {only_for: drift, defaults: {ValidationMethod: EMAIL}}
  defaults:
    key_algorithm: RSA_2048
    options: {certificate_transparency_logging_preference: ENABLED, export: DISABLED}
    subject_alternative_names: ["{DomainName}"]
    validation_method: NONE
  cases:
    when: "_state.type == 'IMPORTED'"
    note: it was uploaded, and its private key cannot be read, so a rebuild would request a new certificate
  code:
    label: ["{tags.Name}", "{domain_name}"]
    words: [cert]
    first: [domain_name, subject_alternative_names]
    identifiers:
      domain_validation_options.resource_record_name: per_element
      domain_validation_options.resource_record_value: per_element
