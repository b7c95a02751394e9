//! Runs Terraform or OpenTofu on written files, with no network.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use unclick_terraform::File;
use unclick_testkit::{Folder, Tool, mirror};

/// Returns what the last command printed.
fn run(tool: &'static str, files: &[File], commands: &[&str]) -> Vec<u8> {
    let (tool, folder) = (Tool::new(tool), Folder::new(&[]));
    files.iter().for_each(|file| drop(folder.write(&file.path, &file.text)));
    // Unlike a mirror, an override spares hashing the provider. There is one build of one version.
    let only = |folder: &Path| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let provider = json!(only(&only(&mirror().join("registry.terraform.io/hashicorp/aws"))));
    let settings = format!("provider_installation {{\n dev_overrides {{ \"hashicorp/aws\" = {provider} }}\n}}\n");
    tool.home.write(".terraformrc", &settings);
    commands.iter().fold(Vec::new(), |_, arguments| tool.run(&folder, arguments))
}

/// Checks that `fmt` would change nothing.
pub fn assert_formatted(tool: &'static str, files: &[File]) {
    run(tool, files, &["fmt -check -recursive -diff"]);
}

/// What the tool would do. The provider has no account to ask, and needs none for new resources.
pub fn plan(tool: &'static str, files: &[File]) -> Json {
    serde_json::from_slice(&run(tool, files, &["plan -input=false -out=plan", "show -json plan"])).unwrap()
}
