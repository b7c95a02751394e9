//! No secret is shown. Every secret here has `hunter` in it.

use serde_json::{Value as Json, json};
use unclick_diff::Diff;
use unclick_model::Saved;

use crate::snapshots::{as_json, changes, diff, queue, with_secrets};

fn secret() -> Json {
    json!({"$secret": "key"})
}

fn diff_without_secrets(old: &Saved, new: &Saved) -> Diff {
    for found in [diff(old, new), diff(new, old)] {
        let shown = found.text() + &as_json(&found).to_string();
        assert!(!shown.contains("hunter"), "{shown}");
    }
    diff(old, new)
}

#[test]
fn a_changed_secret_shows_only_with_both_files() {
    let config = json!({"password": secret()});
    let [old, new] = ["hunter1", "hunter2"].map(|value| with_secrets(&config, &json!({"key": value})));
    let found = diff_without_secrets(&old, &new);
    assert!(found.text().contains("~ password: (secret) changed\n"), "{}", found.text());
    assert_eq!(diff_without_secrets(&old, &old).text(), "No differences.\n");
    // A merged snapshot may have a file that lacks this resource's.
    for blind in [queue(&config), with_secrets(&config, &json!({}))] {
        let found = diff_without_secrets(&old, &blind);
        assert!(found.is_empty() && !found.is_partial());
        let gap = &as_json(&found)["not_compared"][0];
        assert_eq!((&gap["kind"], &gap["paths"]), (&json!("secret"), &json!(["password"])));
    }
}

#[test]
fn a_secret_that_is_only_renamed_or_newly_recognised_has_not_changed() {
    let old = with_secrets(&json!({"a": {"$set": [secret()]}, "b": secret()}), &json!({"key": "hunter1"}));
    let new =
        with_secrets(&json!({"a": {"$set": [{"$secret": "other"}]}, "b": "hunter1"}), &json!({"other": "hunter1"}));
    assert!(diff_without_secrets(&old, &new).is_empty());
    assert!(
        diff_without_secrets(&old, &with_secrets(&json!({"a": {"$set": ["hunter1"]}, "b": "hunter1"}), &json!({})))
            .is_empty()
    );
}

#[test]
fn a_value_that_is_secret_on_one_side_is_hidden_on_both() {
    let pair = |value: Json| json!({"$block": {"name": "a", "value": value}});
    for (open, concealed) in [
        (json!("hunter1"), secret()),
        (json!({"$json": {"hunter": 1}}), secret()),
        (json!("A=hunter1"), json!({"$concat": ["A=", secret()]})),
        (json!({"$concat": ["A=hunter1\nB=", secret()]}), json!({"$concat": ["A=", secret(), "\nB=hunter2"]})),
        (json!({"$set": ["hunter1"]}), json!({"$set": [secret()]})),
        (json!(["hunter1"]), json!(["x", secret()])),
        (json!("hunter1"), json!([secret()])),
        (json!({"$set": [pair(json!("hunter1"))]}), json!({"$set": [pair(secret()), pair(json!("x"))]})),
    ] {
        let [open, concealed] = [open, concealed].map(|value| json!({"name": value}));
        diff_without_secrets(&queue(&open), &queue(&concealed));
        let [old, new] = [open, concealed].map(|config| with_secrets(&config, &json!({"key": "hunter2"})));
        assert!(!diff_without_secrets(&old, &new).is_empty());
    }
}

#[test]
fn the_text_around_a_secret_is_compared_without_the_files() {
    let script = |word: &str| queue(&json!({"script": {"$base64": {"$concat": ["KEY=", secret(), " ", word]}}}));
    let found = diff_without_secrets(&script("start"), &script("stop"));
    assert_eq!(changes(&found), [r#"script: "KEY=(secret) start" -> "KEY=(secret) stop""#]);
}

#[test]
fn a_copy_of_the_other_sides_secret_is_hidden() {
    let old = with_secrets(&json!({"a": secret()}), &json!({"key": "hunter12345"}));
    let found = diff_without_secrets(&old, &queue(&json!({"b": "it is hunter12345"})));
    assert_eq!(changes(&found), [r#"a: "(secret)" -> null"#, r#"b: null -> "(secret)""#]);
}
