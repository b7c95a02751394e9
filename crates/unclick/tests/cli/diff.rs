//! `unclick diff`.

use serde_json::{Value as Json, json};

use crate::sandbox::{SECRET, SECRETS, SNAPSHOT, Sandbox, assert_holds, stdout};

const LATER: &str = "later.json";

/// The subnet is gone, a queue waits longer, and the secret is another.
fn with_later_snapshot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(LATER, sandbox.read(SNAPSHOT).replace(r#"timeout_seconds":60"#, r#"timeout_seconds":90"#));
    sandbox.edit(LATER, |later| {
        later["resources"].as_array_mut().unwrap().retain(|resource| resource["key"]["type"] != "aws_subnet")
    });
    sandbox.write("secrets.later.json", sandbox.read(SECRETS).replace(SECRET, "another-fake-key"));
    sandbox
}

#[test]
fn the_same_snapshot_has_no_differences() {
    Sandbox::new().run(&["diff", SNAPSHOT, SNAPSHOT]).success().stdout("No differences.\n");
}

#[test]
fn differences_give_status_4_and_show_no_secret() {
    let text = stdout(&with_later_snapshot().run(&["diff", SNAPSHOT, LATER]).code(4));
    assert!(text.starts_with("0 added, 1 removed, 2 changed.\n\n"), "{text}");
    assert_holds(&text, &["- aws_subnet ap-northeast-1", "~ visibility_timeout_seconds: 60 -> 90", "API_KEY"]);
    assert!(!text.contains(SECRET) && !text.contains("another-fake-key"), "{text}");
}

#[test]
fn json_has_the_same_less_what_the_config_ignores() {
    let sandbox = with_later_snapshot();
    let diff = || -> Json {
        serde_json::from_str(&stdout(&sandbox.run(&["diff", LATER, SNAPSHOT, "--json"]).code(4))).unwrap()
    };
    let whole = diff();
    assert_eq!((&whole["version"], &whole["added"][0]["type"]), (&json!(1), &json!("aws_subnet")));
    assert_eq!(whole["changed"][1]["settings"], json!([{"path": "visibility_timeout_seconds", "old": 90, "new": 60}]));

    sandbox.write("unclick.toml", "[types.sqs]\nignore = ['visibility_timeout_seconds']");
    assert_eq!(diff()["changed"], json!([whole["changed"][0]]));
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let sandbox = with_later_snapshot();
    sandbox.assert_refused(&["diff", SNAPSHOT, "absent.json"], &["absent.json"]);
    sandbox.edit(LATER, |later| later["account"] = "210987654321".into());
    sandbox.assert_refused(&["diff", SNAPSHOT, LATER], &["210987654321"]);
}

#[test]
fn what_is_excluded_is_not_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("later.json", sandbox.read(SNAPSHOT));
    let mut dropped = serde_json::Value::Null;
    sandbox.edit("later.json", |snapshot| dropped = snapshot["resources"].as_array_mut().unwrap().remove(4));
    assert!(stdout(&sandbox.run(&["diff", SNAPSHOT, "later.json"]).code(4)).contains("library-jobs-dlq"));

    sandbox.write("unclick.toml", "[types.aws_sqs_queue]\nexclude = [\"*-dlq\"]\n");
    assert!(!stdout(&sandbox.run(&["diff", SNAPSHOT, "later.json"]).success()).contains("library-jobs-dlq"));

    sandbox.edit("later.json", |snapshot| snapshot["unselected"] = [dropped["key"].clone()].into());
    let said = stdout(&sandbox.run(&["diff", SNAPSHOT, "later.json", "--no-config"]).success());
    assert!(said.contains("selection leaves it out"), "{said}");
}
