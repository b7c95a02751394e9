//! The JSON syntax means what the HCL meant.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use unclick_model::program::{Module, Output, Source};
use unclick_model::{Expr, Root, Schema, Stored, Value};
use unclick_terraform::{File, Style, in_json_syntax, write};

use crate::cases::{self, HOLE, value_of};
use crate::programs::{program, variable};
use crate::tools::TOOLS;

/// Every kind of block, with each argument that Terraform does not read as a template.
const EVERY_BLOCK: &str = include_str!("every_block.tf");

fn file(path: &str, text: &str) -> File {
    File { path: path.into(), text: text.into(), private: false }
}

fn schemas() -> BTreeMap<String, Stored<Schema>> {
    let (texts, names) = (json!({"list": "string"}), json!({"set": "string"}));
    let rule = json!({"optional": true, "type": {"set": {"object": {
        "cidr_blocks": texts, "description": "string", "from_port": "number", "ipv6_cidr_blocks": texts, "self": "bool",
        "prefix_list_ids": texts, "protocol": "string", "security_groups": names, "to_port": "number",
    }}}});
    let group = json!({"version": 1, "block": {"attributes": {"ingress": rule, "egress": rule}}});
    serde_json::from_str(&json!({"aws_security_group": group}).to_string()).unwrap()
}

fn converted(hcl: &str) -> Json {
    serde_json::from_str(&in_json_syntax(vec![file("main.tf", hcl)], &schemas()).unwrap()[0].text).unwrap()
}

/// What the tool would do with the files. The provider has no account to ask, and needs none for new resources.
fn plan(tool: &str, files: &[File]) -> Json {
    let mirror = PathBuf::from(env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the mirror"));
    let folder = TempDir::new().unwrap();
    // Unlike a mirror, an override spares hashing the provider.
    let provider = json!(provider_folder(&mirror.join("registry.terraform.io/hashicorp/aws")));
    let settings = format!("provider_installation {{\n dev_overrides {{ \"hashicorp/aws\" = {provider} }}\n}}\n");
    fs::write(folder.path().join("settings"), settings).unwrap();
    files.iter().for_each(|file| fs::write(folder.path().join(&file.path), &file.text).unwrap());
    let reserved = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let closed_port = format!("http://{reserved}");
    let run = |arguments: &[&str]| {
        let output = Command::new(mirror.with_file_name("bin").join(tool))
            .args(arguments)
            .current_dir(folder.path())
            .env_clear()
            .envs([("CHECKPOINT_DISABLE", "1"), ("TF_CLI_ARGS", "-no-color"), ("TF_CLI_CONFIG_FILE", "settings")])
            .envs([("AWS_ACCESS_KEY_ID", "x"), ("AWS_SECRET_ACCESS_KEY", "x"), ("AWS_EC2_METADATA_DISABLED", "true")])
            .envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, &closed_port)))
            .env("HOME", folder.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{tool} {arguments:?}:\n{:.6000}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    run(&["plan", "-input=false", "-out=plan"]);
    serde_json::from_slice(&run(&["show", "-json", "plan"])).unwrap()
}

/// The folder of the one build of the one version.
fn provider_folder(versions: &Path) -> PathBuf {
    let only = |folder: &Path| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    only(&only(versions))
}

fn case(at: usize) -> String {
    format!("case_{at}")
}

/// Returns each tool's plan.
fn assert_faithful(mut module: Module, root: fn(String) -> Root, cases: &[Expr]) -> [Json; 2] {
    let value = Expr::List((0..cases.len()).map(|at| root(case(at)).whole()).collect());
    module.outputs.push(Output { name: "asked".into(), description: HOLE.1.into(), value });
    let mut files = in_json_syntax(write(&program(module), Style::default()), &schemas()).unwrap();
    // It asks for a provider.
    files.retain(|file| file.path != "versions.tf.json");
    TOOLS.map(|tool| {
        let plan = plan(tool, &files);
        let found = plan["output_changes"]["asked"]["after"].as_array().unwrap();
        assert_eq!(found.len(), cases.len());
        let wrong = cases.iter().zip(found).filter(|(case, found)| value_of(case) != Value::from((*found).clone()));
        let wrong: Vec<String> = wrong.map(|(case, found)| format!("{case:?} gave {found}")).collect();
        assert!(wrong.is_empty(), "{tool} read {} differently:\n{:.6000}", wrong.len(), wrong.join("\n"));
        assert_eq!(plan["configuration"]["root_module"]["outputs"]["asked"]["description"], HOLE.1);
        plan
    })
}

#[test]
#[ignore = "needs the test tools"]
fn awkward_and_random_values_keep_their_value() {
    let commented = Expr::Map([("//".into(), Expr::text("a key"))].into());
    let cases = [cases::fixed(), cases::random(1000), vec![commented, Expr::text("a\nEOT;\n# b\nc <<-END\n")]].concat();
    let module = Module {
        locals: cases.iter().enumerate().map(|(at, expr)| (case(at), expr.clone())).collect(),
        variables: vec![variable(HOLE.0, Source::Given(Expr::text(HOLE.1)))],
        ..Module::default()
    };
    assert_faithful(module, Root::Local, &cases);
}

#[test]
#[ignore = "needs the test tools"]
fn variables_keep_their_value_and_description_from_every_source() {
    let texts = cases::random_texts(300);
    let keyed = |text: &String| Expr::Map([(text.clone(), Expr::text(text))].into());
    let value = |(at, text): (usize, &String)| if at % 3 == 0 { Expr::text(text) } else { keyed(text) };
    let declare = |(at, text): (usize, &String)| {
        let source = match at % 3 {
            0 => Source::Secret(Some(text.clone())),
            1 => Source::Given(keyed(text)),
            _ => Source::Optional(keyed(text)),
        };
        let mut declared = variable(&case(at), source);
        declared.description.clone_from(text);
        declared
    };
    let module = Module { variables: texts.iter().enumerate().map(declare).collect(), ..Module::default() };
    for plan in assert_faithful(module, Root::Variable, &texts.iter().enumerate().map(value).collect::<Vec<_>>()) {
        for (at, text) in texts.iter().enumerate() {
            let declared = &plan["configuration"]["root_module"]["variables"][case(at)];
            assert_eq!(declared["description"].as_str().unwrap_or_default(), text);
        }
    }
}

#[test]
#[ignore = "needs the test tools"]
fn both_syntaxes_give_the_same_plan() {
    let files = || vec![file("main.tf", EVERY_BLOCK), file("outputs.tf", "# This module has no outputs.\n")];
    for tool in TOOLS {
        let (native, json) = (plan(tool, &files()), plan(tool, &in_json_syntax(files(), &schemas()).unwrap()));
        assert_eq!(native["resource_changes"].as_array().unwrap().len(), 5);
        assert_eq!(json["resource_changes"], native["resource_changes"], "{tool}");
    }
}

#[test]
fn addresses_and_types_are_bare() {
    let json = converted(EVERY_BLOCK);
    assert_eq!(json["variable"]["ports"]["type"], "map(object({port = number}))");
    assert_eq!(json["provider"]["aws"][1]["alias"], "west");
    assert_eq!(json["import"], json!([{"to": r#"terraform_data.kept["$${a}"]"#, "id": "$${id}"}]));
    assert_eq!(json["moved"][1], json!({"from": "terraform_data.older", "to": "terraform_data.kept"}));
    let group = &json["resource"]["aws_security_group"]["mixed"];
    assert_eq!((&group["provider"], &group["depends_on"]), (&json!("aws.west"), &json!(["terraform_data.kept"])));
    assert_eq!(group["lifecycle"]["ignore_changes"], json!(["description", r#"tags["a b"]"#]));
    let call = converted("module \"m\" {\n  source = \"./$${m}\"\n  providers = { aws = aws.west }\n  a = var.a\n}\n");
    assert_eq!(call["module"]["m"], json!({"source": "./${m}", "providers": {"aws": "aws.west"}, "a": "${var.a}"}));
}

#[test]
fn comments_stay_with_their_block() {
    let json = converted(EVERY_BLOCK);
    assert_eq!(json["//"], "A heading.");
    let group = &json["resource"]["aws_security_group"]["mixed"];
    assert_eq!(group["//"], "A remark. Why it waits.");
    assert_eq!(group["lifecycle"]["//"], "One reason. Another.");
    assert_eq!(converted("# Only this.\n"), json!({"//": "Only this."}));
}

#[test]
fn a_list_of_objects_gets_every_member() {
    let rules = &converted(EVERY_BLOCK)["resource"]["aws_security_group"]["mixed"]["egress"];
    let rule = json!({
        "from_port": 0, "to_port": 0, "protocol": "-1", "self": true, "cidr_blocks": null, "description": null,
        "ipv6_cidr_blocks": null, "prefix_list_ids": null, "security_groups": null,
    });
    assert_eq!(*rules, json!([rule]));
}

#[test]
fn the_order_of_arguments_is_kept() {
    let files = in_json_syntax(vec![file("a.tfvars", "z = { y = 1, x = \"$${2}\" }\na = -0.5\n")], &schemas()).unwrap();
    assert_eq!(files[0].text, "{\n  \"z\": {\n    \"y\": 1,\n    \"x\": \"${2}\"\n  },\n  \"a\": -0.5\n}\n");
}

#[test]
fn files_are_renamed_also_in_the_readme() {
    let module = Module { variables: vec![variable("key", Source::Secret(Some("x".into())))], ..Module::default() };
    let files = in_json_syntax(write(&program(module), Style::default()), &schemas()).unwrap();
    let private: Vec<_> = files.iter().filter(|file| file.private).map(|file| file.path.as_str()).collect();
    assert_eq!(private, ["secrets.auto.tfvars.json"]);
    let readme = &files.iter().find(|file| file.path == "README.md").unwrap().text;
    assert!(readme.contains("`imports.tf.json`") && readme.contains("`secrets.auto.tfvars.json`"), "{readme}");
    assert!(files.iter().any(|file| file.path == "versions.tf.json") && !readme.contains(".tf`"));
    let aside = || vec![file("unproven.tf.disabled", "# kept\n")];
    assert_eq!(in_json_syntax(aside(), &schemas()).unwrap(), aside());
}

#[test]
fn an_error_names_the_file_and_quotes_none_of_it() {
    for text in ["key = \"hunter2", "key = upper(\"hunter2\")\n"] {
        let message = in_json_syntax(vec![file("secrets.auto.tfvars", text)], &schemas()).unwrap_err().to_string();
        assert!(message.contains("secrets.auto.tfvars") && !message.contains("hunter2"), "{message}");
    }
}
