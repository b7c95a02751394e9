use serde_json::json;

use crate::server::{CERTIFICATE, Server, ok, reply};
use crate::user::{User, call, list_queues};

#[test]
fn the_most_specific_endpoint_setting_wins() {
    let server = Server::scripted(&[ok("{}")]);
    let url = |path: &str| format!("{}/{path}", server.url);
    let config = format!(
        "[default]\nendpoint_url = {}\nservices = local\n[services local]\ncloudwatch_logs =\n  endpoint_url = {}\n",
        url("profile"),
        url("section"),
    );
    let logs = || call("logs", "DescribeLogGroups", json!({}));
    let user = User::of(&server.url).without("AWS_ENDPOINT_URL").with_file(".aws/config", &config);
    user.run(list_queues()).unwrap();
    user.run(logs()).unwrap();
    let user = user.with("AWS_ENDPOINT_URL", &url("variable"));
    user.run(logs()).unwrap();
    user.with("AWS_ENDPOINT_URL_CLOUDWATCH_LOGS", &url("service")).run(logs()).unwrap();
    assert_eq!(server.lines(), ["POST /profile", "POST /section", "POST /variable", "POST /service"]);
}

#[test]
fn ignoring_configured_endpoints_goes_to_aws_through_the_https_proxy() {
    let proxy = Server::scripted(&[reply(403, "", "")]);
    let user = (User::of(&proxy.url).with("AWS_MAX_ATTEMPTS", "1"))
        .with("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true")
        .with("AWS_USE_DUALSTACK_ENDPOINT", "true")
        .with_file(".aws/config", "[default]\nuse_fips_endpoint = true");
    assert_eq!(user.run(list_queues()).unwrap_err().kind, "Unreachable");
    assert_eq!(proxy.lines(), ["CONNECT sqs-fips.eu-west-1.api.aws:443"]);
}

#[test]
fn no_proxy_bypasses_the_proxy() {
    let (server, proxy) = (Server::scripted(&[ok("{}")]), Server::scripted(&[ok("{}")]));
    let user = User::of(&server.url).with("HTTP_PROXY", &proxy.url);
    user.run(list_queues()).unwrap();
    user.without("NO_PROXY").run(list_queues()).unwrap();
    assert_eq!(server.lines(), ["POST /"]);
    assert_eq!(proxy.lines(), [format!("POST {}/", server.url)]);
}

#[test]
fn a_host_prefix_goes_before_an_ip_address() {
    let proxy = Server::scripted(&[ok("<PublicAccessBlockConfiguration/>")]);
    let step = call("s3control", "GetPublicAccessBlock", json!({"AccountId": "123456789012"}));
    User::of(&proxy.url).without("NO_PROXY").run(step).unwrap();
    assert_eq!(proxy.requests()[0].headers["host"], proxy.url.replace("http://", "123456789012."));
}

#[test]
fn a_private_ca_is_trusted_only_when_named() {
    let server = Server::with_tls(ok("{}"));
    let user =
        User::of(&server.url).with("AWS_MAX_ATTEMPTS", "1").with_file("ca.pem", CERTIFICATE).with_file("bad.pem", "?");
    let failure = user.run(list_queues()).unwrap_err();
    assert!(failure.kind == "Unreachable" && failure.text.contains("AWS_CA_BUNDLE"), "{failure:?}");
    let user = user.with("AWS_CA_BUNDLE", "ca.pem");
    assert_eq!(user.run(list_queues()).unwrap(), json!({}));
    let failure = user.with("AWS_CA_BUNDLE", "bad.pem").run(list_queues()).unwrap_err();
    assert_eq!(failure.text, "cannot use the CA bundle bad.pem: it holds no PEM certificate");
}

#[test]
fn an_unreachable_endpoint_is_named() {
    // Bound but not listening: it refuses connections, and no other test can take its port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    let failure = User::of(&url).run(list_queues()).unwrap_err();
    assert_eq!(failure.kind, "Unreachable");
    assert!(failure.text.starts_with(&format!("cannot reach {url}: Connection refused")), "{failure:?}");
    assert!(failure.text.contains("AWS_ENDPOINT_URL"), "{failure:?}");
}

#[test]
fn a_proxys_refusal_is_an_absent_service_only_where_the_region_lacks_it() {
    let proxy = Server::new(|_, _| reply(403, "", ""));
    for fips in ["false", "true"] {
        let user = User::of(&proxy.url).without("AWS_ENDPOINT_URL").with("AWS_MAX_ATTEMPTS", "1");
        let user = user.with("AWS_USE_FIPS_ENDPOINT", fips);
        assert_eq!(user.run(list_queues()).unwrap_err().kind, "Unreachable");
        assert_eq!(user.run(call("devicefarm", "ListProjects", json!({}))).unwrap_err().kind, "NoSuchHost");
    }
}
