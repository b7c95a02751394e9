//! A deployment group for ECS, whole and with each part spoilt.

use crate::{findings, fixed, rules};

const WHOLE: &str = "\
Resources:
  Application:
    Type: AWS::CodeDeploy::Application
    Properties: {ComputePlatform: ECS}
  Blue: {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {Name: blue}}
  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties: {DefaultActions: [{TargetGroupArn: !Ref Blue}]}
  Service:
    Type: AWS::ECS::Service
    DependsOn: Listener
    Properties:
      ServiceName: web
      DeploymentController: {Type: CODE_DEPLOY}
      LoadBalancers: [{TargetGroupArn: !Ref Blue}]
  Group:
    Type: AWS::CodeDeploy::DeploymentGroup
    Properties:
      ApplicationName: !Ref Application
      ECSServices: [{ClusterName: main, ServiceName: !GetAtt Service.Name}]
      LoadBalancerInfo:
        TargetGroupPairInfoList:
          - TargetGroups:
              - Name: !GetAtt Blue.TargetGroupName
              - Name: green
            ProdTrafficRoute: {ListenerArns: [!Ref Listener]}
";
const STYLE: &str = "      DeploymentStyle:
        DeploymentType: BLUE_GREEN
        DeploymentOption: WITH_TRAFFIC_CONTROL
";
const CONFIGURATION: &str = "      BlueGreenDeploymentConfiguration:
        DeploymentReadyOption:
          ActionOnTimeout: CONTINUE_DEPLOYMENT
        TerminateBlueInstancesOnDeploymentSuccess:
          Action: TERMINATE
          TerminationWaitTimeInMinutes: 60
";

fn whole() -> String {
    [WHOLE, STYLE, CONFIGURATION].concat()
}

fn spoilt(sound: &str, wrong: &str) -> String {
    assert_eq!(whole().matches(sound).count(), 1, "{sound}");
    whole().replace(sound, wrong)
}

#[test]
fn a_whole_group_and_one_for_instances_pass() {
    assert!(rules(&whole()).is_empty());
    assert!(
        rules("Resources: {Group: {Type: 'AWS::CodeDeploy::DeploymentGroup', Properties: {ApplicationName: web}}}")
            .is_empty()
    );
}

#[test]
fn each_fault_is_named_with_the_error_that_aws_gives() {
    let faults = [
        ("TargetGroupPairInfoList:", "TargetGroupInfoList:", "the form for instances", Some("cannot be specified")),
        ("LoadBalancerInfo:", "Other:", "has no LoadBalancerInfo", Some("loadBalancerInfo must be specified")),
        (
            CONFIGURATION,
            "",
            "has no BlueGreenDeploymentConfiguration",
            Some("blueGreenDeploymentConfiguration must be"),
        ),
        ("DeploymentReadyOption:", "Other:", "lacks DeploymentReadyOption", None),
        ("              - Name: green\n", "", "exactly two target groups", None),
        ("ProdTrafficRoute", "TestTrafficRoute", "no production listener", None),
        ("BLUE_GREEN", "IN_PLACE", "is not blue/green", None),
        ("ECSServices", "Other", "names no service", None),
        ("{ComputePlatform: ECS}", "{}", "another platform", None),
        ("{Type: CODE_DEPLOY}", "{Type: ECS}", "not deployed by CodeDeploy", None),
        ("!GetAtt Blue.TargetGroupName", "!Ref Blue", "the ARN of Blue as a name", None),
        ("!GetAtt Service.Name", "web", "does not wait for Service", None),
    ];
    for (sound, wrong, message, error) in faults {
        let found = findings(&spoilt(sound, wrong));
        assert!(found.len() == 1 && found[0].message.contains(message), "{wrong}: {found:?}");
        assert!(error.is_none_or(|error| found[0].aws_error.unwrap().contains(error)), "{found:?}");
    }
}

#[test]
fn what_takes_no_decision_is_mended() {
    for source in
        [WHOLE.to_owned(), spoilt("BLUE_GREEN", "IN_PLACE"), spoilt("!GetAtt Blue.TargetGroupName", "!Ref Blue")]
    {
        assert_eq!(fixed(&source), whole());
    }
}

#[test]
fn a_group_waits_for_the_listener_of_its_service() {
    let source = spoilt("    DependsOn: Listener\n", "").replace("!Ref Listener", "!ImportValue listener");
    assert_eq!(rules(&source), ["service-needs-listener", "group-needs-listener"]);
    assert_eq!(fixed(&source).matches("DependsOn").count(), 1);
}
