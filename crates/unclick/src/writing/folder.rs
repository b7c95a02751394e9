//! The output folder. It appears whole or not at all, and replaces nothing but our own unedited output.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use unclick_aws::file_hash;
use walkdir::{DirEntry, WalkDir};

use crate::writing::staging::{self, Stage};

const MANIFEST: &str = ".unclick-manifest.json";
const FROM_TERRAFORM_INIT: [&str; 2] = [".terraform", ".terraform.lock.hcl"];

/// What was written, by which a later run knows it. It is private, since it has the hash of the secrets file.
#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    sha256: BTreeMap<String, String>,
}

impl Manifest {
    const VERSION: u32 = 1;
}

pub struct Folder {
    out: PathBuf,
    stage: Stage,
    written: BTreeMap<String, String>,
    allowed: Allowed,
}

/// What may be in the folder besides unedited output.
#[derive(Clone, Default)]
pub struct Allowed {
    /// Name maps with edits, which the new output takes up.
    pub edited: BTreeSet<PathBuf>,
    /// How the names start of what stays as it is: a state with its backups, and a selection.
    pub kept: Vec<String>,
}

impl Allowed {
    fn stays(&self, name: &OsStr) -> bool {
        self.kept.iter().any(|start| name.to_string_lossy().starts_with(start))
    }
}

impl Folder {
    /// Fails now if the folder could not be written later, and leaves nothing behind.
    pub fn check(out: &Path, allowed: &Allowed) -> Result<()> {
        Self::prepare(out, allowed.clone()).map(drop)
    }

    pub fn prepare(out: &Path, allowed: Allowed) -> Result<Self> {
        refuse_foreign_files(out, &allowed)?;
        let stage = staging::stage_in(out).with_context(|| cannot_write(out))?;
        Ok(Self { out: out.to_owned(), stage, written: BTreeMap::new(), allowed })
    }

    pub fn write(&mut self, path: &str, content: &[u8], private: bool) -> Result<()> {
        self.add(path, |staged| staging::create(staged, private)?.write_all(content))
    }

    pub fn copy(&mut self, path: &str, source: &Path) -> Result<()> {
        self.add(path, |staged| staging::copy(source, staged))
    }

    fn add(&mut self, path: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let staged = self.stage.path().join("new").join(path);
        let made = staged
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| make(&staged))
            .and_then(|()| file_hash(&staged));
        self.written.insert(path.to_owned(), made.with_context(|| cannot_write(&self.out))?);
        Ok(())
    }

    pub fn commit(mut self) -> Result<()> {
        let manifest = Manifest { version: Manifest::VERSION, sha256: std::mem::take(&mut self.written) };
        self.write(MANIFEST, &serde_json::to_vec_pretty(&manifest)?, true)?;
        // A scan takes long enough for someone to edit a file meanwhile.
        refuse_foreign_files(&self.out, &self.allowed)?;
        self.swap().with_context(|| cannot_write(&self.out))
    }

    fn swap(&self) -> io::Result<()> {
        let (new, old) = (self.stage.path().join("new"), self.stage.path().join("old"));
        if !self.out.exists() {
            self.out.parent().map_or(Ok(()), fs::create_dir_all)?;
            return fs::rename(new, &self.out);
        }
        // The folder itself stays, since it may be a mount point, a link or the working directory.
        fs::create_dir(&old)?;
        let mut moved = Vec::new();
        let swapped = self
            .move_entries(&self.out, &old, &mut moved)
            .and_then(|()| self.move_entries(&new, &self.out, &mut moved));
        if swapped.is_err() {
            moved.iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
        }
        swapped
    }

    fn move_entries(&self, from: &Path, to: &Path, moved: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
        for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
            if Some(entry.file_name().as_os_str()) != self.stage.path().file_name()
                && !self.allowed.stays(&entry.file_name())
            {
                let destination = to.join(entry.file_name());
                fs::rename(entry.path(), &destination)?;
                moved.push((entry.path(), destination));
            }
        }
        Ok(())
    }
}

pub fn cannot_write(out: &Path) -> String {
    format!("cannot write to {}", out.display())
}

fn refuse_foreign_files(out: &Path, allowed: &Allowed) -> Result<()> {
    if !out.is_dir() {
        return Ok(());
    }
    let manifest = fs::read(out.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    let manifest = manifest.filter(|manifest| manifest.version == Manifest::VERSION);
    let code = manifest.iter().flat_map(|manifest| manifest.sha256.keys()).map(|path| out.join(path));
    let code_folders: BTreeSet<PathBuf> = code
        .filter(|path| [".tf", ".tf.json"].iter().any(|ending| path.to_string_lossy().ends_with(ending)))
        .filter_map(|path| Some(path.parent()?.to_owned()))
        .collect();
    let is_disposable = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_from_init = FROM_TERRAFORM_INIT.contains(&name.as_ref());
        if entry.depth() > 1 {
            return is_from_init && entry.path().parent().is_some_and(|folder| code_folders.contains(folder));
        }
        name.starts_with(staging::PREFIX)
            || allowed.stays(entry.file_name())
            || (manifest.is_some() && (name == MANIFEST || is_from_init))
    };
    let entries = WalkDir::new(out).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_disposable(entry)) {
        let entry = entry.with_context(|| format!("cannot read {}", out.display()))?;
        let path = entry.path().strip_prefix(out)?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let fault = match manifest.as_ref().map(|manifest| manifest.sha256.get(&path)) {
            Some(_) if entry.file_type().is_dir() => continue,
            Some(Some(hash)) if entry.file_type().is_file() && file_hash(entry.path())? == *hash => continue,
            Some(Some(_)) if allowed.edited.contains(entry.path()) => continue,
            Some(Some(_)) => "was edited",
            _ => "is not unclick's",
        };
        bail!(
            "{} is not empty, and {path} in it {fault}: choose another folder with --out, or add to a Terraform project with --append",
            out.display()
        );
    }
    Ok(())
}
