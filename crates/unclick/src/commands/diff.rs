//! `unclick diff`: reads two snapshots and prints how they differ.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use unclick_model::selection::Selection;
use unclick_model::{Format, Saved, Snapshot};

use crate::arguments::{ConfigFlags, TypeSettings};
use crate::cloud::{Cloud, CloudName};
use crate::concealing::conceal_saved;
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
        let snapshot = snapshot.into_format(format).context("a snapshot lacks the section of its format")?;
        let mut saved = Saved { snapshot, secrets: secrets.map(|secrets| secrets.into_format(format)) };
        if CloudName::of(&saved.snapshot) == cloud.name() || format == Format::CloudFormation {
            cloud.upgrade(&mut saved)?;
        }
        anyhow::Ok(saved)
    };
    let mut both = [saved(old)?, saved(new)?];
    conceal_saved(both.iter_mut().map(|saved| (&mut saved.snapshot, &mut saved.secrets)), &settings.secrets)?;
    both.iter_mut().try_for_each(|saved| leave_out_excluded(&mut saved.snapshot, &cloud, settings))?;
    let diff = unclick_diff::diff(&both[0], &both[1], &settings.ignored_by_type(&cloud)?, dialect)?;
    let text =
        if arguments.json { serde_json::to_string_pretty(&diff)? + "\n" } else { console::printable(&diff.text()) };
    console::print(&text)?;
    Ok(match (diff.is_empty(), diff.is_partial()) {
        (false, _) => Status::Findings,
        (true, true) => Status::Partial,
        (true, false) => Status::Complete,
    })
}

/// What the config file excludes is no part of either snapshot, however each was scanned.
fn leave_out_excluded(snapshot: &mut Snapshot, cloud: &Cloud, settings: &TypeSettings) -> Result<()> {
    let was_narrowed = snapshot.narrowed;
    match cloud {
        Cloud::Aws(catalog) => {
            let (excluded, excluded_names) =
                (settings.excluded(&**catalog, &[])?, settings.excluded_names(&**catalog)?);
            let selection =
                Selection { excluded: excluded.into_iter().collect(), excluded_names, ..Selection::default() };
            let rules = catalog.rules_for(snapshot.formats[0]);
            unclick_graph::select(std::slice::from_mut(snapshot), &selection, rules)?;
        }
        Cloud::Kubernetes(catalog) => {
            settings.restrict(unclick_kubernetes::Selection::default()).narrow(snapshot, catalog)?
        }
    }
    snapshot.narrowed = was_narrowed;
    Ok(())
}
