use crate::server::{Server, ok, reply};
use crate::user::{Step, User};

fn object(limit: u64) -> Step {
    Step::Object { key: "env:/a b/main.tfstate".into(), limit }
}

#[test]
fn an_object_is_fetched_from_the_region_of_its_bucket() {
    let moved = reply(301, "x-amz-bucket-region: sa-east-1\r\n", "<Error><Code>PermanentRedirect</Code></Error>");
    let server = Server::scripted(&[moved, ok("<Error/> is only its text")]);
    assert_eq!(User::of(&server.url).run(object(25)).unwrap(), "<Error/> is only its text");
    assert_eq!(server.lines(), ["GET /states/env%3A/a%20b/main.tfstate"; 2]);
    assert_eq!(server.requests()[1].signer().1, "sa-east-1");
}

#[test]
fn a_large_object_is_refused_whether_or_not_its_length_is_announced() {
    let announced = ok("0123456789").replace("0123456789", "");
    for reply in [announced, "HTTP/1.1 200 -\r\nconnection: close\r\n\r\n0123456789".to_owned()] {
        let server = Server::scripted(&[reply]);
        assert_eq!(User::of(&server.url).run(object(9)).unwrap_err().text, "it is larger than 9 bytes");
    }
}

#[test]
fn the_attempts_that_are_asked_for_replace_those_of_the_environment() {
    let server = Server::scripted(&[reply(503, "", "<Error><Code>SlowDown</Code></Error>")]);
    let mut user = User::of(&server.url).with("AWS_MAX_ATTEMPTS", "1");
    user.attempts = Some(3);
    assert_eq!(user.run(object(9)).unwrap_err().kind, "Throttled");
    assert_eq!(server.requests().len(), 3);
}
