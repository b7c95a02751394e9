//! What holds for any two configurations.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use unclick_diff::Diff;

use crate::snapshots::{as_json, diff, with_secrets};

fn object(member: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
    prop::collection::btree_map(select(&["a", "b", "name"][..]), member, 0..4).prop_map(|members| json!(members))
}

fn config() -> impl Strategy<Value = Json> {
    let leaves = json!([
        null, true, 1, 2, "", "x", "y", "{\"a\": 1}", "1\n2\n3", {"$secret": "key"}, {"$concat": ["k=", {"$secret": "key"}]},
        {"$base64": "x"}, {"$file": "a.zip"}, {"$unreadable": null},
    ]);
    object(select(leaves.as_array().unwrap().clone()).prop_recursive(3, 24, 5, |inner| {
        let block = object(inner.clone()).prop_map(|members| json!({"$block": members}));
        let items = prop_oneof![prop::collection::vec(inner.clone(), 0..5), prop::collection::vec(block, 0..4)].boxed();
        prop_oneof![
            items.clone().prop_map(|items| json!(items)),
            items.prop_map(|items| json!({"$set": items})),
            object(inner.clone()),
            object(inner).prop_map(|document| json!({"$json": document})),
        ]
    }))
}

/// Each setting as its path and two values. An index is a place in the new list, and so differs with the direction.
fn settings(diff: &Diff, values: [&str; 2]) -> Vec<String> {
    let json = as_json(diff);
    let found = json["changed"][0]["settings"].as_array().into_iter().flatten().map(|setting| {
        let path = setting["path"].as_str().unwrap().replace(|c: char| c.is_ascii_digit(), "");
        format!("{path} {} {}", setting[values[0]], setting[values[1]])
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    found
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_differs_from_itself(config in config()) {
        let saved = with_secrets(&config, &json!({"key": "hunter1"}));
        prop_assert!(diff(&saved, &saved).is_empty());
        // With one more argument, the two are no longer skipped as the same text.
        let mut more = config;
        more["z"] = json!(1);
        let found = diff(&saved, &with_secrets(&more, &json!({"key": "hunter1"})));
        prop_assert_eq!(settings(&found, ["old", "new"]), ["z null 1"]);
    }

    #[test]
    fn the_way_back_is_the_mirror_image_and_shows_no_secret(old in config(), new in config(), has_file: bool) {
        let (old, mut new) = (with_secrets(&old, &json!({"key": "hunter1"})), with_secrets(&new, &json!({"key": "hunter2"})));
        new.secrets = new.secrets.filter(|_| has_file);
        let (forwards, backwards) = (diff(&old, &new), diff(&new, &old));
        prop_assert_eq!(settings(&forwards, ["old", "new"]), settings(&backwards, ["new", "old"]));
        prop_assert!(!(forwards.text() + &as_json(&forwards).to_string()).contains("hunter"));
    }
}
