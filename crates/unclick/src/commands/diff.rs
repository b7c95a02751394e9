//! `unclick diff`: reads two snapshots and prints how they differ.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use unclick_model::{Format, Saved};

use crate::arguments::{ConfigFlags, TypeSettings};
use crate::cloud::{Cloud, CloudName};
use crate::snapshot_files::SnapshotFiles;
use crate::{Status, console};

#[derive(Debug, Args)]
pub struct DiffArguments {
    /// The earlier snapshot
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigFlags,
}

pub fn run(catalog: Option<&Path>, arguments: &DiffArguments, settings: &TypeSettings) -> Result<Status> {
    let read = |path: &Path| SnapshotFiles::new(path)?.read();
    let (old, new) = (read(&arguments.old)?, read(&arguments.new)?);
    let cloud = Cloud::load(CloudName::of(&old.0), catalog)?;
    let dialect = &cloud.rules_for(Format::Terraform).dialect;
    let is_shared = |format: &Format| old.0.formats.contains(format) && new.0.formats.contains(format);
    let format = [Format::Terraform, Format::CloudFormation].into_iter().find(is_shared);
    let saved = |(snapshot, secrets): (unclick_model::Snapshot, Option<unclick_model::Secrets>)| {
        let format = format.context("the snapshots are for different formats")?;
        let mut snapshot = snapshot.into_format(format).context("a snapshot lacks the section of its format")?;
        if format == Format::Terraform && CloudName::of(&snapshot) == cloud.name() {
            cloud.upgrade(&mut snapshot)?;
        }
        anyhow::Ok(Saved { snapshot, secrets: secrets.map(|secrets| secrets.into_format(format)) })
    };
    let diff = unclick_diff::diff(&saved(old)?, &saved(new)?, &settings.ignored_by_type(&cloud)?, dialect)?;
    let text =
        if arguments.json { serde_json::to_string_pretty(&diff)? + "\n" } else { console::printable(&diff.text()) };
    console::print(&text)?;
    Ok(match (diff.is_empty(), diff.is_partial()) {
        (false, _) => Status::Findings,
        (true, true) => Status::Partial,
        (true, false) => Status::Complete,
    })
}
