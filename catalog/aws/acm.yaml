aws_acm_certificate:
  list:
    call: acm:ListCertificates
    # Without this, ACM lists only the smaller RSA keys.
    with: {Includes: {keyTypes: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1]}}
    items: CertificateSummaryList
  id: "{CertificateArn}"
  arn: "{CertificateArn}"
  skip:
    - {when: ManagedBy, because: "{ManagedBy} manages it"}
  cloudformation: {type: AWS::CertificateManager::Certificate}
  settings:
    - defaults:
        key_algorithm: RSA_2048
        options: {certificate_transparency_logging_preference: ENABLED, export: DISABLED}
        subject_alternative_names: ["{DomainName}"]
        validation_method: NONE
    - when: "_state.type == 'IMPORTED'"
      note: it was uploaded, and its private key cannot be read, so a rebuild would request a new certificate
  code: {file: certificates, label: ["{tags.Name}", "{domain_name}"], words: [cert], first: [domain_name, subject_alternative_names]}
