//! `unclick diff`: reads two snapshots and prints how they differ.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use unclick_model::{Format, Saved};
use unclick_scan::{Clouds, TypeSettings, Wanted};

use crate::concealing::conceal_saved;
use crate::snapshot_files::SnapshotFiles;
use crate::{Status, accounts, console};

/// The flags of `diff`.
#[derive(Debug, Args)]
pub struct DiffArguments {
    /// The earlier snapshot
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Prints the differences.
pub fn run(clouds: &Clouds, arguments: &DiffArguments, settings: &TypeSettings) -> Result<Status> {
    let read = |path: &Path| SnapshotFiles::new(path)?.read();
    let (old, new) = (read(&arguments.old)?, read(&arguments.new)?);
    let registration = clouds.of(&old.snapshot)?;
    ensure!(clouds.of(&new.snapshot)?.name == registration.name, "the snapshots are of different clouds");
    let mut cloud = clouds.load(registration, None)?;
    let is_shared = |format: &Format| old.snapshot.formats.contains(format) && new.snapshot.formats.contains(format);
    let format = [Format::Terraform, Format::CloudFormation].into_iter().find(is_shared);
    let saved = |Saved { snapshot, secrets }| {
        let format = format.context("the snapshots are for different formats")?;
        let snapshot = snapshot.into_format(format).context("a snapshot lacks the section of its format")?;
        let mut saved = Saved { snapshot, secrets: secrets.map(|secrets| secrets.into_format(format)) };
        accounts::upgrade(&*cloud, &mut saved)?;
        anyhow::Ok(saved)
    };
    let mut both = [saved(old)?, saved(new)?];
    conceal_saved(&mut both, &settings.secrets)?;
    // What the config file excludes is no part of either snapshot, however each was scanned.
    for Saved { snapshot, .. } in &mut both {
        let was_narrowed = snapshot.narrowed;
        cloud.select(std::slice::from_mut(snapshot), &Wanted::all(settings))?;
        snapshot.narrowed = was_narrowed;
    }
    let ignored = settings.by_type(&*cloud, &settings.ignored)?;
    let diff = unclick_diff::diff(&both[0], &both[1], &ignored, &cloud.rules(Format::Terraform).dialect)?;
    let text =
        if arguments.json { serde_json::to_string_pretty(&diff)? + "\n" } else { console::printable(&diff.text()) };
    console::print(&text)?;
    Ok(match (diff.is_empty(), diff.is_partial()) {
        (false, _) => Status::Findings,
        (true, true) => Status::Partial,
        (true, false) => Status::Complete,
    })
}
