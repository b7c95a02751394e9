aws_appautoscaling_target:
  list:
    call: application-autoscaling:DescribeScalableTargets
    each: [ecs, dynamodb, rds, lambda, appstream, cassandra, comprehend, custom-resource, ec2, elasticache, kafka, neptune, sagemaker]
    with: {ServiceNamespace: "{_each}"}
    items: ScalableTargets
    disabled: ["ValidationException: *amespace*"]
  id: "{ServiceNamespace}/{ResourceId}/{ScalableDimension}"
  reads: [application-autoscaling:DescribeScalableTargets, application-autoscaling:ListTagsForResource]
  marks: {scaled: "[ResourceId, join(' ', [ResourceId, ScalableDimension]), join('/', split(ResourceId, '/')[:3])]"}
  managed: {id: "{service_namespace}/{resource_id}/{scalable_dimension}"}
  cloudformation:
    type: AWS::ApplicationAutoScaling::ScalableTarget
    details:
      - {as: Tags, if: ScalableTargetARN, call: application-autoscaling:ListTagsForResource, with: {ResourceARN: "{ScalableTargetARN}"}, items: Tags}
    ref: "{ResourceId}|{ScalableDimension}|{ServiceNamespace}"
    settings:
      - {ignore: [PredictedCapacity, ScalableTargetARN], off: [SuspendedState.*]}
      - {when: "like(RoleARN, '*/aws-service-role/*')", ignore: [RoleARN]}
    code:
      links:
        ResourceId:
          - "service/{aws_ecs_cluster.id}/{aws_ecs_service.Name}"
          - "table/{aws_dynamodb_table.id}"
          - "table/{aws_dynamodb_table.id}/index/{*}"
          - "cluster:{aws_rds_cluster.id}"
          - "function:{aws_lambda_function.id}:{*}"
          - "replication-group/{aws_elasticache_replication_group.id}"
  settings:
    - defaults: {suspended_state: {dynamic_scaling_in_suspended: false, dynamic_scaling_out_suspended: false, scheduled_scaling_suspended: false}}
    - {when: "like(RoleARN, '*/aws-service-role/*')", assigned: [role_arn]}
    - when: has(_marks.scheduled_target, ResourceId)
      moved: {arguments: [min_capacity, max_capacity], because: A scheduled action changes these.}
  code:
    file: scaling
    label: ["{resource_id}"]
    first: [service_namespace, resource_id, scalable_dimension, min_capacity, max_capacity]
    links:
      resource_id:
        - "service/{aws_ecs_cluster.name}/{aws_ecs_service.name}"
        - "table/{aws_dynamodb_table.name}"
        - "table/{aws_dynamodb_table.name}/index/{*}"
        - "cluster:{aws_rds_cluster.cluster_identifier}"
        - "function:{aws_lambda_function.function_name}:{*}"
        - "replication-group/{aws_elasticache_replication_group.replication_group_id}"

aws_appautoscaling_policy:
  parent: aws_appautoscaling_target
  part: true
  list:
    call: application-autoscaling:DescribeScalingPolicies
    with: &of_target
      ServiceNamespace: "{_parent.ServiceNamespace}"
      ResourceId: "{_parent.ResourceId}"
      ScalableDimension: "{_parent.ScalableDimension}"
    items: ScalingPolicies
  id: "{ServiceNamespace}/{ResourceId}/{ScalableDimension}/{PolicyName}"
  identity: {service_namespace: "{ServiceNamespace}", resource_id: "{ResourceId}", scalable_dimension: "{ScalableDimension}", name: "{PolicyName}"}
  reads: [application-autoscaling:DescribeScalingPolicies]
  managed: {id: "{service_namespace}/{resource_id}/{scalable_dimension}/{name}"}
  cloudformation:
    type: AWS::ApplicationAutoScaling::ScalingPolicy
    name: PolicyName
    ref: "{PolicyARN}"
    identifier: {Arn: "{PolicyARN}", ScalableDimension: "{ScalableDimension}"}
    settings:
      - set: {ScalingTargetId: "join('|', [ResourceId, ScalableDimension, ServiceNamespace])"}
        ignore: [Alarms, ResourceId, ScalableDimension, ServiceNamespace]
        off: [TargetTrackingScalingPolicyConfiguration.DisableScaleIn]
      - {drift_only: true, defaults: {StepScalingPolicyConfiguration.MetricAggregationType: Average}}
    code: {links: {ScalingTargetId: _parent.id}}
  settings:
    - keep: [policy_type]
  code: &on_target
    file: scaling
    first: [name, policy_type, service_namespace, resource_id, scalable_dimension]
    links: {resource_id: _parent.resource_id, scalable_dimension: _parent.scalable_dimension, service_namespace: _parent.service_namespace}

aws_appautoscaling_scheduled_action:
  parent: aws_appautoscaling_target
  part: true
  list: {call: application-autoscaling:DescribeScheduledActions, with: *of_target, items: ScheduledActions}
  id: "{ServiceNamespace}/{ResourceId}/{ScheduledActionName}"
  reads: [application-autoscaling:DescribeScheduledActions]
  marks: {scheduled_target: ResourceId}
  managed: {id: "{service_namespace}/{resource_id}/{name}"}
  cloudformation:
    type: AWS::ApplicationAutoScaling::ScalableTarget
    inline: true
    under: ScheduledActions
    settings:
      - ignore: [ScheduledActions.ResourceId, ScheduledActions.ScalableDimension, ScheduledActions.ScheduledActionARN, ScheduledActions.ServiceNamespace]
  code: *on_target
