//! A new file that only its owner can read, and that is removed again unless it is kept.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) struct PrivateFile {
    pub file: File,
    pub path: PathBuf,
    kept: bool,
}

impl PrivateFile {
    /// Creates the file and syncs it to disk. It never replaces a file or follows a link.
    pub fn create(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let mut created = Self { file: unclick_disk::create_private(path)?, path: path.to_owned(), kept: false };
        created.file.write_all(bytes)?;
        created.file.sync_all()?;
        Ok(created)
    }

    /// Like `create`, replacing a file that a killed run left. The caller holds the state's lock.
    pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        fs::remove_file(path).ok();
        Self::create(path, bytes)
    }

    /// Stops the file from being removed on drop.
    pub fn keep(&mut self) {
        self.kept = true;
    }
}

impl Drop for PrivateFile {
    fn drop(&mut self) {
        if !self.kept {
            let _ = fs::remove_file(&self.path);
        }
    }
}
