//! Each hidden ordering is found, mended, and not found where the template is sound.

use crate::{findings, fixed, parse, rules, template};

const NETWORK: &str = "
    Vpc EC2::VPC
    Subnet EC2::Subnet VpcId: !Ref Vpc
    Gateway EC2::InternetGateway
    Needed EC2::VPCGatewayAttachment VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway";
const ROLE: &str = "
    Role IAM::Role
    Needed IAM::Policy Roles: [!Ref Role]";
const LISTENER: &str = "
    Group ElasticLoadBalancingV2::TargetGroup
    Needed ElasticLoadBalancingV2::Listener DefaultActions: [{TargetGroupArn: !Ref Group}]";
const BUCKET: &str = "
    Bucket S3::Bucket BucketName: logs
    Needed S3::BucketPolicy Bucket: !Ref Bucket";

/// A rule, and resources among which `It` has to wait for `Needed`.
const BROKEN: &[(&str, &str, &str)] = &[
    ("service-needs-listener", LISTENER, "It ECS::Service LoadBalancers: [{TargetGroupArn: !Ref Group}]"),
    (
        "service-needs-listener",
        "Needed ElasticLoadBalancingV2::ListenerRule Actions: [{ForwardConfig: {TargetGroups: [{TargetGroupArn: !ImportValue web}]}}]",
        "It ECS::Service LoadBalancers: [{TargetGroupArn: {'Fn::ImportValue': web}}]",
    ),
    ("route-needs-gateway", NETWORK, "It EC2::Route GatewayId: !Ref Gateway"),
    ("address-needs-gateway", NETWORK, "Host EC2::Instance SubnetId: !Ref Subnet\nIt EC2::EIP InstanceId: !Ref Host"),
    (
        "address-needs-gateway",
        NETWORK,
        "Card EC2::NetworkInterface SubnetId: !Ref Subnet\nIt EC2::EIPAssociation NetworkInterfaceId: !Ref Card",
    ),
    ("nat-needs-gateway", NETWORK, "It EC2::NatGateway SubnetId: !GetAtt Subnet.SubnetId"),
    ("balancer-needs-gateway", NETWORK, "It ElasticLoadBalancingV2::LoadBalancer Subnets: [!Ref Subnet]"),
    (
        "database-needs-gateway",
        NETWORK,
        "Subnets RDS::DBSubnetGroup SubnetIds: [!Ref Subnet]\nIt RDS::DBInstance DBSubnetGroupName: !Ref Subnets, PubliclyAccessible: true",
    ),
    (
        "instance-needs-gateway",
        NETWORK,
        "It EC2::Instance NetworkInterfaces: [{SubnetId: !Ref Subnet, AssociatePublicIpAddress: 'True'}]",
    ),
    (
        "instance-needs-gateway",
        NETWORK,
        "Config AutoScaling::LaunchConfiguration AssociatePublicIpAddress: true
         It AutoScaling::AutoScalingGroup VPCZoneIdentifier: [!Ref Subnet], LaunchConfigurationName: !Ref Config",
    ),
    (
        "propagation-needs-gateway",
        "Needed EC2::VPCGatewayAttachment VpnGatewayId: vgw-1",
        "It EC2::VPNGatewayRoutePropagation VpnGatewayId: vgw-1",
    ),
    (
        "route-needs-transit-attachment",
        "Table EC2::RouteTable VpcId: !Ref Vpc\nNeeded EC2::TransitGatewayAttachment VpcId: !Ref Vpc",
        "It EC2::Route RouteTableId: !Ref Table, TransitGatewayId: !Ref Hub",
    ),
    (
        "route-needs-target-network",
        "Needed EC2::ClientVpnTargetNetworkAssociation SubnetId: !Ref A",
        "It EC2::ClientVpnRoute TargetVpcSubnetId: !Ref A",
    ),
    (
        "service-needs-instances",
        "Cluster ECS::Cluster
         Launch EC2::LaunchTemplate LaunchTemplateData: {UserData: {'Fn::Base64': !Sub 'ECS_CLUSTER=${Cluster}'}}
         Needed AutoScaling::AutoScalingGroup LaunchTemplate: {LaunchTemplateId: !Ref Launch}",
        "It ECS::Service Cluster: !Ref Cluster",
    ),
    (
        "user-needs-role-policy",
        ROLE,
        "Task ECS::TaskDefinition ExecutionRoleArn: !GetAtt Role.Arn\nIt ECS::Service TaskDefinition: !Ref Task",
    ),
    ("user-needs-role-policy", ROLE, "It CodeDeploy::DeploymentGroup ServiceRoleArn: !Sub '${Role.Arn}'"),
    (
        "mapping-needs-role-policy",
        ROLE,
        "Code Lambda::Function Role: !GetAtt [Role, Arn]\nIt Lambda::EventSourceMapping FunctionName: !Ref Code",
    ),
    ("function-needs-role-policy", ROLE, "It Lambda::Function Role: !GetAtt Role.Arn, VpcConfig: {SubnetIds: [a]}"),
    (
        "function-needs-mount-targets",
        "Point EFS::AccessPoint FileSystemId: !Ref Files\nNeeded EFS::MountTarget FileSystemId: !Ref Files",
        "It Lambda::Function FileSystemConfigs: [{Arn: !GetAtt Point.Arn}]",
    ),
    (
        "notification-needs-permission",
        "Code Lambda::Function FunctionName: resize\nNeeded Lambda::Permission FunctionName: resize, Principal: s3.amazonaws.com",
        "It S3::Bucket NotificationConfiguration: {LambdaConfigurations: [{Function: !GetAtt Code.Arn}]}",
    ),
    (
        "notification-needs-permission",
        "Queue SQS::Queue\nNeeded SQS::QueuePolicy Queues: [!Ref Queue]",
        "It S3::Bucket NotificationConfiguration: {QueueConfigurations: [{Queue: !GetAtt Queue.Arn}]}",
    ),
    (
        "filter-needs-permission",
        "Needed Lambda::Permission FunctionName: !Ref Code, Principal: !Sub 'logs.${AWS::Region}.amazonaws.com'",
        "It Logs::SubscriptionFilter DestinationArn: !GetAtt Code.Arn",
    ),
    (
        "target-needs-permission",
        "Needed Lambda::Permission FunctionName: !Ref Code, Principal: elasticloadbalancing.amazonaws.com",
        "It ElasticLoadBalancingV2::TargetGroup Targets: [{Id: !GetAtt Code.Arn}]",
    ),
    (
        "balancer-needs-bucket-policy",
        BUCKET,
        "It ElasticLoadBalancingV2::LoadBalancer LoadBalancerAttributes: [{Key: access_logs.s3.bucket, Value: logs}]",
    ),
    ("trail-needs-bucket-policy", BUCKET, "It CloudTrail::Trail S3BucketName: !Ref Bucket"),
    (
        "deployment-needs-methods",
        "Needed ApiGateway::Method RestApiId: !Ref Api",
        "It ApiGateway::Deployment RestApiId: !Ref Api",
    ),
    (
        "stage-needs-account",
        "Needed ApiGateway::Account",
        "It ApiGateway::Stage MethodSettings: [{LoggingLevel: INFO}]",
    ),
    (
        "target-needs-resource",
        "Needed DynamoDB::Table TableName: orders",
        "It ApplicationAutoScaling::ScalableTarget ResourceId: table/orders/index/by-day",
    ),
    (
        "target-needs-resource",
        "Needed ECS::Service ServiceName: !Ref Name",
        "It ApplicationAutoScaling::ScalableTarget ResourceId: !Join [/, [service, !Ref Cluster, !Ref Name]]",
    ),
    (
        "policy-needs-scalable-target",
        "Needed ApplicationAutoScaling::ScalableTarget ResourceId: table/orders",
        "It ApplicationAutoScaling::ScalingPolicy ResourceId: table/orders",
    ),
    (
        "policy-needs-listener",
        LISTENER,
        "It AutoScaling::ScalingPolicy TargetTrackingConfiguration: {PredefinedMetricSpecification: {ResourceLabel: !Sub 'a/${Group.TargetGroupFullName}'}}",
    ),
    (
        "rotation-needs-attachment",
        "Needed SecretsManager::SecretTargetAttachment SecretId: !Ref Secret",
        "It SecretsManager::RotationSchedule SecretId: !Ref Secret",
    ),
    ("rule-needs-recorder", "Needed Config::ConfigurationRecorder", "It Config::ConfigRule"),
    (
        "rule-needs-permission",
        "Needed Lambda::Permission FunctionName: !Ref Code, Principal: config.amazonaws.com",
        "It Config::ConfigRule Source: {SourceIdentifier: !GetAtt Code.Arn}",
    ),
];

const SOUND: &[(&str, &str)] = &[
    (NETWORK, "It ElasticLoadBalancingV2::LoadBalancer Subnets: [!Ref Subnet], Scheme: internal"),
    (NETWORK, "It ElasticLoadBalancingV2::LoadBalancer Subnets: [!Ref Subnet], Scheme: !Ref Unknown"),
    (NETWORK, "It EC2::NatGateway SubnetId: !Ref Subnet, ConnectivityType: private"),
    (NETWORK, "It EC2::Instance SubnetId: !Ref Subnet"),
    (NETWORK, "Other EC2::Subnet VpcId: !Ref OtherVpc\nIt EC2::NatGateway SubnetId: !Ref Other"),
    (
        NETWORK,
        "Address EC2::EIP; DependsOn: Needed\nIt EC2::NatGateway SubnetId: !Ref Subnet, AllocationId: !GetAtt Address.AllocationId",
    ),
    (NETWORK, "It EC2::Route GatewayId: !Ref Gateway; Metadata: {After: !Sub '${Needed}'}"),
    (LISTENER, "It ECS::Service LoadBalancers: [{TargetGroupArn: !Ref Another}]"),
    (
        LISTENER,
        "Rule ElasticLoadBalancingV2::ListenerRule Actions: [{TargetGroupArn: !Ref Group}]
         It ECS::Service LoadBalancers: [{TargetGroupArn: !Ref Group}]; DependsOn: [Rule]",
    ),
    (ROLE, "It Lambda::Function Role: !GetAtt Role.Arn"),
    ("Later IAM::Policy Roles: [!Ref Role], PolicyDocument: {Resource: !Ref It}", "It ECS::Service Role: !Ref Role"),
    (
        "Needed Lambda::Permission FunctionName: !Ref Code, Principal: sns.amazonaws.com",
        "It Logs::SubscriptionFilter DestinationArn: !GetAtt Code.Arn",
    ),
    ("Needed ApiGateway::Account", "It ApiGateway::Stage MethodSettings: [{LoggingLevel: 'OFF'}]"),
    ("Needed DynamoDB::Table TableName: order", "It ApplicationAutoScaling::ScalableTarget ResourceId: table/orders"),
    ("Recorder Config::ConfigurationRecorder", "It Config::DeliveryChannel"),
];

#[test]
fn each_missing_wait_is_found_and_mended_in_yaml_and_json() {
    for (rule, others, subject) in BROKEN {
        let yaml = template(&format!("{others}\n{subject}"));
        let json = serde_json::to_string_pretty(&parse(&yaml).root().json()).unwrap();
        for source in [yaml, json] {
            assert_eq!(rules(&source), [*rule], "{source}");
            let mended = fixed(&source);
            assert_eq!(parse(&mended).root().json()["Resources"]["It"]["DependsOn"], "Needed", "{mended}");
            assert_eq!((rules(&mended), mended.lines().count()), (vec![], source.lines().count() + 1), "{mended}");
        }
    }
}

#[test]
fn sound_templates_have_no_findings() {
    for (others, subject) in SOUND {
        assert_eq!(rules(&template(&format!("{others}\n{subject}"))), [""; 0], "{subject}");
    }
}

#[test]
fn a_deployment_waits_for_every_method() {
    let source = template(
        "Get ApiGateway::Method RestApiId: !Ref Api
         Put ApiGateway::Method RestApiId: !Ref Api
         It ApiGateway::Deployment RestApiId: !Ref Api; DependsOn: Get # the first",
    );
    assert_eq!(fixed(&source), source.replace("DependsOn: Get #", "DependsOn: [Get, Put] #"));
}

#[test]
fn one_fix_that_mends_two_findings_is_made_once() {
    let source = template(&format!(
        "{NETWORK}\nIt EC2::Route GatewayId: !Ref Gateway\nNat EC2::NatGateway SubnetId: !Ref Subnet; DependsOn: It"
    ));
    assert_eq!(rules(&source).len(), 2);
    assert_eq!((fixed(&source).matches("Needed").count(), rules(&fixed(&source))), (2, vec![]));
}

#[test]
fn a_wait_that_would_be_a_cycle_gets_advice_and_no_edit() {
    let found = findings(&template(
        "Allow Lambda::Permission FunctionName: !Ref Code, Principal: s3.amazonaws.com, SourceArn: !GetAtt It.Arn
         It S3::Bucket NotificationConfiguration: {LambdaConfigurations: [{Function: !GetAtt Code.Arn}]}",
    ));
    assert!(found[0].edits.is_none() && found[0].fix.as_ref().unwrap().contains("give the bucket a name"), "{found:?}");
}

#[test]
fn a_delivery_channel_must_not_wait_for_its_recorder() {
    let source = template("Recorder Config::ConfigurationRecorder\nIt Config::DeliveryChannel; DependsOn: Recorder");
    assert_eq!(rules(&source), ["channel-blocks-recorder"]);
}

#[test]
fn transforms_are_named_and_what_they_touch_is_not_judged() {
    let resources =
        template(&format!("{NETWORK}\nIt EC2::Route GatewayId: !Ref Gateway; Fn::Transform: {{Name: AddWaits}}"));
    let found = findings(&format!(
        "Transform: AWS::Serverless-2016-10-31\n{resources}  Fn::ForEach::Queues: [Name, [A], {{}}]\n"
    ));
    let named: Vec<&str> =
        found.iter().map(|finding| finding.message.split(" is not expanded").next().unwrap()).collect();
    assert_eq!(named, ["the transform AWS::Serverless-2016-10-31", "the transform AddWaits", "Fn::ForEach::Queues"]);
}
