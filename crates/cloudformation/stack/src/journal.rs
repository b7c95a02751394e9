//! What a command must remember in order to carry on after an interruption.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use unclick_disk::{folder_of, gitignore};

use crate::folder::read_json;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Journal<T> {
    version: u32,
    stack_id: String,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

/// None if there is none.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, stack_id: &str) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let Journal::<Anything> { version, stack_id: recorded_id, .. } = read_json(path)?;
    ensure!(
        version <= VERSION,
        "{} has format version {version}, and this unclick reads up to version {VERSION}: upgrade unclick",
        path.display()
    );
    ensure!(recorded_id == stack_id, "{} is the journal of another stack, {recorded_id}", path.display());
    Ok(Some(read_json::<Journal<T>>(path)?.content))
}

pub(crate) fn write(path: &Path, stack_id: &str, content: &impl Serialize) -> Result<()> {
    // It holds a stack's template, and perhaps a secret in that.
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let ignored = std::fs::create_dir_all(folder_of(path)).and_then(|()| gitignore::cover(folder_of(path), &[name]));
    ignored.with_context(|| format!("cannot keep {} out of git", path.display()))?;
    save(
        path,
        &(serde_json::to_string_pretty(&Journal { version: VERSION, stack_id: stack_id.to_owned(), content })? + "\n"),
    )
}

/// Whole or not at all, and for its owner alone: a template that a person wrote may hold a secret.
pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, unclick_disk::create_private)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
