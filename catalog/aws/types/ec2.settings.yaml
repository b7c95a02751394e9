# What holds for a whole region. Each is imported only where it differs from what a new account has.
aws_ebs_encryption_by_default:
  list: {call: ec2:GetEbsEncryptionByDefault}
  only: EbsEncryptionByDefault
  id: default
  reads: [ec2:GetEbsEncryptionByDefault]
  managed: {id: default}
  cloudformation: &no_type
    settings:
      - lacks: CloudFormation has no type for this setting of EC2
  settings:
    - keep: [enabled]
  code: &regional {file: compute, label: [this]}

aws_ebs_default_kms_key:
  list: {call: ec2:GetEbsDefaultKmsKeyId}
  details:
    - as: KeyManager
      if: "!like(KmsKeyId, '*alias/aws/ebs')"
      call: kms:DescribeKey
      with: {KeyId: "{KmsKeyId}"}
      items: KeyMetadata.KeyManager
      absent: [NotFoundException]
  only: KeyManager == 'CUSTOMER'
  id: "{KmsKeyId}"
  reads: [ec2:GetEbsDefaultKmsKeyId]
  cloudformation: *no_type
  code: *regional

aws_ebs_snapshot_block_public_access:
  list: {call: ec2:GetSnapshotBlockPublicAccessState}
  only: "like(State, 'block-*')"
  id: default
  reads: [ec2:GetSnapshotBlockPublicAccessState]
  skip: &by_policy
    - {when: ManagedBy == 'declarative-policy', because: a declarative policy of the organisation sets it}
  managed: {id: default}
  cloudformation:
    type: AWS::EC2::SnapshotBlockPublicAccess
    ref: "{_account}"
    settings:
      - ignore: [ManagedBy]
    code: {label: [regional]}
  code: *regional

aws_ec2_serial_console_access:
  list: {call: ec2:GetSerialConsoleAccessStatus}
  only: SerialConsoleAccessEnabled
  id: default
  reads: [ec2:GetSerialConsoleAccessStatus]
  skip: *by_policy
  managed: {id: default}
  cloudformation: *no_type
  settings:
    - keep: [enabled]
  code: *regional

aws_ec2_allowed_images_settings:
  list: {call: ec2:GetAllowedImagesSettings}
  only: "like(State, ['enabled', 'audit-mode'])"
  id: "{_region}"
  reads: [ec2:GetAllowedImagesSettings]
  skip: *by_policy
  managed: {id: "{region}"}
  cloudformation: *no_type
  code: *regional

aws_ec2_default_credit_specification:
  list:
    call: ec2:GetDefaultCreditSpecification
    each: [t2, t3, t3a, t4g]
    with: {InstanceFamily: "{_each}"}
    items: InstanceFamilyCreditSpecification
    absent: [InvalidParameterValue]
  only: CpuCredits != (InstanceFamily == 't2' && 'standard' || 'unlimited')
  id: "{InstanceFamily}"
  reads: [ec2:GetDefaultCreditSpecification]
  managed: {id: "{instance_family}"}
  cloudformation: *no_type
  code: {file: compute, label: ["{instance_family}"], first: [instance_family]}

aws_ec2_availability_zone_group:
  list: {call: ec2:DescribeAvailabilityZones, items: "AvailabilityZones[?OptInStatus == 'opted-in']"}
  id: "{GroupName}"
  reads: [ec2:DescribeAvailabilityZones]
  cloudformation: *no_type
  code: {file: network, label: ["{group_name}"]}

aws_spot_datafeed_subscription:
  list: {call: ec2:DescribeSpotDatafeedSubscription, items: SpotDatafeedSubscription, absent: [InvalidSpotDatafeed.NotFound]}
  id: spot-datafeed-subscription
  reads: [ec2:DescribeSpotDatafeedSubscription]
  cloudformation: *no_type
  code: {file: compute, label: ["{bucket}"], links: {bucket: aws_s3_bucket.bucket}}
