use serde_json::json;

use crate::modules::shared;
use crate::project::{Project, expect};

#[test]
fn a_block_goes_with_all_that_only_served_it() {
    let code = r#"locals {
  kept = 1
  name = "a"
}

# About a.
resource "t" "a" {
  name = local.name
}

import {
  to = t.a
  id = "id-a"
}

resource "t" "b" {
  size = local.kept
  peer = t.a.id

  depends_on = [t.a]
}

output "a" {
  value = t.a.id
}
"#;
    let edited = Project::of(code).with_id("t.a", "id-a").apply(&[("t.b peer", json!(null))], &["t.a"]);
    edited.granted();
    assert_eq!(
        edited.editor.edited()[0].new,
        "locals {\n  kept = 1\n}\n\nresource \"t\" \"b\" {\n  size = local.kept\n}\n"
    );
}

#[test]
fn a_user_that_still_holds_the_id_keeps_it() {
    let code = "resource \"t\" \"a\" {}\nresource \"t\" \"b\" {\n  peers = [t.a.id]\n  path = \"${t.a.id}/*\"\n}\n";
    let diff = Project::of(code).with_id("t.a", "id-a").delete(&["t.a"]);
    assert!(diff.ends_with("+  peers = [\"id-a\"]\n+  path = \"id-a/*\""), "{diff}");
}

#[test]
fn an_instance_leaves_its_collection() {
    let code = "locals {\n  names = [\"x\", \"y\"]\n}\nresource \"t\" \"a\" {\n  for_each = toset(local.names)\n}\nresource \"t\" \"b\" {\n  count = length(local.names)\n}\n";
    expect(
        &Project::of(code).delete(&["t.a[\"y\"]", "t.b[1]"]),
        &["main.tf", "-  names = [\"x\", \"y\"]", "+  names = [\"x\"]"],
    );
    expect(
        &Project::of(code).delete(&["t.a[\"x\"]"]),
        &["main.tf", "-  for_each = toset(local.names)", "+  for_each = setsubtract(toset(local.names), [\"x\"])"],
    );
}

#[test]
fn a_count_is_lowered_only_from_its_end() {
    let code = "resource \"t\" \"a\" {\n  count = 3\n}\n";
    expect(&Project::of(code).delete(&["t.a[1]", "t.a[2]"]), &["main.tf", "-  count = 3", "+  count = 1"]);
    assert!(Project::of(code).apply(&[], &["t.a[1]"]).refusal().contains("leaves the others at their indexes"));
}

#[test]
fn a_flag_that_is_there_is_switched_off() {
    let code = "variable \"on\" {\n  default = true\n}\nresource \"t\" \"a\" {\n  count = var.on ? 1 : 0\n}\n";
    expect(
        &shared(code).delete(&["module.dev.t.a[0]"]).replace("\n+\n", "\n"),
        &["main.tf", "-module \"dev\" {", "-  source = \"./app\"", "-}", "-"],
    );
    expect(
        &shared(&format!("{code}resource \"t\" \"b\" {{}}\n")).delete(&["module.dev.t.a[0]"]),
        &["main.tf", "+", "+  on = false"],
    );
}

#[test]
fn one_caller_switches_a_block_off() {
    let code = "resource \"t\" \"a\" {\n  size = 1\n}\nresource \"t\" \"b\" {\n  peers = [t.a.id]\n}\noutput \"id\" {\n  value = t.a.id\n}\n";
    let project = shared(code).with_id("module.dev.t.a", "id-1").with_id("module.prod.t.a", "id-2");
    let diff = project.apply(&[("module.dev.t.b peers", json!([]))], &["module.dev.t.a"]).granted();
    for line in [
        "+  count = var.enable_a_t ? 1 : 0\n+\n",
        "+  peers = t.a[*].id",
        "+  value = one(t.a[*].id)",
        "+  default = true",
        "+  enable_a_t = false",
    ] {
        assert!(diff.contains(line), "{diff}");
    }
}

#[test]
fn an_output_that_goes_is_no_longer_passed_on() {
    let root = "module \"m\" {\n  source = \"./m\"\n  size = 1\n}\noutput \"id\" {\n  value = module.m.id\n}\n";
    let inner = "variable \"size\" {}\nresource \"t\" \"a\" {\n  size = var.size\n}\nresource \"t\" \"b\" {}\noutput \"id\" {\n  value = t.a.id\n}\n";
    let edited = Project::new(&[("main.tf", root), ("m/main.tf", inner)]).apply(&[], &["module.m.t.a"]);
    let texts: Vec<String> = edited.editor.edited().into_iter().map(|file| file.new).collect();
    assert_eq!(texts, ["resource \"t\" \"b\" {}\n", "module \"m\" {\n  source = \"./m\"\n}\n"]);
}

#[test]
fn what_went_with_a_resource_shares_its_flag() {
    let code = "resource \"t\" \"a\" {}\nresource \"t\" \"part\" {\n  of = t.a.id\n}\nresource \"t\" \"b\" {}\noutput \"url\" {\n  value = \"x/${t.a.id}\"\n}\n";
    let diff = shared(code)
        .with_id("module.dev.t.a", "id-1")
        .with_id("module.prod.t.a", "id-2")
        .delete(&["module.dev.t.a", "module.dev.t.part"]);
    assert_eq!(
        (diff.matches("count = var.enable_a_t ? 1 : 0").count(), diff.matches("+variable").count()),
        (2, 1),
        "{diff}"
    );
    assert!(diff.contains("+  value = try(\"x/${t.a[0].id}\", null)"), "{diff}");
}

#[test]
fn a_block_that_follows_anothers_instances_is_left_alone() {
    let code =
        "resource \"t\" \"a\" {\n  for_each = { x = 1, y = 2 }\n}\nresource \"t\" \"b\" {\n  for_each = t.a\n}\n";
    expect(
        &Project::of(code).delete(&["t.a[\"x\"]", "t.b[\"x\"]"]),
        &["main.tf", "-  for_each = { x = 1, y = 2 }", "+  for_each = { y = 2 }"],
    );
}

#[test]
fn a_caller_gives_its_own_instances_in_place_of_a_constant() {
    let diff = shared("resource \"t\" \"a\" {\n  for_each = { x = 1, y = 2 }\n}\n").delete(&["module.dev.t.a[\"x\"]"]);
    for line in [
        "+  for_each = var.a_t\n",
        "The instances of t.a.",
        "+  default = { x = 1, y = 2 }",
        "+  a_t = {\n+    y = 2\n",
    ] {
        assert!(diff.contains(line), "{diff}");
    }
}
