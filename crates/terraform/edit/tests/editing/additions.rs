//! Where new resources and new revisions go.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use unclick_edit::{NewCode, NewResource, Run};
use unclick_model::program::{Import, Module, ResourceBlock};
use unclick_model::rules::Rules;
use unclick_model::{Address, Expr, Key, Root, Value};

use crate::project::{Edited, Project};

/// A text that starts with `@` refers to the id of that managed resource.
fn new(address: &str, config: &Json, relative: &str) -> NewResource {
    let to: Address = address.parse().unwrap();
    let mut body = Expr::from(&Value::from(config.clone()));
    body.substitute(|part| Some(Root::Iterator(part.as_text()?.strip_prefix('@')?.to_owned()).attribute("id")));
    let (ty, label, body) = (to.ty.clone(), to.instance.label.clone(), body.members().unwrap().clone());
    NewResource {
        block: ResourceBlock { ty, label, file: "kind".into(), body, ..ResourceBlock::default() },
        import: Import::new(to, "new-id".into(), Key::default()),
        relatives: vec![relative.parse().unwrap()],
        attributes: config.clone().into(),
    }
}

fn with_code<T>(resource: &NewResource, taken: &[&str], act: impl FnOnce(&NewCode) -> T) -> T {
    let rules = json!({"dialect": {"name_endings": ["name"], "tags": "tags"}, "selection": {"tags": ["tags"]}});
    let rules: Rules = serde_json::from_value(rules).unwrap();
    let taken: BTreeSet<Address> = taken.iter().map(|address| address.parse().unwrap()).collect();
    act(&NewCode {
        resources: vec![resource],
        support: &Module::default(),
        providers: &BTreeMap::new(),
        taken: &taken,
        rules: &rules,
    })
}

/// Its address, and the diff on one line.
fn add(project: Project, resource: &NewResource) -> (String, String) {
    let mut edited = project.open();
    let address = with_code(resource, &[], |code| edited.editor.add(code)).unwrap()[0].to_string();
    (address, flat(&edited))
}

fn flat(edited: &Edited) -> String {
    edited.diff().lines().flat_map(|line| line.trim_start_matches('+').split_whitespace()).collect::<Vec<_>>().join(" ")
}

const QUEUES: &str = r#"
variable "queues" {}
resource "sky_queue" "all" {
  for_each = var.queues
  name     = "shop-${each.key}"
  size     = each.value.size
}
"#;

fn two_callers(module: &str, arguments: [&str; 2]) -> Project {
    let call = |name, arguments| format!("module \"{name}\" {{\n  source = \"./m\"\n  {arguments}\n}}\n");
    Project::new(&[("main.tf", &(call("dev", arguments[0]) + &call("prod", arguments[1]))), ("m/main.tf", module)])
}

#[test]
fn an_entry_goes_into_its_own_callers_map_if_that_gives_all_its_settings() {
    let project = || two_callers(QUEUES, ["queues = { jobs = { size = 1 } }", "queues = { jobs = { size = 2 } }"]);
    let sibling = r#"module.prod.sky_queue.all["jobs"]"#;
    let (address, diff) = add(project(), &new("sky_queue.mail", &json!({"name": "shop-mail", "size": 5}), sibling));
    assert_eq!(address, r#"module.prod.sky_queue.all["mail"]"#);
    assert!(diff.contains("jobs = { size = 2 }, mail = { size = 5 }") && !diff.contains("m/"), "{diff}");

    let odd = new("sky_queue.mail", &json!({"name": "shop-mail", "size": 5, "delay": 1}), sibling);
    assert_eq!(add(project(), &odd).0, "sky_queue.mail");
}

#[test]
fn what_is_for_one_caller_does_not_appear_for_another_that_shares_the_collection() {
    let module = "resource \"sky_queue\" \"all\" {\n  for_each = toset([\"jobs\"])\n  name     = each.key\n}\n";
    let sibling = r#"module.prod.sky_queue.all["jobs"]"#;
    let mut edited = two_callers(module, ["", ""]).open();
    with_code(&new("sky_queue.mail", &json!({"name": "mail"}), sibling), &[], |code| edited.editor.add(code)).unwrap();
    let has_it = |caller| {
        edited.editor.configuration(&format!(r#"module.{caller}.sky_queue.all["mail"]"#).parse().unwrap()).is_some()
    };
    assert_eq!(["dev", "prod"].map(has_it), [false, true], "{}", edited.diff());
}

#[test]
fn a_block_for_one_caller_reaches_into_the_shared_module_by_an_output() {
    let group = "module.prod.sky_group.app";
    let project = two_callers("resource \"sky_group\" \"app\" {}\n", ["", ""]).with_id(group, "g-1");
    let (address, diff) = add(project, &new("sky_rule.ssh", &json!({"group": format!("@{group}")}), group));
    assert_eq!(address, "sky_rule.ssh");
    assert!(diff.contains("group = module.prod.app_group_id") && diff.contains("value = sky_group.app.id"), "{diff}");
}

fn one_caller(arguments: &str) -> Project {
    let call = format!("module \"net\" {{\n  source = \"./m\"\n  {arguments}\n}}\n");
    Project::new(&[("main.tf", &call), ("m/main.tf", "resource \"sky_group\" \"app\" {}\n"), ("m/kind.tf", "")])
        .with_id("module.net.sky_group.app", "g-1")
}

fn rule_of_group() -> NewResource {
    new("sky_rule.net_ssh", &json!({"group": "@module.net.sky_group.app"}), "module.net.sky_group.app")
}

#[test]
fn a_block_joins_a_module_that_serves_nothing_else_unless_that_has_its_own_provider() {
    let (address, diff) = add(one_caller(""), &rule_of_group());
    assert_eq!(address, "module.net.sky_rule.ssh");
    assert!(diff.ends_with(r#"m/main.tf resource "sky_rule" "ssh" { group = sky_group.app.id }"#), "{diff}");
    assert_eq!(add(one_caller("providers = { sky = sky.far }"), &rule_of_group()).0, "sky_rule.net_ssh");
}

#[test]
fn no_block_gets_an_address_that_the_state_still_has() {
    let mut edited = one_caller("").open();
    let addresses = with_code(&rule_of_group(), &["module.net.sky_rule.ssh"], |code| edited.editor.add(code)).unwrap();
    assert_eq!(addresses[0].to_string(), "module.net.sky_rule.net_ssh");
}

#[test]
fn where_old_files_must_stay_a_new_one_says_what_it_holds() {
    let mut project = one_caller("");
    project.setup.keeps_old_files = true;
    let mut edited = project.open();
    let placement = with_code(&rule_of_group(), &[], |code| edited.editor.place_new(code)).unwrap();
    assert_eq!((placement.blocks[0].1.file.as_str(), edited.diff().as_str()), ("m/kind_ssh", ""));
}

#[test]
fn a_block_spells_its_name_and_tags_as_its_neighbours_do() {
    let project = Project::of(
        r#"
locals {
  app  = "shop"
  tags = { Team = "red" }
}
resource "sky_queue" "jobs" {
  name = "${local.app}-jobs"
  tags = local.tags
}
"#,
    );
    let config = json!({"name": "shop-mail", "note": "shop-mail", "tags": {"Team": "red", "Tier": "low"}});
    let (address, diff) = add(project, &new("sky_queue.shop_mail", &config, "sky_queue.jobs"));
    assert_eq!(address, "sky_queue.mail");
    let expected = r#"name = "${local.app}-mail" note = "shop-mail" tags = merge(local.tags, { Tier = "low" })"#;
    assert!(diff.contains(expected), "{diff}");
}

#[test]
fn a_variable_is_not_used_if_the_live_values_show_that_it_has_another_value() {
    let code = "variable \"app\" {\n  default = \"shop\"\n}\nresource \"sky_queue\" \"jobs\" {\n  name = \"${var.app}-jobs\"\n}\n";
    for (live, name) in [("shop-jobs", "${var.app}-mail"), ("blog-jobs", "shop-mail")] {
        let mut project = Project::of(code);
        project.facts.add_resource("sky_queue.jobs".parse().unwrap(), json!({"name": live}).into());
        let (_, diff) = add(project, &new("sky_queue.mail", &json!({"name": "shop-mail"}), "sky_queue.jobs"));
        assert!(diff.contains(&format!("name = \"{name}\"")), "{diff}");
    }
}

#[test]
fn another_workspace_gets_neither_the_block_nor_the_import() {
    let mut project = Project::of("resource \"sky_queue\" \"jobs\" {}\n");
    project.setup.other_runs.push(Run { workspace: "test".into(), var_files: Vec::new() });
    let (address, diff) = add(project, &new("sky_queue.mail", &json!({"name": "mail"}), "sky_queue.jobs"));
    assert_eq!(address, "sky_queue.mail[0]");
    for code in [
        r#"count = terraform.workspace == "default" ? 1 : 0"#,
        r#"for_each = toset(terraform.workspace == "default" ? ["here"] : [])"#,
    ] {
        assert!(diff.contains(code), "{diff}");
    }
}

const SERVICE: &str = r#"
resource "sky_task" "web" {}
resource "sky_service" "web" {
  task = sky_task.web.id
  lifecycle {
    ignore_changes = [size]
  }
}
"#;

#[test]
fn a_new_revision_is_imported_for_its_caller_and_the_others_move() {
    let old = "module.prod.sky_task.web";
    let mut edited = two_callers(SERVICE, ["", ""]).with_id(old, "web:1").open();
    let import = Import::new(old.parse().unwrap(), "web:2".into(), Key::default());
    assert_eq!(edited.editor.import_revisions(&[(import, json!({"id": "web:2"}).into())]).unwrap(), "web_v2");
    let diff = flat(&edited);
    for code in [
        r#"to = module.prod.sky_task.web_v2 id = "web:2""#,
        "moved { from = module.dev.sky_task.web to = module.dev.sky_task.web_v2 }",
        "removed { from = module.prod.sky_task.web lifecycle { destroy = false } }",
    ] {
        assert!(diff.contains(code), "{diff}");
    }
    let service = edited.editor.configuration(&"module.prod.sky_service.web".parse().unwrap()).unwrap();
    assert_eq!(service.at("task"), Some(&Expr::text("web:2")));
}

#[test]
fn an_override_repeats_what_is_ignored_already_and_never_holds_for_another_caller() {
    let (mut alone, task) = (Project::of(SERVICE).open(), ["task".to_owned()]);
    assert!(alone.editor.ignore_by_override(&"sky_service.web".parse().unwrap(), &task, "Why."));
    let expected = r#"web_service_override.tf # Why. resource "sky_service" "web" { lifecycle { ignore_changes = [size, task] } }"#;
    assert_eq!(flat(&alone), expected);
    let mut shared = two_callers(SERVICE, ["", ""]).open();
    assert!(!shared.editor.ignore_by_override(&"module.prod.sky_service.web".parse().unwrap(), &task, "Why."));
}
