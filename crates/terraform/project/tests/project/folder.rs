//! A project on disk.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use unclick_model::Address;
use unclick_project::Project;

pub struct Folder(TempDir);

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().expect("a temporary folder"));
        files.iter().for_each(|(name, text)| drop(folder.write(name, text)));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().expect("a parent")).and_then(|()| fs::write(&path, text)).expect(name);
        path
    }

    pub fn open(&self) -> Project {
        Project::open(self.path()).expect("a readable project")
    }
}

pub fn open(files: &[(&str, &str)]) -> Project {
    Folder::new(files).open()
}

pub fn at(address: &str) -> Address {
    address.parse().expect(address)
}

pub fn joined<Item: AsRef<str>>(items: impl IntoIterator<Item = Item>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(" ")
}
