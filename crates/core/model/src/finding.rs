//! What a run has to tell the user besides the code.

use serde::{Deserialize, Serialize};

use crate::Key;

/// A problem or a note to report, usually about one resource or type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub ty: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The permission that was lacking, or the call that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    pub reason: String,
    /// The resource under which the subject was listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Key>,
    /// The place within the resource, as in `environment.variables.DB_PASSWORD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<String>,
    /// Of a problem in a snapshot: the tags that would select its subject, if they are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<(String, String)>>,
    /// Whether it stands in for the failures of all listings in its region.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_region: bool,
}

/// The category of a finding, which decides whether it is a problem or a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Denied,
    Unreadable,
    Unproven,
    /// An earlier unclick scanned it, and did not keep all that safe code needs.
    Outdated,
    /// Left out on purpose, or deleted during the scan.
    Skipped,
    /// An operation or service that the region or account lacks.
    Unavailable,
    /// A value that the cloud never returns, or that is not at hand.
    Unread,
    /// A setting or ordering that the output cannot express.
    #[serde(alias = "misread")] // in snapshots of version 1
    Inexpressible,
    /// A reference that stayed text.
    Literal,
    /// Something of a type that the catalogue lacks, or a service that was not searched.
    Uncovered,
    /// Left out, because a state holds it already.
    Managed,
    /// Left out, because it belongs in a resource that is managed already and lists such things itself.
    Inline,
    /// An address that could not be as the name map has it.
    Renamed,
    /// An update in the first plan that only writes a value into the state, or marks one as sensitive.
    Recorded,
    /// A value that was taken out of the code.
    Secret,
}

impl Kind {
    /// Whether it makes the result partial. Every other kind is a note.
    pub fn is_problem(self) -> bool {
        matches!(self, Self::Denied | Self::Unreadable | Self::Unproven | Self::Outdated)
    }

    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::Unreadable => "unreadable",
            Self::Unproven => "unproven",
            Self::Outdated => "outdated",
            Self::Skipped => "skipped",
            Self::Unavailable => "unavailable",
            Self::Unread => "unread",
            Self::Inexpressible => "inexpressible",
            Self::Literal => "literal",
            Self::Uncovered => "uncovered",
            Self::Managed => "managed",
            Self::Inline => "inline",
            Self::Renamed => "renamed",
            Self::Recorded => "recorded",
            Self::Secret => "secret",
        }
    }
}

impl Finding {
    /// Makes a finding that is about no resource in particular.
    pub fn new(kind: Kind, reason: impl Into<String>) -> Self {
        let (ty, id, region, action, parent, setting, tags) = Default::default();
        Self { kind, ty, id, region, action, reason: reason.into(), parent, setting, tags, whole_region: false }
    }

    /// Attaches it to one resource.
    pub fn about(self, key: &Key) -> Self {
        Self { ty: Some(key.ty.clone()), id: Some(key.id.clone()), region: key.region.clone(), ..self }
    }

    /// The resource that it is about, if it is about one.
    pub fn key(&self) -> Option<Key> {
        Some(Key { ty: self.ty.clone()?, region: self.region.clone(), id: self.id.clone()? })
    }

    /// The region, if the finding says that all of it could not be scanned.
    pub fn lost_region(&self) -> Option<&str> {
        self.region.as_deref().filter(|_| self.whole_region)
    }
}
