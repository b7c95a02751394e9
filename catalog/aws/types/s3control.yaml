aws_s3_account_public_access_block:
  global: true
  list:
    call: s3control:GetPublicAccessBlock
    with: &account {AccountId: "{_account}"}
    items: PublicAccessBlockConfiguration
    absent: [NoSuchPublicAccessBlockConfiguration]
  only: BlockPublicAcls || BlockPublicPolicy || IgnorePublicAcls || RestrictPublicBuckets
  id: "{_account}"
  reads: [s3control:GetPublicAccessBlock]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for an account's public access block
  settings:
    - &own_account {defaults: {account_id: "{_account}"}}
    - keep: [block_public_acls, block_public_policy, ignore_public_acls, restrict_public_buckets]
  code: {file: storage, label: [account]}

aws_s3_access_point:
  list: {call: s3control:ListAccessPoints, with: *account, items: AccessPointList}
  id: "{_account}:{Name}"
  reads: [s3control:GetAccessPoint, s3control:GetAccessPointPolicy, s3control:GetAccessPointPolicyStatus, s3control:ListTagsForResource]
  known_as: "[Name, Alias]"
  cloudformation:
    type: AWS::S3::AccessPoint
    name: Name
    ref: "{Name}"
    details:
      - as: PublicAccessBlockConfiguration
        call: s3control:GetAccessPoint
        with: &named {AccountId: "{_account}", Name: "{Name}"}
        items: PublicAccessBlockConfiguration
      - {as: Tags, call: s3control:ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessPointArn}"}, items: Tags}
    attributes: {Alias: "{Alias}", Arn: "{AccessPointArn}"}
    settings:
      - ignore: [DataSource*]
        defaults:
          BucketAccountId: "{_account}"
          PublicAccessBlockConfiguration: &blocked
            {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
    code: {identifiers: [Alias], links: {Bucket: aws_s3_bucket.id}}
  settings:
    - *own_account
    - elsewhere: {policy: aws_s3control_access_point_policy}
      defaults:
        bucket_account_id: "{_account}"
        public_access_block_configuration: &all_blocked
          {block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true}
  code: {file: storage, words: [ap], identifiers: [alias], subpaths: true, links: {bucket: aws_s3_bucket.id}}

aws_s3control_access_point_policy:
  parent: aws_s3_access_point
  part: true
  list:
    call: s3control:GetAccessPointPolicy
    with: &parents_name {AccountId: "{_account}", Name: "{_parent.Name}"}
    absent: [NoSuchAccessPointPolicy]
  only: Policy
  id: "{_parent.AccessPointArn}"
  reads: [s3control:GetAccessPointPolicy, s3control:GetAccessPointPolicyStatus]
  managed: {id: "{access_point_arn}", forms: [{type: aws_s3_access_point, argument: policy, all_of: "{id}"}]}
  cloudformation: {type: AWS::S3::AccessPoint, inline: true}
  code: {file: storage, first: [access_point_arn]}

aws_s3control_object_lambda_access_point:
  list:
    call: s3control:ListAccessPointsForObjectLambda
    with: *account
    items: ObjectLambdaAccessPointList
    # It is closed to new customers.
    disabled: ["AccessDenied: *existing customers*", NotImplemented]
  id: "{_account}:{Name}"
  reads: [s3control:GetAccessPointConfigurationForObjectLambda, s3control:GetAccessPointForObjectLambda]
  known_as: "[Name, Alias.Value]"
  cloudformation:
    type: AWS::S3ObjectLambda::AccessPoint
    name: Name
    ref: "{Name}"
    details:
      - {as: ObjectLambdaConfiguration, call: s3control:GetAccessPointConfigurationForObjectLambda, with: *named, items: Configuration}
    attributes: {Arn: "{ObjectLambdaAccessPointArn}"}
    settings:
      - off: [ObjectLambdaConfiguration.CloudWatchMetricsEnabled]
  settings: [*own_account]
  code: {file: storage, identifiers: [alias]}

aws_s3control_object_lambda_access_point_policy:
  parent: aws_s3control_object_lambda_access_point
  part: true
  list: {call: s3control:GetAccessPointPolicyForObjectLambda, with: *parents_name, absent: [NoSuchAccessPointPolicy]}
  only: Policy
  id: "{_account}:{_parent.Name}"
  reads: [s3control:GetAccessPointPolicyForObjectLambda, s3control:GetAccessPointPolicyStatusForObjectLambda]
  cloudformation:
    type: AWS::S3ObjectLambda::AccessPointPolicy
    ref: "{_parent.Name}"
    settings:
      - {rename: {Policy: PolicyDocument}, set: {ObjectLambdaAccessPoint: _parent.Name}}
    code: {links: {ObjectLambdaAccessPoint: _parent.id}}
  settings: [*own_account]
  code: {file: storage, label: ["{_parent}"], links: {name: _parent.name}}

aws_s3control_multi_region_access_point:
  global: true
  list: {if: _partition == 'aws', call: s3control:ListMultiRegionAccessPoints, in: us-west-2, with: *account, items: AccessPoints}
  # It is in no region, and the provider wants one.
  region: "{_region}"
  id: "{_account}:{Name}"
  reads: [s3control:GetMultiRegionAccessPoint]
  known_as: Alias
  skip:
    - {when: "like(Status, ['DELETING', 'PARTIALLY_DELETED'])", because: it is being deleted}
  cloudformation:
    type: AWS::S3::MultiRegionAccessPoint
    name: Name
    ref: "{Name}"
    attributes: {Alias: "{Alias}"}
    settings:
      - rename: {PublicAccessBlock: PublicAccessBlockConfiguration}
        ignore: [Regions.Region]
        defaults: {PublicAccessBlockConfiguration: *blocked, Regions.BucketAccountId: "{_account}"}
    code: {label: ["{Name}"], identifiers: [Alias], links: {Regions.Bucket: aws_s3_bucket.id}}
  settings:
    - *own_account
    - defaults: {details.public_access_block: *all_blocked, details.region.bucket_account_id: "{_account}"}
  code:
    file: storage
    label: ["{details.name}"]
    identifiers: [alias, domain_name]
    subpaths: true
    links: {details.region.bucket: aws_s3_bucket.id}

aws_s3control_multi_region_access_point_policy:
  parent: aws_s3control_multi_region_access_point
  part: true
  list: {call: s3control:GetMultiRegionAccessPointPolicy, in: us-west-2, with: *parents_name, items: Policy.Established, absent: [NoSuch*]}
  only: Policy
  id: "{_account}:{_parent.Name}"
  reads: [s3control:GetMultiRegionAccessPointPolicy]
  cloudformation:
    type: AWS::S3::MultiRegionAccessPointPolicy
    ref: "{_parent.Name}"
    settings:
      - set: {MrapName: _parent.Name}
    code: {links: {MrapName: _parent.id}}
  settings:
    - *own_account
    # The provider reads only a proposed policy, and would write an empty one.
    - {when: "!(_state.details[0].policy)", supply: {details.policy: "{Policy}"}}
  code: {file: storage, label: ["{_parent}"], links: {details.name: _parent.details.0.name}}

aws_s3control_storage_lens_configuration:
  list:
    call: s3control:ListStorageLensConfigurations
    with: *account
    items: StorageLensConfigurationList
    disabled: ["*: *not supported as home region*"]
  only: HomeRegion == _region
  id: "{_account}:{Id}"
  reads: [s3control:GetStorageLensConfiguration, s3control:GetStorageLensConfigurationTagging]
  skip:
    - {when: Id == 'default-account-dashboard', because: AWS's default dashboard}
  cloudformation:
    type: AWS::S3::StorageLens
    ref: "{Id}"
    details:
      - as: StorageLensConfiguration
        call: s3control:GetStorageLensConfiguration
        with: &dashboard {AccountId: "{_account}", ConfigId: "{Id}"}
        items: StorageLensConfiguration
      - {as: Tags, call: s3control:GetStorageLensConfigurationTagging, with: *dashboard, items: Tags}
    takes: [StorageLensConfiguration, Tags]
    settings:
      - rename:
          StorageLensConfiguration.AccountLevel.StorageLensGroupLevel.SelectionCriteria:
            StorageLensConfiguration.AccountLevel.StorageLensGroupLevel.StorageLensGroupSelectionCriteria
    code: {label: ["{StorageLensConfiguration.Id}"]}
  settings: [*own_account]
  code: {file: storage, label: ["{config_id}"], first: [config_id]}

aws_s3control_access_grants_instance:
  list: {call: s3control:ListAccessGrantsInstances, with: *account, items: AccessGrantsInstancesList, disabled: [NotImplemented]}
  id: "{_account}"
  reads: [s3control:GetAccessGrantsInstance, s3control:ListTagsForResource]
  cloudformation:
    type: AWS::S3::AccessGrantsInstance
    ref: "{AccessGrantsInstanceArn}"
    details:
      - {as: Tags, call: s3control:ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantsInstanceArn}"}, items: Tags}
    takes: [Tags]
    settings:
      - set: {IdentityCenterArn: IdentityCenterInstanceArn}
    code: {label: [account]}
  settings:
    - *own_account
    - supply: {identity_center_arn: "{IdentityCenterInstanceArn}"}
  code: {file: storage, label: [account], identifiers: [access_grants_instance_arn]}

aws_s3control_access_grants_instance_resource_policy:
  parent: aws_s3control_access_grants_instance
  part: true
  list: {call: s3control:GetAccessGrantsInstanceResourcePolicy, with: *account, absent: ["*NotExists*", NoSuch*]}
  only: Policy
  id: "{_account}"
  reads: [s3control:GetAccessGrantsInstanceResourcePolicy]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for the policy of an Access Grants instance
  settings: [*own_account]
  code:
    file: storage
    waits: &after_instance
      - {for: aws_s3control_access_grants_instance, because: The region's Access Grants instance must exist first.}

aws_s3control_access_grants_location:
  parent: aws_s3control_access_grants_instance
  companion: true
  list: {call: s3control:ListAccessGrantsLocations, with: *account, items: AccessGrantsLocationsList}
  id: "{_account},{AccessGrantsLocationId}"
  reads: [s3control:GetAccessGrantsLocation, s3control:ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::S3::AccessGrantsLocation
    ref: "{AccessGrantsLocationId}"
    details:
      - {as: Tags, call: s3control:ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantsLocationArn}"}, items: Tags}
    code: {label: ["{LocationScope}"], links: {LocationScope: ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]}}
  settings: [*own_account]
  code:
    file: storage
    label: ["{location_scope}"]
    links: {location_scope: ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]}
    waits: *after_instance

aws_s3control_access_grant:
  parent: aws_s3control_access_grants_location
  companion: true
  list: {call: s3control:ListAccessGrants, shared: true, with: *account, items: AccessGrantsList}
  only: AccessGrantsLocationId == _parent.AccessGrantsLocationId
  id: "{_account},{AccessGrantId}"
  reads: [s3control:GetAccessGrant, s3control:ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::S3::AccessGrant
    ref: "{AccessGrantId}"
    details:
      - {as: Tags, call: s3control:ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantArn}"}, items: Tags}
    settings:
      - defaults: {ApplicationArn: ALL}
      - {when: &one_object "!ends_with(GrantScope, '*')", set: {S3PrefixType: "'Object'"}}
    code: {label: ["{_parent}_{Permission}", "{Grantee.GranteeIdentifier}_{Permission}"], links: {AccessGrantsLocationId: _parent.id}}
  settings:
    - *own_account
    - {when: *one_object, supply: {s3_prefix_type: Object}}
  code:
    file: storage
    label: ["{_parent}_{permission}", "{grantee.grantee_identifier}_{permission}"]
    links: {access_grants_location_id: _parent.access_grants_location_id}
