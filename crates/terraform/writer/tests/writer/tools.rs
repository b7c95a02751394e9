//! Runs Terraform or OpenTofu on written files, with no network.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use unclick_terraform::File;

/// The programs that must both accept the code.
pub const TOOLS: [&str; 2] = ["terraform", "tofu"];

/// A temporary folder of written code, and the tool to run in it.
pub struct Workspace {
    tool: &'static str,
    folder: TempDir,
}

impl Workspace {
    /// Writes the files to a new folder.
    pub fn new(tool: &'static str, files: &[File]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|file| fs::write(folder.path().join(&file.path), &file.text).unwrap());
        // Unlike a mirror, an override spares hashing the provider. There is one build of one version.
        let only = |folder: &Path| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
        let provider = json!(only(&only(&mirror().join("registry.terraform.io/hashicorp/aws"))));
        let settings = format!("provider_installation {{\n dev_overrides {{ \"hashicorp/aws\" = {provider} }}\n}}\n");
        fs::write(folder.path().join("settings"), settings).unwrap();
        Self { tool, folder }
    }

    /// Checks that `fmt` would change nothing.
    pub fn assert_formatted(&self) {
        self.run(&["fmt", "-check", "-recursive", "-diff"]);
    }

    /// What the tool would do. The provider has no account to ask, and needs none for new resources.
    pub fn plan(&self) -> Json {
        self.run(&["plan", "-input=false", "-out=plan"]);
        serde_json::from_slice(&self.run(&["show", "-json", "plan"])).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Vec<u8> {
        let closed_port = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
        let output = Command::new(mirror().with_file_name("bin").join(self.tool))
            .args(arguments)
            .current_dir(self.folder.path())
            .env_clear()
            // `fmt -diff` runs `diff`.
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("CHECKPOINT_DISABLE", "1"), ("TF_CLI_ARGS", "-no-color"), ("TF_CLI_CONFIG_FILE", "settings")])
            .envs([("AWS_ACCESS_KEY_ID", "x"), ("AWS_SECRET_ACCESS_KEY", "x"), ("AWS_EC2_METADATA_DISABLED", "true")])
            .envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, &closed_port)))
            .env("HOME", self.folder.path())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{} {arguments:?}:\n{said:.6000}", self.tool);
        output.stdout
    }
}

fn mirror() -> PathBuf {
    env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror").into()
}
