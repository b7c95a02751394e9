//! A request or a setting as a flat list, so that the two can be compared whatever their shapes.

use serde_json::{Map, Value as Json};

use crate::words::Words;

/// What CloudTrail puts in place of a sensitive value.
const MASKS: [&str; 2] = ["HIDDEN_DUE_TO_SECURITY_REASONS", "***"];
/// Members that only wrap a value or a list.
const WRAPPERS: [&str; 4] = ["content", "item", "items", "value"];

/// One plain value.
pub(crate) struct Field {
    /// The names that lead to it, the outermost first.
    pub path: Vec<String>,
    /// Of the last of those.
    pub words: Words,
    /// None where CloudTrail hides it.
    pub text: Option<String>,
}

impl Field {
    pub fn new(path: Vec<String>, text: Option<String>) -> Self {
        Self { words: Words::of(path.last().map_or("", String::as_str)), path, text }
    }

    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is(&self, text: &str) -> bool {
        self.text.as_deref() == Some(text)
    }
}

/// The plain values in `value`, which stands at `path`. JSON within a text is taken apart too.
pub(crate) fn flatten(path: &[String], value: &Json) -> Vec<Field> {
    let plain = |text: Option<String>| vec![Field::new(path.to_vec(), text)];
    match value {
        Json::Null => Vec::new(),
        Json::Array(items) => items.iter().flat_map(|item| flatten(path, item)).collect(),
        // This is how Lambda hides a function's environment.
        Json::Object(members) if members.is_empty() && path.len() == 1 => plain(None),
        Json::Object(members) => {
            let within = |name: &str| [path, &[name.to_owned()]].concat();
            if let Some((name, value)) = pair(members).filter(|_| !path.is_empty()) {
                return flatten(&within(name), value);
            }
            let is_wrapper = |name: &str| !path.is_empty() && members.len() == 1 && WRAPPERS.contains(&name);
            let own = members.iter().flat_map(|(name, member)| {
                if is_wrapper(name) { flatten(path, member) } else { flatten(&within(name), member) }
            });
            own.chain(pair(members).into_iter().flat_map(|(name, value)| flatten(&within(name), value))).collect()
        }
        Json::String(text) if MASKS.contains(&text.as_str()) => plain(None),
        Json::String(text) => match text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text)) {
            Some(Ok(document)) => flatten(path, &document),
            _ => plain(Some(text.clone())),
        },
        Json::Bool(_) | Json::Number(_) => plain(Some(value.to_string())),
    }
}

/// The name and the value of an object such as `{"key": "Team", "value": "web"}`, or one with an `attributeName`.
fn pair(members: &Map<String, Json>) -> Option<(&str, &Json)> {
    let (value_name, value) = members.iter().find(|(name, _)| name.to_lowercase().ends_with("value"))?;
    let value_name = value_name.to_lowercase();
    let names_it = |name: &str| {
        let start = name.strip_suffix("key").or_else(|| name.strip_suffix("name"));
        start.is_some() && start == value_name.strip_suffix("value")
    };
    Some((members.iter().find(|(name, _)| names_it(&name.to_lowercase()))?.1.as_str()?, value))
}
