//! New files that only their owner can read, and that are removed again unless they are kept.

use std::io::{self, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

/// Creates the file and syncs it to disk. It never replaces a file or follows a link.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut created = NamedTempFile::from_parts(unclick_disk::create_private(path)?, TempPath::try_from_path(path)?);
    created.as_file_mut().write_all(bytes)?;
    created.as_file().sync_all()?;
    Ok(created)
}

/// Like `create`, replacing a file that a killed run left. The caller holds the state's lock.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    std::fs::remove_file(path).ok();
    create(path, bytes)
}
