use std::collections::BTreeSet;
use std::fs;

use unclick_project::Project;

use crate::folder::{Folder, at, joined, open};

const CODE: &str = r#"
variable "env" {}
locals {
  account = data.who.current.account_id # ours
  wrapped = "${data.where.here.names["a"][0]}"
  text    = "${data.who.current.account_id}-logs"
}
data "who" "current" {}
data "where" "here" { provider = aws.east }
check "up" {
  data "http" "home" {}
}
resource "net" "main" {
  count   = 1
  cidr    = "10.0.0.0/16"
  unset   = null
  size    = 2
  tags    = {}
  route {}
  dynamic "rule" {}
  lifecycle { ignore_changes = [size, tags["a"]] }
}
module "app" { source = "./absent" }
moved {
  from = net.old[0]
  to   = net.main[0]
}
removed { from = module.gone.net.inner }
import {
  for_each = var.env
  to       = net.many[each.key]
  id       = each.value
}
import {
  to = net.main[0]
  id = "net-$${1}"
}
"#;

const JSON: &str = r#"{
  "//": "The same as CODE.",
  "variable": {"env": {"description": "Not a ${template"}},
  "locals": [{"account": "${data.who.current.account_id}", "wrapped": "${data.where.here.names[\"a\"][0]}"},
             {"text": "${data.who.current.account_id}-logs"}],
  "data": {"who": {"current": {"//": "bare"}}, "where": {"here": {"provider": "aws.east"}}},
  "check": {"up": {"data": {"http": {"home": {}}}}},
  "resource": [{"net": {"main": {
    "count": 1, "cidr": "10.0.0.0/16", "unset": null, "size": 2, "tags": {}, "route": [{}], "dynamic": {"rule": {}},
    "lifecycle": {"ignore_changes": ["size", "tags[\"a\"]"]}}}}],
  "module": {"app": {"source": "./absent"}},
  "moved": [{"from": "net.old[0]", "to": "net.main[0]"}],
  "removed": {"from": "module.gone.net.inner"},
  "import": [{"for_each": "${var.env}", "to": "net.many[each.key]", "id": "${each.value}"},
             {"to": "net.main[0]", "id": "net-$${1}"}]
}"#;

fn pairs(pairs: &BTreeSet<(String, String)>) -> String {
    joined(pairs.iter().map(|(ty, label)| format!("{ty}.{label}")))
}

fn refusal(files: &[(&str, &str)]) -> String {
    let folder = Folder::new(files);
    let error = Project::open(folder.path()).expect_err("a refusal");
    error.to_string().replace(&format!("{}/", folder.path().display()), "")
}

#[test]
fn every_syntax_and_line_ending_reads_alike() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (code, json) = (windows(CODE), windows(JSON));
    for file in [("a.tf", CODE), ("a.tofu", &code), ("a.tf.json", JSON), ("a.tofu.json", &json)] {
        let project = open(&[file]);
        let names = project.names();
        assert!(project.has_code());
        assert_eq!(pairs(&names.resources), "net.main net.many net.old", "{}", file.0);
        assert_eq!(pairs(&names.data), "http.home where.here who.current");
        assert_eq!(
            [&names.variables, &names.locals, &names.calls].map(joined),
            ["env", "account text wrapped", "app gone"]
        );
        assert_eq!(pairs(&project.bare_data()), "who.current");
        assert_eq!(
            joined(project.references().iter().map(|(name, code)| format!("{name}={code}"))),
            r#"account=data.who.current.account_id wrapped=data.where.here.names["a"][0]"#
        );
        let [import] = project.pending_imports().try_into().unwrap();
        assert_eq!((import.address, import.attributes), (at("net.main[0]"), serde_json::json!({"id": "net-${1}"})));
        assert_eq!(joined(import.written.unwrap()), "cidr route rule tags");
        assert!(import.source.contains(file.0));
    }
}

#[test]
fn only_the_files_that_terraform_reads_count() {
    let others = [(".hidden.tf", "{"), ("main.tf~", "{"), ("notes.json", "{"), ("inner.tf/main.tf", "{")];
    assert!(!open(&others).has_code());
    let twins = open(&[("a.tf", "variable \"tf\" {}"), ("a.tofu", "variable \"tofu\" {}")]);
    assert_eq!(joined(&twins.names().variables), "tofu");
}

#[test]
fn override_files_are_laid_over_the_rest() {
    let base = "resource \"t\" \"a\" {\nx = 1\ny = 1\nlifecycle { ignore_changes = [x] }\n}\n\
                resource \"t\" \"b\" {\nx = 1\nlifecycle { ignore_changes = all }\n}";
    let over = "resource \"t\" \"a\" {\ncount = 1\nz = 1\nlifecycle { prevent_destroy = true }\n}";
    let project = open(&[("main.tf", base), ("a_override.tf", over)]);
    assert_eq!(joined(project.written(&at("t.a")).unwrap()), "y z");
    assert!(project.declares(&at("t.a[0]")));
    assert_eq!(project.written(&at("t.b")), Some(BTreeSet::new()));
    assert_eq!(project.written(&at("t.c")), None);
}

#[test]
fn a_refusal_names_the_file_the_line_and_the_cause() {
    let twice = refusal(&[("a.tf", "\ndata \"t\" \"a\" {}"), ("b.tf", "\n\ndata \"t\" \"a\" {}")]);
    assert_eq!(twice, "b.tf:3: data t.a is also declared at a.tf:2");
    assert_eq!(refusal(&[("a.tf", "resource \"t\" {}")]), "a.tf:1: this resource block has the wrong number of labels");
    assert_eq!(refusal(&[("a.tf.json", "1")]), "a.tf.json: the file must hold a JSON object");
    assert_eq!(refusal(&[("a.tf.json", "{\n,")]), "a.tf.json: key must be a string at line 2 column 1");
    let inner = refusal(&[("a.tf", "module \"m\" { source = \"./m\" }"), ("m/b.tf", "locals {\n  a = \n}")]);
    assert!(inner.contains("m/b.tf:2: invalid expression"), "{inner}");

    let folder = Folder::new(&[]);
    let refused = |path| Project::open(path).unwrap_err().to_string();
    let absent = folder.path().join("absent");
    assert!(refused(&absent).starts_with(&format!("cannot read {}: ", absent.display())));
    fs::write(folder.path().join("a.tf"), b"# caf\xe9").unwrap();
    assert!(refused(folder.path()).ends_with("a.tf: it is damaged: it is not UTF-8 text"));
    fs::File::create(folder.path().join("a.tf")).unwrap().set_len(1 << 30).unwrap();
    assert!(refused(folder.path()).ends_with("a.tf is larger than the limit of 32 MiB"));
}

#[test]
fn deep_nesting_is_refused_and_the_deepest_allowed_is_read() {
    let forms =
        [("[", "]"), ("(", ")"), ("{a=", "}"), ("\"${", "}\""), ("f(", ")"), ("!", ""), ("a?b:", ""), ("a[", "]")];
    let local =
        |(start, end): (&str, &str), depth| format!("locals {{\na = {}a{}\n}}", start.repeat(depth), end.repeat(depth));
    for form in forms {
        assert_eq!(joined(&open(&[("a.tf", &local(form, 30))]).names().locals), "a");
        let said = refusal(&[("a.tf", &local(form, 100_000))]);
        assert!(said.starts_with("a.tf:2: ") && said.contains("depth"), "{form:?}: {said}");
    }
    assert!(refusal(&[("a.tf", &local(("a+", ""), 100_000))]).contains("chained binary operators"));
    assert!(refusal(&[("a.tf", &"a {\n".repeat(100_000))]).contains("depth"));
    assert!(refusal(&[("a.tf.json", &"[".repeat(100_000))]).contains("recursion limit"));
}
