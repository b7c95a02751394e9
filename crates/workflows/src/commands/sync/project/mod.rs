//! `sync` of a Terraform or OpenTofu project, or of a folder of them.

mod changes;
mod copy;
mod drift;
mod echoes;
pub(super) mod facts;
mod files;
mod first_plan;
mod planning;
mod proof;
mod root;
mod round;
mod secrets;
mod selection;
mod stand_ins;
pub(crate) mod surroundings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, ensure};
use unclick_changes::{Change, EditedFile, Outcome};
use unclick_edit::Edited;
use unclick_project::Project;
use unclick_scan::{Clouds, Wanted};

use self::files::Paths;
use self::root::{RootSync, Synced};
use super::SyncArguments;
use crate::commands::verify::root_modules;
use crate::console;
use crate::existing::managed::ManagedObjects;
use crate::writing::locking;

const GENERATED: &str = "generated";

pub async fn sync(clouds: &Clouds, arguments: &SyncArguments, wanted: &Wanted<'_>) -> Result<Outcome> {
    // The plan would still go to the real cloud.
    ensure!(arguments.source.replay.is_none(), console::refusal("--replay", "sync"));
    let top = match &arguments.folder {
        Some(folder) => folder.clone(),
        None if Path::new(GENERATED).is_dir() && !Project::open(Path::new("."))?.has_code() => GENERATED.into(),
        None => PathBuf::from("."),
    };
    let cannot_sync = |folder: &Path| format!("cannot sync {}", folder.display());
    let paths = Paths::new(&top).with_context(|| cannot_sync(&top))?;
    // A killed run may have been changing modules outside the folder.
    paths.top.ancestors().try_for_each(locking::settle)?;
    let projects = root_modules(&top).with_context(|| cannot_sync(&top))?;
    let read = |project: &Project| ManagedObjects::of_project(project).with_context(|| cannot_sync(project.folder()));
    let states = projects.iter().map(read).collect::<Result<Vec<_>>>()?;
    ensure!(
        states.iter().any(|state| state.current_count > 0),
        "{}: its state has no resources, so there is nothing to compare the cloud with. Apply it first, or select its workspace",
        cannot_sync(&top)
    );

    let (mut outcome, mut last, mut packages) = (Outcome::default(), None::<Synced>, Vec::new());
    let mut edited: BTreeMap<PathBuf, Edited> = BTreeMap::new();
    for (at, (project, own)) in projects.iter().zip(&states).enumerate() {
        if own.current_count == 0 {
            console::warn(&format!("{} is passed over, since its state has no resources", project.folder().display()));
            continue;
        }
        let mut known = own.clone();
        let others = states.iter().enumerate().filter(|(other, _)| *other != at);
        known.objects.extend(others.flat_map(|(_, state)| state.objects.iter().cloned()));
        // What an earlier root module has just taken in is managed too.
        known.objects.extend(outcome.changes.iter().filter_map(changes::as_managed));
        let root = RootSync { clouds, arguments, wanted, project, own, known: &known, paths: &paths };
        let mut synced =
            root.run(last.as_ref().map(|last| &last.editor)).await.with_context(|| cannot_sync(project.folder()))?;
        let folder = (projects.len() > 1).then(|| project.folder().display().to_string());
        outcome.changes.extend(synced.changes.drain(..).map(|change| Change { folder: folder.clone(), ..change }));
        outcome.problems.append(&mut synced.problems);
        packages.append(&mut synced.packages);
        // Only the root module that reads a file knows whether that holds secrets.
        for mut file in synced.editor.edited() {
            if let Some(earlier) = edited.get(&file.path) {
                file.is_private |= earlier.is_private;
                file.holds_secrets |= earlier.holds_secrets;
            }
            edited.insert(file.path.clone(), file);
        }
        last = Some(synced);
    }
    outcome.problems.extend(unmatched(&arguments.only, &projects, &states, &outcome));
    let Some(Synced { editor, planning, .. }) = last else { return Ok(outcome) };
    let mut edited: Vec<Edited> = edited.into_values().collect();
    edited.iter_mut().for_each(|file| planning.tidy(file));
    files::keep_out_of_git(&mut edited, &packages)?;
    let secrets: Vec<String> = editor.secrets().cloned().collect();
    outcome.files = edited.iter().map(|file| paths.shown(file, &secrets)).collect();
    outcome
        .files
        .extend(packages.iter().map(|new| EditedFile { path: paths.spelt(&new.root.join(&new.path)), texts: None }));
    if !arguments.check {
        files::replace(&paths.top, &edited, &packages).await?;
    }
    Ok(outcome)
}

/// A mistyped `--only` must not pass for a project without changes.
fn unmatched(only: &[String], projects: &[Project], states: &[ManagedObjects], outcome: &Outcome) -> Vec<String> {
    let managed = projects.iter().zip(states).flat_map(|(project, state)| {
        state.objects[..state.current_count].iter().map(|object| project.current_address(&object.address))
    });
    let known: Vec<_> =
        managed.chain(outcome.changes.iter().filter_map(|change| change.address.parse().ok())).collect();
    let is_matched = |glob: &&String| known.iter().any(|address| selection::is_named(slice::from_ref(*glob), address));
    only.iter().filter(|glob| !is_matched(glob)).map(|glob| format!("--only {glob} names no resource.")).collect()
}
