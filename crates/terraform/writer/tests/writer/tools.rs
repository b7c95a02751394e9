//! Runs Terraform or OpenTofu on written files, with no provider and no network.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value as Json;
use tempfile::TempDir;
use unclick_model::program::Program;

/// The programs that must both accept the code.
pub const TOOLS: [&str; 2] = ["terraform", "tofu"];

/// A temporary folder of written code, and the tool to run in it.
pub struct Workspace {
    tool: &'static str,
    folder: TempDir,
}

impl Workspace {
    /// Writes the program to a new folder.
    pub fn new(tool: &'static str, program: &Program) -> Self {
        let folder = TempDir::new().unwrap();
        for file in unclick_terraform::write(program, unclick_terraform::Style::default()) {
            let path = folder.path().join(file.path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file.text).unwrap();
        }
        Self { tool, folder }
    }

    /// Checks that `fmt` would change nothing.
    pub fn assert_formatted(&self) {
        self.run(&["fmt", "-check", "-recursive", "-diff"]);
    }

    /// The values of expressions such as `local.a`.
    pub fn evaluate(&self, expressions: &[String]) -> Vec<Json> {
        // It asks for a provider.
        fs::remove_file(self.folder.path().join("versions.tf")).unwrap();
        let asked = format!("output \"asked\" {{\n  value = [{}]\n}}\n", expressions.join(", "));
        fs::write(self.folder.path().join("asked.tf"), asked).unwrap();
        self.run(&["apply", "-auto-approve", "-input=false"]);
        serde_json::from_slice(&self.run(&["output", "-json", "asked"]).stdout).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let output = Command::new(binary(self.tool))
            .args(arguments)
            .current_dir(self.folder.path())
            .env_clear()
            // `fmt -diff` runs `diff`.
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("CHECKPOINT_DISABLE", "1"), ("TF_CLI_ARGS", "-no-color")])
            .env("HOME", self.folder.path())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{} {arguments:?}:\n{said:.6000}", self.tool);
        output
    }
}

fn binary(tool: &str) -> PathBuf {
    let mirror = env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror");
    Path::new(&mirror).with_file_name("bin").join(tool)
}
