//! A state in a local file, which is replaced only if nobody else is using it or has changed it.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use tempfile::NamedTempFile;

use crate::{Error, MAX_BYTES, State, lock, private_file};

/// The bytes that a file had when it was read. It holds no lock between calls.
#[derive(Debug)]
pub struct StateFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl StateFile {
    /// Reads the file, and fails if it is locked.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let target = unlocked_target(path)?;
        let file = File::open(target).map_err(Error::io("read", path))?;
        lock::check_free(&file, path)?;
        Ok(Self { path: path.to_owned(), bytes: contents(&file, path)? })
    }

    /// The path that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Parses the bytes that were read.
    pub fn state(&self) -> Result<State, Error> {
        State::parse(&self.bytes)
    }

    /// Fails if the file is locked now, or no longer what was read.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        if Self::read(&self.path).map_err(gone_is_changed)?.bytes == self.bytes { Ok(()) } else { Err(Error::Changed) }
    }

    /// Replaces the file in one step, under Terraform's lock, and returns the path of its backup.
    pub fn overwrite(&self, state: &State) -> Result<PathBuf, Error> {
        // What is not a usable state is never replaced.
        self.state()?;
        let target = unlocked_target(&self.path).map_err(gone_is_changed)?;
        let old = OpenOptions::new().read(true).write(true).open(&target).map_err(Error::io("write", &target))?;
        lock::take(&old, &self.path)?;
        let note = lock::write_lock_info(&self.path)?;
        if contents(&old, &self.path)? != self.bytes || !is_still_at(&old, &target) {
            return Err(Error::Changed);
        }

        let (backup_path, mut backup) = back_up(&target, &self.bytes)?;
        let temporary = target.with_added_extension("unclick.tmp");
        let mut new =
            private_file::replace(&temporary, state.to_json().as_bytes()).map_err(Error::io("write", &temporary))?;
        // A lock belongs to a file, not to its name, so the new one needs its own until the note is gone.
        lock::take(new.as_file(), &temporary)?;
        sync_folder(&target);
        fs::rename(&temporary, &target).map_err(Error::io("replace", &target))?;
        new.disable_cleanup(true);
        backup.disable_cleanup(true);
        sync_folder(&target);
        drop(note);
        Ok(backup_path)
    }
}

/// The file that `path` names or links to. Terraform leaves its note beside the name that it was given.
fn unlocked_target(path: &Path) -> Result<PathBuf, Error> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
        return Err(Error::io("read", path)(io::Error::other("it is not a regular file")));
    }
    let target = if path.is_symlink() { fs::canonicalize(path).map_err(Error::io("read", path))? } else { path.into() };
    lock::check_lock_info(path)?;
    lock::check_lock_info(&target)?;
    Ok(target)
}

fn gone_is_changed(error: Error) -> Error {
    match error {
        Error::Io { cause, .. } if cause.kind() == ErrorKind::NotFound => Error::Changed,
        other => other,
    }
}

fn contents(file: &File, path: &Path) -> Result<Vec<u8>, Error> {
    if file.metadata().map_err(Error::io("read", path))?.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    Ok(bytes)
}

/// Whether no other file took its name between opening and locking. To open it again would end the lock.
fn is_still_at(file: &File, path: &Path) -> bool {
    let stamp = |metadata: Metadata| (metadata.len(), metadata.modified().ok());
    file.metadata().is_ok_and(|open| fs::metadata(path).is_ok_and(|named| stamp(open) == stamp(named)))
}

/// Named as `terraform state` names its backups, with the next free second if this one has a backup already.
fn back_up(target: &Path, bytes: &[u8]) -> Result<(PathBuf, NamedTempFile), Error> {
    let mut time = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    loop {
        let path = target.with_added_extension(format!("{time}.backup"));
        match private_file::create(&path, bytes) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => time += 1,
            created => return created.map_err(Error::io("write", &path)).map(|file| (path, file)),
        }
    }
}

/// Makes the folder's entries durable where that can be asked for. Windows and some file systems refuse.
fn sync_folder(file: &Path) {
    let _ = File::open(file.with_file_name(".")).and_then(|folder| folder.sync_all());
}
