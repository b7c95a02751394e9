//! The result, which is also its JSON form.

use std::fmt;

use serde::Serialize;
use serde_json::Value as Json;
use unclick_model::{Key, Kind};

/// The resources that were added, removed, changed or not compared between two snapshots.
#[derive(Debug, Default, Serialize)]
pub struct Diff {
    version: u32,
    account: String,
    pub(crate) added: Vec<Entry>,
    pub(crate) removed: Vec<Entry>,
    pub(crate) changed: Vec<Entry>,
    pub(crate) not_compared: Vec<Gap>,
    pub(crate) notes: Vec<String>,
}

impl Diff {
    const VERSION: u32 = 1;

    pub(crate) fn new(account: &str) -> Self {
        Self { version: Self::VERSION, account: account.to_owned(), ..Self::default() }
    }

    /// Whether no difference was found in what could be compared.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// Whether a call that was denied or failed kept something from being compared.
    pub fn is_partial(&self) -> bool {
        self.not_compared.iter().any(|gap| matches!(gap.kind, Cause::Found(kind) if is_failure(kind)))
    }
}

pub(crate) fn is_failure(kind: Kind) -> bool {
    matches!(kind, Kind::Denied | Kind::Unreadable)
}

#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    #[serde(rename = "type")]
    pub ty: String,
    pub id: String,
    pub region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub settings: Vec<Setting>,
}

impl Entry {
    /// Describes one added, removed or changed resource.
    pub fn new(key: &Key, name: Option<String>, settings: Vec<Setting>) -> Self {
        Self { ty: key.ty.clone(), id: key.id.clone(), region: key.region.clone(), name, settings }
    }
}

/// The old and new value at one path in a resource.
#[derive(Clone, Debug, Serialize)]
pub struct Setting {
    pub path: String,
    pub old: Option<Json>,
    pub new: Option<Json>,
    /// Whether some of either value is hidden.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

/// Something that was not compared: some settings, a resource, or all those of a type.
#[derive(Debug, Serialize)]
pub(crate) struct Gap {
    pub kind: Cause,
    #[serde(rename = "type")]
    pub ty: String,
    pub id: Option<String>,
    pub region: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub reason: String,
}

impl Gap {
    /// Records why one resource was not compared.
    pub fn about(key: &Key, kind: Cause, reason: String) -> Self {
        Self { kind, ty: key.ty.clone(), id: Some(key.id.clone()), region: key.region.clone(), paths: vec![], reason }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cause {
    Region,
    Selection,
    Secret,
    Provider,
    #[serde(untagged)]
    Found(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Old,
    New,
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Old { "old" } else { "new" })
    }
}
