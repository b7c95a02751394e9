//! Which of the documents that resemble a state a file is.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use unclick_disk::Text;

use crate::{Error, legacy};

/// The size of the largest state that is read.
pub const MAX_BYTES: u64 = 1 << 30;

pub(crate) enum Format {
    Version4,
    /// Versions 1 to 3, from before Terraform 0.12.
    Legacy(u64),
    /// The output of `show -json`.
    Shown,
}

struct Members<'a>(BTreeMap<String, &'a RawValue>);

impl Members<'_> {
    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.get(*name).is_some_and(|member| member.get() != "null"))
    }

    fn has_only(&self, names: &[&str]) -> bool {
        self.0.keys().all(|name| names.contains(&name.as_str()))
    }

    fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::SavedPlan);
    }
    match unclick_disk::decode(bytes) {
        Text { content, .. } if content.trim().is_empty() => Err(Error::Empty),
        Text { content, is_malformed: false, .. } => Ok(content),
        Text { content, .. } if opens_object(&content) => Err(Error::Damaged("it is not valid UTF-8".into())),
        _ => Err(Error::NotState),
    }
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| Error::json(&error))
}

fn opens_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub(crate) fn identify(text: &str) -> Result<Format, Error> {
    if !opens_object(text) {
        return Err(Error::NotState);
    }
    let members = Members(parse(text)?);
    if members.has_any(&["encryption_version", "encrypted_data"]) {
        Err(Error::Encrypted)
    } else if members.has_any(&["format_version"]) {
        identify_shown(&members)
    } else {
        identify_stored(&members, text)
    }
}

fn identify_shown(members: &Members) -> Result<Format, Error> {
    let version = members.get::<&str>("format_version").and_then(|version| version.split('.').next()?.parse().ok());
    // `validate -json` and `providers schema -json` have a format version too.
    let is_shown = members.has_any(&["values", "planned_values", "prior_state", "resource_changes"])
        || members.has_only(&["format_version", "terraform_version", "values", "checks"]);
    match version {
        Some(0 | 1) if is_shown => Ok(Format::Shown),
        Some(found @ 2..) if is_shown || members.has_any(&["terraform_version"]) => {
            Err(Error::TooNew { found, known: 1 })
        }
        _ => Err(Error::NotState),
    }
}

fn identify_stored(members: &Members, text: &str) -> Result<Format, Error> {
    let is_state_like = members.has_any(&["lineage", "serial", "terraform_version"]);
    match members.get::<u64>("version") {
        Some(version @ 1..=3) => {
            let has_modules = members.has_any(&["modules"]);
            // Before Terraform 0.12 a true state could name its backend too.
            let names_backend = members.has_any(&["backend", "state_store", "remote"]);
            if names_backend && (!has_modules || legacy::is_empty(&parse(text)?)) {
                Err(Error::BackendPointer)
            } else if has_modules {
                Ok(Format::Legacy(version))
            } else if version == 3 && members.has_any(&["terraform_version"]) && !members.has_any(&["resources"]) {
                Err(Error::BackendPointer)
            } else if is_state_like {
                Err(Error::Damaged(format!("it has version {version}, but no modules")))
            } else {
                Err(Error::NotState)
            }
        }
        Some(4) if is_state_like || members.has_any(&["resources"]) => Ok(Format::Version4),
        Some(found @ 5..) if is_state_like || members.has_only(&["version", "resources"]) => {
            Err(Error::TooNew { found, known: 4 })
        }
        _ if members.has_any(&["lineage"]) => Err(Error::Damaged("it has no valid format version".into())),
        _ => Err(Error::NotState),
    }
}
