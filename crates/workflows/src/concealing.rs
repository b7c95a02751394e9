//! The last step before anything is stored or shown: each secret is taken out of every place that has a copy.

use anyhow::{Context, Result};
use unclick_model::{Saved, Scan, Secrets, Snapshot};
use unclick_secrets::{Choices, KnownSecrets, conceal_everywhere};

use crate::console;

/// For snapshots that were saved, since the choices may have changed, and one may know another's secrets.
pub fn conceal_saved(all: &mut [Saved], choices: &Choices) -> Result<()> {
    let accounts = all.iter_mut().map(|Saved { snapshot, secrets }| {
        let secrets = secrets.get_or_insert_with(|| Secrets::empty(&snapshot.account));
        (snapshot, secrets)
    });
    conceal(&mut accounts.collect::<Vec<_>>(), choices).map(drop)
}

pub fn conceal_scan(Scan { snapshot, secrets }: &mut Scan, choices: &Choices) -> Result<KnownSecrets> {
    tracing::info!(resources = snapshot.resources.len(), findings = snapshot.findings.len(), "scanned");
    conceal(&mut [(snapshot, secrets)], choices)
}

fn conceal(accounts: &mut [(&mut Snapshot, &mut Secrets)], choices: &Choices) -> Result<KnownSecrets> {
    let known = conceal_everywhere(accounts, choices).context("cannot use the snapshot")?;
    for entry in choices.unused() {
        console::warn(&format!("no setting here is called '{entry}', which the config file says is secret"));
    }
    Ok(known)
}
