# How a template declares a resource other than under a physical id. docs/catalogue.md explains the fields.

aws_vpc_security_group_ingress_rule:
  is_shown: true
  known_as: &rule >-
    {IpProtocol == '6' && 'tcp' || IpProtocol == '17' && 'udp' || IpProtocol == '1' && 'icmp' || IpProtocol == '58' && 'icmpv6'
    || IpProtocol == 'all' && '-1' || IpProtocol}{like(IpProtocol, ['tcp', 'TCP', 'udp', 'UDP', 'icmp*', 'ICMP*', '6', '17', '1', '58'])
    && join('', [' ', to_string(FromPort || '-1'), '-', to_string(ToPort || '-1')]) || ''}
    {CidrIpv4 || CidrIp || CidrIpv6 || PrefixListId || SourcePrefixListId || DestinationPrefixListId || ReferencedGroupInfo.GroupId
    || SourceSecurityGroupId || DestinationSecurityGroupId || _any} in {GroupId || GroupName && _each == `null` && _any || _id}
  forms:
    - {type: AWS::EC2::SecurityGroup, each: SecurityGroupIngress, id: *rule, takes_over: true}
    - {type: AWS::EC2::SecurityGroupIngress, id: *rule}
aws_vpc_security_group_egress_rule:
  is_shown: true
  known_as: *rule
  forms:
    - {type: AWS::EC2::SecurityGroup, each: SecurityGroupEgress, id: *rule, takes_over: true}
    - {type: AWS::EC2::SecurityGroupEgress, id: *rule}
    - {type: AWS::EC2::SecurityGroup, each: "['0.0.0.0/0', '::/0']", id: "-1 {_each} in {_id}", default: true}

aws_iam_role_policy:
  forms:
    - {type: AWS::IAM::Role, each: Policies, id: &own_policy "{_id}:{PolicyName}", takes_over: true}
    - {type: AWS::IAM::Policy, each: Roles, id: &shared_policy "{_each}:{PolicyName}"}
    - {type: AWS::IAM::RolePolicy, id: "{RoleName}:{PolicyName}"}
aws_iam_user_policy:
  forms:
    - {type: AWS::IAM::User, each: Policies, id: *own_policy, takes_over: true}
    - {type: AWS::IAM::Policy, each: Users, id: *shared_policy}
    - {type: AWS::IAM::UserPolicy, id: "{UserName}:{PolicyName}"}
aws_iam_group_policy:
  forms:
    - {type: AWS::IAM::Group, each: Policies, id: *own_policy, takes_over: true}
    - {type: AWS::IAM::Policy, each: Groups, id: *shared_policy}
    - {type: AWS::IAM::GroupPolicy, id: "{GroupName}:{PolicyName}"}
aws_iam_role_policy_attachment:
  forms:
    - {type: AWS::IAM::Role, each: ManagedPolicyArns, id: &own_attachment "{_id}/{_each}", takes_over: true}
    - {type: AWS::IAM::ManagedPolicy, each: Roles, id: &shared_attachment "{_each}/{_id}"}
aws_iam_user_policy_attachment:
  forms:
    - {type: AWS::IAM::User, each: ManagedPolicyArns, id: *own_attachment, takes_over: true}
    - {type: AWS::IAM::ManagedPolicy, each: Users, id: *shared_attachment}
aws_iam_group_policy_attachment:
  forms:
    - {type: AWS::IAM::Group, each: ManagedPolicyArns, id: *own_attachment, takes_over: true}
    - {type: AWS::IAM::ManagedPolicy, each: Groups, id: *shared_attachment}
aws_iam_user_group_membership:
  forms:
    - {type: AWS::IAM::UserToGroupAddition, each: Users, id: "{_each}/{_any}", all: true}

aws_s3_bucket_acl:
  # Which of the fixed ACLs is live shows in whether it lets everyone in.
  known_as: "{_parent.Name} {like(Grants[].Grantee.URI, '*/global/*') && 'public' || 'private'}"
  forms:
    - {type: AWS::S3::Bucket, each: AccessControl, id: "{_id} {like(_each, ['Public*', 'Authenticated*']) && 'public' || 'private'}", all: true}
aws_s3_bucket_policy:
  forms: [{type: AWS::S3::BucketPolicy, id: "{Bucket}"}]
aws_s3_bucket_notification:
  forms: [{type: "Custom::S3BucketNotifications", id: "{BucketName}", all: true}]
aws_sqs_queue_policy:
  # A queue's URL has several forms.
  known_as: "{split(_parent._value, '/')[-1]}"
  forms:
    - {type: AWS::SQS::QueuePolicy, each: Queues, id: "{split(_each, '/')[-1]}"}
aws_sns_topic_policy:
  forms: [{type: AWS::SNS::TopicPolicy, each: Topics, id: "{_each}"}]
aws_sns_topic_subscription:
  # AWS hides a password in an address.
  known_as: "{TopicArn} {Protocol} {split(Endpoint, '@')[-1]}"
  forms:
    - {type: AWS::SNS::Topic, each: Subscription, id: "{_id} {Protocol} {split(Endpoint, '@')[-1]}", all: true, takes_over: true}
aws_cloudwatch_event_target:
  forms: [{type: AWS::Events::Rule, each: Targets, id: "{_id}/{Id}", takes_over: true}]
aws_cloudwatch_event_bus_policy:
  forms:
    - {type: AWS::Events::EventBus, each: "Policy && 'set'", id: "{_id}", all: true}
    - {type: AWS::Events::EventBusPolicy, id: "{EventBusName || 'default'}", all: true}

aws_route53_record:
  # Its physical id is its name, which records of other types share.
  shares_id: true
  known_as: &record "{dns_name(Name)} {Type} {SetIdentifier || ''} in {split(_parent.Id || HostedZoneId, '/')[-1] || _any}"
  forms:
    - {type: AWS::Route53::RecordSet, id: *record}
    - {type: AWS::Route53::RecordSetGroup, each: RecordSets, id: *record}
    - type: AWS::CertificateManager::Certificate
      each: "DomainValidationOptions[?HostedZoneId]"
      id: "_{_any}.{split(DomainName, '*.')[-1]} CNAME  in {HostedZoneId}"
      all: true

aws_lambda_provisioned_concurrency_config:
  known_as: "{FunctionArn}"
  forms:
    - {type: [AWS::Lambda::Alias, AWS::Lambda::Version], each: ProvisionedConcurrencyConfig, id: "{_physical_id}", all: true}
aws_lambda_event_source_mapping:
  attached_to: {aws_lambda_function: "{split(FunctionArn, ':')[6]}"}
aws_kms_alias:
  attached_to: {aws_kms_key: "{TargetKeyId}"}
aws_flow_log:
  attached_to: {aws_vpc: "{ResourceId}", aws_subnet: "{ResourceId}"}
aws_internet_gateway_attachment:
  attached_to: {aws_vpc: "{VpcId}"}
aws_route_table_association:
  attached_to: {aws_subnet: "{SubnetId}"}
aws_network_acl_association:
  attached_to: {aws_subnet: "{SubnetId}"}

# An OpenAPI document declares the whole of an API.
aws_api_gateway_resource: &in_rest_api
  forms:
    - {type: AWS::ApiGateway::RestApi, each: "(Body || BodyS3Location || CloneFrom) && 'set'", id: "{_id}/{_any}", all: true}
aws_api_gateway_method: *in_rest_api
aws_api_gateway_model: *in_rest_api
aws_api_gateway_authorizer: *in_rest_api
aws_api_gateway_request_validator: *in_rest_api
aws_api_gateway_gateway_response: *in_rest_api
aws_api_gateway_documentation_part: *in_rest_api
aws_api_gateway_rest_api_policy:
  forms:
    - {type: AWS::ApiGateway::RestApi, each: "(Policy || Body.\"x-amazon-apigateway-policy\" || BodyS3Location) && 'set'", id: "{_id}", all: true}
aws_api_gateway_stage:
  forms: [{type: AWS::ApiGateway::Deployment, each: StageName, id: "{RestApiId}/{_each}", all: true}]
aws_apigatewayv2_route: &in_api
  forms:
    - {type: AWS::ApiGatewayV2::Api, each: "(Body || BodyS3Location) && 'set'", id: "{_id}/{_any}", all: true}
aws_apigatewayv2_integration: *in_api
aws_apigatewayv2_authorizer: *in_api

aws_autoscaling_lifecycle_hook:
  forms: [{type: AWS::AutoScaling::AutoScalingGroup, each: LifecycleHookSpecificationList, id: "{_id}/{LifecycleHookName}"}]
aws_volume_attachment:
  known_as: "{VolumeId} {InstanceId}"
  forms: [{type: AWS::EC2::Instance, each: Volumes, id: "{VolumeId} {_id}"}]
aws_network_interface_attachment:
  known_as: "{_parent.NetworkInterfaceId} {InstanceId}"
  forms: [{type: AWS::EC2::Instance, each: "NetworkInterfaces[?NetworkInterfaceId]", id: "{NetworkInterfaceId} {_id}", all: true}]
aws_vpn_gateway_route_propagation:
  forms: [{type: AWS::EC2::VPNGatewayRoutePropagation, each: RouteTableIds, id: "{_each}|{VpnGatewayId}"}]
aws_ec2_client_vpn_authorization_rule:
  forms: [{type: AWS::EC2::ClientVpnAuthorizationRule, id: "{ClientVpnEndpointId},{TargetNetworkCidr}{_any}"}]
aws_ec2_client_vpn_route:
  forms: [{type: AWS::EC2::ClientVpnRoute, id: "{ClientVpnEndpointId},{TargetVpcSubnetId || ''},{DestinationCidrBlock}"}]
aws_lb_listener_certificate:
  forms:
    - {type: AWS::ElasticLoadBalancingV2::ListenerCertificate, each: Certificates, id: "{ListenerArn}_{CertificateArn}"}
aws_ecs_cluster_capacity_providers:
  forms: [{type: AWS::ECS::Cluster, each: "CapacityProviders && 'set'", id: "{_physical_id}", all: true}]
aws_ecs_task_set:
  known_as: "{_parent._value}"
  forms: [{type: AWS::ECS::Service, each: "DeploymentController.Type != 'EXTERNAL' && 'set'", id: "{_physical_id}", all: true}]
aws_emr_instance_group:
  forms: [{type: AWS::EMR::Cluster, each: "Instances.TaskInstanceGroups && 'set'", id: "{_id}/{_any}", all: true}]
aws_emr_instance_fleet:
  forms: [{type: AWS::EMR::Cluster, each: "Instances.TaskInstanceFleets && 'set'", id: "{_id}/{_any}", all: true}]
aws_db_proxy_default_target_group:
  forms: [{type: AWS::RDS::DBProxy, id: "{_id}", default: true}]
aws_secretsmanager_secret_version:
  forms: [{type: AWS::SecretsManager::Secret, each: "(SecretString || GenerateSecretString != `null`) && 'set'", id: "{_id}|{_any}", all: true}]
aws_securityhub_standards_subscription:
  forms: [{type: AWS::SecurityHub::Hub, each: "EnableDefaultStandards != 'false' && 'set'", id: "{_any}", all: true}]
