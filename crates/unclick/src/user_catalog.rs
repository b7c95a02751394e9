//! The catalogue, with the entries in the folder that `--catalog` names.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use unclick_aws::{Catalog, ServiceFile};

use crate::WrongUsage;
use unclick_disk::read_text;

/// The largest built-in file has about 30 KB.
const MAX_BYTES: u64 = 1 << 20;
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// A faulty entry is refused before any call is made.
pub fn load(folder: Option<&Path>) -> Result<Catalog> {
    let catalog = load_unchecked(folder)?;
    let faults: String = catalog.user_entry_faults().iter().flat_map(|fault| ["\n  ", fault]).collect();
    ensure!(faults.is_empty(), WrongUsage(format!("--catalog has faulty entries:{faults}")));
    Ok(catalog)
}

pub fn load_unchecked(folder: Option<&Path>) -> Result<Catalog> {
    let Some(folder) = folder else { return Ok(Catalog::embedded()?) };
    let extend = || -> Result<Catalog> {
        let files = read_files(folder)?;
        Ok(Catalog::extended(&files.iter().map(|(name, text)| ServiceFile { name, text }).collect::<Vec<_>>())?)
    };
    extend().with_context(|| WrongUsage(format!("cannot use --catalog {}", folder.display())))
}

/// Each file's name without its extension, and its text.
fn read_files(folder: &Path) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default().to_lowercase();
        // Editors and macOS leave hidden files with the same extension.
        if EXTENSIONS.contains(&extension.as_str()) && !name.starts_with('.') {
            let text = read_text(&path, MAX_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
            files.push((name.into_owned(), text));
        }
    }
    ensure!(!files.is_empty(), "it holds no .yaml file");
    files.sort();
    Ok(files)
}
