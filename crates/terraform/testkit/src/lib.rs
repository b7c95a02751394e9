//! What the tests of the Terraform crates share. Nothing here reaches past this machine.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use tempfile::TempDir;

/// The programs that must both behave as expected.
pub const TOOLS: [&str; 2] = ["terraform", "tofu"];
const NOWHERE: &str = "http://127.0.0.1:9";

/// The provider mirror among the test tools.
pub fn mirror() -> PathBuf {
    env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror").into()
}

/// The variables that give a program dummy keys, and send all that it asks of AWS or a proxy to `url`.
pub fn sealed_environment(url: &str) -> impl Iterator<Item = (&'static str, &str)> {
    let keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "testing"));
    let urls = ["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, url));
    keys.into_iter().chain(urls).chain([("AWS_EC2_METADATA_DISABLED", "true"), ("CHECKPOINT_DISABLE", "1")])
}

/// A temporary folder.
pub struct Folder(TempDir);

impl Folder {
    /// Creates it with these files, each a name and a text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| drop(folder.write(name, text)));
        folder
    }

    /// Where it is on disk.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file and any folders above it, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).expect(name);
        path
    }
}

/// Terraform or OpenTofu from the test tools, with a home folder of its own and no network.
pub struct Tool {
    pub name: &'static str,
    pub home: Folder,
}

impl Tool {
    /// One of `TOOLS`.
    pub fn new(name: &'static str) -> Self {
        Self { name, home: Folder::new(&[]) }
    }

    /// The command that runs it in `folder`. Blanks part the arguments.
    pub fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = Command::new(mirror().with_file_name("bin").join(self.name));
        command.args(arguments.split(' ')).current_dir(folder.path()).env_clear();
        // `fmt -diff` runs `diff`.
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.home.path()).envs(sealed_environment(NOWHERE));
        command
    }

    /// Requires that it succeeds, and returns what it printed.
    pub fn run(&self, folder: &Folder, arguments: &str) -> Vec<u8> {
        let output = self.command(folder, arguments).env("TF_CLI_ARGS", "-no-color").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{} {arguments}:\n{said:.6000}", self.name);
        output.stdout
    }
}

/// A command that runs one test of this binary, for what needs an environment or a process of its own.
pub fn rerun(test: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([test, "--exact", "--include-ignored"]);
    command
}

/// What `serve` was asked.
pub struct Request {
    pub method: String,
    /// The path; through a proxy, the whole URL.
    pub target: String,
    pub headers: String,
    pub body: String,
}

/// Serves HTTP on loopback until the tests end, and returns its URL.
pub fn serve(mut answer: impl FnMut(&Request) -> (u16, Vec<u8>) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some(request) = read_request(&stream) else { continue };
            let (status, body) = answer(&request);
            let head = format!("HTTP/1.1 {status} \r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    url
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut body) = (BufReader::new(stream), String::new());
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut body).ok()?;
    let mut words = head.first()?.split(' ').map(str::to_owned);
    Some(Request { method: words.next()?, target: words.next()?, headers: head[1..].join("\n"), body })
}
