version: 2
service: codedeploy
file: deployment

aws_codedeploy_app:
  list: ListApplications
  managed: {id: "{name || split(id, ':')[-1]}"}
  cloudformation:
    type: AWS::CodeDeploy::Application
    noun: CodeDeployApplication
    details:
      - GetApplication
      - {call: ListTagsForResource, with: {ResourceArn: "arn:{_partition}:codedeploy:{_region}:{_account}:application:{_value}"}}
    omit: [applicationId]
    off: [linkedToGitHub]

aws_codedeploy_deployment_group:
  parent: aws_codedeploy_app
  list: {call: ListDeploymentGroups, with: {applicationName: "{_parent._value}"}}
  details:
    as: Group
    call: GetDeploymentGroup
    with: {applicationName: "{_parent._value}"}
  id: "{_parent._value}:{_value}"
  marks: {blue_green_group: "Group.loadBalancerInfo.targetGroupPairInfoList[].targetGroups[].name"}
  managed: {id: "{app_name}:{deployment_group_name}"}
  cloudformation:
    details:
      call: ListTagsForResource
      with: {ResourceArn: "arn:{_partition}:codedeploy:{_region}:{_account}:deploymentgroup:{_parent._value}/{_value}"}
    lift: [Group]
    ref: "{_value}"
    set:
      AutoScalingGroups: "Group.autoScalingGroups[].name"
      Ec2TagSet.Ec2TagSetList: "Group.ec2TagSet.ec2TagSetList[*].{Ec2TagGroup: @}"
      OnPremisesTagSet.OnPremisesTagSetList: "Group.onPremisesTagSet.onPremisesTagSetList[*].{OnPremisesTagGroup: @}"
    omit: [computePlatform, deploymentGroupId, deploymentQueue, last*Deployment, targetRevision]
    off: [AlarmConfiguration.*, TerminationHookEnabled, BlueGreenDeploymentConfiguration.DeploymentReadyOption.WaitTimeInMinutes]
    defaults: {AutoRollbackConfiguration: {enabled: false}, OutdatedInstancesStrategy: UPDATE}
    cases:
      only_for: drift
      defaults:
        DeploymentConfigName: CodeDeployDefault.OneAtATime
        DeploymentStyle: {DeploymentOption: WITHOUT_TRAFFIC_CONTROL, DeploymentType: IN_PLACE}
    code:
      first: [ApplicationName]
      links:
        ApplicationName: _parent.id
        AlarmConfiguration.Alarms.Name: aws_cloudwatch_metric_alarm.id
        AutoScalingGroups: aws_autoscaling_group.id
        DeploymentConfigName: aws_codedeploy_deployment_config.id
        ECSServices.ClusterName: aws_ecs_cluster.id
        ECSServices.ServiceName: aws_ecs_service.Name
        LoadBalancerInfo.ElbInfoList.Name: aws_elb.id
        LoadBalancerInfo.TargetGroupInfoList.Name: aws_lb_target_group.TargetGroupName
        LoadBalancerInfo.TargetGroupPairInfoList.TargetGroups.Name: aws_lb_target_group.TargetGroupName
  keep: [blue_green_deployment_config.deployment_ready_option.action_on_timeout]
  cases:
    when: "Group.blueGreenDeploymentConfiguration.greenFleetProvisioningOption.action == 'COPY_AUTO_SCALING_GROUP'"
    moved: {arguments: [autoscaling_groups], because: CodeDeploy replaces the group at each deployment.}
  code:
    label: ["{deployment_group_name}"]
    first: [app_name, deployment_group_name]
    links:
      app_name: _parent.name
      alarm_configuration.alarms: aws_cloudwatch_metric_alarm.alarm_name
      autoscaling_groups: aws_autoscaling_group.name
      deployment_config_name: aws_codedeploy_deployment_config.deployment_config_name
      ecs_service.cluster_name: aws_ecs_cluster.name
      ecs_service.service_name: aws_ecs_service.name
      load_balancer_info.elb_info.name: aws_elb.name
      load_balancer_info.target_group_info.name: aws_lb_target_group.name
      load_balancer_info.target_group_pair_info.target_group.name: aws_lb_target_group.name
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: CodeDeploy checks its role's permissions.

aws_codedeploy_deployment_config:
  list: ListDeploymentConfigs
  only: "!like(_value, 'CodeDeployDefault.*')"
  cloudformation:
    details: GetDeploymentConfig
    omit: [deploymentConfigId]
  code: {label: ["{deployment_config_name}"], first: [deployment_config_name]}
