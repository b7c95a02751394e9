//! A stand-in for AWS, and a way to run a test with nothing else in reach.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::{env, thread};

use tempfile::TempDir;
use unclick_aws::{Access, Account};

pub const ACCOUNT: &str = "111122223333";

/// From a request's head and body to a reply's status and body.
pub type Service = fn(&str, &str) -> Option<(u16, String)>;

/// Clients take their settings from the environment, so the test runs again in a process of its own.
/// That one gets the account. The first serves it, and gets None once it has passed.
pub async fn account(service: Service, access: &Access) -> Option<Account> {
    if env::var_os("IS_CHILD").is_some() {
        return Some(Account::connect(access, &["eu-west-1".into()]).await.unwrap());
    }
    let (listener, home) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(move || serve(&stream, service));
        }
    });
    let output = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--include-ignored"])
        .env_clear()
        .envs(env::vars().filter(|(name, _)| name == "UNCLICK_TEST_PLUGINS"))
        .env("HOME", home.path())
        .envs([("IS_CHILD", "1"), ("CHECKPOINT_DISABLE", "1"), ("AWS_EC2_METADATA_DISABLED", "true")])
        .envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "testing")))
        .envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, &url)))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("ok. 1 passed"), "{said}");
    None
}

pub fn refusal(status: u16, code: &str) -> (u16, String) {
    (status, format!("<Error><Code>{code}</Code></Error>"))
}

pub fn sts_reply(action: &str, members: &str) -> (u16, String) {
    (200, format!("<{action}Response><{action}Result>{members}</{action}Result></{action}Response>"))
}

fn serve(mut stream: &TcpStream, service: Service) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = io::read_to_string(reader.take(length.unwrap_or(0)))?;
    let (status, reply) = service(&head.join("\n"), &body).unwrap_or_else(|| {
        if body.contains("GetCallerIdentity") {
            sts_reply(
                "GetCallerIdentity",
                &format!("<Account>{ACCOUNT}</Account><Arn>arn:aws:iam::{ACCOUNT}:root</Arn>"),
            )
        } else {
            refusal(400, "InvalidAction")
        }
    });
    write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{reply}", reply.len())
}
