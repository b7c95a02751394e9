use serde_json::json;

use crate::server::{Server, error, ok};
use crate::user::{User, call, list_queues};

#[test]
fn pages_are_followed_past_an_empty_one() {
    let pages = [r#"{"QueueUrls": ["a"], "NextToken": "1"}"#, r#"{"NextToken": "2"}"#, r#"{"QueueUrls": ["b"]}"#];
    let server = Server::scripted(&pages.map(ok));
    assert_eq!(User::of(&server.url).run(list_queues()).unwrap(), json!({"QueueUrls": ["a", "b"]}));
    let tokens: Vec<_> = server.requests().iter().map(|request| request.json()["NextToken"].clone()).collect();
    assert_eq!(tokens, [json!(null), json!("1"), json!("2")]);
}

#[test]
fn sqs_is_asked_for_a_page_size_without_which_it_stops_at_a_thousand() {
    let server = Server::scripted(&[ok("{}")]);
    User::of(&server.url).run(list_queues()).unwrap();
    assert_eq!(server.requests()[0].json(), json!({"MaxResults": 1000}));
}

#[test]
fn ec2_is_asked_for_pages_as_large_as_it_allows_unless_the_call_picks_resources() {
    for (operation, params, size) in [
        ("DescribeVpcs", json!({}), Some("1000")),
        ("DescribeRouteTables", json!({}), Some("100")),
        ("DescribeSnapshots", json!({"OwnerIds": ["self"]}), Some("200")),
        ("DescribeVpcs", json!({"MaxResults": 7}), Some("7")),
        ("DescribeInstances", json!({"InstanceIds": ["i-1"]}), None),
        ("DescribeAddresses", json!({}), None),
    ] {
        let server = Server::scripted(&[ok("<Response/>")]);
        User::of(&server.url).run(call("ec2", operation, params)).unwrap();
        let body = &server.requests()[0].body;
        assert_eq!(body.split('&').find_map(|pair| pair.strip_prefix("MaxResults=")), size, "{body}");
    }
}

#[test]
fn a_cycle_of_tokens_is_an_error() {
    let server = Server::new(|number, _| ok(&json!({"NextToken": (number % 2).to_string()}).to_string()));
    let failure = User::of(&server.url).run(list_queues()).unwrap_err();
    assert_eq!(failure.kind, "Protocol");
    assert!(failure.text.contains("same page token twice"), "{failure:?}");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_failed_page_fails_the_whole_listing() {
    let server = Server::scripted(&[ok(r#"{"QueueUrls": ["a"], "NextToken": "1"}"#), error(400, "AccessDenied")]);
    assert_eq!(User::of(&server.url).run(list_queues()).unwrap_err().kind, "Denied");
}

#[test]
fn operations_without_a_paginator_in_botocore_page_too() {
    let pages = [r#"{"WebACLs": [{"Name": "a"}], "NextMarker": "a"}"#, r#"{"WebACLs": [{"Name": "b"}]}"#];
    let server = Server::scripted(&pages.map(ok));
    let output = User::of(&server.url).run(call("wafv2", "ListWebACLs", json!({"Scope": "REGIONAL"})));
    assert_eq!(output.unwrap(), json!({"WebACLs": [{"Name": "a"}, {"Name": "b"}]}));
    assert_eq!(server.requests()[1].json(), json!({"NextMarker": "a", "Scope": "REGIONAL"}));
}

#[test]
fn nested_results_and_their_counts_add_up() {
    let page = |next: &str| {
        let item = "<CachePolicySummary><Type>custom</Type></CachePolicySummary>";
        ok(&format!("<CachePolicyList>{next}<Quantity>1</Quantity><Items>{item}</Items></CachePolicyList>"))
    };
    let server = Server::scripted(&[page("<NextMarker>1</NextMarker>"), page("")]);
    let output = User::of(&server.url).run(call("cloudfront", "ListCachePolicies", json!({}))).unwrap();
    assert_eq!(output, json!({"CachePolicyList": {"Quantity": 2, "Items": [{"Type": "custom"}, {"Type": "custom"}]}}));
    assert_eq!(server.lines()[1], "GET /2020-05-31/cache-policy?Marker=1");
}

#[test]
fn a_listing_can_resume_after_its_last_item() {
    let page = |name: &str, more: bool| json!({"DeliveryStreamNames": ["-", name], "HasMoreDeliveryStreams": more});
    let server = Server::scripted(&[page("a", true), page("b", false)].map(|page| ok(&page.to_string())));
    let output = User::of(&server.url).run(call("firehose", "ListDeliveryStreams", json!({}))).unwrap();
    assert_eq!(output, json!({"DeliveryStreamNames": ["-", "a", "-", "b"]}));
    assert_eq!(server.requests()[1].json(), json!({"ExclusiveStartDeliveryStreamName": "a"}));
}
