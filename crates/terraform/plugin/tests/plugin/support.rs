//! What several test modules share.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use unclick_plugin::{Binary, Requirement, Search, find};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn widget() -> Requirement {
    let (tested, supported) = ("2.1.0".parse().unwrap(), ">=2.0.0, <3".parse().unwrap());
    Requirement { namespace: "acme".into(), name: "widget".into(), tested, supported }
}

/// A search that sees nothing of this machine.
pub fn search(root: &Path) -> Search {
    Search { plugin_dir: None, terraform_dirs: Vec::new(), cache_dir: root.join("cache"), registry: String::new() }
}

pub fn platform() -> String {
    let arch = env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{}_{arch}", env::consts::OS.replace("macos", "darwin"))
}

pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The newest version of a provider among the test tools.
pub fn real_provider(name: &str) -> Binary {
    let mirror = env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror");
    let supported = semver::VersionReq::STAR;
    let requirement = Requirement { namespace: "hashicorp".into(), name: name.into(), supported, ..widget() };
    let search = Search { plugin_dir: Some(mirror.into()), ..search(Path::new(env!("CARGO_TARGET_TMPDIR"))) };
    find(&requirement, &search).unwrap().unwrap()
}

/// A command that runs one test of this binary, for what needs an environment or a process of its own.
pub fn rerun(test: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([test, "--exact", "--include-ignored"]);
    command
}

pub struct Request {
    /// The path; through a proxy, the whole URL.
    pub target: String,
    /// The headers and the body.
    pub rest: String,
}

/// Serves HTTP on loopback until the tests end, and returns its URL.
pub fn serve(answer: impl Fn(&Request) -> (u16, Vec<u8>) + Send + 'static) -> String {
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
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut rest = head.join("\n");
    reader.take(length.unwrap_or(0)).read_to_string(&mut rest).ok()?;
    Some(Request { target: head.first()?.split(' ').nth(1)?.to_owned(), rest })
}
