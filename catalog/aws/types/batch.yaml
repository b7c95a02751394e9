version: 2
service: batch
file: compute

aws_batch_compute_environment:
  list: DescribeComputeEnvironments
  id: "{computeEnvironmentName}"
  known_as: ecsClusterArn
  skip: &deleted
    - {when: "like(status, 'DELET*')", because: it is deleted}
  cloudformation:
    omit: [ComputeResources.DesiredvCpus, containerOrchestrationType, ecsClusterArn, uuid]
    defaults: {State: ENABLED}
    cases:
      - {when: &linked_role "like(serviceRole, '*/aws-service-role/*')", omit: [ServiceRole]}
      - {when: "like(computeResources.type, 'FARGATE*')", omit: [ComputeResources.MinvCpus]}
      - {only_for: drift, omit: [ComputeResources.Ec2Configuration.ImageType], off: [ComputeResources.MinvCpus]}
    code:
      links:
        ComputeResources.Ec2KeyPair: aws_key_pair.id
        ComputeResources.InstanceRole: aws_iam_instance_profile.id
        ComputeResources.PlacementGroup: aws_placement_group.id
  # Batch moves it as jobs come and go.
  omit: [compute_resources.desired_vcpus]
  cases:
    - {when: *linked_role, omit: [service_role]}
    # Batch also takes these by name, and then answers so. The provider takes only an ARN.
    - when: "computeResources.instanceRole && !like(computeResources.instanceRole, 'arn:*')"
      supply: {compute_resources.instance_role: "arn:{_partition}:iam::{_account}:instance-profile/{computeResources.instanceRole}"}
      moved: {arguments: [compute_resources.0.instance_role], because: &by_name "Batch has this as a name, and the provider takes only an ARN."}
    - when: "computeResources.spotIamFleetRole && !like(computeResources.spotIamFleetRole, 'arn:*')"
      supply: {compute_resources.spot_iam_fleet_role: "arn:{_partition}:iam::{_account}:role/{computeResources.spotIamFleetRole}"}
      moved: {arguments: [compute_resources.0.spot_iam_fleet_role], because: *by_name}
    - when: "serviceRole && !like(serviceRole, 'arn:*')"
      supply: {service_role: "arn:{_partition}:iam::{_account}:role/{serviceRole}"}
      moved: {arguments: [service_role], because: *by_name}
    - when: is_pinned(_marks.launch_template, _state.compute_resources[0].launch_template[0].[launch_template_id || launch_template_name, version])
      note: "it uses version {_state.compute_resources[0].launch_template[0].version || '$Default'} of its launch template, and the code holds only the latest"
      comment:
        compute_resources: "This is pinned to version {_state.compute_resources[0].launch_template[0].version || '$Default'} of the template, whose code is the latest version."
  code:
    words: [ce, env]
    identifiers: {ecs_cluster_arn: provided}
    links:
      compute_resources.ec2_key_pair: aws_key_pair.key_name
      compute_resources.launch_template.launch_template_name: aws_launch_template.name
      compute_resources.placement_group: aws_placement_group.name
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: Batch needs the role's permissions to make it, and to delete it.

aws_batch_job_queue:
  list: DescribeJobQueues
  skip: *deleted
  cloudformation:
    defaults: {State: ENABLED}
    cases: {when: "!serviceEnvironmentOrder", omit: [JobQueueType]}
  cases: {when: serviceEnvironmentOrder, note: the provider cannot express its service environments}
  code: {words: [jq]}

aws_batch_scheduling_policy:
  list: ListSchedulingPolicies
  cloudformation:
    details: {call: DescribeSchedulingPolicies, items: "schedulingPolicies[0]"}
    off: [FairsharePolicy.ComputeReservation, FairsharePolicy.ShareDecaySeconds]

aws_batch_job_definition:
  list: {call: DescribeJobDefinitions, with: {status: ACTIVE}}
  id: "{jobDefinitionArn}"
  known_as: jobDefinitionName
  marks: {job_revision: "split(jobDefinitionArn, '/')[-1]"}
  skip:
    when: >-
      !has(_marks.used_revision, [jobDefinitionArn, split(jobDefinitionArn, '/')[-1]])
      && is_superseded(_marks.job_revision, split(jobDefinitionArn, '/')[-1])
    because: an older revision that no rule uses
  cloudformation:
    ref: null
    identity: {JobDefinitionName: "{jobDefinitionName}"}
    known_as: ["{jobDefinitionArn}", "{jobDefinitionName}"]
    omit: [containerOrchestrationType, revision]
    off: [PropagateTags]
    defaults: {PlatformCapabilities: [EC2]}
    cases:
      # A job on several nodes cannot run on Fargate, and only such a job has an instance type.
      - omit: [containerProperties.instanceType, NodeProperties.**.fargatePlatformConfiguration, NodeProperties.**.platformVersion]
        defaults: {NodeProperties.**.networkConfiguration: {assignPublicIp: DISABLED}, NodeProperties.**.networkMode: host}
      - only_for: drift
        defaults:
          ContainerProperties.FargatePlatformConfiguration.PlatformVersion: LATEST
          ContainerProperties.NetworkConfiguration.AssignPublicIp: DISABLED
          RetryStrategy.Attempts: 1
    code:
      links:
        ContainerProperties.LogConfiguration.Options.awslogs-group: aws_cloudwatch_log_group.id
        ContainerProperties.Environment.*bucket*: aws_s3_bucket.id
        ContainerProperties.Environment.*table*: aws_dynamodb_table.id
  encoding: {container_properties: sparse_json, ecs_properties: sparse_json, node_properties: sparse_json}
  code:
    words: [jd]
    first: [name, type, platform_capabilities]
    identifiers: [arn_prefix]
    links:
      container_properties.logConfiguration.options.awslogs-group: aws_cloudwatch_log_group.name
      container_properties.environment.*bucket*: aws_s3_bucket.bucket
      container_properties.environment.*table*: aws_dynamodb_table.name
