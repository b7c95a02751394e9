use std::time::{Duration, SystemTime};

use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;
use serde_json::json;

use crate::server::{Request, Server, error, ok, reply};
use crate::user::{Step, User, list_queues};

/// The cache file of the session `corp`, which is named by its SHA-1.
const SSO_CACHE: &str = ".aws/sso/cache/ee0bfd2552fbd840c02cc48b6e823320543c450f.json";
const FAR_OFF: &str = "2100-01-01T00:00:00Z";
const CONFIG: &str = "
[profile keys]
aws_access_key_id = FROMPROFILE
aws_secret_access_key = dummy
region = sa-east-1

[profile role]
role_arn = arn:aws:iam::123456789012:role/reader
source_profile = keys
region = sa-east-1

[profile sso]
sso_session = corp
sso_account_id = 123456789012
sso_role_name = Reader

[sso-session corp]
sso_region = eu-north-1
sso_start_url = https://corp.example/start

[profile role-from-sso]
role_arn = arn:aws:iam::123456789012:role/reader
source_profile = sso

[profile process]
credential_process = cat process.json
";

fn user(server: &Server, profile: Option<&'static str>) -> User {
    let mut user = User::of(&server.url).with_file(".aws/config", CONFIG);
    user.profile = profile;
    user
}

fn sso_token(expires: &str) -> String {
    json!({"accessToken": "dummy-sso-token", "expiresAt": expires}).to_string()
}

fn assumed(action: &str, key: &str, expires: &str) -> String {
    let keys =
        format!("<AccessKeyId>{key}</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>");
    let result = format!("<Credentials>{keys}<Expiration>{expires}</Expiration></Credentials>");
    ok(&format!("<{action}Response><{action}Result>{result}</{action}Result></{action}Response>"))
}

/// Plays STS, Identity Center, the container agent and SQS.
fn aws(_: usize, request: &Request) -> String {
    if request.body.starts_with("Action=AssumeRoleWithWebIdentity") {
        assumed("AssumeRoleWithWebIdentity", "FROMWEB", FAR_OFF)
    } else if request.body.starts_with("Action=AssumeRole") {
        assumed("AssumeRole", "FROMROLE", FAR_OFF)
    } else if request.line.contains("/federation/credentials") {
        let keys = json!({"accessKeyId": "FROMSSO", "secretAccessKey": "s", "sessionToken": "t", "expiration": 4_100_000_000_000_u64});
        ok(&json!({"roleCredentials": keys}).to_string())
    } else if request.line.ends_with("/container") {
        ok(&json!({"AccessKeyId": "FROMCONTAINER", "SecretAccessKey": "s", "Token": "t", "Expiration": FAR_OFF})
            .to_string())
    } else {
        ok("{}")
    }
}

/// The key that signs the user's call.
fn key_of(user: &User, server: &Server) -> String {
    user.run(list_queues()).unwrap();
    server.requests().last().unwrap().signer().0.to_owned()
}

#[test]
fn only_an_explicit_profile_beats_keys_in_the_environment() {
    let server = Server::new(aws);
    assert_eq!(key_of(&user(&server, None), &server), "FROMENV");
    assert_eq!(key_of(&user(&server, None).with("AWS_PROFILE", "keys"), &server), "FROMENV");
    assert_eq!(key_of(&user(&server, None).with("AWS_PROFILE", "keys").without_keys(), &server), "FROMPROFILE");
    assert_eq!(key_of(&user(&server, Some("keys")), &server), "FROMPROFILE");
}

#[test]
fn processes_web_identities_and_containers_give_credentials() {
    let server = Server::new(aws);
    let keys = json!({"Version": 1, "AccessKeyId": "FROMPROCESS", "SecretAccessKey": "s"}).to_string();
    assert_eq!(key_of(&user(&server, Some("process")).with_file("process.json", &keys), &server), "FROMPROCESS");

    let web = (user(&server, None).without_keys().with_file("token", "dummy"))
        .with("AWS_WEB_IDENTITY_TOKEN_FILE", "token")
        .with("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/reader");
    assert_eq!(key_of(&web, &server), "FROMWEB");

    let agent = format!("{}/container", server.url);
    let container = user(&server, None).without_keys().with("AWS_CONTAINER_CREDENTIALS_FULL_URI", &agent);
    assert_eq!(key_of(&container, &server), "FROMCONTAINER");
}

#[test]
fn a_role_is_assumed_once_in_the_chosen_region_and_through_the_proxy() {
    let server = Server::new(aws);
    let mut user = user(&server, Some("role")).without("NO_PROXY");
    user.region = Some("us-gov-west-1");
    assert!(user.run_together(&[list_queues(), list_queues()]).iter().all(Result::is_ok));
    let requests = server.requests();
    let signers: Vec<_> = requests.iter().map(Request::signer).collect();
    assert_eq!(signers, [("FROMPROFILE", "us-gov-west-1"), ("FROMROLE", "eu-west-1"), ("FROMROLE", "eu-west-1")]);
    assert_eq!(requests[0].line, format!("POST {}/", server.url));
    assert_eq!(requests[1].headers["x-amz-security-token"], "t");
}

#[test]
fn a_role_chains_from_an_sso_login() {
    let server = Server::new(aws);
    let user = user(&server, Some("role-from-sso")).with_file(SSO_CACHE, &sso_token(FAR_OFF));
    assert_eq!(key_of(&user, &server), "FROMROLE");
    assert_eq!(server.requests()[0].headers["x-amz-sso_bearer_token"], "dummy-sso-token");
    assert_eq!(server.requests()[1].signer().0, "FROMSSO");
}

#[test]
fn an_expired_or_absent_sso_login_says_how_to_renew_it() {
    let server = Server::new(aws);
    let expired = user(&server, Some("role-from-sso")).with_file(SSO_CACHE, &sso_token("2020-01-01T00:00:00Z"));
    for (user, cause) in [(expired, "SSO token has expired"), (user(&server, Some("sso")), "SSO token")] {
        let failure = user.run(list_queues()).unwrap_err();
        assert_eq!(failure.kind, "Credentials");
        assert!(
            failure.text.contains(cause) && failure.text.ends_with("run `aws sso login --profile sso`"),
            "{failure:?}"
        );
    }
    assert!(server.requests().is_empty());
}

#[test]
fn credentials_are_renewed_during_a_run() {
    let server = Server::new(|number, request| match number {
        0 => {
            let soon = DateTime::from(SystemTime::now() + Duration::from_secs(2));
            assumed("AssumeRole", "SHORTLIVED", &soon.fmt(Format::DateTime).unwrap())
        }
        _ => aws(number, request),
    });
    user(&server, Some("role")).run(Step::After(1500, Box::new(list_queues()))).unwrap();
    let keys: Vec<_> = server.requests().iter().map(|request| request.signer().0.to_owned()).collect();
    assert_eq!(keys, ["FROMPROFILE", "FROMPROFILE", "FROMROLE"]);
}

#[test]
fn each_credential_problem_names_its_cause_and_its_fix() {
    let denial =
        "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not trusted</Message></Error></ErrorResponse>";
    let (denying, rejecting) =
        (Server::scripted(&[reply(403, "", denial)]), Server::scripted(&[error(400, "ExpiredToken")]));
    let expected = [
        (user(&denying, None).without_keys(), ["found no AWS credentials", "`aws configure`"]),
        (user(&denying, Some("typo")), ["no profile `typo`", "list-profiles"]),
        (user(&denying, Some("role")), ["Not trusted", "check the profile `role`"]),
        (user(&denying, None).with_file(".aws/config", "[unclosed"), ["cannot read the AWS config", "line 1"]),
        (user(&denying, None).with("AWS_ACCESS_KEY_ID", "A\nB"), ["line break", "set it again"]),
        (user(&rejecting, None), ["ExpiredToken", "AWS_SESSION_TOKEN"]),
    ];
    for (user, phrases) in expected {
        let failure = user.run(list_queues()).unwrap_err();
        assert_eq!(failure.kind, "Credentials", "{failure:?}");
        assert!(phrases.iter().all(|phrase| failure.text.contains(phrase)), "{failure:?}");
    }
}

#[test]
fn the_region_is_found_as_the_cli_finds_it() {
    let server = Server::new(aws);
    let region = |user: &User| user.run(Step::DefaultRegion).unwrap();
    assert_eq!(region(&user(&server, None)), json!(null));
    let user = user(&server, Some("keys"));
    assert_eq!(region(&user), "sa-east-1");
    let user = user.with("AWS_DEFAULT_REGION", "ca-west-1");
    assert_eq!(region(&user), "ca-west-1");
    let mut user = user.with("AWS_REGION", "ap-east-1");
    assert_eq!(region(&user), "ap-east-1");
    user.region = Some("me-south-1");
    assert_eq!(region(&user), "me-south-1");
}

fn user_with_role(server: &Server, profile: Option<&'static str>) -> User {
    let mut user = user(server, profile);
    user.role = Some("arn:aws:iam::210987654321:role/auditor");
    user
}

#[test]
fn a_named_role_is_assumed_with_the_usual_credentials() {
    for (profile, own_key) in [(None, "FROMENV"), (Some("keys"), "FROMPROFILE")] {
        let server = Server::new(aws);
        assert_eq!(key_of(&user_with_role(&server, profile), &server), "FROMROLE");
        let assuming = &server.requests()[0];
        assert_eq!(assuming.signer().0, own_key);
        assert!(assuming.body.contains("role%2Fauditor&RoleSessionName=unclick"), "{}", assuming.body);
    }
}

#[test]
fn a_named_role_is_assumed_again_before_it_expires() {
    let server = Server::new(|number, request| match number {
        0 => {
            let soon = DateTime::from(SystemTime::now() + Duration::from_secs(4));
            assumed("AssumeRole", "SHORTLIVED", &soon.fmt(Format::DateTime).unwrap())
        }
        _ => aws(number, request),
    });
    user_with_role(&server, None).run(Step::After(2100, Box::new(list_queues()))).unwrap();
    assert_eq!(server.requests().last().unwrap().signer().0, "FROMROLE");
}

#[test]
fn a_role_that_is_refused_or_is_no_arn_is_named_as_the_cause() {
    let refusal =
        "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not trusted</Message></Error></ErrorResponse>";
    let server = Server::scripted(&[reply(403, "", refusal)]);
    let mut user = user_with_role(&server, None);
    assert_eq!(
        user.run(list_queues()).unwrap_err().text,
        "cannot assume arn:aws:iam::210987654321:role/auditor: sts:AssumeRole failed: AccessDenied: Not trusted"
    );
    user.role = Some("auditor");
    assert!(user.run(list_queues()).unwrap_err().text.contains("by its ARN"));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn whatever_the_aws_cli_reads_is_read() {
    let server = Server::new(aws);
    let keys = "aws_access_key_id = FROMPROFILE\naws_secret_access_key = dummy\n";
    let role = "[profile 'my work']\nrole_arn = arn:aws:iam::123456789012:role/reader\nsource_profile = my keys\n";
    for (config, credentials, key) in [
        (format!("[profile \"my work\"]\n{keys}region = sa-east-1"), String::new(), "FROMPROFILE"),
        ("  [profile 'my work']\n    REGION: sa-east-1".into(), format!("\u{feff}[my work]\r\n{keys}"), "FROMPROFILE"),
        (
            format!("[DEFAULT]\nregion=sa-east-1\n{role}"),
            format!("[my keys]\n {}", keys.replace('\n', "\n ")),
            "FROMROLE",
        ),
    ] {
        let user = user(&server, Some("my work")).with_file(".aws/config", &config);
        let user = user.with_file(".aws/credentials", &credentials);
        assert_eq!(key_of(&user, &server), key, "{config}");
        assert_eq!(user.run(Step::DefaultRegion).unwrap(), "sa-east-1");
    }
}

#[test]
fn a_session_with_a_space_in_its_name_finds_its_token() {
    let server = Server::new(aws);
    let config = CONFIG.replace("= corp", "= my corp").replace("session corp", "session 'my corp'");
    let cache = ".aws/sso/cache/2603e49e9877a1061664a5a7f900ffb84f872d49.json";
    for (profile, key) in [("sso", "FROMSSO"), ("role-from-sso", "FROMROLE")] {
        let user = user(&server, Some(profile)).with_file(".aws/config", &config).with_file(cache, &sso_token(FAR_OFF));
        assert_eq!(key_of(&user, &server), key);
    }
}

#[test]
fn a_stray_line_is_named_and_not_quoted() {
    let server = Server::new(aws);
    let failure = user(&server, None).with_file(".aws/credentials", "[a]\nSECRET").run(list_queues()).unwrap_err();
    assert!(failure.text.contains("credentials: line 2 is neither") && !failure.text.contains("SECRET"), "{failure:?}");
}
