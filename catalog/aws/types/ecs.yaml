version: 2
service: ecs
file: containers

aws_ecs_cluster:
  list: ListClusters
  id: "{split(_value, '/')[-1]}"
  arn: "{_value}"
  skip: {when: "like(_value, ['*/AWSBatch-*', '*_Batch_*'])", because: AWS Batch made it}
  managed: {id: "{name}"}
  cloudformation:
    details:
      - {call: DescribeClusters, with: {clusters: ["{_value}"], include: [CONFIGURATIONS, SETTINGS, TAGS]}, items: "clusters[0]"}
    ref: null
    attributes: [Arn]
    rename: {settings: ClusterSettings}
    omit: [attachments, "*Count", CapacityProviders, DefaultCapacityProviderStrategy, statistics]
    off: [Configuration.ExecuteCommandConfiguration.LogConfiguration.*EncryptionEnabled]
    pairs: {containerInsights: disabled}
    cases: {only_for: drift, defaults: {Configuration.ExecuteCommandConfiguration.Logging: DEFAULT}}
  defaults: {setting: {name: containerInsights, value: disabled}}
  code:
    words: [ecs]
    lookup: {with: {cluster_name: name}, gives: [arn]}
    outputs: [name]

aws_ecs_cluster_capacity_providers:
  part_of: aws_ecs_cluster
  list: {call: DescribeClusters, with: {clusters: ["{_parent._value}"]}, items: clusters}
  only: capacityProviders
  id: "{clusterName}"
  tags: parents
  managed: {id: "{split(id, '/')[-1]}"}
  cloudformation:
    type: AWS::ECS::ClusterCapacityProviderAssociations
    noun: CapacityProviders
    # The rest is the cluster's.
    takes: [capacityProviders, defaultCapacityProviderStrategy]
    set: {Cluster: clusterName, DefaultCapacityProviderStrategy: "defaultCapacityProviderStrategy || `[]`"}
    off: [DefaultCapacityProviderStrategy.Base]
    code:
      first: [Cluster]
      links:
        Cluster: _parent.id
        CapacityProviders: aws_ecs_capacity_provider.id
        DefaultCapacityProviderStrategy.CapacityProvider: aws_ecs_capacity_provider.id
  code:
    first: [cluster_name]
    links:
      cluster_name: _parent.name
      capacity_providers: aws_ecs_capacity_provider.name
      default_capacity_provider_strategy.capacity_provider: aws_ecs_capacity_provider.name

aws_ecs_service:
  parent: aws_ecs_cluster
  list: {call: ListServices, with: {cluster: "{_parent._value}"}}
  details:
    - {as: Service, call: DescribeServices, with: {cluster: "{_parent._value}", services: ["{_value}"]}, items: "services[0]"}
  id: "{split(_parent._value, '/')[-1]}/{split(_value, '/')[-1]}"
  arn: "{_value}"
  brings: {aws_appautoscaling_target: behind, aws_codedeploy_deployment_group: behind}
  skip: {when: "Service && Service.status != 'ACTIVE'", because: it is being deleted}
  marks:
    used_revision: "[Service.taskDefinition, split(Service.taskDefinition, '/')[-1]]"
    ecs_targets: "Service.loadBalancers[].[targetGroupArn, loadBalancerName, advancedConfiguration.alternateTargetGroupArn][]"
    blue_green_group: >-
      map(&split(@, '/')[1], Service.loadBalancers[?advancedConfiguration].[targetGroupArn, advancedConfiguration.alternateTargetGroupArn][] || `[]`)
  managed: {id: "{split(cluster, '/')[-1]}/{name}"}
  cloudformation:
    details:
      - ListTagsForResource
      - {as: _Deployment, items: "pick(Service.deployments, 'status', 'PRIMARY')"}
    lift: [Service]
    attributes: {Name: "{Service.serviceName}"}
    rename: {placementStrategy: PlacementStrategies, roleArn: Role}
    set:
      Cluster: "split(_parent._value, '/')[-1]"
      ServiceConnectConfiguration: _Deployment.serviceConnectConfiguration
      VolumeConfigurations: _Deployment.volumeConfigurations
      VpcLatticeConfigurations: _Deployment.vpcLatticeConfigurations
    omit: [clusterArn, createdBy, currentService*, deployments, events, pendingCount, platformFamily, runningCount, taskSets]
    # Left out, an update would not turn it on.
    keep: [AvailabilityZoneRebalancing]
    off: [CapacityProviderStrategy.Base, EnableECSManagedTags, EnableExecuteCommand, HealthCheckGracePeriodSeconds]
    defaults:
      DeploymentConfiguration.Alarms: {enable: false}
      DeploymentConfiguration.BakeTimeInMinutes: 0
      DeploymentConfiguration.DeploymentCircuitBreaker: {enable: false}
      DeploymentConfiguration.Strategy: ROLLING
      DeploymentController: {type: ECS}
      NetworkConfiguration.AwsvpcConfiguration.AssignPublicIp: DISABLED
      PropagateTags: NONE
      resourceManagementType: CUSTOMER
      SchedulingStrategy: REPLICA
    cases:
      - {when: "like(Service.roleArn, ['*aws-service-role/*', 'AWSServiceRoleFor*'])", omit: [Role]}
      - {when: Service.schedulingStrategy == 'DAEMON', omit: [DesiredCount]}
      - when: Service.schedulingStrategy != 'DAEMON'
        defaults: {DeploymentConfiguration.MaximumPercent: 200, DeploymentConfiguration.MinimumHealthyPercent: 100}
      - when: "has(_marks.scaled, join('/', ['service', split(_parent._value, '/')[-1], split(_value, '/')[-1]]))"
        omit: [DesiredCount]
        note: "DesiredCount, now {Service.desiredCount}, is left out, so that an update does not undo Auto Scaling"
      - when: Service.deploymentController.type == 'CODE_DEPLOY'
        note: CodeDeploy changes TaskDefinition and LoadBalancers at each deployment, which will show as drift
      - only_for: drift
        # Its default depends on when the service was made, and on how it deploys.
        omit: [AvailabilityZoneRebalancing]
        defaults: {DesiredCount: 1, LaunchType: EC2, PlatformVersion: 1.4.0}
      - only_for: drift
        when: Service.schedulingStrategy == 'DAEMON'
        defaults: {DeploymentConfiguration.MaximumPercent: 100, DeploymentConfiguration.MinimumHealthyPercent: 0}
    code:
      links:
        Cluster: _parent.id
        CapacityProviderStrategy.CapacityProvider: aws_ecs_capacity_provider.id
        DeploymentConfiguration.Alarms.AlarmNames: aws_cloudwatch_metric_alarm.id
        LoadBalancers.LoadBalancerName: aws_elb.id
  keep: [desired_count]
  defaults:
    deployment_configuration.bake_time_in_minutes: "0"
    deployment_configuration.strategy: ROLLING
    deployment_controller: {type: ECS}
    platform_version: LATEST
    propagate_tags: NONE
  cases:
    - {when: "like(_state.iam_role, ['*aws-service-role/*', 'AWSServiceRoleFor*'])", omit: [iam_role]}
    - {when: Service.schedulingStrategy == 'DAEMON', omit: [desired_count]}
    - when: Service.deploymentController.type == 'CODE_DEPLOY'
      moved: {arguments: [task_definition, load_balancer], because: CodeDeploy changes these at each deployment.}
    - when: "has(_marks.deployed_service, join('/', [split(_parent._value, '/')[-1], split(_value, '/')[-1]]))"
      moved: {arguments: [task_definition], because: CodePipeline changes this at each deployment.}
    - when: "has(_marks.scaled, join('/', ['service', split(_parent._value, '/')[-1], split(_value, '/')[-1]]))"
      moved: {arguments: [desired_count], because: Auto Scaling changes this.}
  code:
    words: [svc]
    first: [name, cluster, task_definition, desired_count, launch_type]
    links:
      task_definition: "{aws_ecs_task_definition.family}:{aws_ecs_task_definition.revision}"
      capacity_provider_strategy.capacity_provider: aws_ecs_capacity_provider.name
      load_balancer.elb_name: aws_elb.name
    waits:
      - for: [aws_lb_listener, aws_lb_listener_rule]
        via: [aws_lb_target_group]
        because: ECS refuses a target group that no listener uses yet.
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_ecs_task_definition, aws_iam_role]
        because: Its tasks need their roles' permissions to start.
      - {for: aws_ecs_cluster_capacity_providers, via: [aws_ecs_cluster], because: The cluster needs its capacity providers first.}

aws_ecs_task_definition:
  list: {call: ListTaskDefinitions, with: {status: ACTIVE}}
  arn: "{_value}"
  known_as: "split(split(_value, '/')[-1], ':')[0]"
  # Every deployment registers a revision. Those that matter are the newest of each family, and those in use.
  marks: {revision: "split(_value, '/')[-1]"}
  skip:
    when: "!has(_marks.used_revision, [_value, split(_value, '/')[-1]]) && is_superseded(_marks.revision, split(_value, '/')[-1])"
    because: an older revision that no service uses
  managed: {id: "{arn}"}
  cloudformation:
    name: Family
    details: {as: Reply, call: DescribeTaskDefinition, with: {include: [TAGS]}}
    lift: [Reply, taskDefinition]
    rename: {proxyConfiguration.properties: proxyConfiguration.ProxyConfigurationProperties}
    omit: [compatibilities, registeredBy, requiresAttributes, revision]
    off: [ContainerDefinitions.Cpu, ContainerDefinitions.PortMappings.HostPort, EnableFaultInjection]
    defaults: {ContainerDefinitions.PortMappings.Protocol: tcp}
    code:
      links:
        ContainerDefinitions.LogConfiguration.Options.awslogs-group: aws_cloudwatch_log_group.id
        ContainerDefinitions.Environment.*bucket*: aws_s3_bucket.id
        ContainerDefinitions.Environment.*table*: aws_dynamodb_table.id
        ContainerDefinitions.Environment.*queue*: aws_sqs_queue.QueueName
  encoding: {container_definitions: sparse_json}
  defaults: {enable_fault_injection: false}
  code:
    label: ["{family}"]
    words: [task, td]
    first: [family, requires_compatibilities, network_mode, cpu, memory]
    identifiers: [arn_without_revision]
    revision: {of: family, number: revision, kept: [skip_destroy, track_latest]}
    links:
      container_definitions.logConfiguration.options.awslogs-group: aws_cloudwatch_log_group.name
      container_definitions.environment.*bucket*: aws_s3_bucket.bucket
      container_definitions.environment.*table*: aws_dynamodb_table.name
      container_definitions.environment.*queue*: aws_sqs_queue.name

aws_ecs_capacity_provider:
  list: {call: DescribeCapacityProviders, items: "capacityProviders[?autoScalingGroupProvider]"}
  id: "{capacityProviderArn}"
  tags: read
  cloudformation:
    details: ListTagsForResource
    # A group's ARN holds a random part, which no attribute of a new group would match.
    set: {AutoScalingGroupProvider.AutoScalingGroupArn: "split(autoScalingGroupProvider.autoScalingGroupArn, ':autoScalingGroupName/')[-1]"}
    rename: {cluster: ClusterName}
    omit: [type]
    defaults: {"**.StorageConfiguration.volumeType": gp3}
    cases:
      only_for: drift
      defaults:
        AutoScalingGroupProvider.ManagedDraining: ENABLED
        AutoScalingGroupProvider.ManagedScaling.InstanceWarmupPeriod: 300
        AutoScalingGroupProvider.ManagedScaling.MaximumScalingStepSize: 10000
        AutoScalingGroupProvider.ManagedScaling.MinimumScalingStepSize: 1
        AutoScalingGroupProvider.ManagedScaling.Status: DISABLED
        AutoScalingGroupProvider.ManagedScaling.TargetCapacity: 100
        AutoScalingGroupProvider.ManagedTerminationProtection: DISABLED
    code: {links: {ClusterName: aws_ecs_cluster.id, AutoScalingGroupProvider.AutoScalingGroupArn: aws_autoscaling_group.id}}

aws_ecs_task_set:
  part_of: aws_ecs_service
  # ECS and CodeDeploy make and delete those of other services at each deployment.
  list: {when: _parent.Service.deploymentController.type == 'EXTERNAL', items: _parent.Service.taskSets}
  id: "{id},{_parent._value},{_parent._parent._value}"
  tags: read
  skip: {when: status == 'DRAINING', because: it is being deleted}
  marks: {used_revision: "[taskDefinition, split(taskDefinition, '/')[-1]]", ecs_targets: "loadBalancers[].[targetGroupArn, loadBalancerName][]"}
  cloudformation:
    details: {as: tags, call: ListTagsForResource, with: {resourceArn: "{taskSetArn}"}}
    ref: "{_parent._parent._value}|{_parent._value}|{id}"
    identity: {Id: "{id}"}
    set: {Cluster: _parent._parent._value, Service: _parent._value}
    omit: [clusterArn, "*Count", fargateEphemeralStorage, platformFamily, serviceArn, startedBy, taskSetArn]
    defaults: {NetworkConfiguration.AwsVpcConfiguration.AssignPublicIp: DISABLED, PlatformVersion: LATEST}
    code: {first: [Cluster, Service], links: {}}
  defaults: {platform_version: LATEST}
  code:
    label: ["{_parent}_{external_id}", "{_parent}"]
    first: [cluster, service, task_definition]
    links: {capacity_provider_strategy.capacity_provider: aws_ecs_capacity_provider.name, load_balancer.load_balancer_name: aws_elb.name}

aws_ecs_account_setting_default:
  list: {call: ListAccountSettings, with: {effectiveSettings: true}}
  # The values that no account starts with.
  only: >-
    like(principalArn, '*:root') && type != 'aws_managed' && like(join('=', [name, value]), ['awsvpcTrunking=enabled',
    'containerInsights=en*', 'defaultLogDriverMode=blocking', 'dualStackIPv6=disabled', 'fargateEventWindows=enabled',
    'fargateFIPSMode=enabled', 'fargateTaskRetirementWaitPeriod=0', 'fargateTaskRetirementWaitPeriod=14'])
  managed: {id: "{name}"}
  cloudformation: {cannot_write: CloudFormation has no type for ECS's account settings}
