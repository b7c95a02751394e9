//! The lock of Terraform's local backend: the system's lock on the state, and a note beside it that says who has it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::{env, process};

use serde_json::{Value as Json, json};
use tempfile::NamedTempFile;
use uuid::Uuid;

use crate::{Error, private_file};

const OPERATION: &str = "unclick";
const MAX_NOTE_BYTES: u64 = 1 << 16;

/// `.NAME.lock.info`, with one dot even if the name has its own.
fn lock_info_path(state: &Path) -> PathBuf {
    let file_name = state.file_name().unwrap_or_default();
    let mut name = OsString::from(if file_name.as_encoded_bytes().starts_with(b".") { "" } else { "." });
    name.extend([file_name, ".lock.info".as_ref()]);
    state.with_file_name(name)
}

/// Fails if a lock note lies beside the state. One that a crash left counts too: that state may be incomplete.
pub(crate) fn check_lock_info(state: &Path) -> Result<(), Error> {
    let path = lock_info_path(state);
    let note: Json = match File::open(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        // Another user's note is not readable.
        Err(_) => Json::Null,
        Ok(file) => serde_json::from_reader(io::BufReader::new(file).take(MAX_NOTE_BYTES)).unwrap_or_default(),
    };
    // Ours is replaced in one step, so a killed run leaves it whole, and a living one holds the system's lock.
    if note["Operation"] == OPERATION {
        return Ok(());
    }
    let member = |name: &str| {
        note[name].as_str().filter(|text| !text.is_empty()).map(|text| text.replace(char::is_control, " "))
    };
    let who = member("Who").unwrap_or_else(|| "another process".into());
    let operation =
        member("Operation").map(|name| format!(" for {}", name.replace("OperationType", "").to_lowercase()));
    let since = member("Created").map(|time| format!(" since {time}"));
    let detail: String = operation.into_iter().chain(since).collect();
    Err(Error::Locked(format!("{who}{detail}: wait for it to end, or delete {} if it has ended", path.display())))
}

/// Fails if another process has the system's lock. The file need not be open for writing.
pub(crate) fn check_free(file: &File, state: &Path) -> Result<(), Error> {
    system::holder(file).map_err(Error::io("check the lock on", state))?.map_or(Ok(()), |holder| Err(held(&holder)))
}

/// Takes the system's lock, which lasts until this process closes any handle on the file.
pub(crate) fn take(file: &File, state: &Path) -> Result<(), Error> {
    if system::try_lock(file).map_err(Error::io("lock", state))? {
        return Ok(());
    }
    check_lock_info(state)?;
    check_free(file, state)?;
    Err(held("another process"))
}

/// Tells a Terraform that finds the state locked who has it.
pub(crate) fn write_lock_info(state: &Path) -> Result<NamedTempFile, Error> {
    let user = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_else(|_| "someone".into());
    let note = json!({
        "ID": Uuid::new_v4().to_string(),
        "Operation": OPERATION,
        "Info": format!("process {}", process::id()),
        "Who": user,
        "Path": state.to_string_lossy(),
    });
    let path = lock_info_path(state);
    private_file::replace(&path, note.to_string().as_bytes()).map_err(Error::io("write", &path))
}

fn held(holder: &str) -> Error {
    Error::Locked(format!("{holder}: wait for it to end"))
}

/// The standard library's lock is `flock` here, which Terraform's `fcntl` lock does not see.
#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io;

    use rustix::fs::{FlockOperation, fcntl_lock};
    use rustix::io::Errno;
    use rustix::process::{Flock, FlockType, fcntl_getlk};

    /// Takes the system's exclusive lock without waiting, and returns whether that worked.
    pub fn try_lock(file: &File) -> io::Result<bool> {
        match fcntl_lock(file, FlockOperation::NonBlockingLockExclusive) {
            Ok(()) => Ok(true),
            Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Describes the process that holds the lock, if any does.
    pub fn holder(file: &File) -> io::Result<Option<String>> {
        let lock = match fcntl_getlk(file, &Flock::from(FlockType::WriteLock)) {
            // Nobody holds a lock on a file system that has none.
            Err(Errno::NOLCK | Errno::NOTSUP) => None,
            found => found?,
        };
        let name = |lock: Flock| lock.pid.map(|pid| format!("process {}", pid.as_raw_nonzero()));
        Ok(lock.map(|lock| name(lock).unwrap_or_else(|| "another process".into())))
    }
}

/// The standard library's lock is `LockFileEx` here, as Terraform's is.
#[cfg(not(unix))]
mod system {
    use std::fs::{File, TryLockError};
    use std::io;

    fn is_taken(attempt: Result<(), TryLockError>) -> io::Result<bool> {
        match attempt {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Takes the system's exclusive lock without waiting, and returns whether that worked.
    pub fn try_lock(file: &File) -> io::Result<bool> {
        is_taken(file.try_lock())
    }

    /// Describes the process that holds the lock, if any does.
    pub fn holder(file: &File) -> io::Result<Option<String>> {
        if is_taken(file.try_lock_shared())? {
            file.unlock().map(|()| None)
        } else {
            Ok(Some("another process".into()))
        }
    }
}
