//! Where the packages of an account's functions are found. Each is named by its SHA-256 and an extension.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use unclick_disk::{Spool, file_hash};

#[derive(Clone)]
pub enum Packages {
    Scanned(Rc<Spool>),
    /// The folders beside its snapshots. Any copy will do.
    Saved(Vec<PathBuf>),
}

pub struct Package {
    name: String,
    source: Source,
}

enum Source {
    Spool(Rc<Spool>),
    File(PathBuf),
}

impl Packages {
    /// The error says why it cannot be used, as the end of a sentence about it.
    pub fn find(&self, name: &str) -> Result<Package, String> {
        let mut fault = "is not at hand".to_owned();
        let package = |source| Package { name: name.to_owned(), source };
        match self {
            Self::Scanned(spool) if spool.has(name) => return Ok(package(Source::Spool(spool.clone()))),
            Self::Scanned(_) => {}
            Self::Saved(folders) => {
                for path in folders.iter().map(|folder| folder.join(name)).filter(|path| path.is_file()) {
                    let found = package(Source::File(path.clone()));
                    match file_hash(&path) {
                        Ok(hash) if hash == found.sha256() => return Ok(found),
                        Ok(_) => fault = format!("is not written, since {} is cut off or damaged", path.display()),
                        Err(error) => {
                            fault = format!("is not written, since {} cannot be read ({error})", path.display())
                        }
                    }
                }
            }
        }
        Err(fault)
    }
}

impl Package {
    pub fn sha256(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub fn copy_to(&self, destination: &mut impl Write) -> io::Result<()> {
        match &self.source {
            Source::Spool(spool) => spool.copy_to(&self.name, destination),
            Source::File(path) => io::copy(&mut File::open(path)?, destination).map(drop),
        }
    }
}
