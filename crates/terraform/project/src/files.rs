//! Reads folders and files, within limits.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Error;

const MAX_CODE_BYTES: u64 = 32 << 20;
pub(crate) const MAX_STATE_BYTES: u64 = 1 << 30;

/// The names in a folder, in order.
pub(crate) fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(Error::reading(folder))?;
    let mut names: Vec<String> = entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

pub(crate) fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    unclick_disk::read_bytes(path, limit).map_err(unread(path, limit))
}

pub(crate) fn text(path: &Path) -> Result<String, Error> {
    Ok(unclick_disk::read_text(path, MAX_CODE_BYTES).map_err(unread(path, MAX_CODE_BYTES))?.replace("\r\n", "\n"))
}

fn unread(path: &Path, limit: u64) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.kind() {
        ErrorKind::FileTooLarge => Error::TooLarge { what: path.display().to_string(), limit },
        _ => Error::reading(path)(error),
    }
}

pub(crate) fn json(path: &Path) -> Result<serde_json::Value, Error> {
    serde_json::from_str(&text(path)?)
        .map_err(|error| Error::Syntax { place: path.display().to_string(), cause: error.to_string() })
}
