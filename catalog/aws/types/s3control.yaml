version: 2
service: s3control
file: storage

aws_s3_account_public_access_block:
  global: true
  list:
    call: GetPublicAccessBlock
    with: &account {AccountId: "{_account}"}
    items: PublicAccessBlockConfiguration
    absent: [NoSuchPublicAccessBlockConfiguration]
  only: BlockPublicAcls || BlockPublicPolicy || IgnorePublicAcls || RestrictPublicBuckets
  id: "{_account}"
  reads: [GetPublicAccessBlock]
  cloudformation: {cannot_write: CloudFormation has no type for an account's public access block}
  cases:
    - &own_account {defaults: {account_id: "{_account}"}}
    - keep: [block_public_acls, block_public_policy, ignore_public_acls, restrict_public_buckets]
  code: {label: [account]}

aws_s3_access_point:
  list: {call: ListAccessPoints, with: *account, items: AccessPointList}
  id: "{_account}:{Name}"
  reads: [GetAccessPoint, GetAccessPointPolicy, GetAccessPointPolicyStatus, ListTagsForResource]
  known_as: "[Name, Alias]"
  cloudformation:
    type: AWS::S3::AccessPoint
    ref: "{Name}"
    details:
      - as: PublicAccessBlockConfiguration
        call: GetAccessPoint
        with: &named {AccountId: "{_account}", Name: "{Name}"}
        items: PublicAccessBlockConfiguration
      - {as: Tags, call: ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessPointArn}"}, items: Tags}
    attributes: {Alias: "{Alias}", Arn: "{AccessPointArn}"}
    omit: [DataSource*]
    defaults:
      BucketAccountId: "{_account}"
      PublicAccessBlockConfiguration: &blocked {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
    code: {identifiers: [Alias], links: {Bucket: aws_s3_bucket.id}}
  cases:
    - *own_account
    - elsewhere: {policy: aws_s3control_access_point_policy}
      defaults:
        bucket_account_id: "{_account}"
        public_access_block_configuration: &all_blocked {block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true}
  code: {words: [ap], identifiers: [alias], subpaths: true, links: {bucket: aws_s3_bucket.id}}

aws_s3control_access_point_policy:
  part_of: aws_s3_access_point
  list:
    call: GetAccessPointPolicy
    with: &parents_name {AccountId: "{_account}", Name: "{_parent.Name}"}
    absent: [NoSuchAccessPointPolicy]
  only: Policy
  id: "{_parent.AccessPointArn}"
  reads: [GetAccessPointPolicy, GetAccessPointPolicyStatus]
  managed: {id: "{access_point_arn}", forms: {type: aws_s3_access_point, argument: policy, all_of: "{id}"}}
  cloudformation: {in_parent: true}
  code: {first: [access_point_arn]}

aws_s3control_object_lambda_access_point:
  list:
    call: ListAccessPointsForObjectLambda
    with: *account
    items: ObjectLambdaAccessPointList
    # It is closed to new customers.
    disabled: ["AccessDenied: *existing customers*", NotImplemented]
  id: "{_account}:{Name}"
  reads: [GetAccessPointConfigurationForObjectLambda, GetAccessPointForObjectLambda]
  known_as: "[Name, Alias.Value]"
  cloudformation:
    type: AWS::S3ObjectLambda::AccessPoint
    ref: "{Name}"
    details:
      - {as: ObjectLambdaConfiguration, call: GetAccessPointConfigurationForObjectLambda, with: *named, items: Configuration}
    attributes: {Arn: "{ObjectLambdaAccessPointArn}"}
    off: [ObjectLambdaConfiguration.CloudWatchMetricsEnabled]
  cases: *own_account
  code: {identifiers: [alias]}

aws_s3control_object_lambda_access_point_policy:
  part_of: aws_s3control_object_lambda_access_point
  list: {call: GetAccessPointPolicyForObjectLambda, with: *parents_name, absent: [NoSuchAccessPointPolicy]}
  only: Policy
  id: "{_account}:{_parent.Name}"
  reads: [GetAccessPointPolicyForObjectLambda, GetAccessPointPolicyStatusForObjectLambda]
  cloudformation:
    type: AWS::S3ObjectLambda::AccessPointPolicy
    ref: "{_parent.Name}"
    rename: {Policy: PolicyDocument}
    set: {ObjectLambdaAccessPoint: _parent.Name}
    code: {links: {ObjectLambdaAccessPoint: _parent.id}}
  cases: *own_account
  code: {label: ["{_parent}"], links: {name: _parent.name}}

aws_s3control_multi_region_access_point:
  global: true
  list: {when: _partition == 'aws', call: ListMultiRegionAccessPoints, in: us-west-2, with: *account, items: AccessPoints}
  # It is in no region, and the provider wants one.
  region: "{_region}"
  id: "{_account}:{Name}"
  reads: [GetMultiRegionAccessPoint]
  known_as: Alias
  skip: {when: "like(Status, ['DELETING', 'PARTIALLY_DELETED'])", because: it is being deleted}
  cloudformation:
    type: AWS::S3::MultiRegionAccessPoint
    ref: "{Name}"
    attributes: {Alias: "{Alias}"}
    rename: {PublicAccessBlock: PublicAccessBlockConfiguration}
    omit: [Regions.Region]
    defaults: {PublicAccessBlockConfiguration: *blocked, Regions.BucketAccountId: "{_account}"}
    code: {label: ["{Name}"], identifiers: [Alias], links: {Regions.Bucket: aws_s3_bucket.id}}
  cases:
    - *own_account
    - defaults: {details.public_access_block: *all_blocked, details.region.bucket_account_id: "{_account}"}
  code:
    label: ["{details.name}"]
    identifiers: [alias, domain_name]
    subpaths: true
    links: {details.region.bucket: aws_s3_bucket.id}

aws_s3control_multi_region_access_point_policy:
  part_of: aws_s3control_multi_region_access_point
  list: {call: GetMultiRegionAccessPointPolicy, in: us-west-2, with: *parents_name, items: Policy.Established, absent: [NoSuch*]}
  only: Policy
  id: "{_account}:{_parent.Name}"
  reads: [GetMultiRegionAccessPointPolicy]
  cloudformation:
    type: AWS::S3::MultiRegionAccessPointPolicy
    ref: "{_parent.Name}"
    set: {MrapName: _parent.Name}
    code: {links: {MrapName: _parent.id}}
  cases:
    - *own_account
    # The provider reads only a proposed policy, and would write an empty one.
    - {when: "!(_state.details[0].policy)", supply: {details.policy: "{Policy}"}}
  code: {label: ["{_parent}"], links: {details.name: _parent.details.0.name}}

aws_s3control_storage_lens_configuration:
  list:
    call: ListStorageLensConfigurations
    with: *account
    items: StorageLensConfigurationList
    disabled: ["*: *not supported as home region*"]
  only: HomeRegion == _region
  id: "{_account}:{Id}"
  reads: [GetStorageLensConfiguration, GetStorageLensConfigurationTagging]
  skip: {when: Id == 'default-account-dashboard', because: AWS's default dashboard}
  cloudformation:
    type: AWS::S3::StorageLens
    ref: "{Id}"
    details:
      - as: StorageLensConfiguration
        call: GetStorageLensConfiguration
        with: &dashboard {AccountId: "{_account}", ConfigId: "{Id}"}
        items: StorageLensConfiguration
      - {as: Tags, call: GetStorageLensConfigurationTagging, with: *dashboard, items: Tags}
    takes: [StorageLensConfiguration, Tags]
    rename:
      StorageLensConfiguration.AccountLevel.StorageLensGroupLevel.SelectionCriteria: StorageLensConfiguration.AccountLevel.StorageLensGroupLevel.StorageLensGroupSelectionCriteria
    code: {label: ["{StorageLensConfiguration.Id}"]}
  cases: *own_account
  code: {label: ["{config_id}"], first: [config_id]}

aws_s3control_access_grants_instance:
  list: {call: ListAccessGrantsInstances, with: *account, items: AccessGrantsInstancesList, disabled: [NotImplemented]}
  id: "{_account}"
  reads: [GetAccessGrantsInstance, ListTagsForResource]
  cloudformation:
    type: AWS::S3::AccessGrantsInstance
    ref: "{AccessGrantsInstanceArn}"
    details:
      - {as: Tags, call: ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantsInstanceArn}"}, items: Tags}
    takes: [Tags]
    set: {IdentityCenterArn: IdentityCenterInstanceArn}
  cases:
    - *own_account
    - supply: {identity_center_arn: "{IdentityCenterInstanceArn}"}
  code: {label: [account], identifiers: [access_grants_instance_arn]}

aws_s3control_access_grants_instance_resource_policy:
  part_of: aws_s3control_access_grants_instance
  list: {call: GetAccessGrantsInstanceResourcePolicy, with: *account, absent: ["*NotExists*", NoSuch*]}
  only: Policy
  id: "{_account}"
  reads: [GetAccessGrantsInstanceResourcePolicy]
  cloudformation: {cannot_write: CloudFormation has no type for the policy of an Access Grants instance}
  cases: *own_account
  code:
    waits: &after_instance
      - {for: aws_s3control_access_grants_instance, because: The region's Access Grants instance must exist first.}

aws_s3control_access_grants_location:
  companion_of: aws_s3control_access_grants_instance
  list: {call: ListAccessGrantsLocations, with: *account, items: AccessGrantsLocationsList}
  id: "{_account},{AccessGrantsLocationId}"
  reads: [GetAccessGrantsLocation, ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::S3::AccessGrantsLocation
    ref: "{AccessGrantsLocationId}"
    details:
      - {as: Tags, call: ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantsLocationArn}"}, items: Tags}
    code: {links: {LocationScope: ["s3://{aws_s3_bucket.id}", "s3://{aws_s3_bucket.id}/{*}"]}}
  cases: *own_account
  code:
    label: ["{location_scope}"]
    links: {location_scope: ["s3://{aws_s3_bucket.bucket}", "s3://{aws_s3_bucket.bucket}/{*}"]}
    waits: *after_instance

aws_s3control_access_grant:
  companion_of: aws_s3control_access_grants_location
  list: {call: ListAccessGrants, shared: true, with: *account, items: AccessGrantsList}
  only: AccessGrantsLocationId == _parent.AccessGrantsLocationId
  id: "{_account},{AccessGrantId}"
  reads: [GetAccessGrant, ListTagsForResource]
  tags: read
  cloudformation:
    type: AWS::S3::AccessGrant
    ref: "{AccessGrantId}"
    details:
      - {as: Tags, call: ListTagsForResource, with: {AccountId: "{_account}", ResourceArn: "{AccessGrantArn}"}, items: Tags}
    defaults: {ApplicationArn: ALL}
    cases: {when: &one_object "!ends_with(GrantScope, '*')", set: {S3PrefixType: "'Object'"}}
    code: {label: ["{_parent}_{Permission}", "{Grantee.GranteeIdentifier}_{Permission}"], links: {AccessGrantsLocationId: _parent.id}}
  cases:
    - *own_account
    - {when: *one_object, supply: {s3_prefix_type: Object}}
  code:
    label: ["{_parent}_{permission}", "{grantee.grantee_identifier}_{permission}"]
    links: {access_grants_location_id: _parent.access_grants_location_id}
