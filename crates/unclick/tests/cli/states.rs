//! `--tfstate`, `--merge` and `--overwrite`: above all, what they refuse.

use std::fs;

use crate::sandbox::{SECRET, SECRETS, SNAPSHOT, Sandbox, stderr};

const STATE: &str = "old/terraform.tfstate";
const OVERWRITE: [&str; 5] = ["generate", SNAPSHOT, "--merge", STATE, "--overwrite"];

/// `old` has the code and the state of the VPC.
fn with_code_and_state() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate_with(&["--out", "old", "--resources", "vpc", "--tfstate"]).success();
    sandbox
}

fn with_state_alone() -> Sandbox {
    let sandbox = with_code_and_state();
    let state = sandbox.read(STATE);
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    sandbox.write(STATE, state);
    sandbox
}

#[test]
fn a_state_has_the_live_secret_or_is_not_written() {
    let sandbox = Sandbox::new();
    assert!(stderr(&sandbox.generate_with(&["--tfstate"]).success()).contains("holds secrets"));
    assert!(sandbox.read("generated/terraform.tfstate").contains(SECRET));
    assert!(sandbox.read("generated/.gitignore").contains("*.tfstate"));
    let applied = sandbox.read("generated/terraform.tfstate").replace("\"serial\": 1", "\"serial\": 2");
    sandbox.write("generated/terraform.tfstate", applied);
    sandbox.assert_refused(&["generate", SNAPSHOT, "--tfstate"], &["terraform.tfstate in it was edited"]);

    fs::remove_file(sandbox.path(SECRETS)).unwrap();
    sandbox.assert_refused(&["generate", SNAPSHOT, "--tfstate", "--out", "other"], &["the secrets file"]);
}

#[test]
fn overwriting_keeps_the_lineage_and_a_backup_and_names_what_was_there() {
    let sandbox = with_state_alone();
    let (text, old) = (sandbox.read(STATE), sandbox.json(STATE));
    let said = stderr(&sandbox.run(&OVERWRITE).success());
    assert!(said.contains("aws_vpc vpc-89cdc65fbb018be2a: old/terraform.tfstate holds it already"), "{said}");
    let new = sandbox.json(STATE);
    assert_eq!(
        (&new["lineage"], new["serial"].as_u64()),
        (&old["lineage"], old["serial"].as_u64().map(|serial| serial + 1))
    );
    assert_eq!(new["resources"].as_array().unwrap().len(), 7);
    assert!(
        sandbox
            .tree("old")
            .into_iter()
            .any(|(name, content)| name.ends_with(".backup") && content == Some(text.clone().into()))
    );
}

#[test]
fn overwriting_is_refused_beside_code_that_would_destroy_what_is_added() {
    let sandbox = with_code_and_state();
    sandbox.assert_refused(&OVERWRITE, &["does not declare", "--append"]);
}

#[test]
fn a_state_that_cannot_be_added_to_stays_as_it_is() {
    type Edit = fn(&str) -> String;
    let edits: [(Edit, &str); 7] = [
        (|text| text[..text.len() / 2].into(), "damaged"),
        (|_| String::from("resource \"a\" \"b\" {}"), ""),
        (|_| String::from(r#"{"name": "package"}"#), "not a Terraform state"),
        (|text| text.replace("123456789012", "210987654321"), "of account 210987654321"),
        (|text| text.replacen("\"version\": 4", "\"version\": 5", 1), "too new"),
        (
            |text| text.replace("\"schema_version\": 1", "\"schema_version\": 9").replace("vpc-89", "vpc-00"),
            "newer provider",
        ),
        (
            |text| text.replace("vpc-89", "vpc-00").replace("\"name\": \"library\"", "\"name\": \"main\""),
            "aws_vpc.main cannot be added",
        ),
    ];
    let sandbox = with_state_alone();
    let state = sandbox.read(STATE);
    for (edit, named) in edits {
        sandbox.write(STATE, edit(&state));
        sandbox.assert_refused(&OVERWRITE, &["cannot merge into old/terraform.tfstate", named]);
    }
    sandbox.write(STATE, state);
    sandbox.write("old/.terraform.tfstate.lock.info", r#"{"Who": "ci@runner", "Operation": "OperationTypeApply"}"#);
    sandbox.assert_refused(&OVERWRITE, &["locked by ci@runner for apply"]);
}
