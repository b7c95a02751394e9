use serde_json::json;
use unclick_edit::tidied;

use crate::project::{Project, expect};

#[test]
fn json_in_a_heredoc_or_a_file_changes_by_one_value() {
    let policy =
        "{\n  \"Statement\": [\n    {\n      \"Action\": [\"get\"],\n      \"Resource\": \"RESOURCE\"\n    }\n  ]\n}\n";
    let in_heredoc = format!(
        "locals {{\n  r = \"x\"\n}}\nresource \"t\" \"a\" {{\n  policy = <<EOT\n{}EOT\n}}\n",
        policy.replace("RESOURCE", "${local.r}")
    );
    let in_file =
        [("main.tf", "resource \"t\" \"a\" {\n  policy = file(\"${path.module}/p.json\")\n}\n"), ("p.json", policy)];
    for project in [Project::of(&in_heredoc), Project::new(&in_file)] {
        let diff = project.set(&[
            ("t.a policy.Statement.0.Action", json!(["get", "put"])),
            ("t.a policy.Statement.0.Sid", json!("s")),
        ]);
        let added: Vec<_> = diff.lines().filter(|line| line.starts_with('+') && !line.contains("Resource")).collect();
        assert_eq!(added, ["+      \"Action\": [\"get\", \"put\"],", "+      \"Sid\": \"s\""]);
    }
}

#[test]
fn a_script_keeps_its_heredoc_and_its_interpolations() {
    let code = "locals {\n  n = \"web\"\n}\nresource \"t\" \"a\" {\n  script = base64encode(<<-EOT\n    start ${local.n}\n    wait\n  EOT\n  )\n}\n";
    // "start web\nwait\necho ${HOME}\n"
    expect(
        &Project::of(code).set(&[("t.a script", json!("c3RhcnQgd2ViCndhaXQKZWNobyAke0hPTUV9Cg=="))]),
        &["main.tf", "+    echo $${HOME}"],
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let edited = Project::of("\u{feff}resource \"t\" \"a\" {\r\n  a = 1 # one\r\n  b = 2\r\n}\r\n")
        .apply(&[("t.a b", json!(null)), ("t.a c", json!(3))], &[]);
    let file = &edited.editor.edited()[0];
    assert_eq!(
        file.mark.encode(&file.new),
        "\u{feff}resource \"t\" \"a\" {\r\n  a = 1 # one\r\n  c = 3\r\n}\r\n".as_bytes()
    );
}

#[test]
fn the_json_syntax_is_edited_as_json() {
    let code = r#"{
  "variable": {"size": {"type": "number"}},
  "locals": {"tags": {"a": "b"}},
  "resource": {
    "t": {
      "a": {
        "size": "${var.size}",
        "tags": "${merge(local.tags, { Name = \"é\" })}"
      },
      "b": {
        "tags": "${local.tags}"
      },
      "c": {}
    }
  }
}"#;
    let project = Project::new(&[("main.tf.json", code), ("terraform.tfvars.json", "{\"size\": 1}")]);
    let wishes = [
        ("t.a size", json!(2)),
        ("t.a tags.Name", json!("n")),
        ("t.a note", json!("${x}")),
        ("t.b tags.c", json!("d")),
    ];
    let edited = project.apply(&wishes, &["t.c"]);
    edited.granted();
    let [code, values] =
        [0, 1].map(|at| serde_json::from_str::<serde_json::Value>(&edited.editor.edited()[at].new).unwrap());
    let a = json!({"size": "${var.size}", "note": "$${x}", "tags": "${merge(local.tags, { Name = \"n\" })}"});
    assert_eq!(
        (&code["resource"]["t"], values),
        (&json!({"a": a, "b": {"tags": "${merge(local.tags, { c = \"d\" })}"}}), json!({"size": 2}))
    );
}

#[test]
fn only_the_lines_around_an_edit_are_aligned() {
    let format = |text: &str| {
        let width = |line: &str| line.split_once('=').map_or(0, |(name, _)| name.trim().len());
        let paragraph = |lines: &str| {
            let widest = lines.lines().map(width).max().unwrap_or_default();
            lines
                .lines()
                .map(|line| {
                    line.split_once('=')
                        .map_or(String::new(), |(name, value)| format!("{:widest$} = {}", name.trim(), value.trim()))
                })
                .collect::<Vec<_>>()
                .join("\n")
        };
        Some(text.split("\n\n").map(paragraph).collect::<Vec<_>>().join("\n\n") + "\n")
    };
    let old = "a=1\nbb=2\n\nx = 0\n\nc  = 1\ndd = 2\n";
    assert_eq!(tidied(old, &format!("{old}eee = 3\n"), format), "a=1\nbb=2\n\nx = 0\n\nc   = 1\ndd  = 2\neee = 3\n");
    assert_eq!(tidied(old, &old.replace("bb=2", "bb=2\nlong = 3"), format), old.replace("bb=2", "bb=2\nlong = 3"));
}
