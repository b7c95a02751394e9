//! Small snapshots, and their differences in a form that is easy to assert on.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use unclick_diff::Diff;
use unclick_model::{Saved, Secrets, Snapshot};

/// A resource key in the region `north`.
pub fn key(ty: &str, id: &str) -> Json {
    json!({"type": ty, "region": "north", "id": id})
}

/// A snapshot's entry for a resource with an empty state.
pub fn resource(ty: &str, id: &str, config: &Json) -> Json {
    json!({"key": key(ty, id), "config": config, "state": {}, "identity": {}})
}

/// An empty snapshot, with `members` replacing its fields.
pub fn snapshot(members: &Json) -> Saved {
    let mut json = json!({
        "version": 1, "account": "1", "partition": "p", "regions": ["north"], "resources": [], "outside": [],
        "provider": {"namespace": "acme", "name": "widget", "version": "1.0.0"}, "findings": [], "schemas": {},
    });
    json.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    Saved { snapshot: Snapshot::parse(&json.to_string()).unwrap(), secrets: None }
}

/// A snapshot of one queue.
pub fn with_state(config: &Json, state: &Json) -> Saved {
    let mut queue = resource("queue", "q", config);
    queue["state"] = state.clone();
    snapshot(&json!({"resources": [queue]}))
}

/// A snapshot of one queue with an empty state.
pub fn queue(config: &Json) -> Saved {
    with_state(config, &json!({}))
}

/// A snapshot of one queue, with its secrets file.
pub fn with_secrets(config: &Json, secrets: &Json) -> Saved {
    let file = json!({"version": 1, "account": "1", "values": {"queue north q": secrets}});
    Saved { secrets: Some(Secrets::parse(&file.to_string()).unwrap()), ..queue(config) }
}

/// Compares two snapshots, ignoring nothing.
pub fn diff(old: &Saved, new: &Saved) -> Diff {
    unclick_diff::diff(old, new, &BTreeMap::new(), &dialect()).unwrap()
}

/// A minimal dialect that finds names in `tags.Name` and `name`.
pub fn dialect() -> unclick_model::dialect::Dialect {
    serde_json::from_value(json!({"shown_names": ["tags.Name", "name"], "wording": {"place": "account"}})).unwrap()
}

/// The differences as users get them in JSON.
pub fn as_json(diff: &Diff) -> Json {
    serde_json::to_value(diff).unwrap()
}

/// Each changed setting as `path: old -> new`.
pub fn changes(diff: &Diff) -> Vec<String> {
    let json = as_json(diff);
    let settings = json["changed"].as_array().unwrap().iter().flat_map(|entry| entry["settings"].as_array().unwrap());
    settings
        .map(|setting| format!("{}: {} -> {}", setting["path"].as_str().unwrap(), setting["old"], setting["new"]))
        .collect()
}

/// The changed settings between two configurations of one queue.
pub fn changes_between(old: &Json, new: &Json) -> Vec<String> {
    changes(&diff(&queue(old), &queue(new)))
}
