use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use unclick_model::{Address, Expr};

use crate::project::Project;

const ROOT: &str = r#"variable "sizes" {
  type = map(object({ size = number }))
}
locals {
  tags = { Team = "web" }
}
module "each" {
  source   = "./outer"
  for_each = var.sizes
  size     = each.value.size
  tags     = local.tags
}
module "one" {
  source = "./outer"
  tags   = merge(local.tags, { Only = "one" })
}
"#;
const OUTER: &str = r#"variable "size" {
  default = 4
}
variable "tags" {}
module "inner" {
  source = "../inner"
  size   = var.size
  tags   = var.tags
}
resource "t" "counted" {
  count = 2
  size  = var.size
  note  = "number ${count.index}" # kept
  ports = [1, 2]
}
"#;
const INNER: &str = r#"variable "size" {}
variable "tags" {}
resource "t" "keyed" {
  for_each = { x = { port = 1 }, y = { port = 2 } }
  size     = var.size
  ports    = [each.value.port]
  note     = "plain"
  tags     = merge(var.tags, { Name = each.key })
}
resource "t" "single" {
  size = 7
  tags = var.tags
}
"#;

fn addresses() -> Vec<String> {
    let inside = [
        "t.counted[0]",
        "t.counted[1]",
        "module.inner.t.keyed[\"x\"]",
        "module.inner.t.keyed[\"y\"]",
        "module.inner.t.single",
    ];
    ["one", "each[\"a\"]", "each[\"b\"]"]
        .iter()
        .flat_map(|call| inside.map(|rest| format!("module.{call}.{rest}")))
        .collect()
}

fn change() -> impl Strategy<Value = (&'static str, serde_json::Value)> {
    prop_oneof![
        (8..11).prop_map(|size| ("size", json!(size))),
        "[a-z$%{}\" \\\\]{1,6}".prop_map(|note| ("note", json!(note))),
        Just(("note", json!(null))),
        proptest::sample::subsequence(vec![1, 2, 3], 1..=3).prop_map(|ports| ("ports", json!(ports))),
        Just(("extra", json!(true))),
        Just(("tags", json!({"Team": "other", "New": "tag"}))),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_changes_are_all_written_and_change_nothing_else(changes in proptest::collection::vec((0..15_usize, change()), 1..5), gone in proptest::option::of(0..3_usize)) {
        let values = "sizes = {\n  a = { size = 1 }\n  b = { size = 2 }\n}\n";
        let opened = Project::new(&[("main.tf", ROOT), ("outer/main.tf", OUTER), ("inner/main.tf", INNER), ("terraform.tfvars", values)]).open();
        let all = addresses();
        let configuration = |editor: &unclick_edit::Editor, address: &String| editor.configuration(&address.parse::<Address>().unwrap()).and_then(Expr::members).cloned();
        let mut expected: BTreeMap<_, _> = all.iter().map(|address| (address, configuration(&opened.editor, address))).collect();
        let deleted = gone.map(|caller| all[caller * 5 + 2 + caller].as_str());
        let wishes: BTreeMap<String, _> = changes.iter().filter(|(at, _)| deleted != Some(&all[*at])).map(|(at, (name, value))| (format!("{} {name}", all[*at]), value.clone())).collect();
        for (target, value) in &wishes {
            let (address, name) = target.split_once(' ').unwrap();
            let body = expected.get_mut(&address.to_owned()).unwrap().as_mut().unwrap();
            body.insert(name.to_owned(), Expr::from(&value.clone().into()));
            body.retain(|_, value| *value != Expr::Null);
        }
        expected.iter_mut().filter(|(address, _)| deleted == Some(address)).for_each(|(_, body)| *body = None);

        let edited = opened.apply(&wishes.iter().map(|(target, value)| (target.as_str(), value.clone())).collect::<Vec<_>>(), deleted.as_slice());
        prop_assert!(edited.verdicts.iter().all(|verdict| verdict.refusal.is_none()), "{:?}\n{}", edited.verdicts, edited.diff());
        for (address, body) in expected {
            prop_assert_eq!(configuration(&edited.editor, address), body, "{}\n{}", address, edited.diff());
        }
        prop_assert!(edited.editor.edited().iter().all(|file| file.new.contains("# kept") || !file.path.ends_with("outer/main.tf")));
    }
}
