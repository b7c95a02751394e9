//! Each service's way of paging.

use serde_json::{Value, json};
use unclick_gate::Reply;

use crate::mock::{Cloud, reply};

#[tokio::test]
async fn links_are_followed_by_their_query_alone_and_filters_are_kept() {
    let cloud = Cloud::start().await;
    let client = cloud.client().await;
    let next = format!("{}/wrong/path?marker=1", cloud.url);
    let in_list = json!({"things_links": [{"rel": "previous", "href": "?marker=0"}, {"rel": "next", "href": next}]});
    for (service, root, mut first) in [
        ("compute", "/nova/v2.1", in_list.clone()),
        ("load-balancer", "/octavia/v2", in_list),
        ("image", "/glance/v2", json!({"next": "/v2/things?marker=1"})),
        ("key-manager", "/barbican/v1", json!({"next": next})),
        ("dns", "/designate/v2", json!({"links": {"self": "?", "next": next}})),
        ("identity", "/v3", json!({"truncated": true, "links": {"next": next}})),
    ] {
        first["things"] = json!([{"id": 1}]);
        cloud.on(&format!("{root}/things?project_id=p"), first);
        cloud.on(
            &format!("{root}/things?marker=1&project_id=p"),
            json!({"things": [{"id": 2}], "links": {"next": null}}),
        );
        let all = client.read(service, "One", "/things", &json!({"project_id": "p"})).await.unwrap();
        assert_eq!(all, json!({"things": [{"id": 1}, {"id": 2}]}), "{service}");
    }
    assert!(cloud.seen("/wrong").is_empty());
}

#[tokio::test]
async fn listings_without_links_go_on_to_an_empty_page() {
    let cloud = Cloud::start().await;
    cloud.on("/swift/v1/AUTH_p?format=json", json!([{"name": "a b"}]));
    cloud.on("/swift/v1/AUTH_p?format=json&marker=a+b", json!([{"name": "c"}]));
    cloud.answer("/swift/v1/AUTH_p?format=json&marker=c", |_| Reply { status: 204, ..Reply::default() });
    for (path, name, queries) in [
        ("/heat/v1/p/stacks", "stacks", ["", "marker=a", "marker=b"]),
        ("/nova/v2.1/os-server-groups", "server_groups", ["", "offset=1", "offset=2"]),
    ] {
        for (query, items) in queries.into_iter().zip([json!([{"id": "a"}]), json!([{"id": "b"}]), json!([])]) {
            cloud.on(&format!("{path}?{query}"), json!({name: items}));
        }
    }
    let client = cloud.client().await;
    let read = async |service, path| client.read(service, "One", path, &Value::Null).await.unwrap();
    assert_eq!(read("object-store", "/").await, json!([{"name": "a b"}, {"name": "c"}]));
    assert_eq!(read("orchestration", "/stacks").await, json!({"stacks": [{"id": "a"}, {"id": "b"}]}));
    assert_eq!(read("compute", "/os-server-groups").await, json!({"server_groups": [{"id": "a"}, {"id": "b"}]}));
}

#[tokio::test]
async fn a_listing_that_is_cut_off_or_never_ends_is_an_error() {
    let cloud = Cloud::start().await;
    cloud.on("/v3/users", json!({"users": [{"id": 1}], "truncated": true, "links": {"next": null}}));
    cloud.on("/glance/v2/empty", json!({"images": [], "next": "?marker=1"}));
    cloud.answer("/glance/v2/same", |seen| {
        reply(200, &json!({"images": [1], "next": format!("?marker={}", seen.query)}))
    });
    cloud.on("/glance/v2/gone?", json!({"images": [1], "next": "?marker=1"}));
    let client = cloud.client().await;
    for (service, path, why) in [
        ("identity", "/users", "list_limit"),
        ("image", "/empty", "circle"),
        ("image", "/same", "circle"),
        ("image", "/gone", "No such thing"),
    ] {
        assert!(client.read(service, "One", path, &Value::Null).await.unwrap_err().message.contains(why), "{path}");
    }
}

#[tokio::test]
async fn a_reply_that_is_not_paged_stays_as_it_is() {
    let cloud = Cloud::start().await;
    let (image, stacks) = (json!({"id": "a", "tags": [], "next": "?a=property"}), json!({"stacks": [{"id": "a"}]}));
    cloud.on("/glance/v2/images/a", image.clone());
    cloud.on("/heat/v1/p/stacks", stacks.clone());
    let client = cloud.client().await;
    assert_eq!(client.read("image", "One", "/images/a", &Value::Null).await.unwrap(), image);
    assert_eq!(client.read("orchestration", "One", "/stacks", &Value::Null).await.unwrap(), stacks);
}
