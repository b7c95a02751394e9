//! What each command does, in the order that fails soonest.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use unclick_aws::{Account, Catalog, Scan, ScanOptions};
use unclick_model::{Finding, Kind, Secrets, Snapshot};
use unclick_plugin::Search;

use crate::Status;
use crate::arguments::{Command, Source};
use crate::console::{self, ScanProgress};
use crate::folder::Folder;
use crate::report::Report;
use crate::snapshot_files::{SnapshotFiles, SnapshotWriter};

pub async fn run(command: Command) -> Result<Status> {
    let catalog = Catalog::embedded()?;
    match command {
        Command::Import { source, target } => {
            let folder = Folder::prepare(&target.out)?;
            let downloads = folder.scratch()?;
            let scan = scan(&catalog, &source, downloads.path()).await?;
            generate(&catalog, &scan.snapshot, Some(&scan.secrets), downloads.path(), folder, source.profile.as_deref())
        }
        Command::Scan { source, out } => {
            let writer = SnapshotWriter::prepare(&out)?;
            let scan = scan(&catalog, &source, &writer.files_dir()).await?;
            writer.commit(&scan)?;
            let report = Report::of_snapshot(&scan.snapshot);
            console::summary(&report, &out, &format!("unclick generate {}", console::shell_word(&out)));
            Ok(report.status())
        }
        Command::Generate { snapshot, target } => {
            let files = SnapshotFiles::new(&snapshot)?;
            let (read, secrets) = files.read()?;
            console::say(&format!("Account {}, from {}", read.account, snapshot.display()));
            generate(&catalog, &read, secrets.as_ref(), &files.downloads, Folder::prepare(&target.out)?, None)
        }
        Command::Types { json } => list_types(&catalog, json),
    }
}

async fn scan(catalog: &Catalog, source: &Source, files_dir: &Path) -> Result<Scan> {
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
    let options = ScanOptions { provider, cache_dir: search.cache_dir, files_dir, with_secrets: source.with_secrets };
    let progress = ScanProgress::start();
    Ok(unclick_aws::scan(catalog, &account, &options, &|event| progress.show(event)).await?)
}

fn generate(
    catalog: &Catalog,
    snapshot: &Snapshot,
    secrets: Option<&Secrets>,
    downloads: &Path,
    mut folder: Folder,
    profile: Option<&str>,
) -> Result<Status> {
    let mut program = unclick_graph::build(snapshot, secrets, catalog.rules()).context("cannot use the snapshot")?;
    for (path, source) in &program.files {
        let source = downloads.join(source);
        if source.is_file() {
            folder.copy(path, &source)?;
        } else {
            program.findings.push(Finding::new(
                Kind::Unread,
                format!("{path} is not at hand: building afresh needs it, importing does not"),
            ));
        }
    }
    for file in unclick_terraform::write(&program) {
        folder.write(&file.path, file.text.as_bytes(), file.private)?;
    }
    let report = Report::of_program(&snapshot.account, &program);
    folder.write("report.json", report.json()?.as_bytes(), false)?;
    folder.write("report.html", report.html().as_bytes(), false)?;
    let out = folder.commit()?;
    let as_profile =
        profile.map(|name| format!("AWS_PROFILE={} ", console::shell_word(Path::new(name)))).unwrap_or_default();
    let next = format!("cd {} && terraform init && {as_profile}terraform plan", console::shell_word(&out));
    console::summary(&report, &out, &next);
    Ok(report.status())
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
