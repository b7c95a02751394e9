//! What each command does, in the order that fails soonest.

pub mod check;
pub mod diff;
pub mod doctor;
pub mod graph;
mod import;
mod manual;
pub mod policy;
pub mod stack;
pub mod terraforming;
pub mod types;
pub mod verify;

use anyhow::Result;

use crate::arguments::{Arguments, Command, TypeSettings};
use crate::cloud::Cloud;
use crate::{Status, console, user_catalog};
use import::ResourceScope;

pub async fn run(Arguments { command, catalog: folder, .. }: Arguments, types: &TypeSettings) -> Result<Status> {
    let folder = folder.as_deref();
    // `check` runs in commit hooks, and needs none.
    let catalog = || user_catalog::load(folder);
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Stack(command) => stack::run(&catalog()?, command).await,
        Command::Diff(arguments) => diff::run(folder, &arguments, types),
        Command::Terraforming(arguments) => terraforming::run(&catalog()?, &arguments).await,
        Command::Import { list: Some(_), source, .. } => list_groups(&Cloud::load(source.cloud, folder)?),
        Command::Import { source, target, filters, .. } => {
            ResourceScope { catalog: folder, filters: &filters, types }.import(&source, &target).await
        }
        Command::Scan { source, out, format, filters, .. } => {
            ResourceScope { catalog: folder, filters: &filters, types }
                .scan(&source, &out, format.map(Into::into))
                .await
        }
        Command::Generate { snapshots, target, filters, .. } => {
            ResourceScope { catalog: folder, filters: &filters, types }.generate(&snapshots, &target).await
        }
        Command::Verify(arguments) => verify::run(&arguments).await,
        Command::Graph(arguments) => graph::run(folder, &arguments, types).await,
        Command::Doctor(arguments) => doctor::run(&catalog()?, &arguments, types).await,
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { out } => manual::man(out.as_deref()),
        Command::Policy(arguments) => policy::run(&catalog()?, &arguments, types),
        Command::Types(arguments) => types::run(folder, arguments).await,
    }
}

fn list_groups(cloud: &Cloud) -> Result<Status> {
    let names: Vec<&str> = match cloud {
        Cloud::Aws(catalog) => catalog.terraformer_groups().map(|(name, _)| name.as_str()).collect(),
        Cloud::Kubernetes(catalog) => {
            catalog.kinds().iter().filter(|entry| entry.terraform.is_some()).map(|entry| entry.kind).collect()
        }
    };
    console::print(&names.into_iter().flat_map(|name| [name, "\n"]).collect::<String>())?;
    Ok(Status::Complete)
}
