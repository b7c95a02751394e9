use serde_json::json;
use unclick_edit::Run;

use crate::project::{Project, expect};

const CALLS: &str = "module \"dev\" {\n  source = \"./app\"\n}\n\nmodule \"prod\" {\n  source = \"./app\"\n}\n";

pub fn shared(code: &str) -> Project {
    Project::new(&[("main.tf", CALLS), ("app/main.tf", code)])
}

fn added(diff: &str) -> Vec<&str> {
    diff.lines()
        .filter(|line| line.len() > 1 && !line.starts_with('-') && !line.contains("description") && *line != "+}")
        .collect()
}

#[test]
fn a_literal_that_changed_for_one_caller_becomes_a_variable() {
    expect(
        &shared("resource \"t\" \"jobs\" {\n  size = 1\n}\n").set(&[("module.prod.t.jobs size", json!(2))]),
        &[
            "app/main.tf",
            "-  size = 1",
            "+  size = var.jobs_size",
            "app/variables.tf",
            "+variable \"jobs_size\" {",
            "+  description = \"The size of t.jobs.\"",
            "+  type = number",
            "+  default = 1",
            "+}",
            "main.tf",
            "+",
            "+  jobs_size = 2",
        ],
    );
}

#[test]
fn a_literal_that_changed_for_every_caller_stays_one() {
    let diff = shared("resource \"t\" \"a\" {\n  size = 1\n}\n")
        .set(&[("module.prod.t.a size", json!(2)), ("module.dev.t.a size", json!(2))]);
    expect(&diff, &["app/main.tf", "-  size = 1", "+  size = 2"]);
}

#[test]
fn a_default_is_overridden_in_the_call() {
    let code = "variable \"size\" {\n  default = 1\n}\nresource \"t\" \"a\" {\n  size = var.size\n}\n";
    expect(&shared(code).set(&[("module.prod.t.a size", json!(2))]), &["main.tf", "+", "+  size = 2"]);
}

#[test]
fn each_kind_of_change_reaches_only_its_caller() {
    let code = "locals {\n  n = \"x\"\n}\nresource \"t\" \"a\" {\n  name = \"${local.n}-a\"\n  labels = merge({ a = local.n }, { b = \"c\" })\n\n  rule {\n    port = 1\n  }\n}\n";
    let changed = |target, value| added(&shared(code).set(&[(target, value)])).join("\n");
    assert_eq!(
        changed("module.dev.t.a size", json!(2)),
        "app/main.tf\n+  size = var.a_size\napp/variables.tf\n+variable \"a_size\" {\n+  type = number\n+  default = null\nmain.tf\n+  a_size = 2"
    );
    assert!(changed("module.dev.t.a name", json!("other")).contains("name = coalesce(var.a_t_name, \"${local.n}-a\")"));
    assert!(changed("module.dev.t.a labels.d", json!("e")).contains("{ b = \"c\" }, var.a_t_labels)"));
    assert!(
        changed("module.dev.t.a rule", json!([]))
            .contains("+  dynamic \"rule\" {\n+    for_each = var.enable_a_rule ? [1] : []")
    );
    assert!(changed("module.dev.t.a rule", json!([{"port": 1}, {"port": 2}])).contains("+  enable_a_rule = true"));
}

#[test]
fn a_variable_is_passed_through_nested_modules() {
    let project = Project::new(&[
        ("main.tf", CALLS),
        ("app/main.tf", "module \"inner\" {\n  source = \"../inner\"\n}\n"),
        ("inner/main.tf", "resource \"t\" \"a\" {\n  size = 1\n}\n"),
    ]);
    let diff = project.set(&[("module.prod.module.inner.t.a size", json!(2))]);
    let uses: Vec<_> = added(&diff).into_iter().filter(|line| line.contains("size =")).collect();
    assert_eq!(
        (uses, diff.matches("default = 1").count()),
        (vec!["+  a_size = var.a_size", "+  size = var.a_size", "+  a_size = 2"], 2)
    );
}

#[test]
fn a_call_with_for_each_gets_the_value_in_its_map() {
    let call = "module \"all\" {\n  source = \"./app\"\n  for_each = { dev = { n = 1 }, prod = { n = 2 } }\n}\n";
    let diff = Project::new(&[("main.tf", call), ("app/main.tf", "resource \"t\" \"a\" {\n  size = 1\n}\n")])
        .set(&[("module.all[\"prod\"].t.a size", json!(2))]);
    assert!(
        diff.contains("prod = { n = 2, size = 2 } }") && diff.contains("+  a_size = try(each.value.size, 1)"),
        "{diff}"
    );
}

#[test]
fn a_reference_between_modules_gets_an_output_and_a_variable() {
    let calls = "module \"a\" {\n  source = \"./a\"\n}\nmodule \"b\" {\n  source = \"./b\"\n}\n";
    let project = Project::new(&[
        ("main.tf", calls),
        ("a/main.tf", "resource \"t\" \"user\" {}\n"),
        ("b/main.tf", "resource \"t\" \"key\" {}\n"),
    ]);
    let diff = project.with_id("module.b.t.key", "id-1").set(&[("module.a.t.user key", json!("id-1"))]);
    for line in ["+  key = var.key_t_id", "+  value = t.key.id", "+  key_t_id = module.b.key_t_id"] {
        assert!(diff.contains(line), "{diff}");
    }
}

#[test]
fn a_module_that_others_may_call_keeps_its_values() {
    let mut project = Project::new(&[
        ("main.tf", "module \"m\" {\n  source = \"./app\"\n}\n"),
        ("app/main.tf", "resource \"t\" \"a\" {\n  size = 1\n}\n"),
    ]);
    project.setup.shared_folders.insert(project.setup.root.join("app"));
    let diff = project.set(&[("module.m.t.a size", json!(2))]);
    assert!(diff.contains("+  default = 1") && diff.ends_with("+  a_size = 2"), "{diff}");
}

#[test]
fn a_fetched_module_is_changed_only_through_its_inputs() {
    let project = || {
        let inner =
            "variable \"size\" {\n  default = 1\n}\nresource \"t\" \"a\" {\n  size = var.size\n  port = 80\n}\n";
        let mut project = Project::new(&[
            ("main.tf", "module \"m\" {\n  source = \"x/y/z\"\n}\n"),
            (".terraform/modules/m/main.tf", inner),
        ]);
        project.setup.installed.insert(".m".into(), ".terraform/modules/m".into());
        project
    };
    expect(&project().set(&[("module.m.t.a size", json!(2))]), &["main.tf", "+", "+  size = 2"]);
    assert!(
        project()
            .apply(&[("module.m.t.a port", json!(81))], &[])
            .refusal()
            .starts_with(".terraform/modules/m/main.tf:6: It is set inside a module")
    );
}

#[test]
fn other_workspaces_and_files_of_values_keep_their_plans() {
    let code = "resource \"t\" \"a\" {\n  size = 1\n}\n";
    let mut project = Project::of(code);
    project.setup.other_runs.push(Run { workspace: "dev".into(), var_files: Vec::new() });
    expect(
        &project.set(&[("t.a size", json!(2))]),
        &["main.tf", "-  size = 1", "+  size = terraform.workspace == \"default\" ? 2 : 1"],
    );

    let mut project = Project::new(&[("main.tf", code), ("dev.tfvars", ""), ("prod.tfvars", "")]);
    let run = |name: &str| Run { workspace: "default".into(), var_files: vec![project.setup.root.join(name)] };
    (project.setup.run, project.setup.other_runs) = (run("prod.tfvars"), vec![run("dev.tfvars")]);
    assert!(
        project.set(&[("t.a size", json!(2))]).contains("+  size = var.a_size\nprod.tfvars\n+a_size = 2\nvariables.tf")
    );
}

#[test]
fn an_input_that_is_the_default_of_another_is_offset() {
    let inner = r#"variable "size" { default = null }
variable "spare_size" { default = null }
resource "t" "a" { size = var.size }
resource "t" "spare" { size = try(coalesce(var.spare_size, var.size), null) }
"#;
    let mut project = Project::new(&[
        ("main.tf", "module \"m\" {\n  source = \"x/y/z\"\n}\n"),
        (".terraform/modules/m/main.tf", inner),
    ]);
    project.setup.installed.insert(".m".into(), ".terraform/modules/m".into());
    project.facts.add_resource("module.m.t.spare".parse().unwrap(), json!({"size": 30}).into());
    let edited = project.apply(&[("module.m.t.a size", json!(2))], &[]);
    expect(&edited.granted(), &["main.tf", "+", "+  size = 2", "+  spare_size = 30"]);
    assert!(matches!(&edited.verdicts[0].place, Some((path, 4)) if path.ends_with("main.tf")), "{:?}", edited.verdicts);
}

#[test]
fn a_new_block_joins_the_variable_behind_a_dynamic_one() {
    let code = "variable \"ports\" {\n  default = [80]\n}\nresource \"t\" \"a\" {\n  dynamic \"rule\" {\n    for_each = var.ports\n    content {\n      port = rule.value\n    }\n  }\n}\n";
    expect(
        &shared(code).set(&[("module.dev.t.a rule", json!([{"port": 80}, {"port": 22}]))]),
        &["main.tf", "+", "+  ports = [80, 22]"],
    );
}

#[test]
fn a_variables_type_fits_its_default_too() {
    let diff = shared("resource \"t\" \"a\" {\n  action = \"get\"\n}\n")
        .set(&[("module.dev.t.a action", json!(["get", "put"]))]);
    assert!(diff.contains("+  type = any\n+  default = \"get\""), "{diff}");
}
