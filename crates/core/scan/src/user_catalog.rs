//! Reads the folder that `--catalog` names.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use unclick_disk::read_text;

/// The largest built-in file has about 30 KB.
const MAX_BYTES: u64 = 1 << 20;
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Each file's name without its extension, and its text.
pub fn read_files(folder: &Path) -> Result<Vec<(String, String)>> {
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
