use crate::folder::{Folder, at, joined, open, read};

const RESOURCES: &str = r#"
    resource "terraform_data" "one" { input = { a = ["x", "y"] } }
    resource "terraform_data" "list" { count = 2 }
    resource "terraform_data" "maybe" { count = 1 }
    resource "terraform_data" "map" { for_each = toset(["a", "b c"]) }
    locals { ids = terraform_data.list[*].id }
"#;

/// An instance, an output's value with `T` for the type, and each attribute's path within that output.
pub const CASES: &[(&str, &str, &str)] = &[
    ("one", "T.one.id", "id="),
    ("one", r#""${(T.one.id)}""#, "id="),
    ("one", "T.one.input.a[1]", "input.a.1="),
    ("one", "T.one", "= id=.id"),
    ("one", "T.one[*].id", "id=[0]"),
    ("one", r#"{ "a b" = [0, T.one.id] }"#, r#"id=["a b"][1]"#),
    ("list[1]", "T.list[1].id", "id="),
    ("list[1]", "local.ids", "id=[1]"),
    ("list[1]", "T.list.*.id[1]", "id="),
    ("list[1]", "T.list", "=[1] id=[1].id"),
    ("list[1]", "[for item in T.list : { id = item.id }]", r#"id=[1]["id"]"#),
    ("list[1]", "{ for at, item in T.list : at => item.id }", r#"id=["1"]"#),
    ("maybe[0]", "one(T.maybe[*].id)", "id="),
    ("maybe[0]", "try(T.maybe[0].id, null)", "id="),
    ("maybe[0]", r#"element(concat(T.maybe.*.id, [""]), 0)"#, "id="),
    (r#"map["b c"]"#, "{ for key, item in T.map : key => item.id }", r#"id=["b c"]"#),
    (r#"map["a"]"#, r#"T.map["a"].id"#, "id="),
    ("one", r#""${T.one.id}-x""#, ""),
    ("one", "upper(T.one.id)", ""),
    ("one", "false ? T.one.id : null", ""),
    ("one", r#"try("first", T.one.id)"#, ""),
    ("one", "try([T.one.id, T.list[5].id], [])", ""),
    ("one", r#"{ a = T.one.id, (lower("A")) = 1 }"#, ""),
    ("one", "[for T in [{ one = { id = 1 } }] : T.one.id]", ""),
    ("list[1]", "T.list[0].id", ""),
    ("list[1]", "toset(local.ids)", ""),
    ("list[1]", r#"concat(["x"], local.ids)"#, ""),
    ("list[1]", "[for at, item in T.list : item.id if at > 0]", ""),
    (r#"map["a"]"#, "[for item in T.map : item.id]", ""),
    (r#"map["a"]"#, "{ for key, item in T.map : upper(key) => item.id }", ""),
    (r#"map["a"]"#, "{ for key, item in T.map : key => item.id... }", ""),
];

/// Each case is a module of its own, inside another that passes its output on.
pub fn cases() -> Folder {
    let folder = Folder::new(&[]);
    for (number, (_, value, _)) in CASES.iter().enumerate() {
        let call = format!("module \"m{number}\" {{\nsource = \"./m{number}\"\nfor_each = toset([\"k\"])\n}}");
        folder.write(&format!("m{number}.tf"), &call);
        let outer = "module \"in\" {\nsource = \"./in\"\ncount = 1\n}\noutput \"out\" { value = module.in[0].value }";
        folder.write(&format!("m{number}/main.tf"), outer);
        let output = format!("output \"value\" {{ value = {} }}", value.replace('T', "terraform_data"));
        folder.write(&format!("m{number}/in/main.tf"), &(output + RESOURCES));
    }
    folder
}

/// The address of the instance in one of `CASES`.
pub fn address(number: usize) -> String {
    format!("module.m{number}[\"k\"].module.in[0].terraform_data.{}", CASES[number].0)
}

#[test]
fn only_a_certain_output_gives_a_reference() {
    let project = read(&cases());
    for (number, (_, value, expected)) in CASES.iter().enumerate() {
        let found = project.outputs(&at(&address(number)));
        let found = joined(found.iter().map(|(attribute, reference)| format!("{attribute}={reference}")));
        assert_eq!(found, expected.replace('=', &format!("=module.m{number}[\"k\"].out")), "{value}");
    }
}

fn given(module: &str, address: &str) -> String {
    let module = format!("resource \"t\" \"a\" {{}}\n{module}");
    let project = open(&[("main.tf", "module \"m\" { source = \"./m\" }"), ("m/main.tf", &module)]);
    joined(project.outputs(&at(address)).values().map(ToString::to_string))
}

#[test]
fn the_shortest_reference_that_is_not_sensitive_wins() {
    let outputs = r#"
        output "all" { value = [t.a.id] }
        output "hidden" {
          value     = t.a.id
          sensitive = true
        }
        output "id" { value = t.a.id }
        output "typed" {
          value = [t.a.name]
          type  = set(string)
        }
    "#;
    assert_eq!(given(outputs, "module.m.t.a"), "module.m.id");
    assert_eq!(given(outputs, "module.m[0].t.a"), "");
    assert_eq!(given(outputs, "t.a"), "");
}

#[test]
fn locals_that_double_or_circle_end_the_search() {
    let doubling = (1..28).map(|at| format!("l{at} = [local.l{0}, local.l{0}]\n", at - 1)).collect::<Vec<_>>().concat();
    let locals = format!("locals {{\nl0 = t.a.id\nround = [local.round, local.round]\n{doubling}}}\n");
    let output = |value| given(&format!("{locals}output \"o\" {{ value = {value} }}"), "module.m.t.a");
    assert_eq!(output("local.l27"), format!("module.m.o{}", "[0]".repeat(27)));
    assert_eq!(output("local.round"), "");
}
