//! What a person asked for: an object without its status, server-set fields and restated defaults.

use unclick_model::{Pattern, Value};

use crate::catalog::{Entry, Fields};
use crate::object::{Live, items, members};
use crate::ownership::Owners;

/// In place of a cluster IP, it makes a service headless. The cluster never chooses it.
const HEADLESS: &str = "None";

pub(crate) struct Intent<'a> {
    fields: &'a Fields,
    has_pod: bool,
    /// Whether only the server-set fields go.
    is_literal: bool,
    path: Vec<&'a str>,
}

impl<'a> Intent<'a> {
    /// `schema` is a custom resource's, for its defaults.
    pub fn of(object: &'a Live, entry: &'a Entry, owners: &Owners, schema: &Value) -> Value {
        Self::new(entry, false).pruned(&object.fields, owners, schema)
    }

    /// Everything that a client could have sent.
    pub fn literal(object: &'a Live, entry: &'a Entry) -> Value {
        Self::new(entry, true).pruned(&object.fields, &Owners::default(), &Value::Null)
    }

    fn new(entry: &'a Entry, is_literal: bool) -> Self {
        Self { fields: &entry.fields, has_pod: entry.pod.is_some(), is_literal, path: Vec::new() }
    }

    fn is_at(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| pattern.matches(&self.path))
    }

    fn pruned(&mut self, value: &'a Value, owners: &Owners, schema: &Value) -> Value {
        match value {
            // Keep the defaults: without them the value would differ, and an apply would conflict.
            _ if owners.is_protected() => value.clone(),
            Value::Map(_) => {
                let mut kept = std::collections::BTreeMap::new();
                for (name, member) in members(value).filter(|(_, member)| !member.is_null()) {
                    self.path.push(name);
                    let (owners, schema) = (owners.of_member(name), schema.get("properties").get(name));
                    let is_restated = member == schema.get("default");
                    if !is_restated && !self.is_at(&self.fields.server_set) && !self.is_others(member, &owners) {
                        let member = self.pruned(member, &owners, schema);
                        kept.extend((!self.is_default(&member, value, schema)).then(|| (name.clone(), member)));
                    }
                    self.path.pop();
                }
                Value::Map(kept)
            }
            Value::List(_) => {
                let mut kept = Vec::new();
                for item in items(value) {
                    let owners = owners.of_item(item);
                    if !self.is_others(item, &owners) {
                        kept.push(self.pruned(item, &owners, schema.get("items")));
                    }
                }
                Value::List(kept)
            }
            scalar => scalar.clone(),
        }
    }

    /// A field that nobody owns stays unless the catalogue knows it: the record may be of another version of the kind.
    fn is_others(&self, value: &Value, owners: &Owners) -> bool {
        if self.is_literal || owners.has_person() || value.as_str() == Some(HEADLESS) {
            return false;
        }
        owners.is_controllers()
            || self.is_at(&self.fields.assigned)
            || (owners.is_tracked && self.is_at(&self.fields.injected))
    }

    fn is_default(&self, value: &Value, siblings: &Value, schema: &Value) -> bool {
        let Fields { defaults, copies, .. } = self.fields;
        let is_pull_policy = self.has_pod && self.path.last() == Some(&"imagePullPolicy");
        !self.is_literal
            && (value == schema.get("default")
                || defaults.iter().any(|(pattern, default)| default == value && pattern.matches(&self.path))
                || copies
                    .iter()
                    .any(|(pattern, sibling)| siblings.get(sibling) == value && pattern.matches(&self.path))
                || is_pull_policy && value.as_str() == siblings.get("image").as_str().map(usual_pull_policy))
    }
}

fn usual_pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    if tag == Some("latest") || (tag.is_none() && digest.is_none()) { "Always" } else { "IfNotPresent" }
}

#[cfg(test)]
mod tests;
