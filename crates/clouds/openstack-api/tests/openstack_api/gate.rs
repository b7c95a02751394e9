//! The provider's requests, sent through a real gate as gophercloud sends them.

use serde_json::{Value, json};
use unclick_gate::{Gate, Reply};
use unclick_openstack_api::{Client, FailedCall, ProviderTraffic, failed_call};

use crate::mock::{Cloud, ID, PASSWORD, PROJECT, reply};

struct Provider {
    gate: Gate,
    traffic: ProviderTraffic,
}

impl Provider {
    async fn start(client: &Client, with_secrets: bool) -> Self {
        let traffic = client.traffic(with_secrets);
        Self { gate: Gate::open(traffic.clone()).await.unwrap(), traffic }
    }

    /// `line` is a method and a URL, or a path at the gate.
    async fn send(&self, line: &str, headers: &[(&str, &str)]) -> (u16, Value) {
        let proxy = self.gate.environment().into_iter().find_map(|(_, value)| value).unwrap();
        let http =
            reqwest::Client::builder().tls_certs_only([]).proxy(reqwest::Proxy::all(proxy).unwrap()).build().unwrap();
        let (method, target) = line.split_once(' ').unwrap();
        let url = if target.starts_with('/') { format!("http://unclick.invalid{target}") } else { target.to_owned() };
        let request = headers
            .iter()
            .fold(http.request(method.parse().unwrap(), url), |request, (name, value)| request.header(*name, *value));
        let response = request.send().await.unwrap();
        (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap_or_default())
    }

    async fn failure(&self, line: &str) -> FailedCall {
        let (status, body) = self.send(line, &[]).await;
        assert_eq!(status, 424, "{line}");
        failed_call(&format!(
            "Error reading: Expected HTTP response code [200] when accessing [{line}], but got 424 instead\n{body}"
        ))
        .unwrap()
    }
}

#[tokio::test]
async fn the_provider_logs_in_at_the_gate_and_finds_every_service_there() {
    let cloud = Cloud::start().await;
    cloud.unlist("dns");
    cloud.on(&format!("/cinder/v3/{PROJECT}/volumes/a"), json!({"volume": {}}));
    let client = cloud.client().await;
    let (provider, config) = (Provider::start(&client, false).await, client.provider_config("One"));
    let (status, body) =
        provider.send(&format!("POST {}/auth/tokens", config["auth_url"].as_str().unwrap()), &[]).await;
    let token = &body["token"];
    assert_eq!((status, cloud.logins().len()), (201, 1));
    assert_eq!([&token["project"]["id"], &token["user"]["id"], &token["roles"][0]["name"]], [PROJECT, "u1", "reader"]);
    assert!([&cloud.url, "real-token", PASSWORD].iter().all(|text| !format!("{body}{config}").contains(text)));
    let url = |ty: &str| {
        let entry = token["catalog"].as_array().unwrap().iter().find(|entry| entry["type"] == ty)?;
        entry["endpoints"][0]["url"].as_str()
    };
    assert_eq!(url("dns"), None);
    for ty in ["volumev2", "volumev3"] {
        assert_eq!(
            provider.send(&format!("GET {}/volumes/a", url(ty).unwrap()), &[]).await,
            (200, json!({"volume": {}}))
        );
    }
    assert_eq!(provider.send(&format!("GET {}/", url("network").unwrap()), &[]).await.1["versions"][0]["id"], "v2.0");
}

#[tokio::test]
async fn writes_and_reads_of_secrets_or_data_are_refused_however_they_are_spelled() {
    let cloud = Cloud::start().await;
    let provider = Provider::start(&cloud.client().await, false).await;
    for line in [
        "DELETE /network/0/v2.0/ports/a",
        "POST /compute/0/v2.1/servers/a/action",
        "GET /elsewhere/0/v1/a",
        "GET /network/7/v2.0/ports",
        "GET /key-manager/0/v1/secrets/a/payload",
        "GET /key-manager/0/v1//Secrets/a/PAYLOAD.json/",
        "GET /key-manager/0/v1/secrets/a%2Fpayload",
        "GET /key-manager/0/v1/secrets/a%252F%2570ayload",
        "GET /key-manager/0/v1/secrets/a?_method=DELETE",
        "GET /network/0/v2.0/ports/..%2F..%2F..%2Fv3%2Fcredentials",
        "GET /compute/0/v2.1/a-project/servers/a/os-server-password",
        "GET /compute/0/v2.1/servers/a/consoles",
        "GET /identity/0/v3/credentials",
        "GET /identity/0/v3/users/a/credentials/OS-EC2/b",
        "GET /image/0/v2/images/a/file",
        "GET /object-store/0/v1/logs/today",
        "GET /object-store/0/v1/logs%2Ftoday",
        "GET /orchestration/0/v1/stacks/a/b/environment",
        "GET /orchestration/0/v1/stacks/a/files",
    ] {
        let failure = provider.failure(line).await;
        let refusal = provider.gate.take_refusals().pop_first().unwrap();
        assert!(failure.is_refusal && failure.message == refusal.to_string(), "{line}: {failure:?}");
    }
    assert_eq!(cloud.seen("/").len(), 1, "only the login has reached the cloud");
    for line in ["HEAD /object-store/0/v1/logs/today", "GET /compute/0/v2.1/os-keypairs/consoles"] {
        assert_eq!(provider.send(line, &[]).await.0, 404, "{line}");
    }
}

#[tokio::test]
async fn a_secret_is_asked_for_as_json_and_its_payload_only_with_the_flag() {
    let cloud = Cloud::start().await;
    for path in ["/barbican/v1/secrets/a", "/barbican/v1/secrets/a/payload"] {
        cloud.answer(path, |seen| reply(200, &json!(seen.headers)));
    }
    let provider = Provider::start(&cloud.client().await, true).await;
    let headers = [
        ("accept", "text/plain"),
        ("x-http-method-override", "DELETE"),
        ("x-auth-token", "unclick"),
        ("user-agent", "terraform"),
    ];
    let (_, sent) = provider.send("GET /key-manager/0/v1/secrets/a", &headers).await;
    assert_eq!([&sent["accept"], &sent["user-agent"]], ["application/json", "terraform"]);
    assert_eq!(sent["x-http-method-override"], Value::Null);
    assert_eq!(provider.send("GET /key-manager/0/v1/secrets/a/payload", &headers).await.1["accept"], "text/plain");
}

#[tokio::test]
async fn the_microversion_goes_on_and_tells_replies_and_offers_apart() {
    let cloud = Cloud::start().await;
    cloud.answer("/nova/v2.1/servers/a", |seen| reply(200, &json!(seen.headers.get("x-openstack-nova-api-version"))));
    let client = cloud.client().await;
    client.offer("compute", "One", "/servers/{id}", &json!({"id": "a", "_microversion": "2.1"}), &json!("offered"));
    let provider = Provider::start(&client, false).await;
    let get = async |headers| provider.send("GET /compute/0/v2.1/servers/a", headers).await.1;
    assert_eq!(get(&[]).await, "offered");
    assert_eq!(get(&[("openstack-api-version", "compute 2.26")]).await, "2.26");
    assert_eq!(get(&[("x-openstack-nova-api-version", "2.26")]).await, "2.26");
    assert_eq!(get(&[("openstack-api-version", "compute 2.64")]).await, "2.64");
    assert_eq!(cloud.seen("/nova/v2.1/servers").len(), 2);
}

#[tokio::test]
async fn only_the_link_to_the_next_page_is_changed() {
    let cloud = Cloud::start().await;
    let secrets = json!([{"secret_ref": format!("{}/barbican/v1/secrets/a", cloud.url)}]);
    cloud.on(
        "/barbican/v1/secrets?name=n",
        json!({"secrets": secrets, "next": format!("{}/v1/secrets?offset=1", cloud.url)}),
    );
    cloud.on("/barbican/v1/secrets?name=n&offset=1", json!({"secrets": []}));
    cloud.on("/glance/v2/images", json!({"images": [], "next": "/glance/v2/images?marker=a"}));
    let provider = Provider::start(&cloud.client().await, false).await;
    let (_, first) = provider.send("GET /key-manager/0/v1/secrets?name=n", &[]).await;
    assert_eq!(first["secrets"], secrets);
    assert_eq!(provider.send(&format!("GET {}", first["next"].as_str().unwrap()), &[]).await.1, json!({"secrets": []}));
    assert_eq!(provider.send("GET /image/0/v2/images", &[]).await.1["next"], "/v2/images?marker=a");
}

#[tokio::test]
async fn a_failure_names_its_call() {
    let cloud = Cloud::start().await;
    cloud.answer(&format!("/neutron/v2.0/ports/{ID}"), |_| Reply::new(500, "text/plain", "broken"));
    cloud.answer("/swift/v1/AUTH_p/logs", |_| reply(403, &json!({})));
    let provider = Provider::start(&cloud.client().await, false).await;
    let failure = provider.failure(&format!("GET /network/0/v2.0/ports/{ID}")).await;
    assert_eq!((failure.status, &*failure.action, failure.is_refusal), (Some(500), "network: GET /ports/{id}", false));
    assert_eq!(provider.send("HEAD /object-store/0/v1/logs", &[]).await.0, 403);
    assert_eq!(
        provider.traffic.failure_about("object-store", "logs").unwrap().action,
        "object-store: HEAD /{container}"
    );

    let (call, body) =
        ("[GET http://unclick.invalid/compute/0/v2.1/os-keypairs/ann?x=1]", r#"{"forbidden": {"message": "No."}}"#);
    for text in [
        format!("Error retrieving [it]: Request forbidden: {call}, error message: {body}"),
        format!(
            "Error: Expected HTTP response code [200] when accessing {call}, but got 403 instead: {body}; and more"
        ),
    ] {
        let (action, message) = ("compute: GET /os-keypairs/{id}".to_owned(), "No.".to_owned());
        assert_eq!(failed_call(&text), Some(FailedCall { status: Some(403), action, message, is_refusal: false }));
    }
    assert_eq!(failed_call("Invalid format specified for the id"), None);
}
