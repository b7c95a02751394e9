//! `unclick types`, and users' own entries.

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, from_windows, stderr, stdout};

const ENTRY: &str =
    "aws_ivs_playback_key_pair:\n  list: {call: ivs:ListPlaybackKeyPairs, items: keyPairs}\n  id: \"{arn}\"\n";

fn types(sandbox: &Sandbox, options: &[&str]) -> Vec<Json> {
    serde_json::from_str(&stdout(&sandbox.run(&[&["types", "--json"], options].concat()).success())).unwrap()
}

fn summary(types: &[Json], ty: &str) -> Json {
    types.iter().find(|summary| summary["terraform"] == ty).cloned().unwrap_or_default()
}

#[test]
fn types_are_listed_in_order_as_text_and_as_json() {
    let sandbox = Sandbox::new();
    let text = stdout(&sandbox.run(&["types"]).success().stderr(""));
    let names: Vec<&str> = text.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert!(names.is_sorted());
    assert!(text.contains("AWS::EC2::VPC  (proven on real replies)\n"));

    let types = types(&sandbox, &[]);
    assert_eq!(types.iter().map(|summary| &summary["terraform"]).collect::<Vec<_>>(), names);
    let vpc = json!({"terraform": "aws_vpc", "cloudformation": "AWS::EC2::VPC", "service": "vpc", "status": "tested", "replayed": true});
    assert_eq!(summary(&types, "aws_vpc"), vpc);
    assert_eq!(summary(&types, "aws_iam_policy_attachment")["status"], "replaced");
    assert_eq!(summary(&types, "aws_qldb_ledger")["status"], "unsupported");
    for entry in &types {
        assert_eq!(
            entry["reason"].is_string(),
            entry["status"] == "replaced" || entry["status"] == "unsupported",
            "{entry}"
        );
    }
}

#[test]
fn an_entry_loads_however_it_was_saved() {
    let as_json = r#"{"aws_ivs_playback_key_pair": {"list": {"call": "ivs:ListPlaybackKeyPairs", "items": "keyPairs"}, "id": "{arn}"}}"#;
    let windows = from_windows(ENTRY);
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [("yaml", ENTRY.as_bytes()), ("YML", windows.as_bytes()), ("yaml", &utf16), ("json", as_json.as_bytes())];
    for (extension, content) in files {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("own/video.{extension}"), content);
        sandbox.write("own/._video.yaml", [0, 5, 22, 7]);
        sandbox.write("own/README.md", "# Ours");
        assert_eq!(
            summary(&types(&sandbox, &["--catalog", "own"]), "aws_ivs_playback_key_pair"),
            json!({"terraform": "aws_ivs_playback_key_pair", "cloudformation": null, "service": "video", "status": "declared", "replayed": false})
        );
    }
}

#[test]
fn an_entry_that_replaces_a_tested_one_is_only_declared() {
    let sandbox = Sandbox::new();
    sandbox
        .write("own/keys.yaml", "aws_key_pair: {list: {call: ec2:DescribeKeyPairs, items: KeyPairs}, id: '{KeyName}'}");
    assert_eq!(summary(&types(&sandbox, &[]), "aws_key_pair")["status"], "tested");
    assert_eq!(summary(&types(&sandbox, &["--catalog", "own"]), "aws_key_pair")["status"], "declared");
}

#[test]
fn the_config_file_can_name_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("own/video.yaml", format!("{ENTRY}  reads: [ivs:GetPlaybackKeyPair]\n"));
    sandbox.write("unclick.toml", "catalog = \"own\"\n");
    let policy = stdout(&sandbox.run(&["policy", "--exact", "--resources", "aws_ivs_playback_key_pair"]).success());
    assert!(policy.contains("ivs:ListPlaybackKeyPairs") && policy.contains("ivs:GetPlaybackKeyPair"), "{policy}");
}

#[test]
fn a_faulty_entry_is_refused_with_the_reason_before_any_call() {
    let listing = |call: &str| ENTRY.replace("ivs:ListPlaybackKeyPairs", call);
    let faults = [
        (listing("ivs:DeletePlaybackKeyPair"), "ivs:DeletePlaybackKeyPair"),
        (listing("ivs:ListPlaybackKeyPair"), "ivs:ListPlaybackKeyPair"),
        (listing("ivz:ListPlaybackKeyPairs"), "ivz"),
        (listing("ivs:GetStreamKey"), "ivs:GetStreamKey"),
        (format!("{ENTRY}  details: [{{as: Gone, call: ivs:DeleteChannel}}]\n"), "ivs:DeleteChannel"),
        (ENTRY.replace("keyPairs}", "keyPears}"), "keyPears"),
        (ENTRY.replace("  id:", "  idd:"), "idd"),
        (format!("{ENTRY}  parent: aws_ivs_playback_key_pair\n  part: true\n"), "circle"),
        (format!("{ENTRY}  parent: aws_nothing\n"), "there is no entry aws_nothing"),
        (format!("{ENTRY}  only: \"{}a{}\"\n", "(".repeat(5000), ")".repeat(5000)), "limit"),
        (ENTRY.replace("aws_ivs_playback_key_pair", "'a\" {b'"), "name"),
        (format!("{ENTRY}  code: {{file: ../outside}}\n"), "code.file"),
        ("[not, entries]".to_owned(), "video"),
    ];
    for (text, named) in faults {
        let sandbox = Sandbox::new();
        sandbox.write("own/video.yaml", &text);
        sandbox.assert_misused(&["import", "aws", "--regions", "eu-west-1", "--catalog", "own"], &[named]);
    }
}

#[test]
fn a_folder_without_entries_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("own/video.txt", ENTRY);
    assert!(stderr(&sandbox.run(&["types", "--catalog", "own"]).code(2)).contains("no .yaml file"));
    assert!(stderr(&sandbox.run(&["types", "--catalog", "gone"]).code(2)).contains("--catalog gone"));
}
