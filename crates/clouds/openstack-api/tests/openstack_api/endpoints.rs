//! Regions, endpoints, versions, and the form of a request.

use serde_json::{Value, json};
use unclick_gate::Reply;
use unclick_openstack_api::{Access, ErrorKind, LoginError};

use crate::mock::{Cloud, PROJECT, connect, failure, reply};

fn asking(cloud: &Cloud, regions: &[&str], variables: &[(&str, &str)]) -> Access {
    Access { regions: regions.iter().map(ToString::to_string).collect(), ..cloud.access(variables) }
}

#[tokio::test]
async fn regions_are_asked_for_configured_or_the_only_one() {
    let cloud = Cloud::start().await;
    cloud.list("identity", "Central", "public", "/v3");
    assert_eq!(cloud.client().await.regions(), ["One"]);
    cloud.list("compute", "Two", "public", "/nova2/v2.1");
    let undecided = failure(cloud.access(&[])).await;
    assert!(matches!(undecided, LoginError::Region(why) if why.contains("several regions (One, Two)")));
    let two = [("OS_REGION_NAME", "Two")];
    assert_eq!(connect(cloud.access(&two)).await.regions(), ["Two"]);
    assert_eq!(connect(asking(&cloud, &["one", "One"], &two)).await.regions(), ["One"]);
    assert_eq!(connect(asking(&cloud, &["all"], &two)).await.regions(), ["Two", "One"]);
    assert!(
        failure(asking(&cloud, &["Three"], &[]))
            .await
            .to_string()
            .contains("no region \"Three\"; it has Central, One, Two")
    );

    cloud.state.lock().catalogue.clear();
    cloud.list("compute", "", "public", "/nova/v2.1");
    let client = connect(cloud.access(&two)).await;
    assert_eq!(client.regions(), [""]);
    assert!(client.endpoint("compute", "").is_some());
}

#[tokio::test]
async fn a_service_is_read_in_one_region_if_it_is_shared_and_in_none_if_it_is_missing() {
    let cloud = Cloud::start().await;
    cloud.list("dns", "Two", "public", "/designate/");
    cloud.list("network", "Two", "public", "/neutron2");
    cloud.list("identity", "Two", "public", "/keystone2/v3");
    let client = connect(asking(&cloud, &["One", "Two"], &[])).await;
    for (service, region, kind) in [
        ("dns", "One", ErrorKind::NotFound),
        ("dns", "Two", ErrorKind::SameAsEarlierRegion),
        ("identity", "One", ErrorKind::NotFound),
        ("identity", "Two", ErrorKind::SameAsEarlierRegion),
        ("network", "Two", ErrorKind::NotFound),
        ("image", "Two", ErrorKind::NoService),
    ] {
        assert_eq!(
            client.read(service, region, "/x", &Value::Null).await.unwrap_err().kind,
            kind,
            "{service} {region}"
        );
    }
}

#[tokio::test]
async fn interfaces_and_overrides_choose_the_url() {
    let cloud = Cloud::start().await;
    cloud.list("network", "One", "internal", "/inside");
    let text = "clouds:\n  a:\n    auth: {auth_url: 'URL', username: u, password: p, project_id: x}\n    \
        endpoint_type: internal\n    \
        image_interface: public\n    volume_endpoint_override: URL/{region_name}/v3/%(project_id)s\n    \
        regions:\n      - name: One\n        values: {dns_endpoint_override: 'URL/names'}\n";
    cloud.write(".config/openstack/clouds.yaml", text);
    let client = connect(cloud.access_with(&[])).await;
    let path = |service| client.endpoint(service, "One").map(|url| url.replace(&cloud.url, ""));
    assert_eq!(path("compute"), None);
    let found = ["network", "image", "dns", "block-storage"].map(|service| path(service).unwrap());
    assert_eq!(found, ["/inside", "/glance", "/names", &format!("/One/v3/{PROJECT}")]);
    assert!(
        connect(cloud.access(&[("OS_INTERFACE", "internalURL")]))
            .await
            .endpoint("network", "")
            .unwrap()
            .ends_with("/inside")
    );
    assert!(failure(cloud.access(&[("OS_INTERFACE", "private")])).await.to_string().contains("interface \"private\""));
}

#[tokio::test]
async fn a_url_without_a_usable_version_gets_one_from_the_service() {
    let cloud = Cloud::start().await;
    cloud.unlist("volumev3");
    cloud.list("volumev2", "One", "public", "/cinder/v2/p");
    cloud.answer("/cinder/", |_| reply(300, &json!({"versions": [{"id": "v2.0"}, {"id": "v3.0", "version": "3.99"}]})));
    cloud.on("/glance/", json!({"versions": [{"id": "v1.1"}]}));
    let client = cloud.client().await;
    let cinder = format!("/cinder/v3/{PROJECT}/x");
    for (service, path) in
        [("load-balancer", "/octavia/v2/x"), ("network", "/neutron/v2.0/x"), ("block-storage", &cinder)]
    {
        cloud.on(path, json!({"at": path}));
        assert_eq!(client.read(service, "One", "/x", &Value::Null).await.unwrap()["at"], path);
    }
    assert_eq!(cloud.seen(&cinder)[0].headers["openstack-api-version"], "volume 3.71");
    assert!(
        client
            .read("image", "One", "/x", &Value::Null)
            .await
            .unwrap_err()
            .message
            .contains("does not offer its API v2")
    );
}

#[tokio::test]
async fn the_microversion_is_the_highest_that_both_sides_know_or_a_lower_one_that_is_pinned() {
    let cloud = Cloud::start().await;
    for path in ["/nova/v2.1/x".to_owned(), format!("/cinder/v3/{PROJECT}/x")] {
        cloud.answer(&path, |seen| reply(200, &json!([seen.headers["openstack-api-version"], seen.query])));
    }
    let client = cloud.client().await;
    for (service, pinned, sent) in [
        ("compute", None, "compute 2.100"),
        ("compute", Some("2.9"), "compute 2.9"),
        ("block-storage", None, "volume 3.60"),
        ("block-storage", Some("3.70"), "volume 3.60"),
    ] {
        assert_eq!(
            client.read(service, "One", "/x", &json!({"_microversion": pinned})).await.unwrap(),
            json!([sent, ""])
        );
    }
    assert_eq!(cloud.seen("/nova/v2.1/").iter().filter(|seen| seen.path.ends_with('/')).count(), 1);
}

#[tokio::test]
async fn a_reply_can_be_had_as_a_text() {
    let cloud = Cloud::start().await;
    cloud.answer("/nova/v2.1/x", |seen| reply(200, &json!([seen.query])));
    let text = cloud.client().await.read("compute", "One", "/x", &json!({"_as_text": true})).await.unwrap();
    assert_eq!(text, r#"[""]"#);
}

#[tokio::test]
async fn holes_are_filled_and_the_rest_is_the_query() {
    let cloud = Cloud::start().await;
    cloud.on("/neutron/v2.0/qos/a%20%3F%C3%A9/rules?fields=id&fields=a%26b&shared=false", json!({"rules": []}));
    cloud.answer("HEAD /swift/v1/AUTH_p/logs", |_| {
        Reply { status: 204, ..Reply::default() }.with_header("X-Container-Read", ".r:*")
    });
    let client = cloud.client().await;
    let params = json!({"id": "a ?é", "fields": ["id", "a&b"], "shared": false, "absent": null});
    assert_eq!(client.read("network", "One", "/qos/{id}/rules", &params).await.unwrap(), json!({"rules": []}));
    let headers = client.read("object-store", "One", "HEAD /{container}", &json!({"container": "logs"})).await.unwrap();
    assert_eq!(headers["x-container-read"], ".r:*");
    for (service, operation, params) in [
        ("network", "/qos/{id}", json!({})),
        ("network", "/qos/{id}", json!({"id": ".."})),
        ("network", "DELETE /qos", json!({})),
        ("key-manager", "/secrets/a/payload", json!({})),
        ("nothing", "/qos", json!({})),
    ] {
        let error = client.read(service, "One", operation, &params).await.unwrap_err();
        assert_eq!((error.kind, error.status), (ErrorKind::Other, None), "{operation}");
    }
}
