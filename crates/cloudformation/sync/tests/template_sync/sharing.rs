//! What other stacks have of a shared template never changes.

use serde_json::{Value as Json, json};

use crate::{Case, queue, values};

const STAGE: &str = "Parameters:\n  Stage:\n    Type: String\nConditions:\n  IsLive: !Equals [!Ref Stage, live]\n";
const FLAG: &str = "    Type: String\n    AllowedValues: [\"true\", \"false\"]\n";

fn shared(source: &str) -> Case {
    Case::deployed_with(source, &[("Stage", "live")], &[])
        .with_file(&[("Stage", "live")])
        .shared_with("test", &[("Stage", "test")])
}

#[test]
fn a_literal_becomes_a_parameter_with_the_old_value_as_its_default() {
    let synced = shared(&queue(STAGE, "VisibilityTimeout: 60  # seconds")).set("Jobs/VisibilityTimeout", 90).gives(&[
        ("60", "!Ref JobsVisibilityTimeout"),
        ("Conditions", "  JobsVisibilityTimeout:\n    Type: Number\n    Default: 60\nConditions"),
    ]);
    assert_eq!(synced.code.values, Some(values(&[("Stage", "live"), ("JobsVisibilityTimeout", "90")])));
}

#[test]
fn a_default_stays_and_the_file_gets_the_value() {
    let source = queue(
        &STAGE.replace("Conditions", "  Wait: {Type: Number, Default: 60}\nConditions"),
        "DelaySeconds: !Ref Wait",
    );
    assert_eq!(shared(&source).set("Jobs/DelaySeconds", 5).gives(&[]).code.values.unwrap()["Wait"], "5");
}

#[test]
fn what_only_this_stack_uses_is_edited_in_place() {
    shared(&queue(STAGE, "DelaySeconds: !If [IsLive, 61, 10]")).set("Jobs/DelaySeconds", 5).gives(&[("61", "5")]);
    let source = queue(STAGE, "DelaySeconds: 61").replace("Queue\n", "Queue\n    Condition: IsLive\n");
    shared(&source).set("Jobs/DelaySeconds", 5).gives(&[("61", "5")]);
    let mapped = queue(
        &format!("{STAGE}Mappings:\n  M: {{live: {{A: 61}}, test: {{A: 1}}}}\n"),
        "DelaySeconds: !FindInMap [M, !Ref Stage, A]",
    );
    shared(&mapped).set("Jobs/DelaySeconds", 5).gives(&[("61", "5")]);
    let synced = shared(&mapped).shared_with("eu", &[("Stage", "live")]).set("Jobs/DelaySeconds", 5).sync();
    assert!(
        synced
            .code
            .template
            .source()
            .contains("!If [HasJobsDelaySeconds, !Ref JobsDelaySeconds, !FindInMap [M, !Ref Stage, A]]")
    );
}

#[test]
fn an_element_is_added_or_left_out_under_a_flag() {
    let case =
        shared(&queue(STAGE, "Tags:\n  - Key: Team  # who is paged\n    Value: web\n  - Key: Tier\n    Value: a"));
    case.clone().set("Jobs/Tags/2", json!({"Key": "Cost", "Value": "x"})).gives(&[
        ("Conditions", &format!("  AddJobsCost:\n{FLAG}    Default: \"false\"\nConditions")),
        ("Resources", "  AddsJobsCost: !Equals [!Ref AddJobsCost, \"true\"]\nResources"),
        ("Value: a\n", "Value: a\n        - !If\n          - AddsJobsCost\n          - Key: Cost\n            Value: x\n          - !Ref AWS::NoValue\n"),
    ]);
    let synced = case.set("Jobs/Tags/0", Json::Null).sync();
    assert!(
        synced.code.template.source().contains("        # who is paged\n        - !If\n          - OmitsJobsTeam\n")
    );
    assert_eq!(synced.code.values.unwrap()["OmitJobsTeam"], "true");
}

#[test]
fn a_deleted_resource_is_switched_off_for_this_stack() {
    let source = queue(STAGE, "RedrivePolicy: {deadLetterTargetArn: !GetAtt Dead.Arn}")
        .replace("Queue\n", "Queue\n    DependsOn: Dead\n")
        + "  Dead:\n    Type: AWS::SQS::Queue\nOutputs:\n  Url:\n    Value: !Ref Dead\n";
    let synced = shared(&source).delete("Dead").gives(&[
        ("Conditions", &format!("  CreateDead:\n{FLAG}    Default: \"true\"\nConditions")),
        ("Resources", "  CreatesDead: !Equals [!Ref CreateDead, \"true\"]\nResources"),
        (
            "    DependsOn: Dead\n",
            "    Metadata:\n      WaitsFor:\n        - !If [CreatesDead, !Ref Dead, !Ref AWS::NoValue]\n",
        ),
        ("!GetAtt Dead.Arn", "!If [CreatesDead, !GetAtt Dead.Arn, \"arn:Dead\"]"),
        ("Queue\nOutputs", "Queue\n    Condition: CreatesDead\nOutputs"),
        ("Value: !Ref Dead\n", "Value: !Ref Dead\n    Condition: CreatesDead\n"),
    ]);
    assert_eq!(synced.code.values.unwrap()["CreateDead"], "false");
}

#[test]
fn a_deleted_resource_keeps_its_own_condition_or_has_its_flag_turned_over() {
    let sections = STAGE.replace(
        "Conditions:\n",
        "  Bastion: {Type: String, Default: 'true'}\nConditions:\n  Wanted: !Equals [!Ref Bastion, 'true']\n",
    );
    let source = queue(&sections, "DelaySeconds: 1") + "  Host: {Type: AWS::EC2::Instance, Condition: Wanted}\n";
    assert_eq!(shared(&source).delete("Host").gives(&[]).code.values.unwrap()["Bastion"], "false");
    let synced = shared(&(source + "  Key: {Type: AWS::EC2::KeyPair, Condition: Wanted}\n")).delete("Host").sync();
    let text = synced.code.template.source();
    assert!(text.contains("WantedAndCreatesHost: !And [!Condition Wanted, !Condition CreatesHost]"), "{text}");
    assert!(text.contains("Instance, Condition: WantedAndCreatesHost}"), "{text}");
}
