//! Against Terraform and OpenTofu themselves, with no network.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::json;
use unclick_state::{Error, State, StateFile, instances, read_managed};
use unclick_testkit::{Folder, TOOLS, Tool};

use crate::samples::{addresses, import, library, snapshot};

fn state_in(project: &Folder) -> PathBuf {
    project.path().join("terraform.tfstate")
}

fn sorted_addresses(bytes: &[u8]) -> Vec<String> {
    let mut found = addresses(&read_managed(bytes, "").unwrap());
    found.sort();
    found
}

fn add_data(path: &Path, address: &str) {
    let (text, any) = (json!({"type": "string"}), json!({"type": "dynamic"}));
    let block = json!({"attributes": {"id": text, "input": any, "output": any}});
    let state = json!({"state": {"id": "1", "input": {"a": [1, "b"]}, "output": {"a": [1, "b"]}}});
    let snapshot = snapshot(["builtin", "terraform"], "terraform_data", &block, &state);
    let file = StateFile::read(path).unwrap();
    let mut state = file.state().unwrap();
    state.add(instances(&snapshot, None, &[import(address, &snapshot.resources[0].key)]).unwrap()).unwrap();
    file.overwrite(&state).unwrap();
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn a_merged_state_plans_no_changes() {
    let code = |count: u8| {
        format!("resource \"terraform_data\" \"a\" {{\ncount = {count}\ninput = {{ a = [1, \"b\"] }}\n}}\n")
    };
    for tool in TOOLS.map(Tool::new) {
        let project = Folder::new(&[("main.tf", &code(1))]);
        tool.run(&project, "apply -auto-approve");
        project.write("m/main.tf", &code(1));
        project
            .write("main.tf", &(code(2) + "module \"m\" {\nsource = \"./m\"\nfor_each = toset([\"$${x} \\\"\"])\n}\n"));
        add_data(&state_in(&project), "terraform_data.a[1]");
        add_data(&state_in(&project), r#"module.m["$${x} \""].terraform_data.a[0]"#);
        tool.run(&project, "init");
        tool.run(&project, "plan -detailed-exitcode");
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_view_of_a_project_gives_the_same_objects() {
    for tool in TOOLS.map(Tool::new) {
        let project = Folder::new(&[("main.tf", "module \"m\" {\nsource = \"./m\"\ncount = 1\n}\n")]);
        project.write("m/main.tf", "resource \"terraform_data\" \"a\" {\nfor_each = toset([\"k.1\"])\n}\n");
        tool.run(&project, "init");
        assert!(sorted_addresses(&tool.run(&project, "show -json")).is_empty(), "{}", tool.name);
        // With no state, a pull prints nothing, just as a pull that failed does.
        assert!(matches!(read_managed(&tool.run(&project, "state pull"), ""), Err(Error::Empty)), "{}", tool.name);
        tool.run(&project, "apply -auto-approve");
        let held = r#"module.m[0].terraform_data.a["k.1"]"#;
        for view in ["show -json", "state pull"] {
            assert_eq!(sorted_addresses(&tool.run(&project, view)), [held], "{} {view}", tool.name);
        }
        let more = "resource \"terraform_data\" \"new\" {}\nresource \"terraform_data\" \"old\" {}\n";
        project.write("more.tf", &format!("{more}import {{\nto = terraform_data.old\nid = \"1\"\n}}\n"));
        tool.run(&project, "plan -out=plan");
        assert_eq!(
            sorted_addresses(&tool.run(&project, "show -json plan")),
            [held, "terraform_data.old"],
            "{}",
            tool.name
        );
        let plan = fs::read(project.path().join("plan")).unwrap();
        assert!(matches!(read_managed(&plan, ""), Err(Error::SavedPlan)));
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn the_lock_of_a_waiting_apply_is_seen_with_or_without_its_note() {
    for tool in TOOLS.map(Tool::new) {
        let project = Folder::new(&[("main.tf", "resource \"terraform_data\" \"a\" {}\n")]);
        tool.run(&project, "apply -auto-approve");
        let file = StateFile::read(state_in(&project)).unwrap();
        let mut apply = tool.command(&project, "apply -destroy");
        let mut apply = apply.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(apply.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Only 'yes'")));

        let refusals =
            || [StateFile::read(state_in(&project)).unwrap_err(), file.overwrite(&State::default()).unwrap_err()];
        refusals().iter().for_each(|error| assert!(error.to_string().contains(" for apply since "), "{error}"));
        fs::remove_file(project.path().join(".terraform.tfstate.lock.info")).unwrap();
        let holder = format!("locked by process {}", apply.id());
        refusals().iter().for_each(|error| assert!(error.to_string().contains(&holder), "{error}"));

        drop(apply.stdin.take());
        apply.wait().unwrap();
        file.check_unchanged().unwrap();
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn the_advice_for_an_old_state_works() {
    let old = json!({"version": 1, "serial": 1, "modules": [{"path": ["root"], "resources": {
        "aws_vpc.old": {"type": "aws_vpc", "primary": {"id": "vpc-1"}},
    }}]});
    let (snapshot, secrets, imports) = library();
    for tool in TOOLS.map(Tool::new) {
        let project = Folder::new(&[("main.tf", "")]);
        project.write("terraform.tfstate", &old.to_string());
        tool.run(&project, "state replace-provider -auto-approve -- -/aws hashicorp/aws");
        let mut state = StateFile::read(state_in(&project)).unwrap().state().unwrap();
        state.add(instances(&snapshot, Some(&secrets), &imports).unwrap()).unwrap();
        assert_eq!(state.managed("")[0].attributes, json!({"id": "vpc-1"}));
        project.write("terraform.tfstate", &state.to_json());
        assert_eq!(sorted_addresses(&tool.run(&project, "state pull")).len(), imports.len() + 1);
    }
}

#[test]
#[ignore = "needs OpenTofu"]
fn encrypted_state_and_the_backend_pointer_are_recognised() {
    let code = r#"terraform {
      backend "local" {}
      encryption {
        key_provider "pbkdf2" "k" { passphrase = "not-a-real-passphrase" }
        method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
        state { method = method.aes_gcm.m }
      }
    }
    resource "terraform_data" "a" {}"#;
    let (tool, project) = (Tool::new("tofu"), Folder::new(&[("main.tf", code)]));
    tool.run(&project, "init");
    tool.run(&project, "apply -auto-approve");
    let read = |name| read_managed(&fs::read(project.path().join(name)).unwrap(), "");
    assert!(matches!(read("terraform.tfstate"), Err(Error::Encrypted)));
    assert!(matches!(read(".terraform/terraform.tfstate"), Err(Error::BackendPointer)));
}
