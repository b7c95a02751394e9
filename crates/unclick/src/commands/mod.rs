//! What each command does, in the order that fails soonest.

pub mod check;
pub mod diff;
pub mod doctor;
pub mod graph;
mod manual;
pub mod policy;
pub mod stack;
pub mod terraforming;
pub mod types;
pub mod verify;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use unclick_aws::{Catalog, Scan};
use unclick_model::Format;

use crate::accounts::{self, AccountData};
use crate::arguments::{Arguments, Command, Filters, Source, Target, TypeSettings};
use crate::console;
use crate::existing::known::Known;
use crate::scanning::long_tail;
use crate::scanning::scanner::Scanner;
use crate::snapshot_files::SnapshotWriter;
use crate::summary::{self, Detail};
use crate::writing::job::Job;
use crate::{Status, user_catalog};
use unclick_report::Report;

pub async fn run(Arguments { command, catalog: folder, .. }: Arguments, types: &TypeSettings) -> Result<Status> {
    // `check` runs in commit hooks, and needs none.
    let catalog = || user_catalog::load(folder.as_deref());
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Stack(command) => stack::run(&catalog()?, command).await,
        Command::Diff(arguments) => diff::run(&catalog()?, &arguments, types),
        Command::Terraforming(arguments) => terraforming::run(&catalog()?, &arguments).await,
        Command::Import { list: Some(_), .. } => list_groups(&catalog()?),
        Command::Import { source, target, filters, .. } => {
            let catalog = long_tail::extend(catalog()?, &source, Some(target.format())).await?;
            import(&catalog, &source, &target, &filters, types).await
        }
        Command::Scan { source, out, format, filters, .. } => {
            let format = format.map(Format::from);
            scan(&long_tail::extend(catalog()?, &source, format).await?, &source, &out, format, &filters, types).await
        }
        Command::Generate { snapshots, target, filters, .. } => {
            generate(catalog()?, &snapshots, &target, &filters, types).await
        }
        Command::Verify(arguments) => verify::run(&arguments).await,
        Command::Graph(arguments) => graph::run(catalog()?, &arguments, types).await,
        Command::Doctor(arguments) => doctor::run(&catalog()?, &arguments, types).await,
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { out } => manual::man(out.as_deref()),
        Command::Policy(arguments) => policy::run(&catalog()?, &arguments, types),
        Command::Types(arguments) => types::run(folder.as_deref(), arguments).await,
    }
}

async fn import(
    catalog: &Catalog,
    source: &Source,
    target: &Target,
    filters: &Filters,
    types: &TypeSettings,
) -> Result<Status> {
    let (selection, format) = (filters.selection(catalog, types)?, target.format());
    let mut job = Job::prepare(catalog, target, types)?;
    let scanner = Scanner::connect(catalog, source.into(), Some(format), job.host()).await?;
    job.known.add(&filters.unmanaged, Some(&scanner.account)).await?;
    job.check_accounts(&[&scanner.account.id])?;
    let folder = scanner.folder_for(&job.out, source.resume)?;
    let Scan { snapshot, secrets } = scanner.scan(&selection, job.known.claims(catalog).as_ref(), &folder).await?;
    let account = AccountData {
        snapshot: snapshot.into_format(format).context("the scan gave nothing for this format")?,
        secrets: Some(secrets.into_format(format)),
        downloads: vec![folder.downloads()],
    };
    let written = job.write(vec![account], source.profile()).await?;
    folder.finish(written.status);
    written.verify().await
}

async fn scan(
    catalog: &Catalog,
    source: &Source,
    out: &Path,
    format: Option<Format>,
    filters: &Filters,
    types: &TypeSettings,
) -> Result<Status> {
    let selection = filters.selection(catalog, types)?;
    let writer = SnapshotWriter::prepare(out)?;
    let scanner = Scanner::connect(catalog, source.into(), format, None).await?;
    let mut known = Known::default();
    known.add(&filters.unmanaged, Some(&scanner.account)).await?;
    known.check_accounts(catalog, &[&scanner.account.id])?;
    let folder = scanner.folder_for(out, source.resume)?;
    let scan = scanner.scan(&selection, known.claims(catalog).as_ref(), &folder).await?;
    writer.commit(&scan, &folder.downloads())?;
    let report = Report::of_snapshot(&scan.snapshot);
    summary::written(&report, out, None, Detail::Usual.at_least());
    let option = if report.format == Format::CloudFormation { " --format cloudformation" } else { "" };
    summary::next(&[format!("unclick generate {}{option}", console::shell_word(out))]);
    folder.finish(Status::of(&report));
    Ok(Status::of(&report))
}

async fn generate(
    mut catalog: Catalog,
    snapshots: &[PathBuf],
    target: &Target,
    filters: &Filters,
    types: &TypeSettings,
) -> Result<Status> {
    let mut accounts =
        accounts::selected(&mut catalog, accounts::load(snapshots, Some(target.format()))?, filters, types)?;
    let catalog = &catalog;
    let mut job = Job::prepare(catalog, target, types)?;
    job.known.add(&filters.unmanaged, None).await?;
    job.check_accounts(&accounts.iter().map(|account| account.snapshot.account.as_str()).collect::<Vec<_>>())?;
    job.known.leave_out_of(&mut accounts, catalog)?;
    job.write(accounts, None).await?.verify().await
}

fn list_groups(catalog: &Catalog) -> Result<Status> {
    console::print(&catalog.terraformer_groups().flat_map(|(name, _)| [name, "\n"]).collect::<String>())?;
    Ok(Status::Complete)
}
