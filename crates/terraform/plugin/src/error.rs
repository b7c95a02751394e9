//! Everything that can go wrong between looking for a provider and reading its answer.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use semver::{Version, VersionReq};
use unclick_model::Diagnostic;

/// A failure to find, install, start or call a provider. Each message is complete, with no source to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The provider answered with errors. Its warnings are left out.
    #[error("{}", joined(.0, "; "))]
    Diagnostics(Vec<Diagnostic>),

    /// The process ended. `panic` is the start of its panic message, or else its exit status.
    #[error("the provider crashed: {panic}")]
    Crashed { panic: String },

    #[error("the provider gave no answer within {time_limit:?}")]
    Hung { time_limit: Duration },

    #[error("cannot start {} as a Terraform provider: {reason}", path.display())]
    Start { path: PathBuf, reason: String },

    #[error("the provider's {call} call failed: {reason}")]
    Call { call: &'static str, reason: String },

    #[error("the provider has no {kind} named {name}")]
    UnknownType { kind: &'static str, name: String },

    #[error("cannot read the provider's schema of {name}: {reason}")]
    Schema { name: String, reason: String },

    /// A value, ours or the provider's, does not fit the schema. `path` starts with the resource type.
    #[error("{path}: {problem}")]
    Value { path: String, problem: String },

    #[error("{} has no {provider} provider {supported}; expected {unpacked} or {packed} in it", folder.display())]
    NotInPluginDir { folder: PathBuf, provider: String, supported: VersionReq, unpacked: String, packed: String },

    #[error("{} has the {provider} provider only in {}; supported: {supported}", folder.display(), joined(found, ", "))]
    UnsupportedVersions { folder: PathBuf, provider: String, found: Vec<Version>, supported: VersionReq },

    #[error(
        "found no {provider} provider {supported}; run `terraform init`, or pass --plugin-dir a mirror that has one"
    )]
    NotInstalled { provider: String, supported: VersionReq },

    #[error("cannot download {url}: {reason}; to work without the registry, pass --plugin-dir a provider mirror")]
    Download { url: String, reason: String },

    #[error("{registry} has no {provider} provider {version} for {platform}; pass --plugin-dir a mirror that has one")]
    NotPublished { registry: String, provider: String, version: Version, platform: String },

    #[error("refusing to install {file}: {reason}")]
    Untrusted { file: String, reason: String },

    #[error("cannot unpack {file}: {reason}")]
    Archive { file: String, reason: String },

    #[error("cannot tell where the cache folder is; set UNCLICK_CACHE_DIR")]
    NoCacheDir,

    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
}

impl Error {
    /// For `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

fn joined(items: &[impl Display], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// The innermost message, such as "Connection refused": the layers around it only say that something failed.
pub(crate) fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
