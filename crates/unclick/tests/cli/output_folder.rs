//! Output replaces nothing but unclick's own unedited output.

use std::fs;

use crate::sandbox::{EARLIER_OUTPUT, SNAPSHOT, Sandbox, assert_same};

fn assert_folder_refused(sandbox: &Sandbox, out: &str, reason: &str) {
    sandbox.assert_refused(&["generate", SNAPSHOT, "--out", out], &[out, reason]);
}

/// Nothing is missing from it, and nothing is left over.
fn assert_as_new(sandbox: &Sandbox, out: &str) {
    sandbox.generate("fresh").success();
    assert_same(&sandbox.tree(out), &sandbox.tree("fresh"));
}

#[test]
fn a_new_folder_is_made_with_its_parents_and_nothing_else() {
    let sandbox = Sandbox::new();
    let before = sandbox.tree("");
    sandbox.generate("a/b c/out").success();
    let mut beside = sandbox.tree("");
    beside.retain(|path, _| !["a", "a/b c"].contains(&path.as_str()) && !path.starts_with("a/b c/out"));
    assert_same(&beside, &before);
    assert_as_new(&sandbox, "a/b c/out");
}

#[test]
fn the_working_folder_can_be_written_and_written_again() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("here")).unwrap();
    for _ in 0..2 {
        sandbox.run_in("here", &["generate", &format!("../{SNAPSHOT}"), "--out", "."]).success();
        assert_as_new(&sandbox, "here");
    }
}

#[test]
fn the_working_folder_is_refused_when_it_holds_other_files() {
    assert_folder_refused(&Sandbox::new(), ".", "is not unclick's");
}

#[test]
fn output_with_a_version_1_manifest_is_replaced() {
    let sandbox = Sandbox::new();
    assert!(sandbox.path(EARLIER_OUTPUT).join("old.tf").exists());
    sandbox.generate(EARLIER_OUTPUT).success();
    assert_as_new(&sandbox, EARLIER_OUTPUT);
}

#[test]
fn output_with_a_version_2_manifest_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("output/.unclick-manifest.json", include_str!("../fixtures/v2/manifest.json"));
    sandbox.generate(EARLIER_OUTPUT).success();
    assert_as_new(&sandbox, EARLIER_OUTPUT);
}

#[test]
fn a_first_run_refuses_a_folder_that_is_for_something_else() {
    for foreign in ["notes.txt", "main.tf", "src/main.rs"] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("out/{foreign}"), "mine");
        assert_folder_refused(&sandbox, "out", "is not unclick's");
    }
}

#[test]
fn an_edited_file_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    sandbox.write("out/versions.tf", sandbox.read("out/versions.tf") + "# mine\n");
    assert_folder_refused(&sandbox, "out", "versions.tf in it was edited");
}

#[test]
fn a_newer_or_damaged_manifest_vouches_for_nothing() {
    let sandbox = Sandbox::new();
    let manifest = format!("{EARLIER_OUTPUT}/.unclick-manifest.json");
    sandbox.edit(&manifest, |manifest| manifest["version"] = 99.into());
    assert_folder_refused(&sandbox, EARLIER_OUTPUT, "upgrade unclick");
    for damaged in ["{", r#"{"version": 2, "sha256": {"../library.json": ""}}"#] {
        sandbox.write(&manifest, damaged);
        assert_folder_refused(&sandbox, EARLIER_OUTPUT, "it is damaged");
    }
}

#[test]
fn a_file_in_the_folders_place_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "mine");
    for out in ["taken", "taken/out"] {
        assert_folder_refused(&sandbox, out, "taken is not a folder");
    }
}

#[test]
fn a_failure_keeps_the_earlier_output() {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| snapshot["resources"][0]["key"]["type"] = "aws_future".into());
    sandbox.assert_refused(&["generate", SNAPSHOT, "--out", EARLIER_OUTPUT], &["aws_future"]);
}

#[test]
fn a_taken_destination_is_refused_before_any_call_to_aws() {
    let sandbox = Sandbox::new();
    sandbox.write("out/notes.txt", "mine");
    sandbox.assert_refused(&["import", "aws", "--out", "out"], &["notes.txt in it is not unclick's"]);
    sandbox.assert_refused(&["scan", "aws", "--out", "out/notes.txt"], &["is not part of a snapshot"]);
}
