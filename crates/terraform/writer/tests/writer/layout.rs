//! Whole blocks: their order, their comments, and that `fmt` leaves them alone.

use serde_json::json;
use unclick_model::program::{Dependency, Module, Program, ResourceBlock};
use unclick_model::{Expr, Function, Ignored, Root, Step};
use unclick_terraform::{Style, UNPROVEN_FILE, write};
use unclick_testkit::TOOLS;

use crate::programs::{body, file_text, literal, program};
use crate::tools::assert_formatted;

fn resource(label: &str) -> ResourceBlock {
    ResourceBlock { ty: "widget_box".into(), label: label.into(), file: "boxes".into(), ..ResourceBlock::default() }
}

/// One resource in `depends_on`.
pub fn wait(ty: &str, label: &str, because: &str) -> Dependency {
    let on = Root::Resource { ty: ty.into(), label: label.into() };
    Dependency { on: vec![on.whole()], because: because.into() }
}

/// One attribute in `ignore_changes`.
pub fn ignored(name: &str, because: &str) -> Ignored {
    Ignored { paths: vec![vec![Step::Attribute(name.into())]], because: because.into() }
}

fn one_of_everything() -> ResourceBlock {
    let rule = |port| Expr::Block(body([("port", literal(json!(port))), ("script", Expr::text("a\n  b\n"))]));
    ResourceBlock {
        body: body([
            ("capacity", literal(json!(2))),
            ("name", Expr::text("web")),
            ("policy", Expr::call(Function::JsonEncode, literal(json!({"Allow": ["a"], "for": 1})))),
            ("rule", Expr::List(vec![rule(80)])),
            ("tags", literal(json!({"Name": "web", "team:app": "x"}))),
        ]),
        depends_on: vec![wait("widget_box", "base", "It stands\non this.")],
        ignored: vec![ignored("capacity", "Scaling changes this.")],
        prevent_destroy: true,
        ..resource("web")
    }
}

/// A program with only these resources.
pub fn of_resources(resources: Vec<ResourceBlock>) -> Program {
    program(Module { resources, ..Module::default() })
}

#[test]
fn identity_comes_first_then_settings_blocks_tags_and_meta_arguments() {
    let expected = r#"resource "widget_box" "web" {
  name     = "web"
  capacity = 2

  policy = jsonencode({
    Allow = ["a"]
    "for" = 1
  })

  rule {
    port = 80

    script = <<-EOT
      a
        b
    EOT
  }

  tags = {
    Name       = "web"
    "team:app" = "x"
  }

  # It stands on this.
  depends_on = [widget_box.base]

  lifecycle {
    prevent_destroy = true

    # Scaling changes this.
    ignore_changes = [capacity]
  }
}
"#;
    assert_eq!(file_text(&of_resources(vec![one_of_everything()]), "boxes.tf"), expected);
}

#[test]
fn an_unproven_resource_is_set_aside_and_its_reason_stays_a_comment() {
    let unproven = ResourceBlock { unproven: Some("refused\r\nlocals {}".into()), ..resource("odd") };
    let program = of_resources(vec![resource("web"), unproven]);
    assert!(!file_text(&program, "boxes.tf").contains("odd"));
    assert!(file_text(&program, UNPROVEN_FILE).contains("# Unproven: refused locals {}\nresource"));
}

#[test]
#[ignore = "needs the test tools"]
fn fmt_changes_nothing() {
    let nested = Expr::Block(body([("empty", Expr::Block(body([]))), ("package", Expr::File("files/a.zip".into()))]));
    let crowded = ResourceBlock {
        body: body([
            ("inner", Expr::Set(vec![nested.clone(), nested])),
            ("long_list", literal(json!(vec!["a rather long element"; 5]))),
            ("objects", literal(json!([{"a": 1, "list": [{"b": 2}], "longer": 3}]))),
            ("user_data", Expr::call(Function::Base64Encode, Expr::text("#!/bin/sh\ntrue\n"))),
        ]),
        depends_on: vec![wait("widget_box", "web", "One reason."), wait("widget_box", "base", "Another.")],
        ignored: vec![ignored("inner", "One reason."), ignored("objects", "Another.")],
        ..resource("crowded")
    };
    let program = of_resources(vec![resource("base"), one_of_everything(), crowded]);
    for tool in TOOLS {
        assert_formatted(tool, &write(&program, Style::default()).hcl());
    }
}
