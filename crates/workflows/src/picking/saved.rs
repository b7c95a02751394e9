//! The selection file: what was picked, by which a later run does without the picker.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use unclick_model::selection::Picks;
use unclick_model::{Key, check_version, is_identifier};

const VERSION: u32 = 1;
/// Over a million resources.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SelectionFile {
    version: u32,
    account: String,
    #[serde(default)]
    systems: BTreeSet<String>,
    #[serde(default)]
    resources: BTreeSet<Key>,
    #[serde(default)]
    left_out: BTreeSet<Key>,
    #[serde(default)]
    labels: Vec<Labelled>,
}

#[derive(Serialize, Deserialize)]
struct Labelled {
    #[serde(flatten)]
    key: Key,
    label: String,
}

/// The account that it is for, and the picks.
pub fn read(path: &Path) -> Result<(String, Picks)> {
    let text = unclick_disk::read_text(path, MAX_BYTES)?;
    check_version(&text, VERSION)?;
    let SelectionFile { account, systems, resources, left_out, labels, .. } = serde_json::from_str(&text)?;
    let mut picks = Picks { systems, resources, left_out, ..Picks::default() };
    for Labelled { key, label } in labels {
        ensure!(
            is_identifier(&label),
            "{label:?} is not a label, which has letters, digits, _ and -, and starts with a letter or _"
        );
        ensure!(picks.labels.insert(key.clone(), label).is_none(), "it has two labels for {key}");
    }
    Ok((account, picks))
}

/// Whole or not at all.
pub fn write(path: &Path, account: &str, picks: &Picks) -> Result<()> {
    let Picks { systems, resources, left_out, labels } = picks.clone();
    let labels = labels.into_iter().map(|(key, label)| Labelled { key, label }).collect();
    let content = SelectionFile { version: VERSION, account: account.to_owned(), systems, resources, left_out, labels };
    let folder = unclick_disk::folder_of(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |staged| std::fs::File::create_new(staged))?;
    writeln!(file, "{}", serde_json::to_string_pretty(&content)?)?;
    Ok(file.persist(path).map(drop)?)
}
