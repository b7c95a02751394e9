//! Keeps other runs out of a folder. It leaves nothing behind, however the process ends.

use std::fs::File;
use std::io;
use std::path::Path;

/// An exclusive lock on a folder, released when dropped.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Locks the folder, or returns None if another process holds the lock.
    #[cfg(unix)]
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        let file = File::open(folder)?;
        // Any other error means a network file system without such locks.
        let is_held = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        Ok((!is_held).then_some(Self { _file: file }))
    }

    /// Windows locks no folders, so this is a file that nobody else can open, and that goes when it is closed.
    #[cfg(windows)]
    pub fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const SHARING_VIOLATION: i32 = 32;
        let mut options = File::options();
        options.write(true).create(true).truncate(false).share_mode(0).custom_flags(DELETE_ON_CLOSE);
        match options.open(folder.join(".unclick-lock")) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
            opened => Ok(Some(Self { _file: opened? })),
        }
    }
}
