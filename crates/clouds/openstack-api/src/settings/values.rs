//! One layer of settings: an entry of a file, the environment, or a provider block.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The settings that are read, by how their names end. Most can have a service or an owner in front.
const TEXTS: &[&str] = &[
    "_id",
    "_name",
    "_endpoint",
    "_endpoint_override",
    "_service_type",
    "_secret",
    "auth_type",
    "auth_url",
    "cacert",
    "cert",
    "default_domain",
    "insecure",
    "key",
    "password",
    "profile",
    "system_scope",
    "token",
    "username",
    "verify",
];

/// Texts by the names that openstacksdk gives them in the end. It has secrets, and so no `Debug`.
#[derive(Clone, Default)]
pub(crate) struct Values(BTreeMap<String, String>);

/// A cloud in `clouds.yaml`, `secure.yaml` or `clouds-public.yaml`.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub values: Values,
    /// Each with the settings that hold only there.
    pub regions: Vec<(String, Values)>,
}

impl Values {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// None unless the setting is a word for yes or no.
    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.get(name)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// Takes any spelling of the name. An empty text sets nothing.
    pub fn set(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.0.insert(usual_name(name), text.to_owned());
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    pub fn override_with(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    /// Takes what is missing here. An id does not come in beside a name, since it would win over it.
    pub fn fill_from(&mut self, other: &Self) {
        let subject =
            |name: &str| name.trim_end_matches("_id").trim_end_matches("name").trim_end_matches('_').to_owned();
        let known: Vec<String> = self.0.keys().map(|name| subject(name)).collect();
        self.0.extend(other.0.clone().into_iter().filter(|(name, _)| !known.contains(&subject(name))));
    }

    fn set_all(&mut self, members: &Value) {
        for (name, value) in members.as_object().into_iter().flatten() {
            if name == "auth" { self.set_all(value) } else { self.set(name, &text_of(value)) }
        }
    }
}

impl Entry {
    pub fn override_with(&mut self, other: &Self) {
        self.values.override_with(&other.values);
        if !other.regions.is_empty() {
            self.regions.clone_from(&other.regions);
        }
    }
}

fn usual_name(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace('-', "_").replace("endpoint_type", "interface");
    let usual = match name.as_str() {
        "tenant_id" => "project_id",
        "tenant_name" => "project_name",
        "user_name" => "username",
        "auth_token" => "token",
        "auth_plugin" => "auth_type",
        "cloud" => "profile",
        other => other,
    };
    usual.to_owned()
}

/// A list's elements are joined by commas.
pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(elements) => elements.iter().map(text_of).collect::<Vec<_>>().join(","),
        Value::Null | Value::Object(_) => String::new(),
        scalar => scalar.to_string(),
    }
}

fn region(written: &Value) -> (String, Values) {
    let mut values = Values::default();
    values.set_all(&written["values"]);
    (text_of(written.get("name").unwrap_or(written)), values)
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a cloud's settings")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Entry, A::Error> {
        let (mut entry, mut auth) = (Entry::default(), Values::default());
        while let Some(name) = members.next_key::<String>()? {
            let name = usual_name(&name);
            if name == "auth" {
                auth = members.next_value::<Option<Entry>>()?.unwrap_or_default().values;
            } else if name == "regions" {
                entry.regions = members.next_value::<Option<Vec<Value>>>()?.iter().flatten().map(region).collect();
            } else if name == "region_name" || name.ends_with("interface") {
                entry.values.set(&name, &text_of(&members.next_value()?));
            } else if TEXTS.iter().any(|end| name.ends_with(end)) {
                // Asking for a text keeps a password such as 0123 or 1e5 as it was typed.
                entry.values.set(&name, &members.next_value::<Option<String>>()?.unwrap_or_default());
            } else {
                members.next_value::<IgnoredAny>()?;
            }
        }
        auth.override_with(&entry.values);
        Ok(Entry { values: auth, ..entry })
    }
}
