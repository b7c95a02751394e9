//! Shows an entry with all that is derived for it.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::standalone;

/// Prints the long form of a type's entry, from the first of the folders that has one.
pub fn print(ty: &str, folders: &[&Path]) -> Result<()> {
    let expanded = standalone::expand(folders).map_err(|error| anyhow!(error))?;
    let entry = expanded.iter().flat_map(|files| files.values()).find_map(|file| file.get(ty));
    let entry = entry.with_context(|| format!("there is no entry {ty}"))?;
    Ok(stdout().write_all(serde_saphyr::to_string(entry)?.as_bytes())?)
}
