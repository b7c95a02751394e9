//! A project on disk.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use unclick_model::Address;
use unclick_project::Project;

/// A temporary folder that holds a project.
pub struct Folder(TempDir);

impl Folder {
    /// Creates it with these files, each a name and a text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().expect("a temporary folder"));
        files.iter().for_each(|(name, text)| drop(folder.write(name, text)));
        folder
    }

    /// Where it is on disk.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file and any folders above it, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().expect("a parent")).and_then(|()| fs::write(&path, text)).expect(name);
        path
    }

    /// Reads it as a project.
    pub fn open(&self) -> Project {
        Project::open(self.path()).expect("a readable project")
    }
}

/// Reads a project made of these files.
pub fn open(files: &[(&str, &str)]) -> Project {
    Folder::new(files).open()
}

/// Parses an address.
pub fn at(address: &str) -> Address {
    address.parse().expect(address)
}

/// Joins texts with spaces.
pub fn joined<Item: AsRef<str>>(items: impl IntoIterator<Item = Item>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(" ")
}
