//! Puts new files in a project's folder: all of them or none, and never over one that is there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;
use unclick_model::program::File;

use crate::existing::host::stems_in;
use crate::writing::folder::cannot_write;
use crate::writing::staging::{self, Stage};

pub struct Addition {
    folder: PathBuf,
    stage: Stage,
    /// Removed again unless the addition is kept.
    placed: Vec<TempPath>,
}

impl Addition {
    pub fn prepare(folder: &Path) -> Result<Self> {
        let stage = staging::stage_in(folder).with_context(|| cannot_write(folder))?;
        Ok(Self { folder: folder.to_owned(), stage, placed: Vec::new() })
    }

    /// If a name is taken, all get the same number, so that the files of one import can be told from the others.
    /// Stems are compared, since OpenTofu passes over `a.tf` if there is an `a.tofu`.
    pub fn give_free_names(&self, files: &mut [File]) {
        let stems = stems_in(&self.folder);
        let is_free = |name: &String| match name.split('.').next().unwrap_or_default() {
            "secrets" => !self.folder.join(name).exists(),
            stem => !stems.contains(stem),
        };
        let all_free = |number: &usize| files.iter().all(|file| is_free(&numbered(&file.path, *number)));
        let number = (1..usize::MAX).find(all_free).unwrap_or_default();
        files.iter_mut().for_each(|file| file.path = numbered(&file.path, number));
    }

    pub fn write(&mut self, file: &File) -> Result<()> {
        self.place(&file.path, |staged| staging::create(staged, file.private)?.write_all(file.text.as_bytes()))
    }

    pub fn copy(&mut self, path: &str, source: &Path) -> Result<()> {
        self.place(path, |staged| staging::copy(source, staged))
    }

    fn place(&mut self, path: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let (staged, destination) = (self.stage.path().join("new"), self.folder.join(path));
        let placed =
            destination.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| make(&staged)).and_then(|()| {
                TempPath::try_from_path(staged)?.persist_noclobber(&destination)?;
                TempPath::try_from_path(&destination)
            });
        self.placed.push(placed.with_context(|| format!("cannot write {}", destination.display()))?);
        Ok(())
    }

    pub fn keep(self) {
        self.placed.into_iter().for_each(|mut path| path.disable_cleanup(true));
    }
}

/// A file of secrets keeps the start of its name, by which `.gitignore` knows it.
fn numbered(name: &str, number: usize) -> String {
    match name.split_once('.') {
        Some(("secrets", rest)) if number > 1 => format!("secrets.{number}.{rest}"),
        Some((stem, rest)) if number > 1 => format!("{stem}_{number}.{rest}"),
        _ => name.to_owned(),
    }
}
