aws_redshiftserverless_namespace:
  list: {call: redshift-serverless:ListNamespaces, items: namespaces}
  id: "{namespaceName}"
  reads: [redshift-serverless:GetNamespace, redshift-serverless:ListTagsForResource]
  arn: "{namespaceArn}"
  known_as: "[namespaceArn, adminPasswordSecretArn]"
  skip:
    - &deleting {when: status == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::RedshiftServerless::Namespace
    name: NamespaceName
    details:
      - {as: Tags, call: redshift-serverless:ListTagsForResource, with: {resourceArn: "{namespaceArn}"}, items: tags}
    attributes: {Namespace.NamespaceArn: "{namespaceArn}", Namespace.NamespaceId: "{namespaceId}"}
    settings:
      # The API gives each role as `IamRole(applyStatus=in-sync, iamRoleArn=ARN)`.
      - set: {IamRoles: "map(&split(split(@, 'iamRoleArn=')[-1], ')')[0], iamRoles || `[]`)"}
        ignore: [adminPasswordSecretArn, catalogArn]
        defaults: {DbName: dev, identityConfiguration.*: {inherited: true}, KmsKeyId: AWS_OWNED_KMS_KEY}
      - {when: adminPasswordSecretArn, set: {ManageAdminPassword: "`true`"}}
      - {when: &has_password "adminUsername && !adminPasswordSecretArn", unreadable: [AdminUserPassword]}
  settings:
    - {public: [admin_username], defaults: {db_name: dev, kms_key_id: AWS_OWNED_KMS_KEY}}
    - {when: adminPasswordSecretArn, supply: {manage_admin_password: true}}
    - {when: *has_password, unreadable: [admin_user_password]}
  code:
    file: database
    label: ["{namespace_name}"]
    words: [redshift, namespace]
    first: [namespace_name, db_name, admin_username, admin_user_password]
    identifiers: [namespace_id]
    provides: [admin_password_secret_arn]
    holds_data: true
    lookup: {by: {namespace_name: namespace_name}, gives: [namespace_name, arn, namespace_id]}

aws_redshiftserverless_workgroup:
  list: {call: redshift-serverless:ListWorkgroups, items: workgroups}
  id: "{workgroupName}"
  reads: [redshift-serverless:GetWorkgroup, redshift-serverless:ListTagsForResource]
  arn: "{workgroupArn}"
  known_as: workgroupArn
  skip: [*deleting]
  marks: {service_interface: "endpoint.vpcEndpoints[].networkInterfaces[].networkInterfaceId"}
  cloudformation:
    type: AWS::RedshiftServerless::Workgroup
    name: WorkgroupName
    details:
      - {as: Tags, call: redshift-serverless:ListTagsForResource, with: {resourceArn: "{workgroupArn}"}, items: tags}
      # For drift alone, so a reader who may not ask loses nothing else.
      - as: _DefaultGroups
        call: ec2:DescribeSecurityGroups
        shared: true
        with: {Filters: [{Name: group-name, Values: [default]}]}
        items: "SecurityGroups[].GroupId"
        absent: [UnauthorizedOperation]
    attributes:
      Workgroup.Endpoint.Address: "{endpoint.address}"
      Workgroup.WorkgroupArn: "{workgroupArn}"
      Workgroup.WorkgroupId: "{workgroupId}"
    settings:
      - set: {Port: endpoint.port}
        ignore: [crossAccountVpcs, customDomain*, endpoint, patchVersion, pendingTrackName, workgroupVersion]
        off: [extraComputeForAutomaticOptimization]
        defaults: {ipAddressType: ipv4, Port: 5439, PricePerformanceTarget: {status: DISABLED}, TrackName: current}
      - drift_only: true
        set:
          ConfigParameters: >-
            configParameters[?!like(join('=', [parameterKey || '', parameterValue || '']), ['auto_mv=true', 'datestyle=ISO, MDY',
            'enable_case_sensitive_identifier=false', 'enable_user_activity_logging=true', 'max_query_execution_time=14400',
            'query_group=default', 'require_ssl=true', 'search_path=$user, public', 'use_fips_ssl=false'])]
        defaults: {BaseCapacity: 128, PricePerformanceTarget: {status: ENABLED, level: 50}}
      - drift_only: true
        when: "length(securityGroupIds || `[]`) == `1` && contains(_DefaultGroups || `[]`, securityGroupIds[0])"
        ignore: [SecurityGroupIds]
    code: {links: {NamespaceName: aws_redshiftserverless_namespace.id}}
  settings:
    - defaults: {port: 5439, price_performance_target: {enabled: false}, track_name: current}
    - {when: pricePerformanceTarget.status == 'ENABLED', assigned: [base_capacity]}
  code:
    file: database
    label: ["{workgroup_name}"]
    words: [redshift, workgroup]
    first: [workgroup_name, namespace_name, base_capacity, max_capacity]
    identifiers: [workgroup_id, endpoint.0.address]
    links: {namespace_name: aws_redshiftserverless_namespace.namespace_name}
    lookup: {by: {workgroup_name: workgroup_name}, gives: [workgroup_name, arn, workgroup_id]}

aws_redshiftserverless_endpoint_access:
  <<: &of_workgroup {parent: aws_redshiftserverless_workgroup, part: true}
  belongs_to: "{workgroupName}"
  list: {call: redshift-serverless:ListEndpointAccess, items: endpoints}
  id: "{endpointName}"
  reads: [redshift-serverless:GetEndpointAccess]
  skip:
    - {when: endpointStatus == 'DELETING', because: it is being deleted}
  marks: {service_interface: "vpcEndpoint.networkInterfaces[].networkInterfaceId"}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a workgroup's endpoints
  code:
    file: database
    label: ["{endpoint_name}"]
    first: [endpoint_name, workgroup_name]
    identifiers: [address]
    links: {workgroup_name: _parent.workgroup_name}

aws_redshiftserverless_usage_limit:
  <<: *of_workgroup
  list: {call: redshift-serverless:ListUsageLimits, with: {resourceArn: "{_parent.workgroupArn}"}, items: usageLimits}
  id: "{usageLimitId}"
  reads: [redshift-serverless:GetUsageLimit]
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a workgroup's usage limits
  code: {file: database, label: ["{_parent}_{period}_{usage_type}", "{_parent}_{usage_type}"], first: [resource_arn, usage_type, amount]}

aws_redshiftserverless_custom_domain_association:
  <<: *of_workgroup
  list: {items: _parent.customDomainName}
  only: _value
  id: "{_parent.workgroupName},{_value}"
  reads: [redshift-serverless:GetCustomDomainAssociation]
  cloudformation:
    settings:
      - lacks: CloudFormation cannot give a workgroup a custom domain
  code: {file: database, first: [workgroup_name, custom_domain_name], links: {workgroup_name: _parent.workgroup_name}}

aws_redshiftserverless_snapshot:
  list: {call: redshift-serverless:ListSnapshots, items: snapshots}
  only: "ownerAccount == _account && like(status, ['AVAILABLE', 'CREATING', 'COPYING'])"
  id: "{snapshotName}"
  reads: [redshift-serverless:GetSnapshot]
  when_named: it holds data rather than settings
  cloudformation:
    type: AWS::RedshiftServerless::Snapshot
    name: SnapshotName
    details:
      - {as: Tags, call: redshift-serverless:ListTagsForResource, with: {resourceArn: "{snapshotArn}"}, items: tags}
    takes: [namespaceName, snapshotName, snapshotRetentionPeriod, Tags]
    settings:
      - {rename: {snapshotRetentionPeriod: RetentionPeriod}, defaults: {RetentionPeriod: -1}}
    code: {links: {NamespaceName: aws_redshiftserverless_namespace.id}}
  code:
    file: database
    label: ["{snapshot_name}"]
    first: [snapshot_name]
    holds_data: true
    links: {namespace_name: aws_redshiftserverless_namespace.namespace_name}
    waits:
      - {for: aws_redshiftserverless_workgroup, via: [aws_redshiftserverless_namespace], because: A snapshot needs a workgroup.}
