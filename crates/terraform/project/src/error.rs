use std::io;
use std::path::{Path, PathBuf};

/// Why a project cannot be read or evaluated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{what} is larger than the limit of {} MiB", limit >> 20)]
    TooLarge { what: String, limit: u64 },
    #[error("{place}: {cause}")]
    Syntax { place: String, cause: String },
    #[error("{place}: cannot work out the provider's {argument}: {cause}")]
    Value { place: String, argument: String, cause: String },
    #[error("{} has not been initialised: run `{program} init` there first", folder.display())]
    NotInitialised { folder: PathBuf, program: String },
    #[error("cannot run {0}: there is no such program here, or on PATH")]
    NoProgram(String),
    #[error("`{0} console` would lock the state")]
    WouldLock(String),
    #[error("cannot run {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("`{command}` failed in {}:\n{said}", folder.display())]
    Failed { command: String, folder: PathBuf, said: String },
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }
}
