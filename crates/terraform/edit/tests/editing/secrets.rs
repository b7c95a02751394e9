use serde_json::json;

use crate::project::{Project, expect};

const CODE: &str = r#"variable "token" {
  sensitive = true
}
resource "t" "a" {
  script = "login ${var.token} now"
  doc    = jsonencode([{ name = "x", value = var.token }])
}
"#;

#[test]
fn a_changed_secret_is_edited_in_the_private_file() {
    let project = Project::new(&[("main.tf", CODE), ("secrets.auto.tfvars", "token = \"old-value\"\n")]);
    let edited = project.apply(&[("t.a script", json!("login fresh now")), ("t.a doc.0.value", json!("fresh"))], &[]);
    expect(&edited.granted(), &["secrets.auto.tfvars", "-token = \"old-value\"", "+token = \"fresh\""]);
    assert!(edited.editor.edited()[0].holds_secrets);
}

#[test]
fn what_takes_a_secrets_place_never_reaches_the_code() {
    for (file, value) in [
        ("secrets.auto.tfvars", "login fresh now"),
        ("secrets.auto.tfvars", "all is fresh"),
        ("terraform.tfvars", "login fresh now"),
    ] {
        let edited = Project::new(&[("main.tf", CODE), (file, "token = \"old-value\"\n")])
            .apply(&[("t.a script", json!(value))], &[]);
        edited.granted();
        let holders: Vec<_> = edited.editor.edited().into_iter().filter(|file| file.new.contains("fresh")).collect();
        assert!(holders.len() == 1 && holders[0].path.ends_with("secrets.auto.tfvars"), "{}", edited.diff());
    }
}

#[test]
fn a_new_secret_gets_a_variable_in_each_module_on_its_way() {
    let mut opened = crate::modules::shared("resource \"t\" \"a\" {\n  env = { A = \"b\" }\n}\n").open();
    opened.editor.add_secret("api_key", "hunter2");
    let diff = opened.apply(&[("module.prod.t.a env.KEY", json!("hunter2"))], &[]).granted();
    assert!(
        diff.contains("+  a_env = {\n+    KEY = var.api_key\n+  }")
            && diff.contains("secrets.auto.tfvars\n+api_key = \"hunter2\""),
        "{diff}"
    );
    assert_eq!(diff.matches("hunter2").count(), 1);
}

#[test]
fn a_missing_secret_is_read_from_a_resource_and_is_not_edited() {
    for attributes in
        [json!({"script": "login old-value now"}), json!({"doc": "[{\"name\":\"x\",\"value\":\"old-value\"}]"})]
    {
        let mut project = Project::of(CODE);
        project.facts.add_resource("t.a".parse().unwrap(), attributes.into());
        assert_eq!(project.open().editor.recovered_variables(), [("token".to_owned(), "old-value".into())].into());
    }
    let mut project = Project::of(CODE);
    project.facts.variables.insert("token".into(), "old-value".into());
    assert!(
        project.apply(&[("t.a script", json!("login fresh now"))], &[]).refusal().contains("var.token, which no file")
    );
}

#[test]
fn a_missing_package_has_its_known_hash_only_in_the_plan() {
    let mut project = Project::of("resource \"t\" \"a\" {\n  hash = filesha256(\"${path.module}/a.zip\")\n}\n");
    project.facts.add_resource("t.a".parse().unwrap(), json!({"hash": "abc"}).into());
    let opened = project.open();
    assert!(opened.editor.edited().is_empty());
    assert!(
        opened.editor.edited_for_planning(&[].into())[0]
            .new
            .contains("{ \"./a.zip\" = \"abc\" }[\"${path.module}/a.zip\"])")
    );
}

#[test]
fn a_text_that_is_written_anew_keeps_a_short_secret_and_a_generated_one_out() {
    let code = "variable \"pin\" {\n  sensitive = true\n}\nresource \"t\" \"key\" {}\nresource \"t\" \"a\" {\n  login = \"${var.pin} ${t.key.secret} old\"\n}\n";
    let calls = ["dev", "prod"]
        .map(|name| format!("module \"{name}\" {{\n  source = \"./app\"\n  pin = var.pin\n}}\n"))
        .concat();
    let mut project = Project::new(&[
        ("main.tf", &format!("variable \"pin\" {{}}\n{calls}")),
        ("app/main.tf", code),
        ("secrets.auto.tfvars", "pin = \"4711\"\n"),
    ]);
    project.facts.add_resource("module.prod.t.key".parse().unwrap(), json!({"secret": "made-up"}).into());
    let mut opened = project.open();
    opened.editor.add_secret("key", "made-up");
    opened.editor.add_identifier("made-up", &"module.prod.t.key".parse().unwrap(), "secret");
    let diff = opened.apply(&[("module.prod.t.a login", json!("4711 made-up new"))], &[]).granted();
    assert!(
        diff.contains("\"${var.pin} ${t.key.secret} new\"") && !diff.contains("4711") && !diff.contains("made-up"),
        "{diff}"
    );
}
