use std::fs;

use crate::server::{Server, ok, reply};
use crate::user::{Step, User};

fn download(server: &Server, limit: u64) -> Step {
    Step::Download { url: format!("{}/code?X-Amz-Signature=hush%2F", server.url), to: "out/code.zip".into(), limit }
}

fn user(server: &Server) -> User {
    let user = User::of(&server.url);
    fs::create_dir(user.home().join("out")).unwrap();
    user
}

#[test]
fn a_broken_download_starts_again_unsigned() {
    let server = Server::scripted(&[ok("0123456789").replace("56789", ""), ok("abcdefghij")]);
    let user = user(&server);
    user.run(download(&server, 10)).unwrap();
    assert_eq!(fs::read_to_string(user.home().join("out/code.zip")).unwrap(), "abcdefghij");
    assert_eq!(server.lines(), ["GET /code?X-Amz-Signature=hush%2F"; 2]);
    assert!(!server.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn a_failed_download_hides_its_query() {
    let refusal = reply(403, "", "<Error><Code>AccessDenied</Code><Message>Bad signature hush</Message></Error>");
    for (reply, kind) in [(ok("0123456789"), "Protocol"), (refusal, "Denied"), (String::new(), "Unreachable")] {
        let server = Server::scripted(&[reply]);
        let user = user(&server).with("AWS_MAX_ATTEMPTS", "1");
        let failure = user.run(download(&server, 9)).unwrap_err();
        assert!(failure.kind == kind && !failure.text.contains("hush"), "{failure:?}");
    }
}
