aws_guardduty_detector:
  list: {call: guardduty:ListDetectors, items: DetectorIds}
  details:
    - {as: Detector, call: guardduty:GetDetector, with: &own {DetectorId: "{_value}"}}
    - {as: _Administrator, call: guardduty:GetAdministratorAccount, with: *own, items: Administrator.AccountId, absent: [BadRequestException]}
  id: "{_value}"
  reads: [guardduty:GetDetector]
  arn: "arn:{_partition}:guardduty:{_region}:{_account}:detector/{_value}"
  skip:
    - when: "_Administrator && _Administrator != _account"
      because: "the administrator account {_Administrator} manages it"
  cloudformation:
    type: AWS::GuardDuty::Detector
    lift: [Detector]
    settings:
      - set:
          Enable: Detector.Status == 'ENABLED'
          # Three are always on, and EKS_RUNTIME_MONITORING conflicts with its successor.
          Features: "Detector.Features[?!like(Name, ['CLOUD_TRAIL', 'DNS_LOGS', 'FLOW_LOGS', 'EKS_RUNTIME_MONITORING']) || (Name == 'EKS_RUNTIME_MONITORING' && Status == 'ENABLED')]"
        ignore: [CreatedAt, UpdatedAt, DataSources, ServiceRole]
        defaults: {FindingPublishingFrequency: SIX_HOURS}
      # A new detector has these five features on, and the others off.
      - drift_only: true
        set:
          Features: >-
            Detector.Features[?!like(Name, ['CLOUD_TRAIL', 'DNS_LOGS', 'FLOW_LOGS']) && (Status == 'ENABLED')
            != like(Name, ['EBS_MALWARE_PROTECTION', 'EKS_AUDIT_LOGS', 'LAMBDA_NETWORK_LOGS', 'RDS_LOGIN_EVENTS', 'S3_DATA_EVENTS'])]
    code: {label: [main], identifiers: [id]}
  settings:
    - defaults: {finding_publishing_frequency: SIX_HOURS}
      restated: [datasources]
    - when: Detector.Features
      note: >-
        each of its features is an aws_guardduty_detector_feature, which the provider cannot import. These are on:
        {join(', ', sort(Detector.Features[?Status == 'ENABLED'].Name))}
  code: {file: security, label: [main], identifiers: [id]}

aws_guardduty_filter:
  <<: &of_detector {parent: aws_guardduty_detector, part: true}
  list: {call: guardduty:ListFilters, with: &detector {DetectorId: "{_parent._value}"}, items: FilterNames}
  id: "{_parent._value}:{_value}"
  reads: [guardduty:GetFilter]
  tags: read
  cloudformation:
    type: AWS::GuardDuty::Filter
    name: Name
    details:
      - {as: Filter, call: guardduty:GetFilter, with: {DetectorId: "{_parent._value}", FilterName: "{_value}"}}
    lift: [Filter]
    ref: "{_value}"
    settings:
      - {set: &in_detector {DetectorId: _parent._value}, ignore: [Version]}
  code: &code {file: security, first: [name, detector_id]}

aws_guardduty_ipset:
  <<: *of_detector
  list: {call: guardduty:ListIPSets, with: *detector, items: IpSetIds}
  id: "{_parent._value}:{_value}"
  reads: [guardduty:GetIPSet]
  tags: read
  cloudformation:
    type: AWS::GuardDuty::IPSet
    details:
      - {as: Set, call: guardduty:GetIPSet, with: {DetectorId: "{_parent._value}", IpSetId: "{_value}"}}
    <<: &set
      name: Name
      lift: [Set]
      ref: "{_value}"
      identifier: {Id: "{_value}"}
      settings:
        - set: {Activate: Set.Status == 'ACTIVE', DetectorId: _parent._value}
      code: {links: {Location: ["s3://{aws_s3_bucket.id}/{*}", "https://s3.amazonaws.com/{aws_s3_bucket.id}/{*}"]}}
  code: &set_code
    <<: *code
    links: {location: ["s3://{aws_s3_bucket.bucket}/{*}", "https://s3.amazonaws.com/{aws_s3_bucket.bucket}/{*}"]}

aws_guardduty_threatintelset:
  <<: *of_detector
  list: {call: guardduty:ListThreatIntelSets, with: *detector, items: ThreatIntelSetIds}
  id: "{_parent._value}:{_value}"
  reads: [guardduty:GetThreatIntelSet]
  tags: read
  cloudformation:
    <<: *set
    type: AWS::GuardDuty::ThreatIntelSet
    details:
      - {as: Set, call: guardduty:GetThreatIntelSet, with: {DetectorId: "{_parent._value}", ThreatIntelSetId: "{_value}"}}
  code: *set_code

aws_guardduty_publishing_destination:
  <<: *of_detector
  list: {call: guardduty:ListPublishingDestinations, with: *detector, items: Destinations}
  id: "{_parent._value}:{DestinationId}"
  reads: [guardduty:DescribePublishingDestination]
  cloudformation:
    type: AWS::GuardDuty::PublishingDestination
    details:
      - {as: Destination, call: guardduty:DescribePublishingDestination, with: {DetectorId: "{_parent._value}", DestinationId: "{DestinationId}"}}
    lift: [Destination]
    ref: "{DestinationId}"
    identifier: {Id: "{DestinationId}"}
    settings:
      - set: *in_detector
    code: {label: [findings]}
  code:
    file: security
    label: [findings]
    first: [detector_id]
    waits:
      - {for: aws_s3_bucket_policy, via: [aws_s3_bucket], because: GuardDuty checks that it may write its findings.}

aws_guardduty_member:
  <<: *of_detector
  list: {call: guardduty:ListMembers, with: *detector, items: Members}
  id: "{_parent._value}:{AccountId}"
  reads: [guardduty:GetMembers]
  skip:
    - {when: "!Email", because: it is a member through the organisation}
  cloudformation:
    type: AWS::GuardDuty::Member
    ref: "{AccountId}"
    settings:
      - {rename: {AccountId: MemberId}, set: *in_detector, ignore: [AdministratorId, InvitedAt, MasterId, UpdatedAt]}
    code: {label: ["{Email}"]}
  code: {file: security, label: ["{email}"], first: [detector_id]}

aws_guardduty_organization_configuration:
  <<: *of_detector
  # Only the organisation's GuardDuty administrator has one.
  list: {call: guardduty:DescribeOrganizationConfiguration, with: *detector, absent: [BadRequestException]}
  only: "like(AutoEnableOrganizationMembers, ['ALL', 'NEW'])"
  id: "{_parent._value}"
  reads: [guardduty:DescribeOrganizationConfiguration]
  cloudformation: &no_organization
    settings:
      - lacks: CloudFormation has no type for GuardDuty's settings for an organisation
  settings:
    - restated: [datasources]
    - when: "Features[?AutoEnable != 'NONE']"
      note: >-
        each feature that it enables is an aws_guardduty_organization_configuration_feature, which the provider cannot import:
        {join(', ', sort(Features[?AutoEnable != 'NONE'].Name))}
  code: {file: security, first: [detector_id]}

aws_guardduty_organization_admin_account:
  # Any account but the management account makes a bad request.
  list: {call: guardduty:ListOrganizationAdminAccounts, items: AdminAccounts, absent: [BadRequestException]}
  only: AdminStatus == 'ENABLED'
  id: "{AdminAccountId}"
  reads: [guardduty:ListOrganizationAdminAccounts]
  cloudformation: *no_organization
  code: {file: security, label: [main]}
