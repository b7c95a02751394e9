//! Reads the snapshots that `generate` is given, and makes one of each account's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use unclick_aws::Catalog;
use unclick_model::{Format, Saved, Secrets, Snapshot, merge};

use crate::arguments::{Filters, TypeSettings};
use crate::console;
use crate::snapshot_files::SnapshotFiles;

/// All that an account's code is written from, in one format.
pub struct AccountData {
    pub snapshot: Snapshot,
    pub secrets: Option<Secrets>,
    /// The folders that may hold its downloads. A download is named by its hash, so any copy will do.
    pub downloads: Vec<PathBuf>,
}

impl AccountData {
    pub fn format(&self) -> Format {
        self.snapshot.formats[0]
    }
}

/// In the order of the accounts' ids. Without a format, in the first that the first snapshot has.
pub fn load(paths: &[PathBuf], mut format: Option<Format>) -> Result<Vec<AccountData>> {
    let mut by_account: BTreeMap<String, Vec<(&PathBuf, PathBuf, Saved)>> = BTreeMap::new();
    for path in paths {
        let files = SnapshotFiles::new(path)?;
        let (snapshot, secrets) = files.read()?;
        let format = *format.get_or_insert(snapshot.formats.first().copied().unwrap_or(Format::Terraform));
        let lacking = || format!("{} was not scanned for {format}: scan again, without --format", path.display());
        let snapshot = snapshot.into_format(format).with_context(lacking)?;
        let secrets = secrets.map(|secrets| secrets.into_format(format));
        let same_account = by_account.entry(snapshot.account.clone()).or_default();
        same_account.push((path, files.downloads, Saved { snapshot, secrets }));
    }
    let has_several = by_account.len() > 1;
    let mut accounts = Vec::new();
    for (account, files) in by_account {
        let names = files.iter().map(|(path, ..)| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let can_name_folder = !account.is_empty() && account.chars().all(|c| c.is_ascii_alphanumeric());
        ensure!(can_name_folder || !has_several, "cannot use the snapshot {names}: {account:?} is not an account's id");
        console::say(&format!("Account {account}, from {names}"));
        let (downloads, mut saved): (Vec<_>, Vec<_>) =
            files.into_iter().map(|(_, folder, saved)| (folder, saved)).unzip();
        let merged = merge(saved.remove(0), saved).with_context(|| format!("cannot merge {names}"))?;
        accounts.push(AccountData { snapshot: merged.snapshot, secrets: merged.secrets, downloads });
    }
    Ok(accounts)
}

/// Cut down to what the flags select. The catalogue learns the types that were scanned without an entry.
pub fn selected(
    catalog: &mut Catalog,
    accounts: Vec<AccountData>,
    filters: &Filters,
    types: &TypeSettings,
) -> Result<Vec<AccountData>> {
    catalog.add_long_tail(accounts.iter().flat_map(|account| account.snapshot.long_tail.clone()))?;
    let (selection, rules) = (&filters.selection(catalog, types)?, catalog.rules_for(accounts[0].format()));
    let (mut snapshots, rest): (Vec<_>, Vec<_>) =
        accounts.into_iter().map(|own| (own.snapshot, (own.secrets, own.downloads))).unzip();
    unclick_graph::introduce(&mut snapshots, rules).context("cannot use the snapshots")?;
    unclick_graph::select(&mut snapshots, selection, rules)?;
    let accounts = snapshots.into_iter().zip(rest);
    Ok(accounts.map(|(snapshot, (secrets, downloads))| AccountData { snapshot, secrets, downloads }).collect())
}
