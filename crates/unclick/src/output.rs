//! Writes each account's code and report into the output folder, and says what to do next.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use unclick_aws::Catalog;
use unclick_model::program::File;
use unclick_model::{Finding, Format, Kind};

use crate::accounts::AccountData;
use crate::arguments::Target;
use crate::folder::Folder;
use crate::report::Report;
use crate::{Status, console};

/// An account's files, in either format.
struct Code {
    files: Vec<File>,
    /// By path, the name of the download that belongs there.
    downloads: Vec<(String, String)>,
    report: Report,
}

/// Of several accounts, each gets a subfolder.
pub fn generate(
    catalog: &Catalog,
    accounts: &[AccountData],
    target: &Target,
    mut folder: Folder,
    profile: Option<&str>,
) -> Result<Status> {
    let mut written = Vec::new();
    for account in accounts {
        let subfolder = if accounts.len() > 1 { account.snapshot.account.as_str() } else { "" };
        let code = match target.format() {
            Format::Terraform => terraform(catalog, account, target),
            Format::CloudFormation => cloudformation(catalog, account, target),
        };
        let code = code.context("cannot use the snapshot")?;
        written.push((subfolder, save(code, &account.downloads, subfolder, &mut folder)?));
    }
    let out = folder.commit()?;
    let mut next = Vec::new();
    for (subfolder, report) in &written {
        let root = if subfolder.is_empty() { out.clone() } else { out.join(subfolder) };
        console::summary(report, &root);
        next.extend(next_steps(report, &root, profile));
    }
    console::next(&next);
    let mut statuses = written.iter().map(|(_, report)| report.status());
    Ok(statuses.find(|status| *status != Status::Complete).unwrap_or(Status::Complete))
}

fn terraform(catalog: &Catalog, account: &AccountData, target: &Target) -> Result<Code> {
    let AccountData { snapshot, secrets, .. } = account;
    let program = unclick_graph::build(snapshot, secrets.as_ref(), catalog.rules(), &target.options())?;
    let (files, report) = (unclick_terraform::write(&program), Report::of_program(snapshot, &program));
    Ok(Code { files, downloads: program.files.into_iter().collect(), report })
}

fn cloudformation(catalog: &Catalog, account: &AccountData, target: &Target) -> Result<Code> {
    let (AccountData { snapshot, secrets, .. }, rules) = (account, catalog.rules_for(Format::CloudFormation));
    let linked = unclick_graph::link_only(snapshot, secrets.as_ref(), rules, target.group_by.as_deref())?;
    let written = unclick_cloudformation::write(&linked, snapshot, target.syntax())?;
    let report = Report::of_stacks(snapshot, &written, linked.findings);
    Ok(Code { files: written.files, downloads: linked.files.into_iter().collect(), report })
}

fn save(code: Code, download_folders: &[PathBuf], subfolder: &str, folder: &mut Folder) -> Result<Report> {
    let Code { files, downloads, mut report } = code;
    let within = |path: &str| if subfolder.is_empty() { path.to_owned() } else { format!("{subfolder}/{path}") };
    for (path, name) in &downloads {
        if let Some(source) = download_folders.iter().map(|folder| folder.join(name)).find(|source| source.is_file()) {
            folder.copy(&within(path), &source)?;
        } else {
            let reason = format!("{path} is not at hand: building afresh needs it, importing does not");
            report.notes.push(Finding::new(Kind::Unread, reason));
        }
    }
    for file in files {
        folder.write(&within(&file.path), file.text.as_bytes(), file.private)?;
    }
    folder.write(&within("report.json"), report.json()?.as_bytes(), false)?;
    folder.write(&within("report.html"), report.html().as_bytes(), false)?;
    Ok(report)
}

fn next_steps(report: &Report, root: &Path, profile: Option<&str>) -> Vec<String> {
    if report.format == Format::CloudFormation {
        let option =
            profile.map(|name| format!(" --profile {}", console::shell_word(Path::new(name)))).unwrap_or_default();
        return vec![format!("unclick stack adopt {}{option} --dry-run", console::shell_word(root))];
    }
    let as_profile =
        profile.map(|name| format!("AWS_PROFILE={} ", console::shell_word(Path::new(name)))).unwrap_or_default();
    let plan = |folder: &str| {
        let root = console::shell_word(&if folder.is_empty() { root.to_owned() } else { root.join(folder) });
        format!("cd {root} && terraform init && {as_profile}terraform plan")
    };
    report.folders().into_iter().map(plan).collect()
}
