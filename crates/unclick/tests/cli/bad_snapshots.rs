//! Each gives one error that names the file, status 1, and leaves nothing behind.

use serde_json::{Value as Json, json};

use crate::sandbox::{SECRET, SECRETS, SNAPSHOT, Sandbox};

const GENERATE: [&str; 4] = ["generate", SNAPSHOT, "--out", "new/out"];

fn assert_text_refused(change: impl FnOnce(String) -> Vec<u8>, reason: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(SNAPSHOT, change(sandbox.read(SNAPSHOT)));
    sandbox.assert_refused(&GENERATE, &["cannot use the snapshot", reason]);
}

/// With `value` in place of what the JSON pointer finds.
fn assert_member_refused(pointer: &str, value: Json, reason: &str) {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| *snapshot.pointer_mut(pointer).unwrap() = value);
    sandbox.assert_refused(&GENERATE, &["cannot use the snapshot", reason]);
}

#[test]
fn a_missing_file_or_a_folder() {
    let sandbox = Sandbox::new();
    for path in ["nowhere.json", "output"] {
        sandbox.assert_refused(&["generate", path], &[&format!("cannot use the snapshot {path}")]);
    }
}

#[test]
fn an_empty_or_truncated_file() {
    for length in [0, 1, 100, 10_000] {
        assert_text_refused(|text| text.as_bytes()[..length].into(), "library.json: it is damaged: EOF");
    }
}

#[test]
fn bytes_that_are_not_text() {
    assert_text_refused(|_| b"\x1f\x8b\x08\x00".into(), "it is not UTF-8 text");
}

#[test]
fn json_of_another_shape() {
    for text in ["[]", "null", "{}", r#"{"version": "1"}"#, r#"{"version": 1}"#] {
        assert_text_refused(|_| text.into(), "it is damaged");
    }
    assert_member_refused("/resources", json!({}), "expected a sequence");
    assert_member_refused("/regions", json!([]), "it names no region");
    assert_member_refused("/resources/0/config", json!(3), "expected a map");
    assert_member_refused("/resources/0/config", json!({"role": {"$new": 1}}), r#"malformed "$new""#);
}

#[test]
fn json_that_is_nested_too_deeply() {
    let deep = ["[".repeat(100_000), "]".repeat(100_000)].concat();
    assert_text_refused(|_| deep.clone().into(), "it is damaged");
    let in_config = |text: String| text.replacen(r#""config": {"#, &format!(r#""config": {{"deep": {deep},"#), 1);
    assert_text_refused(|text| in_config(text).into(), "recursion limit exceeded");
}

#[test]
fn a_newer_format_whatever_its_shape() {
    assert_member_refused("/version", json!(99), "upgrade unclick");
    assert_text_refused(|_| r#"{"version": 99, "resources": "elsewhere"}"#.into(), "format version 99");
    assert_member_refused("/version", json!(0), "there is no format version 0");
}

#[test]
fn a_type_that_the_catalogue_lacks() {
    assert_member_refused("/resources/0/key/type", json!("aws_future"), "aws_future, which this unclick does not know");
}

#[test]
fn a_resource_or_a_field_that_is_there_twice() {
    let first_key = Sandbox::new().json(SNAPSHOT)["resources"][0]["key"].take();
    assert_member_refused("/resources/1/key", first_key, "twice");
    assert_text_refused(|text| text.replacen('{', r#"{"account": "1","#, 1).into(), "duplicate field `account`");
}

#[test]
fn a_name_that_would_break_out_of_the_code_or_the_folder() {
    assert_member_refused("/provider/name", json!("aws = {}\nx"), "is not a valid name");
    assert_member_refused("/resources/0/config", json!({"filename": {"$file": "../x.zip"}}), "malformed");
    assert_member_refused("/resources/0/config", json!({"a = 1\nb": 2}), "it is damaged");
}

#[test]
fn a_damaged_secrets_file_is_not_quoted() {
    let sandbox = Sandbox::new();
    let sound = sandbox.read(SECRETS);
    let truncated = sound[..sound.find(SECRET).unwrap() + SECRET.len()].to_owned();
    let misplaced =
        [json!({"version": 1, "account": "1", "values": SECRET}), json!({"version": SECRET}), json!(SECRET)];
    for text in misplaced.iter().map(Json::to_string).chain([truncated, String::new()]) {
        sandbox.write(SECRETS, text);
        let said = sandbox.assert_refused(&GENERATE, &[SECRETS, "it is damaged"]);
        assert!(!said.contains(SECRET), "{said}");
    }
}

#[test]
fn a_secrets_file_of_another_account_or_a_newer_format() {
    for (member, value, reason) in [
        ("account", json!("210987654321"), "of account 210987654321, not 123456789012"),
        ("version", json!(99), "upgrade unclick"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.edit(SECRETS, |secrets| secrets[member] = value);
        sandbox.assert_refused(&GENERATE, &[SECRETS, reason]);
    }
}
