//! What shows of a resource that both sides have.

use serde_json::{Value as Json, json};
use unclick_model::{Format, Saved, Snapshot, Stored};

use crate::snapshots::{as_json, changes, changes_between, diff, queue, snapshot, with_state};

#[test]
fn a_default_comes_from_the_state_and_a_computed_attribute_is_no_setting() {
    let old = with_state(&json!({}), &json!({"timeout": 30, "modified": "monday", "policy": "", "tags": {}}));
    let config = json!({"timeout": 60, "policy": {"$json": {"a": 1}}, "tags": {"team": "x"}});
    let new = with_state(&config, &json!({"timeout": 60, "modified": "friday"}));
    assert_eq!(
        changes(&diff(&old, &new)),
        [r#"policy: null -> {"a":1}"#, r#"tags.team: null -> "x""#, "timeout: 30 -> 60"]
    );
}

#[test]
fn two_ways_to_write_one_state_are_no_change() {
    let state = json!({
        "size": 5, "policy": "{\"b\": 1, \"a\": [2]}", "script": "aGk=", "zones": ["a", "b"],
        "rule": [{"port": 1, "mode": "on", "arn": "x"}, {"port": 2, "mode": "on", "arn": "y"}], "log": [{"level": "all"}],
    });
    let full = json!({
        "size": 5, "policy": {"$json": {"a": [2], "b": 1}}, "script": {"$base64": "hi"}, "zones": {"$set": ["b", "a"]},
        "rule": {"$set": [{"$block": {"port": 1, "mode": "on"}}, {"$block": {"port": 2, "mode": "on"}}]},
        "log": [{"$block": {"level": "all"}}],
    });
    let short = json!({"rule": {"$set": [{"$block": {"port": 2}}]}, "script": "aGk="});
    for config in [short, json!({})] {
        assert_eq!(changes(&diff(&with_state(&config, &state), &with_state(&full, &state))), [""; 0]);
    }
}

#[test]
fn an_argument_that_one_provider_lacks_is_not_compared() {
    let (mut old, new) = (queue(&json!({"size": 1})), queue(&json!({"size": 2, "novel": true})));
    let schema = json!({"version": 0, "block": {"attributes": {"size": {"type": "number", "optional": true}}}});
    old.snapshot.schemas.insert("queue".into(), Stored::new(&serde_json::from_value(schema).unwrap()).unwrap());
    old.snapshot.provider.version = "0.9.0".into();
    let found = diff(&old, &new);
    assert_eq!(changes(&found), ["size: 1 -> 2"]);
    assert_eq!(as_json(&found)["not_compared"][0]["paths"], json!(["novel"]));
}

#[test]
fn paths_lead_into_blocks_maps_documents_and_base64() {
    let config = |word: &str| {
        json!({
            "env": [{"$block": {"variables": {"A": word, "B": "same"}}}], "tags": {"k8s.io/x": word},
            "policy": {"$json": {"Statement": [{"Action": word, "Effect": "Allow"}]}},
            "script": {"$base64": word}, "package": {"$file": format!("{word}.zip")},
        })
    };
    let paths = ["env[0].variables.A", "package", "policy.Statement[0].Action", "script", r#"tags["k8s.io/x"]"#];
    let ending = |path| if path == "package" { ".zip" } else { "" };
    let expected = paths.map(|path| format!(r#"{path}: "a{0}" -> "b{0}""#, ending(path)));
    assert_eq!(changes_between(&config("a"), &config("b")), expected);
}

#[test]
fn a_set_has_no_order() {
    let zones = |zones: Json| json!({"zones": {"$set": zones}});
    assert!(changes_between(&zones(json!(["a", "b"])), &zones(json!(["b", "a"]))).is_empty());
    let found = changes_between(&zones(json!(["a", "b"])), &zones(json!(["c", "a"])));
    assert_eq!(found, [r#"zones[]: "b" -> null"#, r#"zones[]: null -> "c""#]);
}

#[test]
fn a_lone_changed_block_is_paired_only_if_it_is_clearly_the_same() {
    let rules = |rules: [(u16, &str); 2]| json!({"rule": {"$set": rules.map(|(port, from)| json!({"$block": {"port": port, "from": from}}))}});
    let old = rules([(22, "office"), (443, "office")]);
    let found = changes_between(&old, &rules([(22, "world"), (443, "office")]));
    assert_eq!(found, [r#"rule[port=22].from: "office" -> "world""#]);
    let found = changes_between(&old, &rules([(25, "world"), (443, "office")]));
    assert_eq!(
        found,
        [r#"rule[]: {"from":"office","port":22} -> null"#, r#"rule[]: null -> {"from":"world","port":25}"#]
    );
}

#[test]
fn an_insertion_does_not_change_what_follows_it() {
    assert_eq!(changes_between(&json!({"a": [1, 2, 3]}), &json!({"a": [0, 1, 2, 3]})), ["a[0]: null -> 0"]);
    let (old, new) = (json!([{"id": "x", "n": 1}]), json!([{"id": "w", "n": 0}, {"id": "x", "n": 2}]));
    let found = changes_between(&json!({"a": old}), &json!({"a": new}));
    assert_eq!(found, ["a[1].n: 1 -> 2", r#"a[0]: null -> {"id":"w","n":0}"#]);
}

#[test]
fn a_value_that_was_not_read_is_not_compared() {
    let old = queue(&json!({"package": {"$file": "missing.zip"}, "password": {"$unreadable": null}}));
    let found = diff(&old, &queue(&json!({"package": {"$file": "abc.zip"}, "password": {"$unreadable": null}})));
    assert!(found.is_empty());
    assert_eq!(as_json(&found)["not_compared"][0]["paths"], json!(["package", "password"]));
}

#[test]
fn ignored_paths_are_not_compared() {
    let config = |n: u8| json!({"size": n, "tags": {"a.b": n}, "rule": {"$set": [{"$block": {"port": n, "hits": n}}]}});
    let mut old = config(1);
    old.as_object_mut().unwrap().remove("tags");
    let lists = [("queue", vec!["rule.hits"]), ("*", vec!["tags.a.*"]), ("other", vec!["size"])];
    let ignored = lists.map(|(ty, paths)| (ty.to_owned(), paths.into_iter().map(str::to_owned).collect())).into();
    let found = unclick_diff::diff(&queue(&old), &queue(&config(2)), &ignored, &crate::snapshots::dialect()).unwrap();
    assert_eq!(changes(&found), ["rule[0].port: 1 -> 2", "size: 1 -> 2"]);
}

#[test]
fn an_added_resource_lists_its_settings() {
    let added = queue(&json!({"name": "jobs", "key": {"$secret": "key"}}));
    let settings = json!([
        {"path": "key", "old": null, "new": "(secret)", "secret": true}, {"path": "name", "old": null, "new": "jobs"},
    ]);
    let expected = json!({
        "version": 1, "account": "1", "removed": [], "changed": [], "not_compared": [], "notes": [],
        "added": [{"type": "queue", "id": "q", "region": "north", "name": "jobs", "settings": settings}],
    });
    assert_eq!(as_json(&diff(&snapshot(&json!({})), &added)), expected);
}

#[test]
fn real_snapshots_are_compared_in_either_format() {
    let library = include_str!("../../../../unclick/tests/fixtures/v1/library.json");
    let archive = include_str!("../../../../unclick/tests/fixtures/v1/archive.json");
    let open = |text: &str, format| Saved {
        snapshot: Snapshot::parse(text).unwrap().into_format(format).unwrap(),
        secrets: None,
    };
    let edited =
        |text: &str, format, was, is| changes(&diff(&open(text, format), &open(&text.replace(was, is), format)));
    let slower = r#"1209600,"visibility_timeout_seconds":60,"#;
    assert_eq!(edited(library, Format::Terraform, "1209600,", slower), ["visibility_timeout_seconds: 30 -> 60"]);
    let found = edited(archive, Format::CloudFormation, "Enabled", "Suspended");
    assert_eq!(found, [r#"VersioningConfiguration.Status: "Enabled" -> "Suspended""#]);
}

#[test]
fn other_accounts_and_damaged_resources_are_errors() {
    let error = |new: &Saved| {
        unclick_diff::diff(&queue(&json!({})), new, &[].into(), &crate::snapshots::dialect()).unwrap_err().to_string()
    };
    assert_eq!(error(&snapshot(&json!({"account": "2"}))), "the snapshots are of different accounts, 1 and 2");
    let message = error(&queue(&json!({"a": {"$novel": 1}})));
    assert!(message.starts_with("cannot read queue north q in the new snapshot"), "{message}");
}
