//! What `generate` makes of a version 1 snapshot.

use std::fs;

use crate::sandbox::{DOWNLOADS, SECRET, SECRETS, SNAPSHOT, Sandbox, assert_same, stderr};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn the_code_is_linked_ordered_and_imported() {
    let sandbox = Sandbox::new();
    let said = stderr(&sandbox.run(&["generate", SNAPSHOT]).success().stdout(""));
    assert!(said.starts_with("Account 123456789012") && said.contains("7 proven resources to generated"), "{said}");
    let code = sandbox.code("generated");
    for line in [
        r#"resource "aws_vpc" "main" { cidr_block = "10.10.0.0/16""#,
        "vpc_id = aws_vpc.main.id",
        r#"availability_zone = "${local.region}c""#,
        "role = aws_iam_role.worker.arn",
        "policy = jsonencode({",
        "Resource = aws_sqs_queue.jobs.arn",
        "depends_on = [aws_iam_role_policy.worker_consume]",
        r#"filename = "${path.module}/files/worker.zip""#,
        r#"import { to = aws_vpc.main id = "vpc-89cdc65fbb018be2a" }"#,
        r#"source = "hashicorp/aws" version = "6.46.0""#,
    ] {
        assert!(code.contains(line), "no {line} in {code}");
    }
    assert_eq!(code.matches("import {").count(), 7);
    let package = sandbox.tree(DOWNLOADS).into_values().next();
    assert_eq!(sandbox.tree("generated").remove("files/worker.zip"), package);
}

#[test]
fn the_report_lists_every_resource_and_note() {
    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    let report = sandbox.json("out/report.json");
    assert_eq!((&report["version"], &report["complete"]), (&1.into(), &true.into()));
    let resources = report["resources"].as_array().unwrap();
    assert_eq!(resources.iter().filter(|resource| resource["status"] == "proven").count(), 7);
    assert!(report["notes"].to_string().contains("AWS's default VPC"), "{report}");
    assert!(sandbox.read("out/report.html").contains("aws_vpc.main"));
}

#[test]
fn the_secret_is_only_in_the_file_that_git_ignores() {
    let sandbox = Sandbox::new();
    assert!(!stderr(&sandbox.generate("out").success()).contains(SECRET));
    let mut holders = sandbox.tree("out");
    holders.retain(|_, content| content.as_ref().is_some_and(|bytes| String::from_utf8_lossy(bytes).contains(SECRET)));
    assert_eq!(holders.keys().collect::<Vec<_>>(), ["secrets.auto.tfvars"]);
    assert!(sandbox.code("out").contains("API_KEY = var.worker_api_key"));
    assert!(sandbox.read("out/.gitignore").lines().any(|line| line == "secrets.*"));
}

#[test]
fn without_its_companions_the_code_is_the_same_and_the_gaps_are_named() {
    let sandbox = Sandbox::new();
    sandbox.generate("with").success();
    fs::remove_file(sandbox.path(SECRETS)).unwrap();
    fs::remove_dir_all(sandbox.path(DOWNLOADS)).unwrap();
    let said = stderr(&sandbox.generate("without").success());
    assert!(said.contains("worker_api_key") && said.contains("files/worker.zip"), "{said}");
    assert_same(&sandbox.code_files("without"), &sandbox.code_files("with"));
    assert!(!sandbox.path("without/secrets.auto.tfvars").exists());
}

#[test]
fn a_byte_order_mark_crlf_or_utf16_changes_nothing() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let sandbox = Sandbox::new();
        sandbox.generate("plain").success();
        for file in [SNAPSHOT, SECRETS] {
            sandbox.write(file, encode(&sandbox.read(file)));
        }
        sandbox.generate("encoded").success();
        assert_same(&sandbox.tree("encoded"), &sandbox.tree("plain"));
    }
}

#[test]
fn another_order_or_an_unknown_field_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.generate("before").success();
    sandbox.edit(SNAPSHOT, |snapshot| {
        snapshot["resources"].as_array_mut().unwrap().reverse();
        snapshot["added_later"] = true.into();
    });
    sandbox.generate("after").success();
    assert_same(&sandbox.tree("after"), &sandbox.tree("before"));
}

#[test]
fn an_unproven_resource_is_set_aside_and_gives_status_3() {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| {
        let mut resources = snapshot["resources"].as_array_mut().unwrap().iter_mut();
        let subnet = resources.find(|resource| resource["key"]["type"] == "aws_subnet").unwrap();
        subnet["unproven"] = "a plan would change <b>".into();
    });
    assert!(stderr(&sandbox.generate("out").code(3)).contains("a plan would change <b>"));
    assert!(!sandbox.code("out").contains("aws_subnet"));
    assert!(sandbox.read("out/unproven.tf.disabled").contains(r#"resource "aws_subnet""#));
    assert_eq!(sandbox.json("out/report.json")["complete"], false);
    assert!(sandbox.read("out/report.html").contains("a plan would change &lt;b&gt;"));
}

#[test]
#[cfg(unix)]
fn only_what_betrays_a_secret_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    let mode = |path: &str| sandbox.path(path).metadata().unwrap().permissions().mode() & 0o777;
    // The fixture was copied under the same umask.
    let (ordinary_file, ordinary_folder) = (mode(SNAPSHOT), mode(DOWNLOADS));
    assert_eq!(mode("out"), ordinary_folder);
    for (path, content) in sandbox.tree("out") {
        let expected = match path.as_str() {
            "secrets.auto.tfvars" => 0o600,
            _ if content.is_some() => ordinary_file,
            _ => ordinary_folder,
        };
        assert_eq!(mode(&format!("out/{path}")), expected, "{path}");
    }
}
