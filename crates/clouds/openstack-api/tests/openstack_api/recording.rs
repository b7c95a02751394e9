//! The cache, and a recording with its replay.

use std::sync::Arc;

use serde_json::{Value, json};
use unclick_gate::{Recording, Replies};
use unclick_openstack_api::{Access, Client, Error};

use crate::mock::{Cloud, PASSWORD, connect, reply};

async fn scan(client: &Client) -> Vec<Result<Value, Error>> {
    let mut outcomes = vec![client.check_login().await.map(|()| Value::Null)];
    for (service, operation) in
        [("compute", "/servers"), ("compute", "/servers"), ("dns", "/zones"), ("object-store", "HEAD /a")]
    {
        outcomes.push(client.read(service, "One", operation, &Value::Null).await);
    }
    outcomes
}

#[tokio::test]
async fn a_recording_holds_no_credentials_and_replays_without_any() {
    let cloud = Cloud::start().await;
    cloud.answer("/nova/v2.1/servers", |seen| {
        reply(200, &json!({"servers": [1]})).with_header("x-echo", &seen.headers["x-auth-token"])
    });
    cloud.answer("/designate/v2/zones", |seen| reply(403, &json!({"message": seen.headers["x-auth-token"]})));
    cloud
        .answer("/swift/v1/AUTH_p/a", |_| reply(200, &json!({})).with_header("x-container-meta-temp-url-key", "signs"));
    let replies = Arc::new(Replies::new(Some(Recording::default()), true));
    let client = connect(Access { replies: Arc::clone(&replies), ..cloud.access(&[]) }).await;
    let live = scan(&client).await;
    assert_eq!(live[2], Ok(json!({"servers": [1]})));
    assert_eq!(cloud.seen("/nova/v2.1/servers").len(), 1);
    let exchanges = replies.recording().unwrap().take();
    let written = format!("{exchanges:?}");
    assert!(written.contains("servers") && !written.contains("real-token") && !written.contains(PASSWORD), "{written}");
    assert!(replies.recording().unwrap().secrets().iter().any(|(_, value)| value == "signs"));

    let (calls, replies) = (cloud.seen("/").len(), Replies::new(Some(Recording::to_replay(exchanges)), true).into());
    let replayed = connect(Access { replies, ..cloud.access_with(&[]) }).await;
    assert_eq!((replayed.identity(), replayed.regions()), (client.identity(), client.regions()));
    assert_eq!(scan(&replayed).await, live);
    assert!(replayed.read("compute", "One", "/other", &Value::Null).await.unwrap_err().message.contains("no answer"));
    assert_eq!(cloud.seen("/").len(), calls);
}
