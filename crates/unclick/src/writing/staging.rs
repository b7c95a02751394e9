//! A hidden folder on the destination's own file system, in which output is made before it appears.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

pub const PREFIX: &str = ".unclick-partial-";
const LOCK: &str = "lock";

/// Removed when it is dropped, or after a kill by the next run.
pub struct Stage {
    _lock: File,
    folder: TempDir,
}

impl Stage {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A new staging folder in `folder`, or in the nearest one above it that exists.
pub fn stage_in(folder: &Path) -> io::Result<Stage> {
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotADirectory, format!("{} is not a folder", existing.display())));
    }
    for entry in std::fs::read_dir(existing).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) {
            remove_if_abandoned(&entry.path(), Duration::ZERO);
        }
    }
    let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(existing)?;
    Ok(Stage { _lock: lock(folder.path())?, folder })
}

/// Marks a folder as in use until the file is closed or the process ends.
pub fn lock(folder: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
    match file.try_lock() {
        Err(std::fs::TryLockError::WouldBlock) => Err(io::Error::other("another run is using it")),
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}

/// Only a folder that `lock` first marked at least that long ago, and that no run holds now.
pub fn remove_if_abandoned(folder: &Path, age: Duration) {
    let Ok(file) = File::open(folder.join(LOCK)) else { return };
    let is_old = file.metadata().and_then(|own| own.modified()).is_ok_and(|at| at.elapsed().unwrap_or_default() >= age);
    if is_old && file.try_lock().is_ok() {
        drop(file);
        remove(folder).ok();
    }
}

/// A new file, which only its owner can read if it is `private`.
pub fn create(path: &Path, private: bool) -> io::Result<File> {
    if private { unclick_disk::create_private(path) } else { File::create_new(path) }
}

/// Removes a file or a folder, if there is one.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path),
        Ok(_) => std::fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Into a new file, with the usual permissions whatever the source has.
pub fn copy(source: &Path, path: &Path) -> io::Result<()> {
    io::copy(&mut File::open(source)?, &mut create(path, false)?).map(drop)
}
