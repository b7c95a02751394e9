//! Changes the files of a folder wholly or not at all, also if the process is killed.
//!
//! New contents are made in a hidden folder that git ignores. Then a plan is saved there, and the files are renamed
//! into place. Removing the plan is what makes the change final: whoever finds one undoes what it lists.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{FolderLock, create_private, file_hash, read_bytes};

const STAGE: &str = ".unclick-partial";
const PLAN: &str = "plan.json";
const MAX_PLAN_BYTES: u64 = 256 << 20;

/// A folder that no other run changes while this lives.
pub struct LockedFolder {
    path: PathBuf,
    _lock: FolderLock,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    version: u32,
    steps: Vec<Step>,
    /// A file that is replaced last, by other means, and its hash until then. Once it differs, the change is final.
    witness: Option<(PathBuf, String)>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// Within the folder, with forward slashes.
    path: String,
    /// Of the new content. None if the file is removed.
    sha256: Option<String>,
}

/// File changes that take effect together on `commit`. Dropping it before that changes nothing.
pub struct Transaction<'a> {
    folder: &'a LockedFolder,
    steps: Vec<Step>,
}

impl LockedFolder {
    /// Locks the folder, or returns None if another run has it.
    pub fn try_open(path: &Path) -> io::Result<Option<Self>> {
        Ok(FolderLock::try_take(path)?.map(|lock| Self { path: path.to_owned(), _lock: lock }))
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a run is changing the folder, or was killed while it did.
    pub fn is_unsettled(path: &Path) -> bool {
        path.join(STAGE).exists()
    }

    /// Undoes what a killed run had begun. Returns the files that someone changed since, which are now backups.
    pub fn recover(&self) -> io::Result<Vec<PathBuf>> {
        let (stage, mut backups) = (self.path.join(STAGE), Vec::new());
        if stage.join(PLAN).exists() {
            let plan: Plan = serde_json::from_slice(&read_bytes(&stage.join(PLAN), MAX_PLAN_BYTES)?)?;
            if plan.version != 1
                || !plan.steps.iter().all(|step| {
                    !Path::new(&step.path).is_absolute() && !step.path.split(['/', '\\']).any(|part| part == "..")
                })
            {
                return Err(io::Error::other(format!("{} is damaged, or from a later unclick", stage.display())));
            }
            if plan.witness.is_none_or(|(path, before)| file_hash(&path).is_ok_and(|now| now == before)) {
                for (number, step) in plan.steps.iter().enumerate().rev() {
                    backups.extend(self.undo(number, step)?);
                }
            }
        }
        self.clear()?;
        Ok(backups)
    }

    /// It may be repeated, since each rename leaves a state that the next attempt can read.
    fn undo(&self, number: usize, step: &Step) -> io::Result<Option<PathBuf>> {
        let (path, [new, old]) = (self.path.join(&step.path), self.staged(number));
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let was_placed = step.sha256.is_some() && !is_there(&new);
        let mut backup = None;
        if was_placed && file_hash(&path).ok() == step.sha256 {
            fs::rename(&path, &new)?;
        } else if is_there(&path) && (was_placed || is_there(&old)) {
            fs::rename(&path, backup.insert(backup_path(&path)))?;
        }
        if was_placed && !is_there(&new) {
            File::create(&new)?;
        }
        if is_there(&old) {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(&old, &path)?;
        }
        self.remove_empty_folders(&path);
        Ok(backup)
    }

    /// Where a step's new content waits, and where the old one goes.
    fn staged(&self, number: usize) -> [PathBuf; 2] {
        ["new", "old"].map(|age| self.path.join(STAGE).join("files").join(format!("{number}.{age}")))
    }

    fn remove_empty_folders(&self, above: &Path) {
        let folders = above.ancestors().skip(1).take_while(|folder| *folder != self.path);
        folders.map(fs::remove_dir).take_while(Result::is_ok).for_each(drop);
    }

    /// Its `.gitignore` goes last, since the files may hold secrets.
    fn clear(&self) -> io::Result<()> {
        let stage = self.path.join(STAGE);
        let absent_is_fine = |removed: io::Result<()>| match removed {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            other => other,
        };
        if stage.exists() {
            absent_is_fine(fs::remove_file(stage.join(PLAN)))?;
            absent_is_fine(fs::remove_dir_all(stage.join("files")))?;
            fs::remove_dir_all(stage)?;
        }
        Ok(())
    }

    /// Starts a transaction. Call `recover` first.
    pub fn begin(&self) -> io::Result<Transaction<'_>> {
        let stage = self.path.join(STAGE);
        fs::create_dir(&stage)?;
        let transaction = Transaction { folder: self, steps: Vec::new() };
        fs::write(stage.join(".gitignore"), "*\n")?;
        fs::create_dir(stage.join("files"))?;
        Ok(transaction)
    }
}

/// The first of `NAME.1.backup`, `NAME.2.backup` and so on that is free.
pub fn backup_path(path: &Path) -> PathBuf {
    let mut names = (1..usize::MAX).map(|number| path.with_added_extension(format!("{number}.backup")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

impl Transaction<'_> {
    /// Makes or replaces a file, after those that were given before it. Returns the hash of its content.
    pub fn write(
        &mut self,
        path: &str,
        is_private: bool,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<String> {
        let [new, _] = self.folder.staged(self.steps.len());
        let mut file = if is_private { create_private(&new) } else { File::create_new(&new) }?;
        fill(&mut file)?;
        file.sync_data()?;
        let sha256 = file_hash(&new)?;
        self.steps.push(Step { path: path.to_owned(), sha256: Some(sha256.clone()) });
        Ok(sha256)
    }

    /// Schedules a file for removal.
    pub fn remove(&mut self, path: &str) {
        self.steps.push(Step { path: path.to_owned(), sha256: None });
    }

    /// Applies all the scheduled changes, or none.
    pub fn commit(self) -> io::Result<()> {
        self.commit_with(None, || Ok(()))
    }

    /// Commits only if `last`, which replaces the file `witness` in one step, does so.
    pub fn commit_with<E: From<io::Error>>(
        mut self,
        witness: Option<&Path>,
        last: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let folder = self.folder;
        let witness = witness.map(|path| io::Result::Ok((std::path::absolute(path)?, file_hash(path)?))).transpose()?;
        let plan = Plan { version: 1, steps: std::mem::take(&mut self.steps), witness };
        let (draft, saved) = (folder.path.join(STAGE).join("files/plan"), folder.path.join(STAGE).join(PLAN));
        let mut file = File::create_new(&draft)?;
        file.write_all(&serde_json::to_vec(&plan).map_err(io::Error::from)?)?;
        file.sync_data()?;
        fs::rename(draft, &saved)?;
        let done = plan.steps.iter().enumerate().try_for_each(|(number, step)| folder.apply(number, step));
        if let Err(error) = done.map_err(E::from).and_then(|()| last()) {
            // Whoever changed the witness, it was not this run.
            plan.steps.iter().enumerate().rev().try_for_each(|(number, step)| folder.undo(number, step).map(drop))?;
            fs::remove_file(saved)?;
            return Err(error);
        }
        Ok(fs::remove_file(saved)?)
    }

    /// Commits by creating a new folder in one step. The scheduled paths are within it.
    pub fn commit_as(self, name: &Path) -> io::Result<()> {
        let whole = self.folder.path.join(STAGE).join("files/whole");
        for (number, step) in self.steps.iter().enumerate() {
            let path = whole.join(&step.path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(&self.folder.staged(number)[0], path)?;
        }
        name.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(whole, name)
    }
}

impl LockedFolder {
    fn apply(&self, number: usize, step: &Step) -> io::Result<()> {
        let (path, [new, old]) = (self.path.join(&step.path), self.staged(number));
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => return Err(io::Error::other(format!("{} is a folder", step.path))),
            Ok(_) => fs::rename(&path, old)?,
            Err(_) => {}
        }
        if step.sha256.is_none() {
            self.remove_empty_folders(&path);
            return Ok(());
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(new, path)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        // A plan that is still there could not be undone, and the next run tries again.
        if !self.folder.path.join(STAGE).join(PLAN).exists() {
            self.folder.clear().ok();
        }
    }
}
