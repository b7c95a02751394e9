//! Recognises a file without reading it: hashing a provider of a gigabyte would take longer than starting it.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use sha2::{Digest, Sha256};

/// Both parts are safe in a file name.
pub struct Fingerprint {
    /// Stands for the file's real path.
    pub place: String,
    /// Its size and modification time.
    pub content: String,
}

impl Fingerprint {
    pub fn of(file: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(file)?;
        let metadata = fs::metadata(&path)?;
        let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Self {
            place: hex::encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..12]),
            content: format!("{}-{}", metadata.len(), modified.as_nanos()),
        })
    }
}
