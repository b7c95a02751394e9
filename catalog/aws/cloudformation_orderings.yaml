# The orderings that no reference implies, for `unclick check`. Types lack their `AWS::`.
#
# One of the `subjects` must wait for those of the `needs` that have a value in common with it.
#   by        Routes to that value: dotted paths, joined by ` > ` where one leads to another resource. Without it, any.
#   mentions  The value is each resource that the route's end mentions. The route `*` is the whole resource.
#   within    The value stands at `{}` in one of these globs.
#   if        Only if one of these routes has one of its values, which may be globs. `unless` is the reverse.
#   wait      For `all` of them, for `any` one, or `never`.
#   cycle     What to do if the other refers back to the subject. Without this, such a pair is in order.
#   error     What AWS says, from its guide or from users' reports.

- id: service-needs-listener
  severity: error
  because: ECS refuses a target group that no listener uses yet.
  error: The target group does not have an associated load balancer.
  wait: any
  subjects:
    - {type: ECS::Service, by: LoadBalancers.TargetGroupArn}
  needs: &forwarders
    - type: ElasticLoadBalancingV2::Listener
      by: [DefaultActions.TargetGroupArn, DefaultActions.ForwardConfig.TargetGroups.TargetGroupArn]
    - type: ElasticLoadBalancingV2::ListenerRule
      by: [Actions.TargetGroupArn, Actions.ForwardConfig.TargetGroups.TargetGroupArn]

- id: route-needs-gateway
  severity: error
  because: A route can use only a gateway that is attached.
  error: route table and network gateway belong to different networks
  wait: any
  subjects:
    - {type: EC2::Route, by: GatewayId}
  needs:
    - {type: EC2::VPCGatewayAttachment, by: [InternetGatewayId, VpnGatewayId]}

- id: address-needs-gateway
  severity: error
  because: An address can be associated only in a VPC that has an internet gateway.
  error: Network is not attached to any internet gateway
  subjects:
    - {type: EC2::EIP, by: [InstanceId > SubnetId > VpcId, InstanceId > NetworkInterfaces.SubnetId > VpcId]}
    - type: EC2::EIPAssociation
      by: [InstanceId > SubnetId > VpcId, InstanceId > NetworkInterfaces.SubnetId > VpcId, NetworkInterfaceId > SubnetId > VpcId]
  needs: &internet_gateway
    - {type: EC2::VPCGatewayAttachment, by: VpcId, if: {InternetGatewayId: "*"}}

- id: nat-needs-gateway
  severity: error
  because: A public NAT gateway needs the VPC's internet gateway.
  error: Network has no Internet gateway attached
  subjects:
    - {type: EC2::NatGateway, by: [SubnetId > VpcId, VpcId], unless: {ConnectivityType: private}}
  needs: *internet_gateway

- id: balancer-needs-gateway
  severity: error
  because: An internet-facing load balancer needs the VPC's internet gateway.
  error: VPC has no internet gateway
  subjects:
    - type: ElasticLoadBalancingV2::LoadBalancer
      by: [Subnets > VpcId, SubnetMappings.SubnetId > VpcId]
      unless: {Scheme: internal, Type: gateway}
    - {type: ElasticLoadBalancing::LoadBalancer, by: Subnets > VpcId, unless: {Scheme: internal}}
  needs: *internet_gateway

- id: database-needs-gateway
  severity: error
  because: A public database needs the VPC's internet gateway.
  error: Cannot create a publicly accessible DBInstance
  subjects:
    - type: RDS::DBInstance
      by: [DBSubnetGroupName > SubnetIds > VpcId, DBClusterIdentifier > DBSubnetGroupName > SubnetIds > VpcId]
      if: {PubliclyAccessible: "true"}
  needs: *internet_gateway

- id: instance-needs-gateway
  severity: warning
  because: A public address needs the VPC's internet gateway, and keeps it from being detached when the stack is deleted.
  subjects:
    - type: EC2::Instance
      by: [SubnetId > VpcId, NetworkInterfaces.SubnetId > VpcId]
      if:
        NetworkInterfaces.AssociatePublicIpAddress: "true"
        NetworkInterfaces.SubnetId > MapPublicIpOnLaunch: "true"
        SubnetId > MapPublicIpOnLaunch: "true"
      unless: {NetworkInterfaces.AssociatePublicIpAddress: "false"}
    - type: AutoScaling::AutoScalingGroup
      by: VPCZoneIdentifier > VpcId
      if:
        LaunchConfigurationName > AssociatePublicIpAddress: "true"
        LaunchTemplate.LaunchTemplateId > LaunchTemplateData.NetworkInterfaces.AssociatePublicIpAddress: "true"
        VPCZoneIdentifier > MapPublicIpOnLaunch: "true"
      unless:
        LaunchConfigurationName > AssociatePublicIpAddress: "false"
        LaunchTemplate.LaunchTemplateId > LaunchTemplateData.NetworkInterfaces.AssociatePublicIpAddress: "false"
  needs: *internet_gateway

- id: propagation-needs-gateway
  severity: error
  because: Only a gateway that is attached propagates routes.
  subjects:
    - {type: EC2::VPNGatewayRoutePropagation, by: VpnGatewayId}
  needs:
    - {type: EC2::VPCGatewayAttachment, by: VpnGatewayId}

- id: route-needs-transit-attachment
  severity: error
  because: A route can use a transit gateway only once its VPC is attached to that.
  wait: any
  subjects:
    - {type: EC2::Route, by: RouteTableId > VpcId, if: {TransitGatewayId: "*"}}
  needs:
    - {type: EC2::TransitGatewayAttachment, by: VpcId}
    - {type: EC2::TransitGatewayVpcAttachment, by: VpcId}

- id: route-needs-target-network
  severity: error
  because: A Client VPN route can use only a subnet that is associated with its endpoint.
  wait: any
  subjects:
    - {type: EC2::ClientVpnRoute, by: TargetVpcSubnetId}
  needs:
    - {type: EC2::ClientVpnTargetNetworkAssociation, by: SubnetId}

- id: service-needs-instances
  severity: warning
  because: A service on EC2 cannot start its tasks before its cluster has instances.
  wait: any
  subjects:
    - {type: ECS::Service, by: Cluster, unless: {LaunchType: [FARGATE, EXTERNAL], CapacityProviderStrategy.CapacityProvider: FARGATE*}}
  needs:
    - {type: EC2::Instance, by: "*", mentions: true}
    - type: AutoScaling::AutoScalingGroup
      by:
        - LaunchConfigurationName > *
        - LaunchTemplate.LaunchTemplateId > *
        - MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.LaunchTemplateId > *
      mentions: true

- id: user-needs-role-policy
  severity: warning
  because: It uses its role's permissions when it is made, and when it is deleted.
  subjects:
    - {type: ECS::Service, by: [Role, TaskDefinition > ExecutionRoleArn, TaskDefinition > TaskRoleArn]}
    - {type: CodeDeploy::DeploymentGroup, by: ServiceRoleArn}
    - {type: CodePipeline::Pipeline, by: RoleArn}
  needs: &role_policies
    - {type: IAM::Policy, by: Roles}
    - {type: IAM::ManagedPolicy, by: Roles}
    - {type: IAM::RolePolicy, by: RoleName}

- id: mapping-needs-role-policy
  severity: error
  because: Lambda checks that the function's role may read the event source.
  error: The provided execution role does not have permissions to call ReceiveMessage on SQS
  subjects:
    - {type: Lambda::EventSourceMapping, by: [FunctionName > Role, FunctionName > FunctionName > Role]}
  needs: *role_policies

- id: function-needs-role-policy
  severity: error
  because: Lambda checks that the role of a function in a VPC may make network interfaces.
  error: The provided execution role does not have permissions to call CreateNetworkInterface on EC2
  subjects:
    - type: Lambda::Function
      by: Role
      if: {VpcConfig: "*"}
      # The role has that permission by itself.
      unless: {Role > ManagedPolicyArns: "*VPCAccessExecutionRole", Role > Policies.PolicyDocument.Statement.Action: "ec2:CreateNetworkInterface"}
  needs: *role_policies

- id: function-needs-mount-targets
  severity: error
  because: Lambda refuses a file system until all its mount targets are available.
  error: mount targets were created in all availability zones, but not all are in the available life cycle state
  subjects:
    - {type: Lambda::Function, by: FileSystemConfigs.Arn > FileSystemId}
  needs:
    - {type: EFS::MountTarget, by: FileSystemId}

- id: notification-needs-permission
  severity: error
  because: S3 checks that it may deliver to each destination.
  error: Unable to validate the following destination configurations
  wait: any
  cycle: give the bucket a name, and build its ARN from that there
  subjects:
    - type: S3::Bucket
      by:
        - NotificationConfiguration.LambdaConfigurations.Function
        - NotificationConfiguration.QueueConfigurations.Queue
        - NotificationConfiguration.TopicConfigurations.Topic
  needs:
    - {type: Lambda::Permission, by: FunctionName, if: {Principal: s3.*}}
    - {type: SQS::QueuePolicy, by: Queues}
    - {type: SQS::QueueInlinePolicy, by: Queue}
    - {type: SNS::TopicPolicy, by: Topics}
    - {type: SNS::TopicInlinePolicy, by: TopicArn}

- id: filter-needs-permission
  severity: error
  because: CloudWatch Logs checks that it may invoke the function.
  error: Could not execute the lambda function
  wait: any
  subjects:
    - {type: Logs::SubscriptionFilter, by: DestinationArn}
  needs:
    - {type: Lambda::Permission, by: FunctionName, if: {Principal: logs.*}}

- id: target-needs-permission
  severity: error
  because: The load balancer checks that it may invoke the function.
  error: elasticloadbalancing principal does not have permission to invoke the function
  wait: any
  cycle: give the target group a name, and let SourceArn end in `targetgroup/NAME/*`
  subjects:
    - {type: ElasticLoadBalancingV2::TargetGroup, by: Targets.Id}
  needs:
    - {type: Lambda::Permission, by: FunctionName, if: {Principal: elasticloadbalancing.*}}

- id: balancer-needs-bucket-policy
  severity: error
  because: The load balancer checks that it may write its logs.
  error: Access Denied for bucket
  subjects:
    - {type: ElasticLoadBalancingV2::LoadBalancer, by: LoadBalancerAttributes.Value}
    - {type: ElasticLoadBalancing::LoadBalancer, by: AccessLoggingPolicy.S3BucketName, if: {AccessLoggingPolicy.Enabled: "true"}}
  needs: &bucket_policy
    - {type: S3::BucketPolicy, by: Bucket}

- id: trail-needs-bucket-policy
  severity: error
  because: CloudTrail checks that it may write its logs.
  error: Incorrect S3 bucket policy is detected for bucket
  cycle: give the trail a name, and build its ARN from that there
  subjects:
    - {type: CloudTrail::Trail, by: S3BucketName}
  needs: *bucket_policy

- id: deployment-needs-methods
  severity: error
  because: A deployment holds only the methods that exist when it is made.
  error: The REST API doesn't contain any methods
  subjects:
    - {type: ApiGateway::Deployment, by: RestApiId}
  needs:
    - {type: ApiGateway::Method, by: RestApiId}

- id: stage-needs-account
  severity: error
  because: A stage can log only once the account has a role for that.
  error: CloudWatch Logs role ARN must be set in account settings to enable logging
  wait: any
  subjects:
    - {type: ApiGateway::Stage, if: {AccessLogSetting.DestinationArn: "*", MethodSettings.LoggingLevel: [ERROR, INFO]}}
    - type: ApiGateway::Deployment
      if:
        StageDescription.AccessLogSetting.DestinationArn: "*"
        StageDescription.LoggingLevel: [ERROR, INFO]
        StageDescription.MethodSettings.LoggingLevel: [ERROR, INFO]
  needs:
    - {type: ApiGateway::Account}

- id: target-needs-resource
  severity: error
  because: What is scaled must exist, and a literal id does not say so.
  subjects:
    - {type: ApplicationAutoScaling::ScalableTarget, by: ResourceId}
  needs:
    - {type: DynamoDB::Table, by: TableName, within: ["table/{}", "table/{}/index/*"]}
    - {type: ECS::Service, by: ServiceName, within: "service/*/{}"}
    - {type: RDS::DBCluster, by: DBClusterIdentifier, within: "cluster:{}"}
    - {type: Lambda::Function, by: FunctionName, within: "function:{}:*"}

- id: policy-needs-scalable-target
  severity: error
  because: A policy needs its scalable target, and a literal id does not say so.
  error: No scalable target registered
  wait: any
  subjects:
    - {type: ApplicationAutoScaling::ScalingPolicy, by: ResourceId}
  needs:
    - {type: ApplicationAutoScaling::ScalableTarget, by: ResourceId}

- id: policy-needs-listener
  severity: error
  because: Requests can be counted only for a target group that a listener uses.
  wait: any
  subjects:
    - type: ApplicationAutoScaling::ScalingPolicy
      by: TargetTrackingScalingPolicyConfiguration.PredefinedMetricSpecification.ResourceLabel
      mentions: true
    - {type: AutoScaling::ScalingPolicy, by: TargetTrackingConfiguration.PredefinedMetricSpecification.ResourceLabel, mentions: true}
  needs: *forwarders

- id: rotation-needs-attachment
  severity: error
  because: The first rotation needs the database's details, which the attachment adds to the secret.
  subjects:
    - {type: SecretsManager::RotationSchedule, by: SecretId}
  needs:
    - {type: SecretsManager::SecretTargetAttachment, by: SecretId}

- id: rule-needs-recorder
  severity: error
  because: AWS Config takes no rule before it has a recorder.
  error: You must create a configuration recorder before you can create or update a Config rule
  wait: any
  subjects:
    - {type: Config::ConfigRule}
  needs: &recorder
    - {type: Config::ConfigurationRecorder}

# The API wants the recorder first. CloudFormation's recorder, though, is not done until it has started.
- id: channel-blocks-recorder
  severity: error
  because: A recorder is complete only once it has a delivery channel, so neither would ever be.
  error: Delivery channel is not available to start configuration recorder
  wait: never
  subjects:
    - {type: Config::DeliveryChannel}
  needs: *recorder

- id: rule-needs-permission
  severity: error
  because: AWS Config checks that it may invoke the function.
  wait: any
  subjects:
    - {type: Config::ConfigRule, by: Source.SourceIdentifier}
  needs:
    - {type: Lambda::Permission, by: FunctionName, if: {Principal: config.*}}

- id: group-needs-service
  severity: error
  because: CodeDeploy checks what a deployment group names, and a literal name does not say to wait.
  subjects:
    - {type: CodeDeploy::DeploymentGroup, by: [ECSServices.ServiceName, LoadBalancerInfo.TargetGroupPairInfoList.TargetGroups.Name]}
  needs:
    - {type: ECS::Service, by: ServiceName}
    - {type: ElasticLoadBalancingV2::TargetGroup, by: Name}

- id: group-needs-listener
  severity: error
  because: CodeDeploy refuses target groups of which no listener uses one yet.
  wait: any
  subjects:
    - {type: CodeDeploy::DeploymentGroup, by: ECSServices.ServiceName > LoadBalancers.TargetGroupArn}
  needs: *forwarders
