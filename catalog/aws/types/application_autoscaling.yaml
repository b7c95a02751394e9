version: 2
service: application-autoscaling
file: scaling

aws_appautoscaling_target:
  list:
    call: DescribeScalableTargets
    each: [ecs, dynamodb, rds, lambda, appstream, cassandra, comprehend, custom-resource, ec2, elasticache, kafka, neptune, sagemaker]
    with: {ServiceNamespace: "{_each}"}
    disabled: ["ValidationException: *amespace*"]
  id: "{ServiceNamespace}/{ResourceId}/{ScalableDimension}"
  marks: {scaled: "[ResourceId, join(' ', [ResourceId, ScalableDimension]), join('/', split(ResourceId, '/')[:3])]"}
  managed: {id: "{service_namespace}/{resource_id}/{scalable_dimension}"}
  cloudformation:
    type: AWS::ApplicationAutoScaling::ScalableTarget
    details: {when: ScalableTargetARN, call: ListTagsForResource, with: {ResourceARN: "{ScalableTargetARN}"}}
    ref: "{ResourceId}|{ScalableDimension}|{ServiceNamespace}"
    omit: [PredictedCapacity, ScalableTargetARN]
    off: [SuspendedState.*]
    cases: {when: "like(RoleARN, '*/aws-service-role/*')", omit: [RoleARN]}
    code:
      links:
        ResourceId:
          - "service/{aws_ecs_cluster.id}/{aws_ecs_service.Name}"
          - "table/{aws_dynamodb_table.id}"
          - "table/{aws_dynamodb_table.id}/index/{*}"
          - "cluster:{aws_rds_cluster.id}"
          - "function:{aws_lambda_function.id}:{*}"
          - "replication-group/{aws_elasticache_replication_group.id}"
  defaults: {suspended_state: {dynamic_scaling_in_suspended: false, dynamic_scaling_out_suspended: false, scheduled_scaling_suspended: false}}
  cases:
    - {when: "like(RoleARN, '*/aws-service-role/*')", omit: [role_arn]}
    - when: has(_marks.scheduled_target, ResourceId)
      moved: {arguments: [min_capacity, max_capacity], because: A scheduled action changes these.}
  code:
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
  part_of: aws_appautoscaling_target
  list: {call: DescribeScalingPolicies, with: &of_target {ServiceNamespace: "{_parent.ServiceNamespace}", ResourceId: "{_parent.ResourceId}", ScalableDimension: "{_parent.ScalableDimension}"}}
  id: "{ServiceNamespace}/{ResourceId}/{ScalableDimension}/{PolicyName}"
  identity: {service_namespace: "{ServiceNamespace}", resource_id: "{ResourceId}", scalable_dimension: "{ScalableDimension}", name: "{PolicyName}"}
  managed: {id: "{service_namespace}/{resource_id}/{scalable_dimension}/{name}"}
  cloudformation:
    name: PolicyName
    identity: {Arn: "{PolicyARN}", ScalableDimension: "{ScalableDimension}"}
    set: {ScalingTargetId: "join('|', [ResourceId, ScalableDimension, ServiceNamespace])"}
    omit: [Alarms, ResourceId, ScalableDimension, ServiceNamespace]
    off: [TargetTrackingScalingPolicyConfiguration.DisableScaleIn]
    cases: {only_for: drift, defaults: {StepScalingPolicyConfiguration.MetricAggregationType: Average}}
    code: {links: {ScalingTargetId: _parent.id}}
  keep: [policy_type]
  code: &on_target
    first: [name, policy_type, service_namespace, resource_id, scalable_dimension]
    links: {resource_id: _parent.resource_id, scalable_dimension: _parent.scalable_dimension, service_namespace: _parent.service_namespace}

aws_appautoscaling_scheduled_action:
  part_of: aws_appautoscaling_target
  list: {call: DescribeScheduledActions, with: *of_target}
  id: "{ServiceNamespace}/{ResourceId}/{ScheduledActionName}"
  marks: {scheduled_target: ResourceId}
  managed: {id: "{service_namespace}/{resource_id}/{name}"}
  cloudformation:
    in_parent: ScheduledActions
    omit: [ScheduledActions.ResourceId, ScheduledActions.ScalableDimension, ScheduledActions.ScheduledActionARN, ScheduledActions.ServiceNamespace]
  code: *on_target
