//! Gets a folder for this run alone, as the last run that finished left it.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use unclick_disk::LockedFolder;

use crate::console;

const PAUSE: Duration = Duration::from_millis(50);

pub fn cannot_write(out: &Path) -> String {
    format!("cannot write to {}", out.display())
}

/// Waits for any other run that has it.
pub async fn lock(folder: &Path) -> Result<LockedFolder> {
    for attempt in 0.. {
        match try_lock(folder)? {
            Some(locked) => return Ok(locked),
            None if attempt == 10 => console::say(&format!("Waiting for another run that uses {}", folder.display())),
            None => {}
        }
        tokio::time::sleep(PAUSE).await;
    }
    unreachable!("the attempts have no end")
}

/// For a command that only reads the folder, and must not find it half changed.
pub fn settle(folder: &Path) -> Result<()> {
    while LockedFolder::is_unsettled(folder) && try_lock(folder)?.is_none() {
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

fn try_lock(folder: &Path) -> Result<Option<LockedFolder>> {
    let Some(locked) = LockedFolder::try_open(folder).with_context(|| cannot_write(folder))? else { return Ok(None) };
    let undone = locked.recover().with_context(|| format!("cannot undo a killed run in {}", folder.display()))?;
    for backup in undone {
        console::warn(&format!("a run was killed here, and a file that was changed since is now {}", backup.display()));
    }
    Ok(Some(locked))
}

/// The folder itself, or else the nearest one above it that exists. Fails if nothing could be written there.
pub fn nearest_writable(folder: &Path) -> io::Result<&Path> {
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotADirectory, format!("{} is not a folder", existing.display())));
    }
    tempfile::tempfile_in(existing).map(|_| existing)
}
