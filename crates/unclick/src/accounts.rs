//! Reads the snapshots that `generate` is given, and makes one of each account's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unclick_model::{Format, Saved, Secrets, Snapshot, merge};
use unclick_secrets::Choices;

use crate::arguments::{Filters, TypeSettings};
use crate::cloud::{Cloud, CloudName};
use crate::concealing::conceal_saved;
use crate::packages::Packages;
use crate::snapshot_files::SnapshotFiles;
use crate::{WrongUsage, console};

/// All that an account's code is written from, in one format.
pub struct AccountData {
    pub snapshot: Snapshot,
    pub secrets: Option<Secrets>,
    pub packages: Packages,
}

impl AccountData {
    pub fn format(&self) -> Format {
        self.snapshot.formats[0]
    }
}

/// In the order of the accounts' ids. Without a format, in the first that the first snapshot has. `catalog` is the flag's.
pub fn load(
    paths: &[PathBuf],
    mut format: Option<Format>,
    catalog: Option<&Path>,
    choices: &Choices,
) -> Result<(Cloud, Vec<AccountData>)> {
    let mut name = None;
    let mut by_account: BTreeMap<String, Vec<(&PathBuf, PathBuf, Saved)>> = BTreeMap::new();
    for path in paths {
        let files = SnapshotFiles::new(path)?;
        let (snapshot, secrets) = files.read()?;
        let cloud_name = CloudName::of(&snapshot);
        ensure!(
            *name.get_or_insert(cloud_name) == cloud_name,
            WrongUsage("the snapshots are of different clouds: give each cloud's apart".into())
        );
        cloud_name.refuse(&[(
            "--format cloudformation",
            cloud_name != CloudName::Aws && format == Some(Format::CloudFormation),
        )])?;
        let format = *format.get_or_insert(snapshot.formats.first().copied().unwrap_or(Format::Terraform));
        let lacking = || format!("{} was not scanned for {format}: scan again, without --format", path.display());
        let snapshot = snapshot.into_format(format).with_context(lacking)?;
        let secrets = secrets.map(|secrets| secrets.into_format(format));
        let same_account = by_account.entry(snapshot.account.clone()).or_default();
        same_account.push((path, files.downloads, Saved { snapshot, secrets }));
    }
    let cloud = Cloud::load(name.unwrap_or_default(), catalog)?;
    let wording = &cloud.rules_for(Format::Terraform).dialect.wording;
    let has_several = by_account.len() > 1;
    let mut accounts = Vec::new();
    for (account, files) in by_account {
        let names = files.iter().map(|(path, ..)| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let can_name_folder =
            !account.is_empty() && account.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        ensure!(can_name_folder || !has_several, "cannot use the snapshot {names}: {account:?} cannot name a folder");
        console::say(&format!("{} {account}, from {names}", wording.title()));
        let (downloads, mut saved): (Vec<_>, Vec<_>) =
            files.into_iter().map(|(_, folder, saved)| (folder, saved)).unzip();
        saved.iter_mut().try_for_each(|saved| cloud.upgrade(saved))?;
        let merged = merge(saved.remove(0), saved).with_context(|| format!("cannot merge {names}"))?;
        accounts.push(AccountData {
            snapshot: merged.snapshot,
            secrets: merged.secrets,
            packages: Packages::Saved(downloads),
        });
    }
    conceal_saved(accounts.iter_mut().map(|account| (&mut account.snapshot, &mut account.secrets)), choices)?;
    Ok((cloud, accounts))
}

/// Cut down to what the flags select. The catalogue learns the types that were scanned without an entry.
pub fn selected(
    cloud: &mut Cloud,
    mut accounts: Vec<AccountData>,
    filters: &Filters,
    types: &TypeSettings,
) -> Result<Vec<AccountData>> {
    let catalog = match cloud {
        Cloud::Aws(catalog) => &mut **catalog,
        Cloud::Kubernetes(catalog) => {
            let selection = filters.of_cluster(types)?;
            accounts.iter_mut().try_for_each(|account| selection.narrow(&mut account.snapshot, catalog))?;
            return Ok(accounts);
        }
    };
    catalog.add_long_tail(accounts.iter().flat_map(|account| account.snapshot.long_tail.clone()))?;
    let (selection, rules) = (&filters.selection(catalog, types)?, catalog.rules_for(accounts[0].format()));
    let (mut snapshots, rest): (Vec<_>, Vec<_>) =
        accounts.into_iter().map(|account| (account.snapshot, (account.secrets, account.packages))).unzip();
    unclick_graph::record_neighbours(&mut snapshots, rules).context("cannot use the snapshots")?;
    unclick_graph::select(&mut snapshots, selection, rules)?;
    let accounts = snapshots.into_iter().zip(rest);
    Ok(accounts.map(|(snapshot, (secrets, packages))| AccountData { snapshot, secrets, packages }).collect())
}
