//! A project on disk.

use unclick_model::Address;
use unclick_project::Project;
pub use unclick_testkit::Folder;

/// Reads a folder as a project.
pub fn read(folder: &Folder) -> Project {
    Project::open(folder.path()).expect("a readable project")
}

/// Reads a project made of these files.
pub fn open(files: &[(&str, &str)]) -> Project {
    read(&Folder::new(files))
}

/// Parses an address.
pub fn at(address: &str) -> Address {
    address.parse().expect(address)
}

/// Joins texts with spaces.
pub fn joined<Item: AsRef<str>>(items: impl IntoIterator<Item = Item>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(" ")
}
