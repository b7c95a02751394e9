use std::path::Path;

use serde_json::{Value, json};
use unclick_project::ProviderUse;

use crate::folder::{Folder, open, read};

#[test]
fn a_provider_is_found_by_its_source() {
    let code = r#"
        terraform {
          required_providers {
            amazon = { source = "HashiCorp/aws", version = "~> 5.0" }
            aws    = { source = "someone/aws" }
            old    = ">= 1"
            dns    = { source = "someone/dns" }
          }
        }
        provider "amazon" {}
        provider "amazon" { alias = "east" }
    "#;
    let lock = "provider \"registry.opentofu.org/someone/aws\" { version = \"1.0.0\" }\n\
                provider \"registry.opentofu.org/hashicorp/aws\" { version = \"5.100.0\" }";
    let project = open(&[("main.tf", code), (".terraform.lock.hcl", lock)]);
    let named = |name: &str| ProviderUse { local_name: name.into(), ..ProviderUse::default() };
    let amazon = ProviderUse {
        locked: Some("5.100.0".into()),
        constraint: Some("~> 5.0".into()),
        aliases: ["east".into()].into(),
        ..named("amazon")
    };
    assert_eq!(project.provider("hashicorp", "aws"), amazon);
    let old = ProviderUse { constraint: Some(">= 1".into()), ..named("old") };
    assert_eq!(project.provider("hashicorp", "old"), old);
    assert_eq!(project.provider("hashicorp", "tls"), named("tls"));
    assert_eq!(project.provider("hashicorp", "dns"), named("hashicorp-dns"));
}

/// An expression for default tags that uses many kinds of syntax.
pub const TAGS: &str = r#"merge(
      local.tags, # shared
      null,
      {
        for key, value in var.extra :
        upper(key) => value # renamed
        if value != ""
        && true
      },
      {
        # a comment
        (var.keys[0]) = "b" // another
        Stage = lookup(var.stages, terraform.workspace, "none")
        Text  = "a\n\"${lower(var.team.name)}\" \\ $${b} %%{c}"
        Note  = <<-END
          one ${var.region} "q" \n
            two
        END
      },
    )"#;

/// Variables and locals for `TAGS`, given in each way that Terraform allows.
pub fn settings() -> Folder {
    let code = r#"
        variable "region" { default = "default" }
        variable "extra" { type = map(string) }
        variable "stages" { default = { default = "dev" } }
        variable "team" { type = object({ name = string }) }
        variable "keys" {
          type     = list(string)
          default  = ["a"]
          nullable = false
        }
        locals {
          tags   = { Region = var.region, Team = local.team.name }
          team   = var.team
          unused = timestamp()
        }
    "#;
    Folder::new(&[
        ("main.tf", code),
        ("terraform.tfvars", "region = \"first\"\nkeys = null\nteam = { name = \"Web\", size = 3 }"),
        ("a.auto.tfvars.json", r#"{"region": "second", "extra": {"n": 1, "t": "${x}", "none": ""}}"#),
        ("b.auto.tfvars", "region = \"last\""),
        ("other.tfvars", "region = \"unread\""),
    ])
}

/// What `TAGS` evaluates to.
pub fn tags() -> Value {
    json!({"Region": "last", "Team": "Web", "N": "1", "T": "${x}", "Stage": "dev", "a": "b",
           "Text": "a\n\"web\" \\ ${b} %{c}", "Note": "one last \"q\" \\n\n  two\n"})
}

fn value(folder: &Folder, path: &[&str]) -> Result<Option<Value>, String> {
    read(folder).provider_value("p", path, Some(Path::new("./no-such-program"))).map_err(|error| error.to_string())
}

#[test]
fn common_settings_are_evaluated_without_a_program() {
    let folder = settings();
    let block = format!(
        "provider \"p\" {{\nregion = var.region\nprofile = null\ndefault_tags {{\ntags = {TAGS}\n}}\n\
         ignore_tags {{ keys = concat(var.keys, [\"b\"]) }}\n}}\nprovider \"p\" {{\nalias = \"a\"\nother = 1\n}}"
    );
    folder.write("provider.tf", &block);
    assert_eq!(value(&folder, &["region"]), Ok(Some(json!("last"))));
    assert_eq!(value(&folder, &["default_tags", "tags"]), Ok(Some(tags())));
    assert_eq!(value(&folder, &["ignore_tags", "keys"]), Ok(Some(json!(["a", "b"]))));
    for unset in [&["profile"][..], &["other"], &["ignore_tags", "key_prefixes"], &["assume_role", "role_arn"]] {
        assert_eq!(value(&folder, unset), Ok(None));
    }
}

#[test]
fn the_environment_ranks_between_defaults_and_files() {
    if std::env::var_os("TF_VAR_plain").is_none() {
        let mut again = unclick_testkit::rerun("providers::the_environment_ranks_between_defaults_and_files");
        again.envs(["plain", "list", "filed"].map(|name| (format!("TF_VAR_{name}"), "[1]")));
        let output = again.env("TF_WORKSPACE", "blue").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    let code = r#"
        variable "plain" { default = "default" }
        variable "list" { type = list(string) }
        variable "filed" {}
        provider "p" { all = [var.plain, var.list, var.filed, terraform.workspace] }
    "#;
    let folder = Folder::new(&[("main.tf", code), ("terraform.tfvars", "filed = \"file\"")]);
    assert_eq!(value(&folder, &["all"]), Ok(Some(json!(["[1]", ["1"], "file", "blue"]))));
}

#[test]
fn a_value_that_cannot_be_known_is_an_error_with_the_reason() {
    let doubling = (1..40).map(|at| format!("l{at} = [local.l{0}, local.l{0}]\n", at - 1)).collect::<Vec<_>>().concat();
    let code = format!(
        "variable \"unset\" {{}}\nvariable \"set\" {{\ntype = set(string)\ndefault = [\"b\", \"a\"]\n}}\n\
         locals {{\nround = local.round\nl0 = \"{}\"\n{doubling}}}",
        "x".repeat(100_000)
    );
    let folder = Folder::new(&[("main.tf", &code)]);
    for (expr, reason) in [
        ("var.unset", "var.unset has no value: set TF_VAR_unset"),
        ("var.set", "var.set needs converting"),
        ("local.round", "local.round is in a cycle"),
        ("local.l39", "is too large"),
        (&format!("[{}]", "local.l0, ".repeat(2000)), "past the limit of 128 MiB"),
        (&format!("{{ for k, v in [{}] : k => local.l0 }}", "1, ".repeat(2000)), "past the limit of 128 MiB"),
        (&format!("[1]{}", "[*]".repeat(20_000)), "it has a loop"),
        ("data.t.a.id", "it refers to data.*"),
        ("title(\"a\")", "it calls title()"),
        ("1 % 0", "arithmetic"),
        (r#""a${"b${1}"}""#, "nested templates"),
    ] {
        folder.write("provider.tf", &format!("\nprovider \"p\" {{ region = {expr} }}"));
        let said = value(&folder, &["region"]).unwrap_err();
        let parts =
            ["provider.tf:2: cannot work out the provider's region: ", reason, "cannot run ", "no-such-program"];
        assert!(parts.iter().all(|part| said.contains(part)), "{said}");
    }
    folder.write("provider.tf", "terraform {\ncloud {}\n}\nprovider \"p\" { region = var.set }");
    assert!(value(&folder, &["region"]).unwrap_err().contains("var.set may be set by the remote workspace"));
}

#[test]
fn a_variant_copies_the_default_block() {
    let code = r#"provider "aws" {
  region = var.region # home
  allowed_account_ids = ["${var.account}"]
  max_retries = 3
  shared_config_files = [
    "a", # first
  ]
  assume_role { role_arn = "arn:${var.partition}:\"$${x}" }
  dynamic "default_tags" {}
}"#;
    let json = r#"{"provider": {"aws": [{"alias": "other"}, {"region": "${var.region}", "max_retries": 3,
        "allowed_account_ids": ["${var.account}"], "default_tags": {"tags": {"a": "b"}},
        "assume_role": [{"role_arn": "arn:${var.partition}:\"$${x}"}]}]}}"#;
    let list = "  shared_config_files = [\n    \"a\", # first\n  ]\n\n";
    let expected = format!(
        r#"provider "aws" {{
  alias               = "east"
  allowed_account_ids = ["${{var.account}}"]
  region              = "$${{a}}\""

{list}  assume_role {{
    role_arn = "arn:${{var.partition}}:\"$${{x}}"
  }}
}}
"#
    );
    let variant =
        |file| open(&[file]).provider_variant("aws", "east", &[("region", "${a}\"")], &["default_tags", "max_retries"]);
    assert_eq!(variant(("main.tf", code)), expected);
    assert_eq!(variant(("main.tf.json", json)), expected.replace(list, ""));
    assert_eq!(open(&[]).provider_variant("aws", "a", &[], &[]), "provider \"aws\" {\n  alias = \"a\"\n}\n");
}
