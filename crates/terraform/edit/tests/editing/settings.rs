use serde_json::json;

use crate::project::{Project, expect};

#[test]
fn a_literal_is_replaced_and_its_comment_stays() {
    let diff = Project::of("resource \"t\" \"a\" {\n  size = 1 # why\n  port = 80\n}\n")
        .set(&[("t.a size", json!(2)), ("t.a port", json!("81"))]);
    expect(&diff, &["main.tf", "-  size = 1 # why", "-  port = 80", "+  size = 2 # why", "+  port = 81"]);
}

const FED: &str = r#"variable "sizes" {
  type = map(number)
}
variable "env" {
  default = "prod"
}
locals {
  size = lookup(var.sizes, var.env, 5)
}
resource "t" "a" {
  size = local.size
}
"#;

#[test]
fn a_value_is_edited_in_the_file_of_values_that_feeds_it() {
    let project = |values| Project::new(&[("main.tf", FED), ("terraform.tfvars", values)]);
    expect(
        &project("sizes = { dev = 1, prod = 2 }\n").set(&[("t.a size", json!(3))]),
        &["terraform.tfvars", "-sizes = { dev = 1, prod = 2 }", "+sizes = { dev = 1, prod = 3 }"],
    );
    expect(&project("sizes = {\n  dev = 1\n}\n").set(&[("t.a size", json!(3))]), &["terraform.tfvars", "+  prod = 3"]);
}

const TWO_USERS: &str = "locals {\n  days = 7\n}\nresource \"t\" \"a\" {\n  days = local.days\n}\nresource \"t\" \"b\" {\n  days = local.days\n}\n";

#[test]
fn a_shared_local_changes_only_if_all_its_users_did() {
    expect(&Project::of(TWO_USERS).set(&[("t.b days", json!(9))]), &["main.tf", "-  days = local.days", "+  days = 9"]);
    expect(
        &Project::of(TWO_USERS).set(&[("t.a days", json!(9)), ("t.b days", json!(9))]),
        &["main.tf", "-  days = 7", "+  days = 9"],
    );
}

#[test]
fn an_argument_comes_and_goes_in_its_place() {
    let code = "resource \"t\" \"a\" {\n  name = \"a\"\n  # Why.\n  old = 1\n\n  tags = {\n    a = \"b\"\n  }\n}\n";
    let edited = Project::of(code).apply(&[("t.a old", json!(null)), ("t.a size", json!(2))], &[]);
    assert_eq!(edited.editor.edited()[0].new, code.replace("  # Why.\n  old = 1\n", "  size = 2\n"));
}

const TAGGED: &str = r#"locals {
  tags = { Team = "web" }
}
resource "t" "a" {
  tags = merge(local.tags, { Name = "a" })
}
resource "t" "b" {
  tags = local.tags
}
"#;

#[test]
fn a_tag_of_one_resource_leaves_the_common_ones_alone() {
    let changed = |target, value| Project::of(TAGGED).set(&[(target, value)]).lines().last().unwrap().to_owned();
    assert_eq!(changed("t.a tags.Owner", json!("x")), r#"+  tags = merge(local.tags, { Name = "a", Owner = "x" })"#);
    assert_eq!(changed("t.a tags.Team", json!("x")), r#"+  tags = merge(local.tags, { Name = "a", Team = "x" })"#);
    assert_eq!(changed("t.b tags.Team", json!("x")), r#"+  tags = merge(local.tags, { Team = "x" })"#);
    assert_eq!(
        changed("t.b tags.Team", json!(null)),
        r#"+  tags = { for key, value in local.tags : key => value if key != "Team" }"#
    );
    assert_eq!(changed("t.a tags.Name", json!(null)), r"+  tags = local.tags");
}

#[test]
fn a_tag_of_every_resource_joins_the_common_ones() {
    let diff = Project::of(TAGGED).set(&[("t.a tags.Cost", json!("1")), ("t.b tags.Cost", json!("1"))]);
    expect(&diff, &["main.tf", r#"-  tags = { Team = "web" }"#, r#"+  tags = { Team = "web", Cost = "1" }"#]);
}

#[test]
fn one_instance_gets_a_field_or_a_condition() {
    let each = |collection: &str, target| {
        let code = format!("resource \"t\" \"a\" {{\n  {collection}\n  size = 1\n}}\n");
        Project::of(&code)
            .set(&[(target, json!(2))])
            .lines()
            .filter(|line| line.starts_with('+'))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(
        each("for_each = { x = { p = 1 }, y = { p = 2 } }", "t.a[\"y\"] size"),
        "+  for_each = { x = { p = 1 }, y = { p = 2, size = 2 } }\n+  size = try(each.value.size, 1)"
    );
    assert_eq!(each("for_each = toset([\"x\", \"y\"])", "t.a[\"y\"] size"), "+  size = each.key == \"y\" ? 2 : 1");
    assert_eq!(each("count = 3", "t.a[1] size"), "+  size = count.index == 1 ? 2 : 1");
}

#[test]
fn a_typed_map_gets_an_optional_field() {
    let code = "variable \"all\" {\n  type = map(object({\n    p = number\n  }))\n}\nresource \"t\" \"a\" {\n  for_each = var.all\n  size = 1\n}\n";
    let diff =
        Project::new(&[("main.tf", code), ("terraform.tfvars", "all = {\n  x = { p = 1 }\n  y = { p = 2 }\n}\n")])
            .set(&[("t.a[\"x\"] size", json!(2))]);
    expect(
        &diff,
        &[
            "main.tf",
            "+    size = optional(number, 1)",
            "-  size = 1",
            "+  size = each.value.size",
            "terraform.tfvars",
            "-  x = { p = 1 }",
            "+  x = { p = 1, size = 2 }",
        ],
    );
}

#[test]
fn a_flag_is_flipped_where_that_gives_the_value() {
    let code = "variable \"big\" {\n  default = false\n}\nresource \"t\" \"a\" {\n  size = var.big ? 8 : 1\n}\n";
    expect(&Project::of(code).set(&[("t.a size", json!(8))]), &["main.tf", "-  default = false", "+  default = true"]);
    expect(
        &Project::of(code).set(&[("t.a size", json!(2))]),
        &["main.tf", "-  size = var.big ? 8 : 1", "+  size = var.big ? 8 : 2"],
    );
}

#[test]
fn a_text_changes_in_the_piece_that_differs() {
    let code = "locals {\n  name = \"web\"\n  tag = \"1.2\"\n}\nresource \"t\" \"a\" {\n  image = \"repo/${local.name}:${local.tag}\"\n}\n";
    let changed = |text| Project::of(code).set(&[("t.a image", json!(text))]).lines().last().unwrap().to_owned();
    assert_eq!(changed("repo/web:1.3"), "+  tag = \"1.3\"");
    assert_eq!(changed("other/web:1.2"), "+  image = \"other/${local.name}:${local.tag}\"");
    assert_eq!(changed("repo/web:1.2 ${x}"), "+  image = \"repo/${local.name}:${local.tag} $${x}\"");
}

const DYNAMIC: &str = r#"locals {
  rules = [
    { port = 80, from = "a" },
    { port = 443, from = "b" }, # TLS
  ]
}
resource "t" "a" {
  dynamic "rule" {
    for_each = local.rules
    content {
      low  = rule.value.port
      high = rule.value.port
      from = [rule.value.from]
    }
  }
}
"#;

#[test]
fn a_dynamic_block_is_edited_in_its_collection() {
    let rule = |port: u16, from: &str| json!({"low": port, "high": port, "from": [from]});
    let changed = |rules| Project::of(DYNAMIC).set(&[("t.a rule", rules)]);
    expect(
        &changed(json!([rule(80, "a"), rule(443, "b"), rule(22, "c")])),
        &["main.tf", r#"+    { port = 22, from = "c" },"#],
    );
    expect(&changed(json!([rule(80, "a")])), &["main.tf", r#"-    { port = 443, from = "b" }, # TLS"#]);
    expect(
        &changed(json!([rule(81, "a"), rule(443, "b")])),
        &["main.tf", r#"-    { port = 80, from = "a" },"#, r#"+    { port = 81, from = "a" },"#],
    );
}

#[test]
fn a_block_that_its_collection_cannot_give_is_written_out() {
    let rules = json!([{"low": 80, "high": 80, "from": ["a"]}, {"low": 443, "high": 443, "from": ["b"]}, {"low": 1, "high": 9, "from": ["c"]}]);
    expect(
        &Project::of(DYNAMIC).set(&[("t.a rule", rules)]),
        &["main.tf", "+", "+  rule {", r#"+    from = ["c"]"#, "+    high = 9", "+    low = 1", "+  }"],
    );
}

#[test]
fn an_id_becomes_a_reference() {
    let code = "resource \"t\" \"a\" {\n  peer = t.b.id\n  all = [t.b.id]\n}\nresource \"t\" \"b\" {}\nresource \"t\" \"c\" {}\n";
    let project = Project::of(code).with_id("t.b", "id-b").with_id("t.c", "id-c");
    let diff = project.set(&[("t.a peer", json!("id-c")), ("t.a all", json!(["id-b", "id-c/x"]))]);
    expect(
        &diff,
        &["main.tf", "-  peer = t.b.id", "-  all = [t.b.id]", "+  peer = t.c.id", "+  all = [t.b.id, \"${t.c.id}/x\"]"],
    );
}

#[test]
fn what_is_computed_or_read_from_elsewhere_is_refused_with_its_line() {
    let code = "locals {\n  size = 2 * 3\n}\ndata \"remote\" \"x\" {}\nresource \"t\" \"a\" {\n  size = local.size\n  name = \"${data.remote.x.name}-a\"\n}\n";
    let refused = |target, value| {
        let mut project = Project::of(code);
        project.facts.add_data("remote.x".parse().unwrap(), json!({"name": "shop"}).into());
        project.apply(&[(target, value)], &[]).refusal()
    };
    assert_eq!(refused("t.a size", json!(7)), "main.tf:2: It comes from an expression that cannot be inverted.");
    assert_eq!(refused("t.a name", json!("blog-a")), "main.tf:7: It comes from data.remote.x.");
}

#[test]
fn a_document_that_a_data_source_builds_is_edited_there() {
    let statement =
        |resource: &str| format!("  statement {{\n    actions = [\"get\"]\n    resources = [\"{resource}\"]\n  }}\n");
    let mut project = Project::of(&format!(
        "data \"d\" \"x\" {{\n{}{}}}\nresource \"t\" \"a\" {{\n  policy = data.d.x.json\n}}\n",
        statement("one"),
        statement("two")
    ));
    let document = |second| json!([{"Action": "get", "Resource": "one"}, {"Action": second, "Resource": "two"}]);
    project.facts.add_data(
        "d.x".parse().unwrap(),
        json!({"json": json!({"Statement": document(json!("get"))}).to_string()}).into(),
    );
    let edited = project.apply(&[("t.a policy.Statement", document(json!(["get", "put"])))], &[]);
    assert!(
        edited.editor.edited()[0].new.contains("actions = [\"get\", \"put\"]\n    resources = [\"two\"]"),
        "{}",
        edited.diff()
    );
}
