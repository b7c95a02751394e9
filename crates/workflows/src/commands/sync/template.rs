//! `sync` of a CloudFormation template.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use unclick_changes::Outcome;
use unclick_disk::folder_of;
use unclick_model::Format;
use unclick_scan::{Clouds, Login, Wanted};
use unclick_stack::{NewFile, SyncRequest};

use super::SyncArguments;
use super::authors::add_authors;
use crate::console;
use crate::writing::locking::{cannot_write, lock, settle};

/// The flags that name a stack and its files.
#[derive(Debug, Args)]
#[command(next_help_heading = "CloudFormation")]
pub struct TemplateArguments {
    /// The stack whose drift is written into its template
    #[arg(long, value_name = "NAME", requires = "template")]
    pub stack: Option<String>,
    /// That stack's template
    #[arg(long, value_name = "FILE", requires = "stack")]
    template: Option<PathBuf>,
    /// That stack's parameter file [default: NAME.parameters.json, or the one that is named after the stack]
    #[arg(long, value_name = "FILE", requires = "stack")]
    parameters: Option<PathBuf>,
}

pub async fn sync(clouds: &Clouds, arguments: &SyncArguments, wanted: &Wanted<'_>) -> Result<Outcome> {
    let (SyncArguments { source, .. }, TemplateArguments { stack, template, parameters }) =
        (arguments, &arguments.stack);
    let (stack, template) = stack.as_deref().zip(template.as_deref()).context("--stack needs --template")?;
    let refused = [("--record", source.record.is_some()), ("--replay", source.replay.is_some())];
    if let Some((flag, _)) = refused.into_iter().find(|(_, is_given)| *is_given) {
        bail!(console::refusal(flag, "--stack"));
    }
    let folder = folder_of(template);
    settle(folder)?;
    let (parameters, only, regions) = (parameters.as_deref(), &arguments.only, &source.regions);
    let request = SyncRequest { stack, template, parameters, only, regions, wanted, is_check: arguments.check };
    let (mut outcome, files) = unclick_stack::sync(clouds.setup(), &request).await?;
    if !outcome.changes.is_empty() {
        let home = clouds.registered.iter().find(|cloud| cloud.formats.contains(&Format::CloudFormation));
        let cloud = clouds.load(home.context("no cloud has CloudFormation")?, None)?;
        // A login that fails now costs only the authors.
        if let Ok(connection) = cloud.connect(&Login::new(source, &Wanted::all(wanted.settings))).await {
            add_authors(&*connection, &mut outcome.changes).await;
        }
    }
    // This comes last, so that a run which is stopped has written nothing.
    if !arguments.check && !files.is_empty() {
        write(folder, &files).await?;
    }
    Ok(outcome)
}

/// All or none, through links, and with the permissions that each file had.
async fn write(folder: &Path, files: &[NewFile]) -> Result<()> {
    let locked = lock(folder).await?;
    let home = folder.canonicalize().with_context(|| cannot_write(folder))?;
    let (mut transaction, mut elsewhere) = (locked.begin().with_context(|| cannot_write(folder))?, Vec::new());
    for file in files {
        let shown = file.path.display();
        ensure!(std::fs::read(&file.path).ok() == file.before, "{shown} was changed meanwhile, so nothing is written");
        let permissions = file.path.metadata().ok().filter(|_| !file.is_private).map(|old| old.permissions());
        ensure!(permissions.as_ref().is_none_or(|old| !old.readonly()), "{shown} is read-only, so nothing is written");
        let fill = |new: &mut File| {
            new.write_all(&file.content)?;
            permissions.clone().map_or(Ok(()), |old| new.set_permissions(old))
        };
        let real = file.path.canonicalize().unwrap_or_else(|_| home.join(file.path.file_name().unwrap_or_default()));
        let staged = match real.strip_prefix(&home).ok().and_then(Path::to_str) {
            Some(within) => transaction.write(&within.replace('\\', "/"), file.is_private, fill).map(drop),
            None => tempfile::NamedTempFile::new_in(folder_of(&real)).and_then(|mut new| {
                fill(new.as_file_mut())?;
                elsewhere.push((new, real));
                Ok(())
            }),
        };
        staged.with_context(|| cannot_write(&file.path))?;
    }
    // A transaction covers one folder, and one more file whose replacement decides it.
    let last = elsewhere.pop();
    ensure!(
        elsewhere.is_empty(),
        "nothing is written, since several of the files lie outside {}: give the template's own path, and no link to it",
        folder.display()
    );
    let witness = last.as_ref().map(|(_, path)| path.clone());
    let replace = || last.map_or(io::Result::Ok(()), |(new, path)| Ok(new.persist(path).map(drop)?));
    transaction.commit_with(witness.as_deref(), replace).with_context(|| cannot_write(folder))
}
