aws_codedeploy_app:
  list: {call: codedeploy:ListApplications, items: applications}
  id: "{_value}"
  cloudformation: {type: AWS::CodeDeploy::Application}
  code: {file: deployment}

aws_codedeploy_deployment_group:
  parent: aws_codedeploy_app
  list: {call: codedeploy:ListDeploymentGroups, with: {applicationName: "{_parent._value}"}, items: deploymentGroups}
  details:
    - as: Group
      call: codedeploy:GetDeploymentGroup
      with: {applicationName: "{_parent._value}", deploymentGroupName: "{_value}"}
      items: deploymentGroupInfo
  id: "{_parent._value}:{_value}"
  marks: {blue_green_group: "Group.loadBalancerInfo.targetGroupPairInfoList[].targetGroups[].name"}
  cloudformation: {type: AWS::CodeDeploy::DeploymentGroup, physical_ids: ["{_value}"]}
  settings:
    - keep: [blue_green_deployment_config.deployment_ready_option.action_on_timeout]
    - when: "Group.blueGreenDeploymentConfiguration.greenFleetProvisioningOption.action == 'COPY_AUTO_SCALING_GROUP'"
      moved: {arguments: [autoscaling_groups], because: CodeDeploy replaces the group at each deployment.}
  code:
    file: deployment
    label: ["{deployment_group_name}"]
    first: [app_name, deployment_group_name]
    links:
      app_name: _parent.name
      alarm_configuration.alarms: aws_cloudwatch_metric_alarm.alarm_name
      autoscaling_groups: aws_autoscaling_group.name
      ecs_service.cluster_name: aws_ecs_cluster.name
      ecs_service.service_name: aws_ecs_service.name
      load_balancer_info.elb_info.name: aws_elb.name
      load_balancer_info.target_group_info.name: aws_lb_target_group.name
      load_balancer_info.target_group_pair_info.target_group.name: aws_lb_target_group.name
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: CodeDeploy checks its role's permissions.
