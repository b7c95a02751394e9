//! Credentials from files, variables and a provider block.

use serde_json::{Value, json};
use unclick_openstack_api::{Access, ErrorKind, LoginError, ProviderBlock, cloud_names};

use crate::mock::{Cloud, PASSWORD, PROJECT, connect, failure, reply};

const CLOUDS: &str = ".config/openstack/clouds.yaml";
const TWO_CLOUDS: &str = "clouds:
  prod: &prod
    auth: {auth_url: 'URL/v3/', username: ann, password: of-prod, project_name: shop}
  dev:
    <<: *prod
    auth: {auth_url: 'URL', username: bob, project_name: lab}
";

async fn login(cloud: &Cloud, access: Access) -> Value {
    connect(access).await;
    cloud.logins().pop().unwrap()
}

fn block(values: &Value) -> ProviderBlock {
    ProviderBlock::read(&|path| values.pointer(&format!("/{}", path.join("/"))).cloned())
}

#[tokio::test]
async fn variables_give_a_password_login_with_domains_by_name_or_id() {
    let cloud = Cloud::start().await;
    let client = connect(cloud.access(&[("OS_USER_DOMAIN_NAME", "Staff\r"), ("OS_PROJECT_DOMAIN_ID", "d2")])).await;
    let user = json!({"name": "ann", "domain": {"name": "Staff"}, "password": PASSWORD});
    let scope = json!({"project": {"name": "shop", "domain": {"id": "d2"}}});
    assert_eq!(
        cloud.logins(),
        [json!({"identity": {"methods": ["password"], "password": {"user": user}}, "scope": scope})]
    );
    let who = client.identity();
    assert_eq!(
        [&who.project_id, &who.project_domain_id, &who.user_name, &who.roles[0]],
        [PROJECT, "default", "ann", "reader"]
    );
    assert_eq!(who.auth_url, format!("{}/v3", cloud.url));

    let sent = login(&cloud, cloud.access(&[("OS_DOMAIN_NAME", "Both"), ("OS_TENANT_NAME", "old")])).await;
    assert_eq!(sent["identity"]["password"]["user"]["domain"], json!({"name": "Both"}));
    assert_eq!(sent["scope"], json!({"project": {"name": "shop", "domain": {"name": "Both"}}}));
}

#[tokio::test]
async fn three_files_are_merged_as_people_save_them() {
    let cloud = Cloud::start().await;
    let clouds = "\u{feff}cache: {expiration_time: 5}\r\nclouds:\r\n  prod:\r\n    profile: ours\r\n    \
        networks: [{name: a}]\r\n    \
        auth:\r\n      username: first\r\n      username: no\r\n      project-id: 123e456\r\n";
    cloud.write(CLOUDS, clouds);
    let secure = cloud.write("elsewhere.yaml", "clouds:\n  prod:\n    auth:\n      password: 0123\n");
    cloud.write(".config/openstack/clouds-public.yaml", "public-clouds:\n  ours:\n    auth: {auth_url: 'URL/v2.0'}\n");
    let sent = login(&cloud, cloud.access_with(&[("OS_CLIENT_SECURE_FILE", &secure)])).await;
    assert_eq!(
        sent["identity"]["password"]["user"],
        json!({"name": "no", "domain": {"id": "default"}, "password": "0123"})
    );
    assert_eq!(sent["scope"], json!({"project": {"id": "123e456"}}));
}

#[tokio::test]
async fn only_the_first_clouds_file_counts() {
    let cloud = Cloud::start().await;
    cloud.write(CLOUDS, TWO_CLOUDS);
    assert_eq!(cloud_names(&cloud.access_with(&[])).unwrap(), ["dev", "prod"]);
    cloud.write("project/clouds.yml", "clouds: {near: {}}");
    let in_project = |access| Access { project_folder: Some(cloud.home.path().join("project")), ..access };
    assert_eq!(cloud_names(&in_project(cloud.access_with(&[]))).unwrap(), ["near"]);
    let named = cloud.write("named.json", "{\n\t\"clouds\": {\"named\": null}\n}");
    assert_eq!(cloud_names(&in_project(cloud.access_with(&[("OS_CLIENT_CONFIG_FILE", &named)]))).unwrap(), ["named"]);
    cloud.write(CLOUDS, "# Nothing yet.\n");
    assert!(cloud_names(&cloud.access_with(&[])).unwrap().is_empty());
}

#[tokio::test]
async fn variables_override_os_cloud_and_only_fill_the_gaps_of_a_chosen_cloud() {
    let cloud = Cloud::start().await;
    cloud.write(CLOUDS, TWO_CLOUDS);
    let who = |sent: Value| {
        let user = &sent["identity"]["password"]["user"];
        json!([user["name"], user["password"], sent["scope"]["project"]["name"]])
    };
    let variables = [("OS_CLOUD", "prod"), ("OS_PROJECT_NAME", "other"), ("OS_PASSWORD", "typed")];
    assert_eq!(who(login(&cloud, cloud.access_with(&variables)).await), json!(["ann", "typed", "other"]));
    let chosen = |name: &str, variables| Access { cloud: Some(name.into()), ..cloud.access_with(variables) };
    let variables = [("OS_CLOUD", "prod"), ("OS_PROJECT_ID", "p9"), ("OS_USER_ID", "u9"), ("OS_PASSWORD", "typed")];
    assert_eq!(who(login(&cloud, chosen("prod", &variables)).await), json!(["ann", "of-prod", "shop"]));
    assert_eq!(who(login(&cloud, chosen("dev", &variables)).await), json!(["bob", "typed", "lab"]));

    let elsewhere = format!("{}/another-cloud", cloud.url);
    let of_another = [("OS_AUTH_URL", elsewhere.as_str()), ("OS_PASSWORD", "of another cloud")];
    assert!(failure(chosen("dev", &of_another)).await.to_string().contains("has no password"));
}

#[tokio::test]
async fn a_provider_block_wins_over_the_variables() {
    let cloud = Cloud::start().await;
    cloud.list("network", "Two", "public", "/other");
    let overrides = json!({"octavia": format!("{}/own/v2/", cloud.url)});
    let values = json!({"user_name": "cy", "tenant_name": "web", "region": "Two", "endpoint_overrides": overrides});
    let client =
        connect(Access { provider_setting: block(&values), ..cloud.access(&[("OS_REGION_NAME", "One")]) }).await;
    let sent = cloud.logins().pop().unwrap();
    assert_eq!([&sent["identity"]["password"]["user"]["name"], &sent["scope"]["project"]["name"]], ["cy", "web"]);
    assert_eq!(client.regions(), ["Two"]);
    assert_eq!(client.endpoint("load-balancer", "Two").unwrap(), format!("{}/own/v2", cloud.url));

    cloud.write(CLOUDS, TWO_CLOUDS);
    let provider_setting = block(&json!({"cloud": "prod", "user_name": "passed over", "region": "One"}));
    let client = connect(Access { provider_setting, ..cloud.access_with(&[("OS_CLOUD", "dev")]) }).await;
    assert_eq!(client.identity().cloud.as_deref(), Some("prod"));
    assert_eq!(cloud.logins().pop().unwrap()["identity"]["password"]["user"]["name"], "ann");
}

#[tokio::test]
async fn an_application_credential_goes_by_id_or_by_name_and_never_has_a_scope() {
    let cloud = Cloud::start().await;
    let common = [("OS_AUTH_TYPE", "v3applicationcredential"), ("OS_APPLICATION_CREDENTIAL_SECRET", "s")];
    let user = json!({"name": "ann", "domain": {"id": "default"}});
    for (variable, proof) in [
        ("OS_APPLICATION_CREDENTIAL_ID", json!({"id": "ci", "secret": "s"})),
        ("OS_APPLICATION_CREDENTIAL_NAME", json!({"name": "ci", "secret": "s", "user": user})),
    ] {
        let sent = login(&cloud, cloud.access(&[common[0], common[1], (variable, "ci")])).await;
        assert_eq!(sent, json!({"identity": {"methods": ["application_credential"], "application_credential": proof}}));
    }
}

#[tokio::test]
async fn a_token_is_used_as_it_is_or_exchanged_for_the_project() {
    let cloud = Cloud::start().await;
    let with = |token, project| {
        cloud.access_with(&[("OS_AUTH_URL", &cloud.url), ("OS_TOKEN", token), ("OS_PROJECT_NAME", project)])
    };
    assert_eq!(connect(with("real-token-0", "")).await.identity().project_id, PROJECT);
    assert!(cloud.logins().is_empty());
    assert_eq!(login(&cloud, with("real-token-0", "shop")).await["identity"]["token"]["id"], "real-token-0");
    assert!(failure(with("real-token-0", "")).await.to_string().contains("the token has expired"));

    cloud.answer("POST /v3/auth/tokens", |_| reply(403, &json!({"error": {"message": "rescope a scoped token"}})));
    connect(with("real-token-1", "shop")).await;
    assert!(matches!(failure(with("real-token-1", "other")).await, LoginError::Refused(_)));
}

#[tokio::test]
async fn errors_name_the_cause_and_no_secret() {
    let cloud = Cloud::start().await;
    let said = async |access| failure(access).await.to_string();
    assert!(said(cloud.access_with(&[])).await.contains("found no OpenStack credentials"));
    assert!(said(cloud.access(&[("OS_AUTH_TYPE", "v3oidcpassword")])).await.contains("openstack token issue"));
    assert!(said(cloud.access(&[("OS_AUTH_URL", "keystone:5000")])).await.contains("starts with https://"));
    assert_eq!(failure(cloud.access(&[("OS_PROJECT_NAME", "")])).await, LoginError::NoProject);
    assert_eq!(
        failure(cloud.access(&[("OS_PROJECT_NAME", ""), ("OS_SYSTEM_SCOPE", "all")])).await,
        LoginError::NoProject
    );
    cloud.write(CLOUDS, TWO_CLOUDS);
    assert!(said(cloud.access_with(&[])).await.contains("--cloud or OS_CLOUD: dev, prod"));
    assert!(
        said(cloud.access_with(&[("OS_CLOUD", "test")])).await.contains("no cloud \"test\"; defined are: dev, prod")
    );
    for damaged in ["clouds:\n  a:\n    auth:\n      password: *hunter2\n", "clouds:\n  a:\n\n    auth: hunter2\n"] {
        cloud.write(CLOUDS, damaged);
        let message = said(cloud.access_with(&[])).await;
        assert!(
            message.contains("clouds.yaml") && message.contains("line 4") && !message.contains("hunter2"),
            "{message}"
        );
    }
    cloud.answer("POST /v3/auth/tokens", |_| {
        reply(400, &json!({"error": {"message": format!("'{PASSWORD}' is short")}}))
    });
    assert!(
        said(cloud.access(&[])).await.ends_with("refused the login: the reply has status 400: '(hidden)' is short")
    );
}

#[tokio::test]
async fn an_expired_token_is_renewed_once_and_a_refused_password_is_not_tried_again() {
    let cloud = Cloud::start().await;
    cloud.on("/heat/v1/p/things", json!({}));
    let client = cloud.client().await;
    let read = async |n: u8| client.read("orchestration", "One", "/things", &json!({"n": n})).await;
    cloud.expire_token();
    assert!(matches!(tokio::join!(read(1), read(2), read(3)), (Ok(_), Ok(_), Ok(_))));
    assert_eq!(cloud.logins().len(), 2);
    client.check_login().await.unwrap();

    cloud.expire_token();
    cloud.answer("POST /v3/auth/tokens", |_| reply(401, &json!({})));
    for error in [client.check_login().await.unwrap_err(), read(4).await.unwrap_err(), read(5).await.unwrap_err()] {
        assert_eq!(error.kind, ErrorKind::Credentials);
    }
    assert_eq!(cloud.logins().len(), 3);
}

#[tokio::test]
async fn a_service_that_refuses_every_token_is_a_denial_and_costs_one_login() {
    let cloud = Cloud::start().await;
    cloud.answer("/heat/v1/p/things", |_| reply(401, &json!({})));
    let client = cloud.client().await;
    for n in 0..3 {
        assert_eq!(
            client.read("orchestration", "One", "/things", &json!({"n": n})).await.unwrap_err().kind,
            ErrorKind::Denied
        );
    }
    assert_eq!(cloud.logins().len(), 2);
}
