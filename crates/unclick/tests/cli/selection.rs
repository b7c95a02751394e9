//! `--selection`. The picker that saves one is tested in a terminal, by `tests/e2e/test_picker.py`.

use serde_json::json;

use crate::sandbox::{SNAPSHOT, Sandbox, assert_same, from_windows, stderr};

const SELECTION: &str = "selection.json";

fn replay(sandbox: &Sandbox, out: &str) -> String {
    stderr(&sandbox.generate_with(&["--selection", SELECTION, "--out", out]).success())
}

#[test]
fn a_replay_takes_what_the_picks_need_but_not_what_is_left_out() {
    let sandbox = Sandbox::new();
    replay(&sandbox, "out");
    let addresses = sandbox.addresses("out");
    let types: Vec<&str> = addresses.iter().map(|address| address.split('.').next().unwrap()).collect();
    assert_eq!(types, ["aws_lambda_function", "aws_iam_role", "aws_iam_role_policy", "aws_sqs_queue"]);
    assert!(sandbox.code("out").contains("role = aws_iam_role.librarian.arn"));
    let values = sandbox.read("out/terraform.tfvars");
    assert!(values.contains("\"library-jobs-dlq\"") && values.matches("123456789012").count() == 1, "{values}");
    assert!(sandbox.code("out").contains("sqs:${local.region}:${local.account_id}:${var.queue_name}"));
    assert!(!sandbox.path("out/moved.tf").exists());

    let first = sandbox.tree("out");
    replay(&sandbox, "out");
    assert_same(&sandbox.tree("out"), &first);
}

#[test]
fn a_new_label_for_what_was_written_before_is_a_move() {
    let sandbox = Sandbox::new();
    replay(&sandbox, "out");
    sandbox.edit(SELECTION, |selection| selection["labels"][0]["label"] = "keeper".into());
    replay(&sandbox, "out");
    assert!(sandbox.code("out").contains("from = aws_iam_role.librarian to = aws_iam_role.keeper"));
}

#[test]
fn it_may_lie_in_the_output_folder_and_be_saved_by_any_editor() {
    let sandbox = Sandbox::new();
    replay(&sandbox, "clean");
    let marked = from_windows(&sandbox.read(SELECTION));
    for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        sandbox.write("out/picks.json", &bytes);
        sandbox.generate_with(&["--selection", "out/picks.json", "--out", "out"]).success();
        assert_eq!(std::fs::read(sandbox.path("out/picks.json")).unwrap(), bytes);
        assert_same(&sandbox.code_files("out"), &sandbox.code_files("clean"));
    }
}

#[test]
fn a_pick_that_is_gone_is_named() {
    let sandbox = Sandbox::new();
    sandbox.edit(SELECTION, |selection| {
        selection["systems"] = json!(["attic"]);
        selection["resources"].as_array_mut().unwrap().push(json!({"type": "aws_iam_role", "id": "former"}));
    });
    let said = replay(&sandbox, "out");
    for words in ["aws_iam_role former: it is picked, but not there", "the picked system attic is not there"] {
        assert!(said.contains(&format!("warning: {words}")), "{said}");
    }
    assert_eq!(sandbox.read("out/report.json").matches("picked").count(), 2);
}

#[test]
fn a_bad_one_is_refused() {
    let label = |label| json!({"type": "aws_iam_role", "id": "x", "label": label});
    for (member, value, words) in [
        ("version", json!(2), "upgrade unclick"),
        ("account", json!("999"), "it is of account 999, not 123456789012"),
        ("resorces", json!([]), "unknown field `resorces`"),
        ("labels", json!([label("a\" {}")]), "is not a label"),
        ("labels", json!([label("a"), label("b")]), "two labels"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.edit(SELECTION, |selection| selection[member] = value);
        sandbox.assert_refused(&["generate", SNAPSHOT, "--selection", SELECTION], &[SELECTION, words]);
    }
    Sandbox::new()
        .assert_refused(&["import", "aws", "--selection", "none.json"], &["cannot use the selection none.json"]);
}
