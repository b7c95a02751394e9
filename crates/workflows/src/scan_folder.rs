//! Where a scan keeps its journal until the output is written, and afterwards if that is incomplete.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use unclick_disk::{FolderLock, Spool};
use unclick_scan::Journal;

use crate::{Status, console};

/// After a run has ended, how long what it read is taken for the account as it is.
const LIFETIME: Duration = Duration::from_hours(1);

pub struct ScanFolder {
    pub journal: Journal,
    /// Packages may hold secrets, so they never get a name on disk before they reach the output.
    pub packages: Rc<Spool>,
    /// None for a scan that cannot be resumed.
    place: Option<(PathBuf, FolderLock)>,
    is_finished: bool,
}

impl ScanFolder {
    /// For a scan that cannot be resumed.
    pub fn temporary() -> Result<Self> {
        let packages = Spool::new_in(&std::env::temp_dir()).context("cannot make a temporary file")?.into();
        Ok(Self { journal: Journal::default(), packages, place: None, is_finished: false })
    }

    /// `scan` is all that must be the same for one run to use what another read.
    pub fn open(scan: &impl Hash, resume: bool) -> Result<Self> {
        let in_cache = || -> Result<Self> {
            let (scans, mut hasher) = (unclick_plugin::cache_dir()?.join("scans"), DefaultHasher::new());
            (env!("CARGO_PKG_VERSION"), unclick_model::Snapshot::VERSION, scan).hash(&mut hasher);
            entries(&scans).iter().for_each(|folder| remove_expired(folder));
            let path = scans.join(format!("{:016x}", hasher.finish()));
            Self::lock(path.clone(), resume).with_context(|| format!("cannot use {}", path.display()))
        };
        let folder = in_cache().or_else(|error| {
            console::warn(&format!("this run cannot be resumed: {error:#}"));
            Self::temporary()
        })?;
        match folder.journal.length() {
            0 if resume => console::say(
                "There is nothing to resume from the last hour for this output and account, so all is read.",
            ),
            0 => {}
            kept => console::say(&format!("Resuming, with {} read already.", console::counted(kept, "resource"))),
        }
        Ok(folder)
    }

    fn lock(path: PathBuf, resume: bool) -> io::Result<Self> {
        unclick_disk::create_private_folder(&path)?;
        let lock = FolderLock::try_take(&path)?.ok_or_else(|| io::Error::other("another run is using it"))?;
        let mut earlier = entries(&path);
        earlier.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
        if !resume {
            std::mem::take(&mut earlier).iter().try_for_each(fs::remove_file)?;
        }
        let journal_path = path.join(format!("{}.jsonl", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()));
        let (journal, packages) = (Journal::open(earlier, &journal_path)?, Spool::new_in(&path)?.into());
        Ok(Self { journal, packages, place: Some((path, lock)), is_finished: false })
    }

    /// After a complete output there is nothing to resume.
    pub fn finish(mut self, status: Status) {
        self.is_finished = status == Status::Complete;
    }
}

impl Drop for ScanFolder {
    fn drop(&mut self) {
        let Some((path, _)) = &self.place else { return };
        if self.is_finished || self.journal.length() == 0 {
            // What cannot be removed now expires.
            fs::remove_dir_all(path).ok();
            return;
        }
        let kept = console::counted(self.journal.length(), "resource");
        let limit = self.journal.take_failure().map(|error| format!(" No more could be kept: {error}."));
        console::say(&format!(
            "Within an hour, the same command with --resume does not read {kept} again.{}",
            limit.unwrap_or_default()
        ));
    }
}

/// In the order of their names.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn remove_expired(folder: &Path) {
    let Ok(Some(_lock)) = FolderLock::try_take(folder) else { return };
    for path in entries(folder) {
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        // One whose time lies ahead has no known age.
        if age.is_none_or(|age| age > LIFETIME) {
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.ok();
        }
    }
    fs::remove_dir(folder).ok();
}
