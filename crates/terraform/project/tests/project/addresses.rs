use crate::folder::{Folder, at, open, read};

#[test]
fn a_key_must_suit_its_block() {
    let root = r#"
        locals {
          zones = { a = var.a, "b c" = 2 }
          alias = local.zones
          cycle = local.cycle
        }
        resource "t" "one" {}
        resource "t" "two" { count = 2 }
        resource "t" "some" { count = var.n }
        resource "t" "set" { for_each = toset(["x", "y"]) }
        resource "t" "map" { for_each = local.alias }
        resource "t" "open" { for_each = { (var.k) = 1 } }
        resource "t" "cycle" { for_each = local.cycle }
        resource "t" "off" {
          lifecycle { enabled = false }
        }
        module "m" {
          source   = "./m"
          for_each = local.zones
        }
        module "absent" { source = "example/absent/aws" }
    "#;
    let installed = r#"{"Modules": [{"Key": "", "Dir": "."}, {"Key": "m", "Dir": "m"}, {"Key": "stale", "Dir": "stale"},
        {"Key": "m.far", "Dir": ".terraform/modules/m.far"}]}"#;
    let project = open(&[
        ("main.tf", root),
        ("m/main.tf", "module \"far\" { source = \"example/far/aws\" }\nmodule \"again\" { source = \"../m\" }"),
        ("stale/main.tf", "{"),
        (".terraform/modules/modules.json", installed),
        (".terraform/modules/m.far/main.tf", "module \"near\" { source = \"./near\" }"),
        (".terraform/modules/m.far/near/main.tf", "resource \"t\" \"deep\" {}"),
    ]);
    let deep = |key| format!("module.m{key}.module.far.module.near.t.deep");
    let declared =
        ["t.one", "t.two[1]", "t.some[9]", r#"t.set["y"]"#, r#"t.map["b c"]"#, r#"t.open["z"]"#, r#"t.cycle["z"]"#];
    for address in declared.into_iter().chain([&*deep(r#"["a"]"#)]) {
        assert!(project.declares(&at(address)), "{address}");
    }
    let others =
        ["t.none", "t.one[0]", "t.two", "t.two[2]", r#"t.two["0"]"#, r#"t.set["z"]"#, r#"t.map["b"]"#, "t.map[0]"];
    for address in others.into_iter().chain(["t.off", "module.absent.t.one", &deep(""), &deep(r#"["z"]"#)]) {
        assert!(!project.declares(&at(address)), "{address}");
    }
}

fn moved(pairs: &[(&str, &str)]) -> String {
    pairs.iter().map(|(from, to)| format!("moved {{\nfrom = {from}\nto = {to}\n}}\n")).collect::<Vec<_>>().concat()
}

/// Each address, and where it goes.
pub const MOVES: [(&str, &str); 10] = [
    ("terraform_data.a[0]", "terraform_data.c[0]"),
    ("terraform_data.a[1]", "terraform_data.c[1]"),
    ("terraform_data.single", r#"terraform_data.keyed["k"]"#),
    ("terraform_data.gains", "terraform_data.gains[0]"),
    ("terraform_data.loses[0]", "terraform_data.loses"),
    ("terraform_data.stays", "terraform_data.stays"),
    ("terraform_data.enters", "module.host.terraform_data.new"),
    ("module.first[0].terraform_data.old", "module.second[0].terraform_data.new"),
    ("module.lone.terraform_data.old", r#"module.many["x"].terraform_data.new"#),
    ("module.left.terraform_data.old", "terraform_data.leaves"),
];

/// Writes the code whose `moved` blocks lead to the addresses in `MOVES`.
pub fn write_after_moves(folder: &Folder) {
    let code = r#"
        resource "terraform_data" "c" { count = 2 }
        resource "terraform_data" "keyed" { for_each = toset(["k"]) }
        resource "terraform_data" "gains" { count = 1 }
        resource "terraform_data" "loses" {}
        resource "terraform_data" "stays" {}
        resource "terraform_data" "leaves" {}
        module "host" { source = "./m" }
        module "second" {
          source = "./m"
          count  = 1
        }
        module "many" {
          source   = "./m"
          for_each = toset(["x"])
        }
    "#;
    let moves = moved(&[
        ("terraform_data.b", "terraform_data.c"),
        ("terraform_data.a", "terraform_data.b"),
        ("terraform_data.single", r#"terraform_data.keyed["k"]"#),
        ("terraform_data.enters", "module.host.terraform_data.old"),
        ("module.first", "module.second"),
        ("module.lone", r#"module.many["x"]"#),
        ("module.left.terraform_data.old", "terraform_data.leaves"),
    ]);
    folder.write("main.tf", &(moves + code));
    let inner = moved(&[("terraform_data.old", "terraform_data.new")]);
    folder.write("m/main.tf", &(inner + "resource \"terraform_data\" \"new\" {}"));
}

#[test]
fn moved_blocks_are_followed() {
    let folder = Folder::new(&[]);
    write_after_moves(&folder);
    let project = read(&folder);
    for (from, to) in MOVES {
        assert_eq!(project.current_address(&at(from)), at(to));
        assert_eq!(project.current_address(&at(to)), at(to));
    }
    let cycle = open(&[("main.tf", &moved(&[("t.a", "t.b"), ("t.b", "t.a")]))]);
    assert_eq!(cycle.current_address(&at("t.a")), at("t.a"));
}
