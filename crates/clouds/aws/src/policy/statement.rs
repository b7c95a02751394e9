//! IAM's policy language, as far as it is needed.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Effect {
    Allow,
    Deny,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Statement {
    effect: Effect,
    action: Vec<String>,
    pub resource: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    condition: BTreeMap<&'static str, BTreeMap<&'static str, Vec<String>>>,
}

impl Statement {
    pub fn new(effect: Effect, action: &str, resource: String) -> Self {
        Self { effect, action: vec![action.to_owned()], resource, condition: BTreeMap::new() }
    }

    pub fn allowing(actions: Vec<String>) -> Self {
        Self { effect: Effect::Allow, action: actions, resource: "*".into(), condition: BTreeMap::new() }
    }

    pub fn when_like(self, key: &'static str, patterns: Vec<String>) -> Self {
        Self { condition: [("StringLike", [(key, patterns)].into())].into(), ..self }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Document {
    version: &'static str,
    statement: Vec<Statement>,
}

impl Document {
    pub fn new(statements: Vec<Statement>) -> Self {
        Self { version: "2012-10-17", statement: statements }
    }

    pub fn text(&self) -> String {
        ascii(&serde_json::to_string_pretty(self).unwrap_or_default())
    }
}

/// The characters that count towards IAM's limit, which leaves out white space.
pub(super) fn size(part: &impl Serialize) -> usize {
    ascii(&serde_json::to_string(part).unwrap_or_default()).len()
}

/// A pattern that matches only this text.
pub(super) fn literal(text: &str) -> String {
    text.chars().map(|c| if "*?$".contains(c) { format!("${{{c}}}") } else { c.into() }).collect()
}

/// IAM refuses a document with a character beyond Latin-1, and an object's key may have any.
fn ascii(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}
