//! What can go wrong. No message quotes a value from a state, since any could be a secret.

use std::io;
use std::path::{Path, PathBuf};

use unclick_model::{Address, Key};

/// Why a state cannot be read or changed. A message names the resource; the caller names the state.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the state is damaged: {0}")]
    Damaged(String),
    #[error(
        "the state is empty, as a crash or a full disk leaves one: restore it from its backup, or delete it if it never \
         held anything"
    )]
    Empty,
    #[error("it is not a Terraform state")]
    NotState,
    #[error("it is a zip archive, not a state: if it is a saved plan, give the output of `terraform show -json PLAN`")]
    SavedPlan,
    #[error("the state is encrypted, so only OpenTofu can read it: give the project's folder instead")]
    Encrypted,
    #[error("it is not a state, and only says which backend holds one: give the project's folder instead")]
    BackendPointer,
    #[error("the state is too new: it has format version {found}, and this unclick reads up to version {known}")]
    TooNew { found: u64, known: u64 },
    #[error("the state is larger than the limit of 1 GiB")]
    TooLarge,
    #[error(
        "the state has format version {0}, and only version 4 can be added to: upgrade it with \
         `terraform state replace-provider -- -/NAME NAMESPACE/NAME` for each of its providers"
    )]
    TooOld(u64),
    #[error("it is the output of `show -json`, which cannot be added to: give the output of `terraform state pull`")]
    Shown,
    #[error(
        "the state names a provider as Terraform 0.12 did, and later versions refuse that: upgrade it with \
         `terraform state replace-provider -- -/{0} NAMESPACE/{0}`"
    )]
    LegacyProvider(String),
    #[error("{address} cannot be added, because {why}")]
    Collision { address: Box<Address>, why: String },
    #[error(
        "a newer provider wrote the state: it holds {ty} at schema version {held}, and this provider knows only \
         version {added}; use the project's own provider version"
    )]
    NewerProvider { ty: String, held: u64, added: u64 },
    #[error("the state of {key} holds the secret {name}, so the secrets file of its snapshot is needed")]
    MissingSecret { key: Box<Key>, name: String },
    #[error("the snapshot is damaged: {key} {fault}")]
    Snapshot { key: Box<Key>, fault: String },
    #[error("the state is locked by {0}")]
    Locked(String),
    #[error("the state has changed since it was read: run the command again")]
    Changed,
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    /// Gives only the place, since the parser's own message could quote a secret.
    pub(crate) fn json(error: &serde_json::Error) -> Self {
        let what = match error.classify() {
            serde_json::error::Category::Eof => "it is cut short",
            serde_json::error::Category::Data => "a member is missing, repeated or of the wrong type",
            _ => "it is not valid JSON",
        };
        Self::Damaged(format!("{what} at line {}, column {}", error.line(), error.column()))
    }
}
