//! What one side could not see is neither added nor removed.

use serde_json::{Value as Json, json};

use crate::snapshots::{as_json, diff, key, resource, snapshot};

fn bucket() -> Json {
    resource("bucket", "b", &json!({}))
}

fn rule() -> Json {
    let mut rule = resource("rule", "b/r", &json!({}));
    rule["parent"] = key("bucket", "b");
    rule
}

fn finding(kind: &str, ty: &str, id: Option<&str>) -> Json {
    json!({"kind": kind, "type": ty, "region": "north", "id": id, "reason": "the reason"})
}

/// What becomes of the resources that the other snapshot lacks, and whether that makes the result partial.
fn verdicts(held: &Json, other: &Json) -> (Vec<String>, bool) {
    let (holder, other) = (snapshot(&json!({"resources": held})), snapshot(other));
    let [forwards, backwards] = [(&holder, &other, "removed"), (&other, &holder, "added")].map(|(old, new, list)| {
        let found = diff(old, new);
        let json = as_json(&found);
        let entries = [list, "not_compared"].into_iter().flat_map(|list| json[list].as_array().unwrap());
        let verdict =
            |entry: &Json| format!("{} {}", entry["type"].as_str().unwrap(), entry["kind"].as_str().unwrap_or("gone"));
        (entries.map(verdict).collect(), found.is_partial())
    });
    assert_eq!(forwards, backwards);
    forwards
}

fn assert_verdicts(other: &Json, expected: &[&str], is_partial: bool) {
    let (found, found_partial) = verdicts(&json!([bucket(), rule()]), other);
    assert_eq!(found, expected, "{other}");
    assert_eq!(found_partial, is_partial, "{other}");
}

#[test]
fn what_a_whole_scan_lacks_is_gone() {
    assert_verdicts(&json!({}), &["bucket gone", "rule gone"], false);
}

#[test]
fn a_region_that_was_not_scanned_is_not_compared() {
    assert_verdicts(&json!({"regions": ["south"]}), &["bucket region", "rule region"], false);
}

#[test]
fn a_finding_covers_its_subject_and_what_is_listed_under_it() {
    for (kind, id, is_partial) in [
        ("denied", None, true),
        ("unavailable", None, false),
        ("unreadable", Some("b"), true),
        ("skipped", Some("b"), false),
        ("managed", Some("b"), false),
    ] {
        let expected = [&format!("bucket {kind}")[..], &format!("rule {kind}")];
        assert_verdicts(&json!({"findings": [finding(kind, "bucket", id)]}), &expected, is_partial);
    }
    let mut global = finding("denied", "bucket", None);
    global["region"] = Json::Null;
    assert_verdicts(&json!({"findings": [global]}), &["bucket denied", "rule denied"], true);
}

#[test]
fn a_listing_under_a_parent_covers_only_that_parents() {
    let under = |parent| {
        let mut denial = finding("denied", "rule", Some(parent));
        denial["parent"] = key("bucket", parent);
        json!({"resources": [bucket()], "findings": [denial]})
    };
    assert_verdicts(&under("b"), &["rule denied"], true);
    assert_verdicts(&under("other"), &["rule gone", "rule denied"], true);
}

#[test]
fn a_parent_that_both_sides_skip_hides_no_removal() {
    let other = json!({"findings": [finding("skipped", "bucket", Some("b"))]});
    assert_eq!(verdicts(&json!([rule()]), &other), (vec!["rule gone".to_owned()], false));
}

#[test]
fn a_denial_on_both_sides_makes_the_result_partial() {
    let denied = snapshot(&json!({"findings": [finding("denied", "bucket", None)]}));
    let found = diff(&denied, &denied);
    assert!(found.is_empty() && found.is_partial());
}

#[test]
fn a_selection_explains_a_whole_type_and_is_noted_otherwise() {
    let narrowed = json!({"narrowed": true, "resources": [resource("bucket", "other", &json!({}))]});
    let found = as_json(&diff(&snapshot(&json!({"resources": [bucket(), rule()]})), &snapshot(&narrowed)));
    assert_eq!((&found["removed"][0]["id"], &found["not_compared"][0]["kind"]), (&json!("b"), &json!("selection")));
    assert_eq!(
        found["notes"],
        json!(["The new snapshot holds a selection, which may be why something seems removed."])
    );
}

#[test]
fn parents_in_a_cycle_end_the_search() {
    let mut odd = bucket();
    odd["parent"] = key("rule", "b/r");
    assert_eq!(verdicts(&json!([odd, rule()]), &json!({})).0, ["bucket gone", "rule gone"]);
}
