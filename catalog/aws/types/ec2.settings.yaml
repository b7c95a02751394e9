version: 2
service: ec2
file: compute

# What holds for a whole region. Each is imported only where it differs from what a new account has.
aws_ebs_encryption_by_default:
  list: GetEbsEncryptionByDefault
  only: EbsEncryptionByDefault
  id: default
  managed: {id: default}
  cloudformation: &no_type {cannot_write: CloudFormation has no type for this setting of EC2}
  keep: [enabled]
  code: &regional {label: [this]}

aws_ebs_default_kms_key:
  list: GetEbsDefaultKmsKeyId
  details:
    as: KeyManager
    when: "!like(KmsKeyId, '*alias/aws/ebs')"
    call: kms:DescribeKey
    items: KeyMetadata.KeyManager
    absent: [NotFoundException]
  only: KeyManager == 'CUSTOMER'
  cloudformation: *no_type
  code: *regional

aws_ebs_snapshot_block_public_access:
  list: GetSnapshotBlockPublicAccessState
  only: "like(State, 'block-*')"
  id: default
  skip: &by_policy
    - {when: ManagedBy == 'declarative-policy', because: a declarative policy of the organisation sets it}
  managed: {id: default}
  cloudformation:
    ref: "{_account}"
    omit: [ManagedBy]
    code: {label: [regional]}
  code: *regional

aws_ec2_serial_console_access:
  list: GetSerialConsoleAccessStatus
  only: SerialConsoleAccessEnabled
  id: default
  skip: *by_policy
  managed: {id: default}
  cloudformation: *no_type
  keep: [enabled]
  code: *regional

aws_ec2_allowed_images_settings:
  list: {call: GetAllowedImagesSettings, items: "@"}
  only: "like(State, ['enabled', 'audit-mode'])"
  id: "{_region}"
  skip: *by_policy
  managed: {id: "{region}"}
  cloudformation: *no_type
  code: *regional

aws_ec2_default_credit_specification:
  list:
    call: GetDefaultCreditSpecification
    each: [t2, t3, t3a, t4g]
    with: {InstanceFamily: "{_each}"}
    absent: [InvalidParameterValue]
  only: CpuCredits != (InstanceFamily == 't2' && 'standard' || 'unlimited')
  id: "{InstanceFamily}"
  managed: {id: "{instance_family}"}
  cloudformation: *no_type
  code: {label: ["{instance_family}"], first: [instance_family]}

aws_ec2_availability_zone_group:
  list: {call: DescribeAvailabilityZones, items: "AvailabilityZones[?OptInStatus == 'opted-in']"}
  cloudformation: *no_type
  code: {file: network, label: ["{group_name}"]}

aws_spot_datafeed_subscription:
  list: {call: DescribeSpotDatafeedSubscription, absent: [InvalidSpotDatafeed.NotFound]}
  id: spot-datafeed-subscription
  cloudformation: *no_type
  code: {label: ["{bucket}"], links: {bucket: aws_s3_bucket.bucket}}
