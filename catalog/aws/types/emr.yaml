aws_emr_cluster:
  list: {call: emr:ListClusters, with: {ClusterStates: [STARTING, BOOTSTRAPPING, RUNNING, WAITING]}, items: Clusters}
  details:
    - {as: Cluster, call: emr:DescribeCluster, with: &cluster {ClusterId: "{Id}"}, items: Cluster}
    - {as: Tags, items: Cluster.Tags}
    - {as: _Scaling, call: emr:GetManagedScalingPolicy, with: *cluster, items: ManagedScalingPolicy}
  id: "{Id}"
  reads: [emr:DescribeCluster, emr:GetAutoTerminationPolicy, emr:ListBootstrapActions, emr:ListInstanceFleets, emr:ListInstanceGroups,
    emr:ListSteps]
  tags: listed
  known_as: Cluster.MasterPublicDnsName
  skip:
    - {when: Cluster.AutoTerminate, because: it ends when its steps are done}
    - {when: "like(Name, 'df-*@*')", because: Data Pipeline launched it}
  cloudformation:
    type: AWS::EMR::Cluster
    name: Name
    details:
      - as: _Groups
        if: &groups Cluster.InstanceCollectionType != 'INSTANCE_FLEET'
        call: emr:ListInstanceGroups
        with: *cluster
        items: >-
          InstanceGroups[].{Role: InstanceGroupType, Config: {Name: Name, InstanceType: InstanceType, InstanceCount: RequestedInstanceCount,
          Market: Market, BidPrice: BidPrice, CustomAmiId: CustomAmiId, AutoScalingPolicy: AutoScalingPolicy,
          Configurations: Configurations[].{Classification: Classification, ConfigurationProperties: Properties, Configurations: Configurations},
          EbsConfiguration: {EbsOptimized: EbsOptimized, EbsBlockDeviceConfigs: EbsBlockDevices[].{VolumeSpecification: VolumeSpecification}}}}
      - as: _Fleets
        if: &fleets Cluster.InstanceCollectionType == 'INSTANCE_FLEET'
        call: emr:ListInstanceFleets
        with: *cluster
        items: >-
          InstanceFleets[].{Role: InstanceFleetType, Config: {Name: Name, TargetOnDemandCapacity: TargetOnDemandCapacity,
          TargetSpotCapacity: TargetSpotCapacity, LaunchSpecifications: LaunchSpecifications, ResizeSpecifications: ResizeSpecifications,
          InstanceTypeConfigs: InstanceTypeSpecifications[].{InstanceType: InstanceType, WeightedCapacity: WeightedCapacity, Priority: Priority,
          BidPrice: BidPrice, BidPriceAsPercentageOfOnDemandPrice: BidPriceAsPercentageOfOnDemandPrice, CustomAmiId: CustomAmiId,
          Configurations: Configurations[].{Classification: Classification, ConfigurationProperties: Properties, Configurations: Configurations},
          EbsConfiguration: {EbsOptimized: EbsOptimized, EbsBlockDeviceConfigs: EbsBlockDevices[].{VolumeSpecification: VolumeSpecification}}}}}
      - as: BootstrapActions
        call: emr:ListBootstrapActions
        with: *cluster
        items: "BootstrapActions[].{Name: Name, ScriptBootstrapAction: {Path: ScriptPath, Args: Args}}"
      - {as: AutoTerminationPolicy, call: emr:GetAutoTerminationPolicy, with: *cluster, items: AutoTerminationPolicy, absent: [ValidationException]}
    lift: [Cluster]
    attributes: {MasterPublicDNS: "{Cluster.MasterPublicDnsName}"}
    settings:
      - rename:
          Configurations.Configurations.Properties: Configurations.Configurations.ConfigurationProperties
          Configurations.Properties: Configurations.ConfigurationProperties
          Ec2InstanceAttributes.IamInstanceProfile: JobFlowRole
      - rename: {Ec2InstanceAttributes: Instances, PlacementGroups: PlacementGroupConfigs}
      - rename: {TerminationProtected: Instances.TerminationProtected, UnhealthyNodeReplacement: Instances.UnhealthyNodeReplacement}
        set:
          Instances.CoreInstanceFleet: "pick(_Fleets, 'Role', 'CORE').Config"
          Instances.CoreInstanceGroup: "pick(_Groups, 'Role', 'CORE').Config"
          Instances.KeepJobFlowAliveWhenNoSteps: "`true`"
          Instances.MasterInstanceFleet: "pick(_Fleets, 'Role', 'MASTER').Config"
          Instances.MasterInstanceGroup: "pick(_Groups, 'Role', 'MASTER').Config"
        ignore: [
          Applications.Version, AutoTerminate, ClusterArn, ExtendedSupport, InstanceCollectionType, NormalizedInstanceHours, OSReleaseLabel, "*AmiVersion",
          KerberosAttributes.*Password, "*.*Ec2AvailabilityZone*", "*.RequestedEc2SubnetIds",
        ]
        off: [Instances.TerminationProtected, SessionEnabled]
        defaults:
          Instances.*.Market: ON_DEMAND
          RepoUpgradeOnBoot: SECURITY
          ScaleDownBehavior: TERMINATE_AT_TASK_COMPLETION
          StepConcurrencyLevel: 1
      - {when: &kerberos Cluster.KerberosAttributes.Realm, unreadable: [KerberosAttributes.KdcAdminPassword]}
      - {when: *fleets, set: {Instances.Ec2SubnetIds: Cluster.Ec2InstanceAttributes.RequestedEc2SubnetIds}, ignore: [Instances.Ec2SubnetId]}
      - {drift_only: true, ignore: [Instances.EmrManaged*SecurityGroup, Instances.ServiceAccessSecurityGroup, Instances.KeepJobFlowAliveWhenNoSteps, Instances.UnhealthyNodeReplacement]}
    code:
      first: [ReleaseLabel, Applications, ServiceRole, JobFlowRole]
      links:
        AutoScalingRole: aws_iam_role.id
        Instances.Ec2KeyName: aws_key_pair.id
        JobFlowRole: aws_iam_instance_profile.id
        LogUri: ["s3://{aws_s3_bucket.id}/{*}", "s3n://{aws_s3_bucket.id}/{*}"]
        SecurityConfiguration: aws_emr_security_configuration.id
        ServiceRole: aws_iam_role.id
  settings:
    # Its steps are the jobs that it has run.
    - assigned: [step]
      defaults: {scale_down_behavior: TERMINATE_AT_TASK_COMPLETION, termination_protection: false}
    - {when: Cluster.Configurations, supply: {configurations_json: "{to_string(Cluster.Configurations)}"}}
    - {when: *kerberos, unreadable: [kerberos_attributes.kdc_admin_password]}
    - {when: *fleets, restated: [ec2_attributes.subnet_id]}
    - {when: *groups, restated: [ec2_attributes.subnet_ids]}
    - when: "_Scaling.ComputeLimits || _state.core_instance_group[0].autoscaling_policy"
      moved: {arguments: [core_instance_fleet, core_instance_group], because: Scaling changes the number of core nodes.}
  code:
    file: analytics
    words: [emr, cluster]
    first: [name, release_label, applications, service_role]
    identifiers: [id, master_public_dns]
    holds_data: true
    links:
      autoscaling_role: aws_iam_role.name
      bootstrap_action.path: "s3://{aws_s3_bucket.bucket}/{*}"
      ec2_attributes.instance_profile: aws_iam_instance_profile.name
      ec2_attributes.key_name: aws_key_pair.key_name
      log_uri: &s3 ["s3://{aws_s3_bucket.bucket}/{*}", "s3n://{aws_s3_bucket.bucket}/{*}"]
      security_configuration: aws_emr_security_configuration.name
      service_role: aws_iam_role.name
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: EMR launches the nodes with its role.

aws_emr_instance_group:
  <<: &of_cluster {parent: aws_emr_cluster, part: true}
  list:
    if: _parent.Cluster.InstanceCollectionType != 'INSTANCE_FLEET'
    call: emr:ListInstanceGroups
    with: &parent {ClusterId: "{_parent.Id}"}
    items: InstanceGroups
  only: "InstanceGroupType == 'TASK' && !like(Status.State, ['TERMINAT*', 'ENDED'])"
  id: "{_parent.Id}/{Id}"
  reads: [emr:ListInstanceGroups]
  managed: &task {id: "{cluster_id}/{id}"}
  cloudformation:
    type: AWS::EMR::InstanceGroupConfig
    ref: "{Id}"
    identifier: {InstanceGroupId: "{Id}"}
    settings:
      - rename:
          Configurations.Properties: Configurations.ConfigurationProperties
          EbsBlockDevices: EbsConfiguration.EbsBlockDeviceConfigs
          EbsOptimized: EbsConfiguration.EbsOptimized
          InstanceGroupType: InstanceRole
          RequestedInstanceCount: InstanceCount
        set: {JobFlowId: _parent.Id}
        ignore: [ConfigurationsVersion, EbsConfiguration.EbsBlockDeviceConfigs.Device, LastSuccessfully*, RunningInstanceCount]
        defaults: {Market: ON_DEMAND}
    code: {label: ["{_parent}_{Name}", "{_parent}_tasks"], links: {JobFlowId: _parent.id}}
  settings:
    - when: "_parent._Scaling.ComputeLimits || AutoScalingPolicy.Rules"
      moved: {arguments: [instance_count], because: Scaling changes this.}
  code: &tasks {file: analytics, label: ["{_parent}_{name}", "{_parent}_tasks"], first: [name, cluster_id], links: {cluster_id: _parent.id}}

aws_emr_instance_fleet:
  <<: *of_cluster
  list: {if: _parent.Cluster.InstanceCollectionType == 'INSTANCE_FLEET', call: emr:ListInstanceFleets, with: *parent, items: InstanceFleets}
  only: "InstanceFleetType == 'TASK' && !like(Status.State, 'TERMINAT*')"
  id: "{_parent.Id}/{Id}"
  reads: [emr:ListInstanceFleets]
  managed: *task
  cloudformation:
    type: AWS::EMR::InstanceFleetConfig
    ref: "{Id}"
    identifier: {InstanceFleetId: "{Id}"}
    settings:
      - set:
          ClusterId: _parent.Id
          InstanceTypeConfigs: >-
            InstanceTypeSpecifications[].{InstanceType: InstanceType, WeightedCapacity: WeightedCapacity, Priority: Priority,
            BidPrice: BidPrice, BidPriceAsPercentageOfOnDemandPrice: BidPriceAsPercentageOfOnDemandPrice, CustomAmiId: CustomAmiId,
            Configurations: Configurations[].{Classification: Classification, ConfigurationProperties: Properties, Configurations: Configurations},
            EbsConfiguration: {EbsOptimized: EbsOptimized, EbsBlockDeviceConfigs: EbsBlockDevices[].{VolumeSpecification: VolumeSpecification}}}
        ignore: [Context, InstanceTypeSpecifications, Provisioned*]
    code: {label: ["{_parent}_{Name}", "{_parent}_tasks"], links: {ClusterId: _parent.id}}
  settings:
    - when: _parent._Scaling.ComputeLimits
      moved: {arguments: [target_on_demand_capacity, target_spot_capacity], because: Scaling changes these.}
  code: *tasks

aws_emr_managed_scaling_policy:
  <<: *of_cluster
  list: {items: _parent._Scaling}
  only: ComputeLimits
  id: "{_parent.Id}"
  reads: [emr:GetManagedScalingPolicy]
  cloudformation: {type: AWS::EMR::Cluster, inline: true, under: ManagedScalingPolicy}
  code: {file: analytics, links: {cluster_id: _parent.id}}

aws_emr_security_configuration:
  list: {call: emr:ListSecurityConfigurations, items: SecurityConfigurations}
  id: "{Name}"
  reads: [emr:DescribeSecurityConfiguration]
  cloudformation:
    type: AWS::EMR::SecurityConfiguration
    name: Name
    details:
      - {as: SecurityConfiguration, call: emr:DescribeSecurityConfiguration, with: {Name: "{Name}"}, items: SecurityConfiguration}
  code: {file: analytics, words: [emr]}

aws_emr_block_public_access_configuration:
  list: {call: emr:GetBlockPublicAccessConfiguration, items: BlockPublicAccessConfiguration}
  # By default it blocks every port but SSH's.
  only: >-
    BlockPublicSecurityGroupRules == `false`
    || BlockPublicSecurityGroupRules && PermittedPublicSecurityGroupRuleRanges[].[MinRange, MaxRange] != `[[22, 22]]`
  id: current
  reads: [emr:GetBlockPublicAccessConfiguration]
  managed: {id: current}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for this setting of the account
  code: {file: analytics, label: [account]}

aws_emr_studio:
  list: {call: emr:ListStudios, items: Studios}
  id: "{StudioId}"
  reads: [emr:DescribeStudio]
  cloudformation:
    type: AWS::EMR::Studio
    name: Name
    details:
      - {as: Studio, call: emr:DescribeStudio, with: {StudioId: "{StudioId}"}, items: Studio}
    lift: [Studio]
    attributes: {Arn: "{Studio.StudioArn}", Url: "{Url}"}
    settings:
      - off: [TrustedIdentityPropagationEnabled]
  skip:
    - {when: "!VpcId", because: "it has no VPC, which the provider and CloudFormation require"}
  code: {file: analytics, words: [emr, studio], identifiers: [id, url], links: {default_s3_location: *s3}}

aws_emr_studio_session_mapping:
  parent: aws_emr_studio
  part: true
  list: {if: _parent.AuthMode == 'SSO', call: emr:ListStudioSessionMappings, with: {StudioId: "{_parent.StudioId}"}, items: SessionMappings}
  id: "{StudioId}:{IdentityType}:{IdentityId}"
  reads: [emr:GetStudioSessionMapping]
  managed: {id: "{studio_id}:{identity_type}:{identity_id}"}
  cloudformation:
    type: AWS::EMR::StudioSessionMapping
    settings:
      - ignore: [IdentityId]
    code: {label: ["{_parent}_{IdentityName}"], links: {StudioId: _parent.id}}
  settings:
    - restated: [identity_id]
  code: {file: analytics, label: ["{_parent}_{identity_name}"], first: [studio_id], links: {studio_id: _parent.id}}

aws_emrserverless_application:
  list: {call: emr-serverless:ListApplications, items: applications}
  only: state != 'TERMINATED'
  id: "{id}"
  reads: [emr-serverless:GetApplication]
  arn: "{arn}"
  cloudformation:
    type: AWS::EMRServerless::Application
    name: Name
    details:
      - {as: Application, call: emr-serverless:GetApplication, with: {applicationId: "{id}"}, items: application}
    lift: [Application]
    attributes: {Arn: "{arn}"}
    settings:
      - set: {InitialCapacity: pairs(Application.initialCapacity)}
        ignore: ["*.resolvedImageDigest", "*.identityCenterApplicationArn", state, stateDetails]
        defaults: {Architecture: X86_64, AutoStopConfiguration.IdleTimeoutMinutes: 15, jobLevelCostAllocationConfiguration: {enabled: false}}
      - when: Application.monitoringConfiguration.cloudWatchLoggingConfiguration.logTypes
        set:
          MonitoringConfiguration.CloudWatchLoggingConfiguration.LogTypeMap: pairs(Application.monitoringConfiguration.cloudWatchLoggingConfiguration.logTypes)
      - {drift_only: true, defaults: {AutoStartConfiguration.Enabled: true, AutoStopConfiguration.Enabled: true}}
    code: {links: {MonitoringConfiguration.CloudWatchLoggingConfiguration.LogGroupName: aws_cloudwatch_log_group.id}}
  settings:
    - defaults:
        auto_start_configuration: {enabled: true}
        auto_stop_configuration: {enabled: true, idle_timeout_minutes: 15}
        interactive_configuration: {livy_endpoint_enabled: false, studio_enabled: false}
        job_level_cost_allocation_configuration: {enabled: false}
  code:
    file: analytics
    words: [emr, app]
    first: [name, type, release_label]
    identifiers: [id]
    subpaths: true
    links: {monitoring_configuration.cloudwatch_logging_configuration.log_group_name: aws_cloudwatch_log_group.name}

aws_emrcontainers_virtual_cluster:
  list: {call: emr-containers:ListVirtualClusters, items: virtualClusters}
  only: "!like(state, 'TERMINAT*')"
  id: "{id}"
  reads: [emr-containers:DescribeVirtualCluster]
  tags: listed
  cloudformation:
    type: AWS::EMRContainers::VirtualCluster
    name: Name
    attributes: {Arn: "{arn}"}
    settings:
      - {ignore: [failureReason, schedulerStatus, state, stateDetails], off: [SessionEnabled]}
    code: {links: {ContainerProvider.Id: aws_eks_cluster.id}}
  code: {file: analytics, words: [emr], identifiers: [id], subpaths: true, links: {container_provider.id: aws_eks_cluster.name}}
