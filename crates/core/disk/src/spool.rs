//! Named contents in one file that has no name itself, so that nothing of them is left when the process ends.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Temporary storage for named contents, in one anonymous file.
pub struct Spool {
    folder: PathBuf,
    file: File,
    places: RefCell<BTreeMap<String, Range<u64>>>,
}

impl Spool {
    /// Creates an empty spool on the file system of `folder`.
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        Ok(Self { folder: folder.to_owned(), file: tempfile::tempfile_in(folder)?, places: RefCell::default() })
    }

    /// Another file without a name, in which to gather what will be added.
    pub fn scratch(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.folder)
    }

    /// Stores a file's content under `name`, unless that name is stored already.
    pub fn add(&self, name: &str, mut content: &File) -> io::Result<()> {
        if !self.has(name) {
            let start = (&self.file).seek(SeekFrom::End(0))?;
            content.rewind()?;
            let length = io::copy(&mut content, &mut &self.file)?;
            self.places.borrow_mut().insert(name.to_owned(), start..start + length);
        }
        Ok(())
    }

    /// Whether something is stored under `name`.
    pub fn has(&self, name: &str) -> bool {
        self.places.borrow().contains_key(name)
    }

    /// Writes out the content stored under `name`.
    pub fn copy_to(&self, name: &str, destination: &mut impl Write) -> io::Result<()> {
        let place = self.places.borrow().get(name).cloned().ok_or(ErrorKind::NotFound)?;
        (&self.file).seek(SeekFrom::Start(place.start))?;
        io::copy(&mut (&self.file).take(place.end - place.start), destination).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_come_back_by_name_and_the_folder_shows_none() {
        let folder = tempfile::tempdir().unwrap();
        let spool = Spool::new_in(folder.path()).unwrap();
        for content in ["first", "second"] {
            let mut scratch = spool.scratch().unwrap();
            scratch.write_all(content.as_bytes()).unwrap();
            spool.add(&content[..1], &scratch).unwrap();
        }
        let mut copied = Vec::new();
        ["s", "f"].iter().for_each(|name| spool.copy_to(name, &mut copied).unwrap());
        assert_eq!(copied, b"secondfirst");
        #[cfg(unix)]
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
