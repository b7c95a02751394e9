//! `unclick check`: its three formats, its exit statuses, and the files that it mends.

use std::fs;

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, assert_holds, assert_same, stderr, stdout};

/// The service does not wait for the rule that attaches its target group.
const SERVICE: &str = "\
Resources:
  Group:
    Type: AWS::ElasticLoadBalancingV2::TargetGroup
  Rule:  # café
    Type: AWS::ElasticLoadBalancingV2::ListenerRule
    Properties:
      Actions: [{Type: forward, TargetGroupArn: !Ref Group}]
  Service:
    Type: AWS::ECS::Service
    Properties:
      LoadBalancers:
        - TargetGroupArn: !Ref Group
";
const NO_BALANCER: &str = "The target group does not have an associated load balancer.";

fn mended() -> String {
    SERVICE.replace("ECS::Service\n", "ECS::Service\n    DependsOn: Rule\n")
}

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

fn printed(sandbox: &Sandbox, arguments: &[&str], status: i32) -> Json {
    serde_json::from_str(&stdout(&sandbox.run(&[&["check"], arguments].concat()).code(status))).unwrap()
}

fn rules(sandbox: &Sandbox, arguments: &[&str], status: i32) -> Vec<Json> {
    let report = printed(sandbox, &[arguments, &["--format", "json"]].concat(), status);
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].clone()).collect()
}

#[test]
fn a_finding_shows_its_line_the_error_of_aws_and_the_fix() {
    let sandbox = with(&[("web.yaml", SERVICE)]);
    let before = sandbox.tree("");
    let result = sandbox.run(&["check", "web.yaml"]).code(4).stderr("1 finding in 1 template; --fix mends 1\n");
    let shown = stdout(&result);
    assert_holds(
        &shown,
        &["error[service-needs-listener]", "web.yaml:8:3", "8 |   Service:", NO_BALANCER, "DependsOn"],
    );
    assert_same(&sandbox.tree(""), &before);
}

#[test]
fn json_and_sarif_give_the_same_place() {
    let sandbox = with(&[("my stacks/web.yaml", SERVICE)]);
    let mut report = printed(&sandbox, &["my stacks/web.yaml", "--format", "json"], 4);
    let [message, fix] = ["message", "fix"].map(|key| report["findings"][0][key].take());
    let expected = json!({
        "file": "my stacks/web.yaml", "line": 8, "column": 3, "rule": "service-needs-listener", "severity": "error",
        "resource": "Service", "message": null, "aws_error": NO_BALANCER, "fix": null, "fixable": true,
    });
    assert_eq!(report, json!({"version": 1, "findings": [expected]}));

    let sarif = printed(&sandbox, &["my stacks/web.yaml", "--format", "sarif"], 4);
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"], json!([{"id": "service-needs-listener"}]));
    let text = format!("{}\nAWS would say: {NO_BALANCER}\nFix: {}", message.as_str().unwrap(), fix.as_str().unwrap());
    let place = json!({
        "artifactLocation": {"uri": "my%20stacks/web.yaml"},
        "region": {"startLine": 8, "startColumn": 3, "endLine": 8, "endColumn": 10},
    });
    let expected = json!({
        "ruleId": "service-needs-listener", "level": "error", "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    });
    assert_eq!(sarif["runs"][0]["results"], json!([expected]));
}

#[test]
fn a_file_is_mended_in_the_encoding_and_line_ends_that_it_was_saved_in() {
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let arguments = ["web.yaml", "--format", "json"];
    let clean = printed(&with(&[("web.yaml", SERVICE)]), &arguments, 4);
    for save in savings {
        let sandbox = Sandbox::new();
        sandbox.write("web.yaml", save(SERVICE));
        assert_eq!(printed(&sandbox, &arguments, 4), clean);
        sandbox.run(&["check", "web.yaml", "--fix"]).success().stdout("");
        assert_eq!(fs::read(sandbox.path("web.yaml")).unwrap(), save(&mended()));
    }
}

#[cfg(unix)]
#[test]
fn mending_follows_a_link_keeps_the_mode_and_spares_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = with(&[("web.yaml", SERVICE), ("locked.yaml", SERVICE)]);
    for (path, mode) in [("web.yaml", 0o640), ("locked.yaml", 0o444)] {
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("web.yaml", sandbox.path("link.yaml")).unwrap();
    let said = stderr(&sandbox.run(&["check", "locked.yaml", "link.yaml", "--fix"]).code(1));
    assert!(said.contains("cannot mend locked.yaml: it is read-only"), "{said}");
    assert_eq!([sandbox.read("web.yaml"), sandbox.read("locked.yaml")], [mended(), SERVICE.to_owned()]);
    assert_eq!(sandbox.path("web.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn import_findings_come_on_request_and_a_note_does_not_fail() {
    let topic = "Resources:\n  It:\n    Type: AWS::SNS::Topic\n    Properties: {DisplayName: !ImportValue name}\n";
    let sandbox = with(&[("topic.yaml", topic), ("web.yaml", &mended())]);
    assert_eq!(rules(&sandbox, &["topic.yaml", "web.yaml"], 0), ["unknown-export"]);
    assert_eq!(rules(&sandbox, &["topic.yaml", "--import"], 4), ["import-deletion-policy"]);
    assert_eq!(rules(&sandbox, &["topic.yaml", "--import", "--fix"], 0), [""; 0]);
    assert!(sandbox.read("topic.yaml").contains("    DeletionPolicy: Retain\n"));
}

#[test]
fn a_file_that_cannot_be_checked_is_named_and_costs_only_itself() {
    let large = format!("Resources: {}", "x".repeat(5 << 20));
    let files = [
        ("broken.yaml", "Resources:\n  It: [AWS::SNS::Topic\n", "line "),
        ("empty.yaml", "", "Resources"),
        ("compose.yaml", "services: {}\n", "Resources"),
        ("large.yaml", &large, "4 MB"),
    ];
    let sandbox = with(&[("web.yaml", SERVICE)]);
    files.iter().for_each(|(path, text, _)| sandbox.write(path, text));
    for (path, _, cause) in files.into_iter().chain([("absent.yaml", "", "os error")]) {
        let result = sandbox.run(&["check", path, "web.yaml"]).code(1);
        let said = stderr(&result);
        assert!(said.starts_with(&format!("error: cannot check {path}: ")) && said.contains(cause), "{said}");
        assert!(stdout(&result).contains(NO_BALANCER));
    }
}

#[test]
fn the_commit_hook_passes_over_other_files_but_not_a_broken_template() {
    let hook = include_str!("../../../../.pre-commit-hooks.yaml");
    let command: Vec<&str> =
        hook.lines().find_map(|line| line.strip_prefix("  entry: unclick ")).unwrap().split(' ').collect();
    let sandbox = with(&[
        ("package.json", "{}"),
        ("chart.yaml", "{{- if .Values.enabled }}\n"),
        ("web.yaml", SERVICE),
        ("broken.yaml", "Resources:\n  It: [AWS::SNS::Topic\n"),
    ]);
    sandbox.write("dump.json", format!("[{}0]", "0,".repeat(3 << 20)));
    sandbox.write("latin.yaml", b"name: caf\xe9\n");
    let others = ["package.json", "chart.yaml", "dump.json", "latin.yaml"];
    for (files, status) in [(&others[..], 0), (&["chart.yaml", "web.yaml"], 4), (&["broken.yaml"], 1)] {
        sandbox.run(&[&command, files].concat()).code(status);
    }
}

#[test]
fn a_template_that_is_not_utf8_is_a_finding_also_for_the_commit_hook_and_is_not_rewritten() {
    let latin1 = [b"# caf\xe9\n", SERVICE.as_bytes()].concat();
    let unmarked_utf16 = SERVICE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin1, unmarked_utf16] {
        let sandbox = Sandbox::new();
        sandbox.write("web.yaml", &bytes);
        sandbox.write("other.yaml", b"name: caf\xe9\n");
        let arguments = ["web.yaml", "other.yaml", "--skip-other-files", "--fix"];
        assert_eq!(rules(&sandbox, &arguments, 4), ["encoding", "service-needs-listener"]);
        assert_eq!(fs::read(sandbox.path("web.yaml")).unwrap(), bytes);
    }
}
