//! Strings that read better as the JSON that they spell.

use unclick_model::Value;
use unicode_normalization::is_nfc;

/// Deeper JSON stays text, so that the snapshot around it is still within its own limit.
const MAX_JSON_DEPTH: usize = 48;

/// The object or array that `text` spells, if Terraform could write it back.
pub(crate) fn parse_json(text: &str) -> Option<Value> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let value = Value::from(serde_json::from_str::<serde_json::Value>(text).ok()?);
    (depth(&value) <= MAX_JSON_DEPTH && is_nfc(&value.json_encode())).then_some(value)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Map(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The document with the lists under `unordered` keys sorted, and if `sparse`, without its empty collections.
pub(crate) fn tidy_json(value: &Value, sparse: bool, unordered: &[String]) -> Value {
    match value {
        Value::List(items) => Value::List(items.iter().map(|item| tidy_json(item, sparse, unordered)).collect()),
        Value::Map(members) => {
            let tidied = members.iter().map(|(key, item)| {
                let mut item = tidy_json(item, sparse, unordered);
                if let Value::List(items) = &mut item
                    && unordered.contains(key)
                {
                    items.sort();
                }
                (key.clone(), item)
            });
            Value::Map(tidied.filter(|(_, item)| !(sparse && item.is_empty() && item.as_str().is_none())).collect())
        }
        other => other.clone(),
    }
}
