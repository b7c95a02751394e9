//! A deleted resource goes, and what named it is mended.

use serde_json::Value as Json;

use crate::{Case, results, values};

const DEAD: &str = "  # Takes what failed three times.\n  Dead:\n    Type: AWS::SQS::Queue\n\n";
const REDRIVE: &str = "      RedrivePolicy:\n        deadLetterTargetArn: !GetAtt Dead.Arn\n";
const OUTPUTS: &str = "\nOutputs:\n  DeadUrl:\n    Value: !Ref Dead\n    Export: {Name: dead}\n";

fn case() -> Case {
    let jobs =
        "  Jobs:\n    Type: AWS::SQS::Queue\n    DependsOn: [Dead, Logs]\n    Properties:\n      DelaySeconds: 1\n";
    Case::new(&format!(
        "Resources:\n  # --- Queues ---\n{DEAD}{jobs}{REDRIVE}\n  Logs:\n    Type: AWS::Logs::LogGroup\n{OUTPUTS}"
    ))
    .delete("Dead")
}

#[test]
fn its_users_get_what_is_live_in_place_of_their_references() {
    let gone = [(DEAD, "\n"), ("[Dead, Logs]", "[Logs]"), (OUTPUTS, "")];
    let synced = case().set("Jobs/RedrivePolicy", Json::Null).gives(&[&gone[..], &[(REDRIVE, "")]].concat());
    assert_eq!(results(&synced), ["Dead deleted Written", "Jobs RedrivePolicy Written"]);
    case().gives(&[&gone[..], &[("!GetAtt Dead.Arn", "arn:Dead")]].concat());
}

#[test]
fn what_was_deleted_with_it_goes_too_and_an_id_that_is_still_live_is_spelt_out() {
    let (jobs, policy) = (
        "  Jobs:\n    Type: AWS::SQS::Queue\n",
        "  Policy:\n    Type: AWS::SQS::QueuePolicy\n    Properties: {Queues: [!Ref Jobs]}\n",
    );
    let alarm = "  Alarm:\n    Type: AWS::CloudWatch::Alarm\n    DependsOn: Policy\n    Properties: {AlarmDescription: !Sub 'Of ${Jobs}'}\n";
    Case::new(&format!("Resources:\n{jobs}{policy}{alarm}")).delete("Jobs").delete("Policy").gives(&[
        (jobs, ""),
        (policy, ""),
        ("    DependsOn: Policy\n", ""),
        ("!Sub 'Of ${Jobs}'", "Of id-Jobs"),
    ]);
}

#[test]
fn it_stays_whole_if_it_was_edited_is_newly_used_or_is_imported() {
    case().edit("Queue\n\n", "Queue\n    Properties: {DelaySeconds: 9}\n\n").leaves("Dead deleted Conflict");
    case()
        .edit("LogGroup\n", "LogGroup\n  New: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Dead}}\n")
        .leaves("Dead deleted Conflict");
    let mut imported = case();
    imported.importers = values(&[("DeadUrl", "alarms")]);
    let (change, line) = imported.leaves("Dead deleted NotEditable");
    assert!(change.reason.unwrap().contains("alarms imports") && line == "DeadUrl:");
    let mut unread = case();
    unread.resources.remove("Jobs");
    assert!(unread.leaves("Dead deleted NotEditable").1.contains("!GetAtt Dead.Arn"));
}

#[test]
fn the_last_resource_and_one_that_is_not_wanted_stay() {
    Case::new("Resources:\n  Jobs: {Type: AWS::SQS::Queue}\n").delete("Jobs").leaves("Jobs deleted Unproven");
    let mut case = case();
    case.only = Some("Jobs");
    assert!(case.gives(&[]).changes.is_empty());
}
