//! `unclick list`: what an account or a snapshot holds.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use unclick_model::{Expr, Finding, Format, Key, Resource, Snapshot};
use unclick_report::Report;
use unclick_scan::{Cloud, Clouds, Depth, Login, Registration, Source, Wanted};

use crate::existing::managed::ManagedObjects;
use crate::scan_folder::ScanFolder;
use crate::scanner::Scanner;
use crate::summary::{self, Detail};
use crate::{Status, accounts, console};

/// The flags of `list`.
#[derive(Debug, Args)]
pub struct ListArguments {
    /// A cloud to ask, or snapshots to read
    #[arg(value_name = "CLOUD|FILE", required = true)]
    places: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Row {
    account: String,
    #[serde(flatten)]
    key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

/// Prints a row for each resource that an import with the same selection would take.
pub async fn run(clouds: &Clouds, arguments: &ListArguments, wanted: &Wanted<'_>) -> Result<Status> {
    let ListArguments { places, json, source } = arguments;
    let live = clouds.registered.iter().find(|cloud| *places == [PathBuf::from(cloud.name)]);
    let (cloud, snapshots) = if let Some(registration) = live {
        ask(clouds, registration, source, wanted).await?
    } else {
        let (cloud, accounts) = accounts::load_unmanaged(places, clouds, wanted).await?;
        let mut snapshots: Vec<Snapshot> = accounts.into_iter().map(|account| account.snapshot).collect();
        snapshots.iter_mut().for_each(|snapshot| keep_regions(snapshot, &source.regions));
        (cloud, snapshots)
    };
    let mut rows = Vec::new();
    for snapshot in &snapshots {
        let paths = &cloud.rules(snapshot.formats.first().copied().unwrap_or(Format::Terraform)).dialect.shown_names;
        for resource in &snapshot.resources {
            let name = name_of(resource, paths).context("cannot use the snapshot")?;
            rows.push(Row { account: snapshot.account.clone(), key: resource.handle().clone(), name });
        }
    }
    rows.sort_by(|one, other| (&one.account, &one.key).cmp(&(&other.account, &other.key)));
    let reports: Vec<Report> = snapshots.iter().map(Report::of_snapshot).collect();
    let is_complete = reports.iter().all(|report| report.complete);
    if *json {
        let all = |of: fn(&Report) -> &Vec<Finding>| reports.iter().flat_map(of).collect::<Vec<_>>();
        let (problems, notes) = (all(|report| &report.problems), all(|report| &report.notes));
        let document = serde_json::json!({
            "version": 1, "complete": is_complete, "resources": rows, "problems": problems, "notes": notes,
        });
        console::print(&(serde_json::to_string_pretty(&document)? + "\n"))?;
    } else {
        console::print(&table(&rows, snapshots.len() > 1))?;
    }
    console::say(&console::counted(rows.len(), "resource"));
    reports.iter().for_each(|report| summary::findings(report, None, Detail::Usual.at_least()));
    Ok(Status::of(is_complete))
}

/// It only lists, and so needs no provider, unless the selection or the listing itself does.
async fn ask(
    clouds: &Clouds,
    registration: &Registration,
    source: &Source,
    wanted: &Wanted<'_>,
) -> Result<(Box<dyn Cloud>, Vec<Snapshot>)> {
    let mut cloud = clouds.load(registration, None)?;
    let needs_provider = cloud.add_listable_types(source, Some(Format::Terraform)).await? || wanted.needs_reading();
    let formats = needs_provider.then_some(Format::Terraform);
    let mut scanner = Scanner::connect(&*cloud, Login::new(source, wanted), formats.as_slice(), None).await?;
    scanner.depth = if wanted.needs_reading() { Depth::All } else { Depth::ListOnly };
    let known = ManagedObjects::for_scan(&wanted.filters.unmanaged, clouds, &scanner).await?;
    let scan = scanner.scan(&known.objects, &ScanFolder::temporary()?, &wanted.settings.secrets).await?;
    Ok((cloud, vec![scan.snapshot]))
}

/// As in a scan, what is global stays.
fn keep_regions(snapshot: &mut Snapshot, regions: &[String]) {
    if !regions.is_empty() && !regions.iter().any(|region| region == "all") {
        let is_there = |region: &Option<String>| region.as_ref().is_none_or(|region| regions.contains(region));
        snapshot.resources.retain(|resource| is_there(&resource.key.region));
        snapshot.findings.retain(|finding| is_there(&finding.region));
    }
}

fn name_of(resource: &Resource, paths: &[String]) -> Result<Option<String>> {
    let sides = [Expr::Map(resource.config.read()?), resource.state.read()?];
    let name = paths.iter().find_map(|path| sides.iter().find_map(|side| side.at(path)?.as_text()));
    Ok(name.filter(|name| !name.is_empty()).map(str::to_owned))
}

/// A column that says nothing is left out. The id comes last, since it can be very long.
fn table(rows: &[Row], shows_accounts: bool) -> String {
    let shows_regions = rows.iter().any(|row| row.key.region.is_some());
    let cells = |Row { account, key, name }: &Row| {
        [account, &key.ty, key.region.as_deref().unwrap_or("global"), name.as_deref().unwrap_or("-"), &key.id]
            .map(|cell| console::printable(cell).replace('\n', " "))
    };
    let heading = ["ACCOUNT", "TYPE", "REGION", "NAME", "ID"].map(str::to_owned);
    let lines: Vec<[String; 5]> = [heading].into_iter().chain(rows.iter().map(cells)).collect();
    let columns = [shows_accounts, true, shows_regions, true].into_iter().enumerate().filter(|(_, is_shown)| *is_shown);
    let widths: Vec<(usize, usize)> =
        columns.map(|(at, _)| (at, lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0))).collect();
    let line = |line: &[String; 5]| {
        let padded = widths.iter().map(|(at, width)| format!("{:width$}  ", line[*at]));
        padded.chain([format!("{}\n", line[4])]).collect::<String>()
    };
    lines.iter().map(line).collect()
}
