//! A private copy of a project for Terraform to plan. Only the edited files are real: all else is a link.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;
use unclick_edit::Edited;
use unclick_model::Value;

pub struct ProjectCopy {
    scratch: TempDir,
}

impl ProjectCopy {
    /// It repeats every folder above `folders`, so that any relative path in the code leads where it did.
    pub fn new<'a>(folders: impl IntoIterator<Item = &'a Path>, files: &'a [Edited]) -> io::Result<Self> {
        let copy = Self { scratch: unclick_disk::private_temporary_folder(&std::path::absolute(env::temp_dir())?)? };
        let parents = files.iter().filter_map(|file| file.path.parent());
        let real: BTreeSet<&Path> = folders.into_iter().chain(parents).flat_map(Path::ancestors).collect();
        let edited: BTreeSet<&Path> = files.iter().map(|file| file.path.as_path()).collect();
        for folder in &real {
            fs::create_dir_all(copy.place_of(folder))?;
            // One above the project may be closed to listing.
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            for path in entries.filter(|path| !real.contains(path.as_path()) && !edited.contains(path.as_path())) {
                link(&path, &copy.place_of(&path))?;
            }
        }
        for file in files {
            unclick_disk::create_private(&copy.place_of(&file.path))?.write_all(&file.mark.encode(&file.new))?;
        }
        Ok(copy)
    }

    /// Where an absolute path is in the copy.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let steps = path.components().filter(|step| matches!(step, Component::Normal(_)));
        steps.fold(self.scratch.path().join("copy"), |place, step| place.join(step))
    }

    /// Code that uses `path.cwd` or `abspath` gives paths in the copy. They become those in the project.
    pub fn restore_paths<'v>(&self, values: impl Iterator<Item = &'v mut Value>) -> io::Result<()> {
        let top = self.place_of(Path::new("")).canonicalize()?.display().to_string();
        let mut pending: Vec<&mut Value> = values.collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) if text.contains(&top) => *text = text.replace(&top, ""),
                Value::List(items) => pending.extend(items),
                Value::Map(members) => pending.extend(members.values_mut()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Writes a file that is no part of the project.
    pub fn add_file(&self, name: &str, text: &str) -> io::Result<PathBuf> {
        let path = self.scratch.path().join(name);
        unclick_disk::create_private(&path)?.write_all(text.as_bytes())?;
        Ok(path)
    }
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
}
