//! Failures that pass, and services that stay down.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;
use unclick_gate::Reply;
use unclick_openstack_api::{Access, ErrorKind};

use crate::mock::{Cloud, connect, reply};

#[tokio::test]
async fn throttling_and_server_errors_are_retried_and_a_denial_is_not() {
    let cloud = Cloud::start().await;
    let count = AtomicU32::new(0);
    cloud.answer("/heat/v1/p/flaky", move |_| match count.fetch_add(1, Ordering::Relaxed) {
        0 => reply(503, &json!({})),
        1 => reply(429, &json!({})).with_header("retry-after", "0"),
        _ => reply(200, &json!({"fine": true})),
    });
    cloud.answer("/neutron/v2.0/ports", |_| {
        reply(403, &json!({"NeutronError": {"message": "rule:get_port\nis disallowed"}}))
    });
    let client = cloud.client().await;
    assert_eq!(client.read("orchestration", "One", "/flaky", &Value::Null).await.unwrap()["fine"], true);
    let error = client.read("network", "One", "/ports", &Value::Null).await.unwrap_err();
    assert_eq!(
        (error.kind, error.status, &*error.message),
        (ErrorKind::Denied, Some(403), "rule:get_port is disallowed")
    );
    assert_eq!(cloud.seen("/neutron/v2.0/ports").len(), 1);
}

#[tokio::test]
async fn the_wait_that_a_service_asks_for_is_kept() {
    let cloud = Cloud::start().await;
    cloud.answer("/heat/v1/p/x", |_| reply(429, &json!({})).with_header("retry-after", "20"));
    let client = connect(Access { attempts: Some(2), ..cloud.access(&[]) }).await;
    assert!(timeout(Duration::from_secs(1), client.read("orchestration", "One", "/x", &Value::Null)).await.is_err());
    assert!(cloud.seen("/heat").len() <= 1);
}

#[tokio::test]
async fn a_failing_service_soon_gets_one_attempt_for_each_call_and_can_recover() {
    let cloud = Cloud::start().await;
    cloud.answer("/heat/v1/p/x", |_| Reply::new(503, "text/html", "<h1>503</h1> No server is available"));
    let client = cloud.client().await;
    for n in 0..20 {
        let error = client.read("orchestration", "One", "/x", &json!({"n": n})).await.unwrap_err();
        assert_eq!(
            (error.kind, &*error.message),
            (ErrorKind::Unreachable, "the reply has status 503: 503 No server is available")
        );
    }
    assert_eq!(cloud.seen("/heat").len(), 2 * 5 + 18);
    cloud.on("/heat/v1/p/x", json!({}));
    client.read("orchestration", "One", "/x", &json!({"n": 0})).await.unwrap();
}

#[tokio::test]
async fn a_stopped_or_silent_service_is_given_up_and_the_others_go_on() {
    let cloud = Cloud::start().await;
    let (closed, silent) = (TcpSocket::new_v4().unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for (service, address) in [("dns", closed.local_addr()), ("image", silent.local_addr())] {
        cloud.unlist(service);
        cloud.list(service, "One", "public", &format!("http://{}", address.unwrap()));
    }
    cloud.on("/heat/v1/p/x", json!({}));
    let client = connect(Access { timeout: Some(Duration::from_secs(1)), ..cloud.access(&[]) }).await;
    for (n, service) in ["dns", "image"].repeat(10).into_iter().enumerate() {
        assert_eq!(client.read(service, "One", "/x", &json!({"n": n})).await.unwrap_err().kind, ErrorKind::Unreachable);
    }
    let silent = silent.into_std().unwrap();
    assert_eq!(std::iter::from_fn(|| silent.accept().ok()).count(), 2);
    client.read("orchestration", "One", "/x", &Value::Null).await.unwrap();
}
