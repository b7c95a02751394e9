//! Code that is ahead of the cloud is never undone.

use serde_json::json;
use unclick_template::Document;

use crate::{Case, queue, results};

fn case() -> Case {
    Case::new(&queue("", "VisibilityTimeout: 60\nTags:\n  - {Key: Team, Value: web}\n  - {Key: Tier, Value: a}"))
}

#[test]
fn an_edit_that_is_not_deployed_stays() {
    case().edit("60", "120").leaves("Jobs VisibilityTimeout CodeAhead");
    case().edit("      VisibilityTimeout: 60\n", "").leaves("Jobs VisibilityTimeout CodeAhead");
    case().edit("60\n", "60\n      DelaySeconds: 5\n").leaves("Jobs DelaySeconds CodeAhead");
    case().edit("        - {Key: Team, Value: web}\n", "").leaves("Jobs Tags.Team CodeAhead");
    case().edit("a}\n", "a}\n        - {Key: New, Value: b}\n").leaves("Jobs Tags.New CodeAhead");
}

#[test]
fn drift_beside_such_an_edit_is_written() {
    let case =
        case().edit("web", "shop").set("Jobs/Tags/1/Value", "b").set("Jobs/Tags/2", json!({"Key": "X", "Value": "z"}));
    let synced = case.gives(&[("Value: a}\n", "Value: b}\n        - {Key: X, Value: z}\n")]);
    assert_eq!(results(&synced), ["Jobs Tags.Team CodeAhead", "Jobs Tags.Tier Written", "Jobs Tags.X Written"]);
}

#[test]
fn where_both_moved_it_is_a_conflict_unless_they_agree() {
    let (change, line) =
        case().edit("60", "120").set("Jobs/VisibilityTimeout", 90).leaves("Jobs VisibilityTimeout Conflict");
    assert_eq!((change.code, change.cloud, &*line), (Some(json!(120)), Some(json!(90)), "VisibilityTimeout: 120"));
    assert!(case().edit("60", "90").set("Jobs/VisibilityTimeout", 90).gives(&[]).changes.is_empty());
    case().edit("web", "shop").set("Jobs/Tags/0", json!(null)).leaves("Jobs Tags.Team Conflict");
    case()
        .edit("        - {Key: Team, Value: web}\n", "")
        .set("Jobs/Tags/0/Value", "x")
        .leaves("Jobs Tags.Team Conflict");
    let added = case().edit("a}\n", "a}\n        - {Key: New, Value: b}\n");
    added.set("Jobs/Tags/2", json!({"Key": "New", "Value": "c"})).leaves("Jobs Tags.New Conflict");
}

#[test]
fn a_parameter_that_is_not_deployed_stays() {
    let source = queue("Parameters:\n  Timeout: {Type: Number, Default: 60}\n", "VisibilityTimeout: !Ref Timeout");
    Case::new(&source).with_file(&[("Timeout", "120")]).leaves("Jobs VisibilityTimeout CodeAhead");
    Case::new(&source).edit("60", "120").set("Jobs/VisibilityTimeout", 90).leaves("Jobs VisibilityTimeout Conflict");
}

#[test]
fn text_that_cloudformation_returns_damaged_is_still_told_apart() {
    let damaged = |mut case: Case| {
        case.deployed = Document::parse_returned(&case.deployed.source().replace('é', "?")).unwrap();
        case
    };
    let case = damaged(Case::new(&queue("", "Tags:\n  - {Key: Team, Value: café}")));
    assert!(case.gives(&[]).changes.is_empty());
    case.clone().set("Jobs/Tags/0/Value", "cafés").gives(&[("café", "cafés")]);
    case.clone().edit("café", "cafés").leaves("Jobs Tags.Team CodeAhead");
    case.edit("café", "cafè").leaves("Jobs Tags.Team Conflict");
}
