//! What each command does, in the order that fails soonest.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use unclick_aws::{Account, Catalog, Scan, ScanOptions};
use unclick_model::selection::Selection;
use unclick_model::{Finding, Kind};
use unclick_plugin::Search;

use crate::Status;
use crate::accounts::{self, AccountData};
use crate::arguments::{Command, Filters, Source, Target};
use crate::console::{self, ScanProgress};
use crate::folder::Folder;
use crate::report::Report;
use crate::snapshot_files::SnapshotWriter;

pub async fn run(command: Command) -> Result<Status> {
    let catalog = Catalog::embedded()?;
    match command {
        Command::Import { source, target, filters } => {
            let selection = selection(&catalog, filters)?;
            let folder = Folder::prepare(&target.out)?;
            let downloads = folder.scratch()?;
            let Scan { snapshot, secrets } = scan(&catalog, &source, &selection, downloads.path()).await?;
            let account =
                AccountData { snapshot, secrets: Some(secrets), downloads: vec![downloads.path().to_owned()] };
            generate(&catalog, &[account], &target, folder, source.profile.as_deref())
        }
        Command::Scan { source, out, filters } => {
            let selection = selection(&catalog, filters)?;
            let writer = SnapshotWriter::prepare(&out)?;
            let scan = scan(&catalog, &source, &selection, &writer.files_dir()).await?;
            writer.commit(&scan)?;
            let report = Report::of_snapshot(&scan.snapshot);
            console::summary(&report, &out);
            console::next(&[format!("unclick generate {}", console::shell_word(&out))]);
            Ok(report.status())
        }
        Command::Generate { snapshots, target, filters } => {
            let accounts = accounts::load(&snapshots, &selection(&catalog, filters)?, catalog.rules())?;
            generate(&catalog, &accounts, &target, Folder::prepare(&target.out)?, None)
        }
        Command::Types { json } => list_types(&catalog, json),
    }
}

fn selection(catalog: &Catalog, filters: Filters) -> Result<Selection> {
    let (by_type, remarks) = catalog.select_types(&filters.resources, &filters.excludes)?;
    remarks.iter().for_each(|remark| console::say(remark));
    Ok(Selection { tags: filters.tags, seeds: filters.seeds, ..by_type })
}

async fn scan(catalog: &Catalog, source: &Source, selection: &Selection, files_dir: &Path) -> Result<Scan> {
    let (requirement, search) = (catalog.provider(), Search::from_env(source.plugin_dir.clone())?);
    let found = unclick_plugin::find(&requirement, &search)?;
    let account = Account::connect(source.profile.as_deref(), &source.regions).await?;
    console::say(&format!("Account {} as {}, in {}", account.id, account.identity, account.regions.join(", ")));
    let provider = if let Some(found) = found {
        found
    } else {
        console::say(&format!("Downloading the {} provider {}", requirement.name, requirement.tested));
        unclick_plugin::install(&requirement, &search).await?
    };
    let options =
        ScanOptions { provider, cache_dir: search.cache_dir, files_dir, with_secrets: source.with_secrets, selection };
    let progress = ScanProgress::start();
    Ok(unclick_aws::scan(catalog, &account, &options, &|event| progress.show(event)).await?)
}

/// Of several accounts, each gets a subfolder.
fn generate(
    catalog: &Catalog,
    accounts: &[AccountData],
    target: &Target,
    mut folder: Folder,
    profile: Option<&str>,
) -> Result<Status> {
    let mut written = Vec::new();
    for account in accounts {
        let subfolder = if accounts.len() > 1 { account.snapshot.account.as_str() } else { "" };
        written.push((subfolder, write_account(catalog, account, target, subfolder, &mut folder)?));
    }
    let out = folder.commit()?;
    let as_profile =
        profile.map(|name| format!("AWS_PROFILE={} ", console::shell_word(Path::new(name)))).unwrap_or_default();
    let mut next = Vec::new();
    for (subfolder, report) in &written {
        let root = if subfolder.is_empty() { out.clone() } else { out.join(subfolder) };
        console::summary(report, &root);
        for folder in report.folders() {
            let root = console::shell_word(&if folder.is_empty() { root.clone() } else { root.join(folder) });
            next.push(format!("cd {root} && terraform init && {as_profile}terraform plan"));
        }
    }
    console::next(&next);
    let mut statuses = written.iter().map(|(_, report)| report.status());
    Ok(statuses.find(|status| *status != Status::Complete).unwrap_or(Status::Complete))
}

fn write_account(
    catalog: &Catalog,
    account: &AccountData,
    target: &Target,
    subfolder: &str,
    folder: &mut Folder,
) -> Result<Report> {
    let AccountData { snapshot, secrets, downloads } = account;
    let within = |path: &str| if subfolder.is_empty() { path.to_owned() } else { format!("{subfolder}/{path}") };
    let mut program = unclick_graph::build(snapshot, secrets.as_ref(), catalog.rules(), &target.options())
        .context("cannot use the snapshot")?;
    for (path, name) in &program.files {
        if let Some(source) = downloads.iter().map(|folder| folder.join(name)).find(|source| source.is_file()) {
            folder.copy(&within(path), &source)?;
        } else {
            program.findings.push(Finding::new(
                Kind::Unread,
                format!("{path} is not at hand: building afresh needs it, importing does not"),
            ));
        }
    }
    for file in unclick_terraform::write(&program) {
        folder.write(&within(&file.path), file.text.as_bytes(), file.private)?;
    }
    let report = Report::of_program(snapshot, &program);
    folder.write(&within("report.json"), report.json()?.as_bytes(), false)?;
    folder.write(&within("report.html"), report.html().as_bytes(), false)?;
    Ok(report)
}

fn list_types(catalog: &Catalog, json: bool) -> Result<Status> {
    let types = catalog.types();
    let text = if json {
        serde_json::to_string_pretty(&types)? + "\n"
    } else {
        let width = types.iter().map(|summary| summary.ty.len()).max().unwrap_or_default();
        types.iter().map(|summary| format!("{:width$}  {}\n", summary.ty, summary.service)).collect::<Vec<_>>().concat()
    };
    match std::io::stdout().write_all(text.as_bytes()) {
        // As with `unclick types | head`.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Status::Complete),
    }
}
