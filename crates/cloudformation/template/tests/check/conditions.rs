//! A wait counts only under the conditions under which it exists, and is needed only where both resources do.

use crate::{findings, rules, template};

const CONDITIONS: &str = "\
Parameters:
  Mode: {Type: String, AllowedValues: [plain, secure]}
Conditions:
  Plain: !Equals [!Ref Mode, plain]
  Secure: !Equals [secure, !Ref Mode]
  NotPlain: !Not [!Condition Plain]
  Large: !Equals [!Ref Size, large]
  SecureAndLarge: !And [{Condition: Secure}, {Condition: Large}]
";
const HTTP: &str = "Http ElasticLoadBalancingV2::Listener DefaultActions: [{TargetGroupArn: !Ref Group}]";
const SERVICE: &str = "It ECS::Service LoadBalancers: [{TargetGroupArn: !Ref Group}]";

fn source(resources: &str) -> String {
    CONDITIONS.to_owned() + &template(resources)
}

#[test]
fn resources_that_never_exist_together_need_no_wait() {
    assert!(rules(&source(&format!("{HTTP}; Condition: Plain\n{SERVICE}; Condition: SecureAndLarge"))).is_empty());
    assert_eq!(rules(&source(&format!("{HTTP}; Condition: Plain\n{SERVICE}; Condition: Large"))).len(), 1);
}

#[test]
fn a_reference_in_one_branch_counts_only_there() {
    let waits_if = |condition: &str| {
        format!("{HTTP}; Condition: Secure\n{SERVICE}; Metadata: {{After: !If [{condition}, !Ref Http, '']}}")
    };
    for sufficient in ["Secure", "NotPlain"] {
        assert!(rules(&source(&waits_if(sufficient))).is_empty(), "{sufficient}");
    }
    assert_eq!(rules(&source(&waits_if("SecureAndLarge"))), ["service-needs-listener"]);
}

#[test]
fn a_value_in_one_branch_needs_its_wait_only_there() {
    let service = "It ECS::Service LoadBalancers: !If [Plain, [{TargetGroupArn: !Ref Group}], !Ref 'AWS::NoValue']";
    assert!(rules(&source(&format!("{HTTP}; Condition: Secure\n{service}"))).is_empty());
    assert_eq!(rules(&source(&format!("{HTTP}\n{service}"))).len(), 1);
}

#[test]
fn depends_on_is_added_only_for_what_is_sure_to_exist() {
    let is_mended = |listener: &str, service: &str| {
        findings(&source(&format!("{HTTP}; Condition: {listener}\n{SERVICE}; Condition: {service}")))[0].edits.is_some()
    };
    assert!(is_mended("Secure", "SecureAndLarge"));
    assert!(!is_mended("SecureAndLarge", "Secure"));
}

#[test]
fn waiting_for_a_listener_that_only_redirects_is_not_enough() {
    let found = findings(&source(&format!(
        "Http ElasticLoadBalancingV2::Listener DefaultActions: [!If [Secure, {{Type: redirect}}, {{TargetGroupArn: !Ref Group}}]]
         Https ElasticLoadBalancingV2::Listener DefaultActions: [{{TargetGroupArn: !Ref Group}}]; Condition: Secure
         {SERVICE}; DependsOn: Http"
    )));
    assert!(found[0].message.starts_with("It does not wait for Https.") && found[0].edits.is_none(), "{found:?}");
}

#[test]
fn a_parameter_counts_as_its_default() {
    let resources = template(
        "Subnet EC2::Subnet VpcId: !Ref Vpc
         Attached EC2::VPCGatewayAttachment VpcId: !Ref Vpc, InternetGatewayId: igw-1
         It ElasticLoadBalancingV2::LoadBalancer Subnets: [!Ref Subnet], Scheme: !Ref Scheme",
    );
    let count = |default: &str| rules(&format!("Parameters: {{Scheme: {{Default: {default}}}}}\n{resources}")).len();
    assert_eq!([count("internet-facing"), count("internal")], [1, 0]);
}

#[test]
fn conditions_that_are_endless_or_countless_end_in_an_answer() {
    let circle = format!(
        "Conditions: {{A: !Not [!Condition B], B: !And [!Condition A, !Condition A]}}\n{}",
        template(&format!("{HTTP}\n{SERVICE}; Condition: A"))
    );
    assert_eq!(rules(&circle), ["service-needs-listener"]);

    let conditions: Vec<String> = (0..30).map(|at| format!("  C{at}: !Equals [!Ref P{at}, a]\n")).collect();
    let listeners: Vec<String> = (0..30).map(|at| format!("L{at}{HTTP}; Condition: C{at}\n")).collect();
    let waits: Vec<String> = (0..30).map(|at| format!("!If [C{at}, !Ref L{at}Http, '']")).collect();
    let resources = template(&format!("{}{SERVICE}; Metadata: {{After: [{}]}}", listeners.concat(), waits.join(", ")));
    assert_eq!(rules(&format!("Conditions:\n{}{resources}", conditions.concat())), ["conditions"]);
}
