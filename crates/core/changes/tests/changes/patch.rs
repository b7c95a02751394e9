//! The diff, as the real `git apply` and `patch` take it.

use std::fs;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use unclick_changes::{EditedFile, Mode, Outcome, Resolution};

use crate::outcomes::{changed, edited};

const APPLIERS: [&[&str]; 2] = [&["git", "apply"], &["patch", "--batch", "--binary", "-p1", "-i"]];

fn run(folder: &Path, command: &[&str]) {
    let mut process = Command::new(command[0]);
    process.args(&command[1..]).current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null");
    let output = process.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
}

/// Applies all that a run prints, in a subfolder of a repository.
fn assert_applies(outcome: &Outcome) {
    for applier in APPLIERS {
        let top = tempfile::tempdir().unwrap();
        run(top.path(), &["git", "init", "--quiet"]);
        let here = top.path().join("live");
        let files = || outcome.files.iter().map(|file| (here.join(&file.path), file.texts.clone().unwrap()));
        for (path, [before, _]) in files() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if !before.is_empty() {
                fs::write(path, before).unwrap();
            }
        }
        fs::write(top.path().join("output"), outcome.text(Mode::Check) + "\n" + &outcome.diff()).unwrap();
        run(&here, &[applier, &["../output"]].concat());
        for (path, [_, after]) in files() {
            assert_eq!(fs::read_to_string(path).unwrap(), after, "{applier:?}");
        }
    }
}

#[test]
fn the_output_applies_whatever_the_files_and_their_names() {
    let script = |word: &str| json!(format!("echo {word}\n--- a/x\n+++ b/x\n{word}\n@@ -1 +1 @@\n-a\n{word}\n"));
    let outcome = Outcome {
        changes: vec![changed("a.b", "user_data", script("one"), script("two"), Resolution::Written)],
        files: vec![
            edited("./crlf.tf", "\u{feff}a = 1\r\nb = 2\r\n", "\u{feff}a = 3\r\nb = 2\r\n"),
            edited("my infra/no end.tf", "a = 1\nb = 2", "a = 1\nb = 3"),
            edited("modules/new/é.tf", "", "a = 1\n"),
            edited("emptied.tf", "a = 1\n", ""),
            edited("odd \"name\"\t.tf", "a = \"\r\u{1b}\"\nb = 1\n", "a = \"\r\u{1b}\"\nb = 2\n"),
        ],
        problems: vec!["it failed:\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b".into()],
    };
    assert_applies(&outcome);
}

#[test]
fn a_path_is_given_from_the_current_folder() {
    let absolute = std::env::current_dir().unwrap().join("src/a.tf");
    for path in [absolute.to_str().unwrap(), "./src/a.tf", "tests/../src/a.tf"] {
        let diff = edited(path, "1\n", "2\n").diff().unwrap();
        assert_eq!(diff, "--- a/src/a.tf\n+++ b/src/a.tf\n@@ -1 +1 @@\n-1\n+2\n");
    }
    assert_eq!(EditedFile { path: "secrets.auto.tfvars".into(), texts: None }.diff(), None);
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_apply(texts in prop::collection::vec(["([ab}]\r?\n|\n|-- a\n){1,30}c?"; 2], 20)) {
        let files = texts.iter().enumerate().map(|(at, [before, after])| edited(&format!("{at}.tf"), before, after));
        assert_applies(&Outcome { files: files.collect(), ..Outcome::default() });
    }
}
