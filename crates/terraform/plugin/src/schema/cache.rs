//! A provider's answers about its schemas, kept on disk because a large provider takes seconds to give them.
//!
//! A file is a CRC-32 of the rest, a line that names the provider's build, and the answers as protobuf.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytes::{Buf, Bytes};
use prost::Message;

use crate::fingerprint::Fingerprint;
use crate::handshake::Protocol;
use crate::wire;

/// Raise this when [`Responses`] gains a field, which older files would lack.
const FORMAT: u32 = 2;

#[derive(Message)]
pub struct Responses {
    #[prost(message, required, tag = "1")]
    pub schemas: wire::SchemasResponse,
    #[prost(message, required, tag = "2")]
    pub identities: wire::IdentitySchemasResponse,
}

pub struct CacheFile {
    folder: PathBuf,
    /// Depends only on where the provider is, so a new build there replaces the old one's file.
    name: String,
    header: String,
}

impl CacheFile {
    pub fn of(binary: &Path, protocol: Protocol, cache_dir: &Path) -> Option<Self> {
        let Fingerprint { place, content } = Fingerprint::of(binary).ok()?;
        Some(Self {
            folder: cache_dir.join("schemas"),
            name: place,
            header: format!("{FORMAT} {protocol:?} {content}\n"),
        })
    }

    /// `None` if the file is missing, damaged or of another build.
    pub fn read(&self) -> Option<Responses> {
        let mut bytes = Bytes::from(fs::read(self.folder.join(&self.name)).ok()?);
        let checksum = bytes.try_get_u32().ok()?;
        if !bytes.starts_with(self.header.as_bytes()) || checksum != crc32(&bytes) {
            return None;
        }
        Responses::decode(bytes.slice(self.header.len()..)).ok()
    }

    pub fn write(&self, responses: &Responses) -> io::Result<()> {
        let mut bytes = self.header.clone().into_bytes();
        responses.encode(&mut bytes)?;
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&crc32(&bytes).to_be_bytes())?;
        file.write_all(&bytes)?;
        file.persist(self.folder.join(&self.name))?;
        Ok(())
    }
}

fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder with a provider in it, and that provider's cache file, already written.
    fn written() -> (tempfile::TempDir, CacheFile) {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("provider"), "first build").unwrap();
        let file = CacheFile::of(&dir.path().join("provider"), Protocol::V5, dir.path()).unwrap();
        assert!(file.read().is_none());
        let mut responses = Responses::default();
        responses.schemas.resources.insert("thing".into(), "its schema".into());
        file.write(&responses).unwrap();
        (dir, file)
    }

    #[test]
    fn gives_back_what_was_written_and_leaves_one_file() {
        let (_dir, file) = written();
        assert_eq!(file.read().unwrap().schemas.resources["thing"], "its schema");
        assert_eq!(fs::read_dir(&file.folder).unwrap().count(), 1);
    }

    #[test]
    fn any_changed_or_missing_byte_is_a_miss() {
        let (_dir, file) = written();
        let path = file.folder.join(&file.name);
        let intact = fs::read(&path).unwrap();
        for at in 0..intact.len() {
            fs::write(&path, &intact[..at]).unwrap();
            assert!(file.read().is_none(), "cut at {at}");
            let mut changed = intact.clone();
            changed[at] ^= 1;
            fs::write(&path, changed).unwrap();
            assert!(file.read().is_none(), "changed at {at}");
        }
    }

    #[test]
    fn another_build_or_protocol_is_a_miss() {
        let (dir, _) = written();
        let binary = dir.path().join("provider");
        assert!(CacheFile::of(&binary, Protocol::V6, dir.path()).unwrap().read().is_none());
        fs::write(&binary, "the second build").unwrap();
        assert!(CacheFile::of(&binary, Protocol::V5, dir.path()).unwrap().read().is_none());
    }
}
