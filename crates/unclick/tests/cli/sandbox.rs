//! A working folder with the fixture's snapshot in it, and an environment that reaches nothing outside.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value as Json;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const SNAPSHOT: &str = "library.json";
pub const SECRETS: &str = "secrets.library.json";
pub const DOWNLOADS: &str = "library.files";
/// An output folder with its manifest.
pub const EARLIER_OUTPUT: &str = "output";
/// The one value in the secrets file.
pub const SECRET: &str = "not-a-real-key";

/// Everything under a folder, by relative path. A folder has no content.
pub type Tree = BTreeMap<String, Option<Vec<u8>>>;

pub struct Sandbox {
    folder: TempDir,
    /// Stands for AWS and the proxy.
    listener: TcpListener,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap(), listener: TcpListener::bind("127.0.0.1:0").unwrap() };
        sandbox.listener.set_nonblocking(true).unwrap();
        for (path, content) in tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1")) {
            if let Some(content) = content {
                sandbox.write(&path, content);
            }
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Json {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn edit(&self, path: &str, change: impl FnOnce(&mut Json)) {
        let mut json = self.json(path);
        change(&mut json);
        self.write(path, json.to_string());
    }

    pub fn tree(&self, path: &str) -> Tree {
        tree(&self.path(path))
    }

    pub fn code_files(&self, path: &str) -> Tree {
        let mut tree = self.tree(path);
        tree.retain(|path, _| Path::new(path).extension().is_some_and(|extension| extension == "tf"));
        tree
    }

    /// All the code, with each run of white space as one blank, so that alignment does not matter.
    pub fn code(&self, path: &str) -> String {
        let bytes: Vec<u8> = self.code_files(path).into_values().flatten().flatten().collect();
        String::from_utf8(bytes).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn run(&self, arguments: &[&str]) -> Assert {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Assert {
        self.run_fed(folder, arguments, "")
    }

    pub fn run_fed(&self, folder: &str, arguments: &[&str], input: &str) -> Assert {
        let url = format!("http://{}", self.listener.local_addr().unwrap());
        let result = Command::new(env!("CARGO_BIN_EXE_unclick"))
            .args(arguments)
            .current_dir(self.path(folder))
            .write_stdin(input)
            .env_clear()
            .env("HOME", self.folder.path())
            .envs(unclick_testkit::sealed_environment(&url))
            .assert();
        assert!(self.listener.accept().is_err(), "{arguments:?} used the network");
        result
    }

    pub fn generate(&self, out: &str) -> Assert {
        self.run(&["generate", SNAPSHOT, "--out", out])
    }

    /// `generate` on the snapshot, with these options.
    pub fn generate_with(&self, options: &[&str]) -> Assert {
        self.run(&[&["generate", SNAPSHOT], options].concat())
    }

    /// Runs git in a folder, with no settings but these.
    pub fn git(&self, folder: &str, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments);
        git.current_dir(self.path(folder)).env("HOME", self.folder.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        stdout(&git.assert().success())
    }

    /// The paths that `git add -A` stages in a folder.
    pub fn staged(&self, folder: &str) -> Vec<String> {
        self.git(folder, &["init", "--quiet"]);
        self.git(folder, &["add", "-A"]);
        self.git(folder, &["ls-files"]).lines().map(str::to_owned).collect()
    }

    /// The addresses in a folder's report.
    pub fn addresses(&self, folder: &str) -> Vec<String> {
        let report = self.json(&format!("{folder}/report.json"));
        report["resources"]
            .as_array()
            .unwrap()
            .iter()
            .map(|resource| resource["address"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Requires status 2, a message that holds each of `parts`, and that no file changed.
    pub fn assert_misused(&self, arguments: &[&str], parts: &[&str]) {
        let before = self.tree("");
        assert_holds(&stderr(&self.run(arguments).code(2).stdout("")), parts);
        assert_same(&self.tree(""), &before);
    }

    /// Requires status 1, one error line that holds each of `parts`, and that no file changed. Returns all of stderr.
    pub fn assert_refused(&self, arguments: &[&str], parts: &[&str]) -> String {
        let before = self.tree("");
        let said = stderr(&self.run(arguments).code(1).stdout(""));
        let errors: Vec<&str> = said.lines().skip_while(|line| !line.starts_with("error: ")).collect();
        assert!(errors.len() == 1 && parts.iter().all(|part| errors[0].contains(part)), "expected {parts:?} in {said}");
        assert_same(&self.tree(""), &before);
        said
    }
}

fn tree(root: &Path) -> Tree {
    let entry = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        (path, entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap()))
    };
    WalkDir::new(root).min_depth(1).into_iter().map(Result::unwrap).map(entry).collect()
}

/// Names what differs, which `assert_eq` would bury in bytes.
pub fn assert_same(one: &Tree, other: &Tree) {
    let differing: Vec<_> = one.keys().chain(other.keys()).filter(|path| one.get(*path) != other.get(*path)).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text:.6000}");
    }
}

/// With a byte order mark and CRLF.
pub fn from_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

pub fn stdout(result: &Assert) -> String {
    String::from_utf8(result.get_output().stdout.clone()).unwrap()
}

pub fn stderr(result: &Assert) -> String {
    String::from_utf8(result.get_output().stderr.clone()).unwrap()
}
