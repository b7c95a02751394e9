//! `sync` of a Terraform or OpenTofu project.

use anyhow::{Result, bail};
use unclick_changes::Outcome;
use unclick_scan::{Clouds, Wanted};

use super::SyncArguments;

pub async fn sync(_: &Clouds, _: &SyncArguments, _: &Wanted<'_>) -> Result<Outcome> {
    bail!("not built yet")
}
