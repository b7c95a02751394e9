//! What `sync` found and did, in any cloud and for either language. Nothing in it is a secret.

mod json;
mod markdown;
mod patch;
mod text;
mod values;
mod wording;

use serde::Serialize;
use serde_json::Value as Json;
use unclick_model::Key;

/// Whether the files were edited, or their edits are only shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Write,
    Check,
}

/// The result of one `sync`.
#[derive(Debug, Default)]
pub struct Outcome {
    pub changes: Vec<Change>,
    pub files: Vec<EditedFile>,
    /// What could not be looked at, such as a listing that was denied.
    pub problems: Vec<String>,
}

/// One difference between the cloud and the code, and what became of it.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// A Terraform address, or a logical id.
    pub address: String,
    /// The root module, if the run covers several.
    pub folder: Option<String>,
    /// The live resource, if unclick knows its cloud.
    pub resource: Option<Key>,
    /// The names under which an audit log may know the resource, such as its id, its ARN and its name.
    #[serde(skip)]
    pub names: Vec<String>,
    pub kind: Kind,
    /// The path of the setting, such as `tags.Team`. None if it is about the whole resource.
    pub setting: Option<String>,
    /// The setting's value in the code before the edit, and in the cloud. None where it is not set, or is a secret.
    pub code: Option<Json>,
    pub cloud: Option<Json>,
    pub is_secret: bool,
    pub result: Resolution,
    /// Why it is not written, or what the user must still do, as a sentence.
    pub reason: Option<String>,
    /// Where the code was edited, or has to be.
    pub place: Option<Place>,
    pub author: Option<Author>,
}

/// What happened in the cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Changed,
    Added,
    Deleted,
}

/// What `sync` did about a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    /// The code now says what the cloud has.
    Written,
    /// The code and the cloud both moved, to different values.
    Conflict,
    /// The value is defined where `sync` cannot change it.
    NotEditable,
    /// An edit was made, and dropped because it did not give a clean plan.
    Unproven,
    /// The code was edited and not yet applied, so it stays.
    CodeAhead,
    /// A controller moves this value, so the code stays.
    Controlled,
}

/// A line of a file. The path has forward slashes, and starts where the user's own path did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

/// Who made a change, by the cloud's audit log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Author {
    pub name: String,
    /// The user or role in full, such as its ARN.
    pub identity: Option<String>,
    /// In RFC 3339.
    pub time: String,
    /// The API call.
    pub call: String,
}

/// A file that is made or changed.
#[derive(Clone, Debug)]
pub struct EditedFile {
    /// As in `Place`.
    pub path: String,
    /// Its text before and after, with its own line ends and byte order mark, so that a diff of them applies. The first
    /// is empty for a new file. None for a file that holds secrets or is not text.
    pub texts: Option<[String; 2]>,
}

impl Change {
    /// Makes a change with no details.
    pub fn new(address: impl Into<String>, kind: Kind, result: Resolution) -> Self {
        let (folder, resource, names, setting, code, cloud, reason, place, author) = Default::default();
        let (address, is_secret) = (address.into(), false);
        Self { address, folder, resource, names, kind, setting, code, cloud, is_secret, result, reason, place, author }
    }
}

impl Resolution {
    /// Whether someone has to act, or the next apply would undo the change.
    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Conflict | Self::NotEditable | Self::Unproven)
    }
}

impl Outcome {
    /// Whether nothing is left for the user to see to.
    pub fn is_complete(&self) -> bool {
        self.problems.is_empty() && !self.changes.iter().any(|change| change.result.needs_attention())
    }
}
