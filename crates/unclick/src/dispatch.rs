//! Hands each command to its workflow.

use anyhow::Result;
use unclick_console::Status;
use unclick_scan::{Clouds, TypeSettings, Wanted};
use unclick_workflows::commands::{check, diff, doctor, graph, import, list, policy, sync, terraforming, types};

use crate::arguments::Command;
use crate::manual;

pub async fn run(command: Command, clouds: &Clouds, settings: &TypeSettings) -> Result<Status> {
    let wanted = |filters| Wanted { filters, settings };
    match command {
        Command::Import { list: Some(_), scan, .. } => import::list_groups(clouds, &scan.cloud),
        Command::Import { scan, target, filters, .. } => import::import(clouds, &scan, &wanted(filters), &target).await,
        Command::Scan { scan, out, format, filters, .. } => {
            import::scan(clouds, &scan, &wanted(filters), &out, format.map(Into::into)).await
        }
        Command::Generate { snapshots, target, filters, .. } => {
            import::generate(clouds, &snapshots, &wanted(filters), &target).await
        }
        Command::List(flags) => list::run(clouds, &flags.arguments, &wanted(flags.filters)).await,
        Command::Verify { arguments, .. } => arguments.run(clouds, None).await,
        Command::Sync(flags) => sync::run(clouds, &flags.arguments, &wanted(flags.filters)).await,
        Command::Graph(flags) => graph::run(clouds, &flags.arguments, &wanted(flags.filters)).await,
        Command::Doctor(flags) => doctor::run(clouds, &flags.arguments, &wanted(flags.filters)).await,
        Command::Diff { arguments, .. } => diff::run(clouds, &arguments, settings),
        Command::Terraforming { flags, arguments } => match flags.cloud(clouds.setup())? {
            Some(cloud) => terraforming::run(&*cloud, flags.region, &arguments).await,
            None => Ok(Status::Complete),
        },
        Command::Check(arguments) => check::run(&arguments),
        Command::Stack(command) => {
            command.folder().map(unclick_workflows::settle).transpose()?;
            unclick_stack::run(clouds.setup(), command).await
        }
        Command::Policy(flags) => policy::run(clouds, &flags.arguments, &wanted(flags.filters)),
        Command::Types(arguments) => types::run(clouds, arguments).await,
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { out } => manual::man(out.as_deref()),
    }
}
