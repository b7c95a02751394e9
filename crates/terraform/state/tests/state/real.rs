//! Against Terraform and OpenTofu themselves, with no network.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;
use unclick_state::{Error, State, StateFile, instances, read_managed};

use crate::samples::{addresses, import, library, snapshot};

const TOOLS: [&str; 2] = ["terraform", "tofu"];
const NOWHERE: &str = "http://127.0.0.1:9";

struct Project {
    tool: &'static str,
    folder: TempDir,
}

fn mirror() -> PathBuf {
    env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror").into()
}

impl Project {
    fn new(tool: &'static str, code: &str) -> Self {
        let project = Self { tool, folder: TempDir::new().unwrap() };
        project.write("main.tf", code);
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn state(&self) -> PathBuf {
        self.folder.path().join("terraform.tfstate")
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(mirror().with_file_name("bin").join(self.tool));
        command.args(arguments.split(' ')).current_dir(self.folder.path()).env_clear().env("HOME", self.folder.path());
        command.envs([("CHECKPOINT_DISABLE", "1"), ("AWS_EC2_METADATA_DISABLED", "true")]);
        command.envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "testing")));
        command.envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, NOWHERE)));
        command
    }

    fn run(&self, arguments: &str) -> Vec<u8> {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{} {arguments}:\n{said:.6000}", self.tool);
        output.stdout
    }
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
    for tool in TOOLS {
        let project = Project::new(tool, &code(1));
        project.run("apply -auto-approve");
        project.write("m/main.tf", &code(1));
        project
            .write("main.tf", &(code(2) + "module \"m\" {\nsource = \"./m\"\nfor_each = toset([\"$${x} \\\"\"])\n}\n"));
        add_data(&project.state(), "terraform_data.a[1]");
        add_data(&project.state(), r#"module.m["$${x} \""].terraform_data.a[0]"#);
        project.run("init");
        project.run("plan -detailed-exitcode");
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_view_of_a_project_gives_the_same_objects() {
    for tool in TOOLS {
        let project = Project::new(tool, "module \"m\" {\nsource = \"./m\"\ncount = 1\n}\n");
        project.write("m/main.tf", "resource \"terraform_data\" \"a\" {\nfor_each = toset([\"k.1\"])\n}\n");
        project.run("init");
        assert!(sorted_addresses(&project.run("show -json")).is_empty(), "{tool}");
        // With no state, a pull prints nothing, just as a pull that failed does.
        assert!(matches!(read_managed(&project.run("state pull"), ""), Err(Error::Empty)), "{tool}");
        project.run("apply -auto-approve");
        let held = r#"module.m[0].terraform_data.a["k.1"]"#;
        for view in ["show -json", "state pull"] {
            assert_eq!(sorted_addresses(&project.run(view)), [held], "{tool} {view}");
        }
        let more = "resource \"terraform_data\" \"new\" {}\nresource \"terraform_data\" \"old\" {}\n";
        project.write("more.tf", &format!("{more}import {{\nto = terraform_data.old\nid = \"1\"\n}}\n"));
        project.run("plan -out=plan");
        assert_eq!(sorted_addresses(&project.run("show -json plan")), [held, "terraform_data.old"], "{tool}");
        let plan = fs::read(project.folder.path().join("plan")).unwrap();
        assert!(matches!(read_managed(&plan, ""), Err(Error::SavedPlan)));
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn the_lock_of_a_waiting_apply_is_seen_with_or_without_its_note() {
    for tool in TOOLS {
        let project = Project::new(tool, "resource \"terraform_data\" \"a\" {}\n");
        project.run("apply -auto-approve");
        let file = StateFile::read(project.state()).unwrap();
        let mut apply = project
            .command("apply -destroy")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(apply.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Only 'yes'")));

        let refusals = || [StateFile::read(project.state()).unwrap_err(), file.overwrite(&State::new()).unwrap_err()];
        refusals().iter().for_each(|error| assert!(error.to_string().contains(" for apply since "), "{error}"));
        fs::remove_file(project.folder.path().join(".terraform.tfstate.lock.info")).unwrap();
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
    for tool in TOOLS {
        let project = Project::new(tool, "");
        project.write("terraform.tfstate", &old.to_string());
        project.run("state replace-provider -auto-approve -- -/aws hashicorp/aws");
        let mut state = StateFile::read(project.state()).unwrap().state().unwrap();
        state.add(instances(&snapshot, Some(&secrets), &imports).unwrap()).unwrap();
        assert_eq!(state.managed("")[0].attributes, json!({"id": "vpc-1"}));
        project.write("terraform.tfstate", &state.to_json());
        assert_eq!(sorted_addresses(&project.run("state pull")).len(), imports.len() + 1);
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
    let project = Project::new("tofu", code);
    project.run("init");
    project.run("apply -auto-approve");
    let read = |name| read_managed(&fs::read(project.folder.path().join(name)).unwrap(), "");
    assert!(matches!(read("terraform.tfstate"), Err(Error::Encrypted)));
    assert!(matches!(read(".terraform/terraform.tfstate"), Err(Error::BackendPointer)));
}
