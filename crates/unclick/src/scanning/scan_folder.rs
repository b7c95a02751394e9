//! Where a scan keeps its journal and downloads until the output is written, and afterwards if that is incomplete.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use unclick_aws::Journal;

use crate::writing::staging;
use crate::{Status, console};

const JOURNAL: &str = "journal.jsonl";
/// What is older says too little about the account.
const LIFETIME: Duration = Duration::from_hours(7 * 24);

pub struct ScanFolder {
    path: PathBuf,
    pub journal: Journal,
    /// None if the folder is a temporary one.
    lock: Option<File>,
    _temporary: Option<TempDir>,
    is_finished: bool,
}

impl ScanFolder {
    /// For a scan that cannot be resumed.
    pub fn temporary() -> Result<Self> {
        let temporary =
            unclick_disk::private_temporary_folder(&std::env::temp_dir()).context("cannot make a temporary folder")?;
        let (path, journal) = (temporary.path().to_owned(), Journal::default());
        let folder = Self { path, journal, lock: None, _temporary: Some(temporary), is_finished: false };
        fs::create_dir(folder.downloads())?;
        Ok(folder)
    }

    /// `scan` is all that must be the same for one run to use what another read.
    pub fn open(scan: &impl Hash, resume: bool) -> Result<Self> {
        let in_cache = || -> Result<Self> {
            let (scans, mut hasher) = (unclick_plugin::cache_dir()?.join("scans"), DefaultHasher::new());
            (env!("CARGO_PKG_VERSION"), unclick_model::Snapshot::VERSION, scan).hash(&mut hasher);
            remove_expired(&scans);
            let path = scans.join(format!("{:016x}", hasher.finish()));
            Self::lock(path.clone(), resume).with_context(|| format!("cannot use {}", path.display()))
        };
        let folder = in_cache().or_else(|error| {
            console::warn(&format!("this run cannot be resumed: {error:#}"));
            Self::temporary()
        })?;
        match folder.journal.length() {
            0 if resume => console::say("There is nothing to resume for this output and account, so all is read."),
            0 => {}
            kept => console::say(&format!("Resuming, with {} read already.", console::counted(kept, "resource"))),
        }
        Ok(folder)
    }

    fn lock(path: PathBuf, resume: bool) -> io::Result<Self> {
        unclick_disk::create_private_folder(&path)?;
        let lock = staging::lock(&path)?;
        if !resume {
            [JOURNAL, "files"].iter().try_for_each(|name| staging::remove(&path.join(name)))?;
        }
        let journal = Journal::open(File::options().read(true).append(true).create(true).open(path.join(JOURNAL))?)?;
        let folder = Self { path, journal, lock: Some(lock), _temporary: None, is_finished: false };
        fs::create_dir_all(folder.downloads())?;
        Ok(folder)
    }

    pub fn downloads(&self) -> PathBuf {
        self.path.join("files")
    }

    /// After a complete output there is nothing to resume.
    pub fn finish(mut self, status: Status) {
        self.is_finished = status == Status::Complete;
    }
}

impl Drop for ScanFolder {
    fn drop(&mut self) {
        if self.lock.take().is_none() {
            return;
        }
        if self.is_finished || self.journal.length() == 0 {
            // What cannot be removed now expires.
            staging::remove(&self.path).ok();
            return;
        }
        let kept = console::counted(self.journal.length(), "resource");
        let limit = self.journal.take_failure().map(|error| format!(" No more could be kept: {error}."));
        console::say(&format!(
            "The same command with --resume does not read {kept} again.{}",
            limit.unwrap_or_default()
        ));
    }
}

fn remove_expired(scans: &Path) {
    for folder in fs::read_dir(scans).into_iter().flatten().flatten().map(|entry| entry.path()) {
        staging::remove_if_abandoned(&folder, LIFETIME);
    }
}
