//! `unclick types`: what is covered, and whether the entries are sound.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use unclick_aws::{Catalog, TypeSummary};
use unclick_kubernetes::{KindSummary, MANIFEST_TYPE};
use unclick_plugin::Requirement;

use crate::cloud::CloudName;
use crate::scanning::providers;
use crate::{Status, console, user_catalog};

#[derive(Debug, Args)]
pub struct TypesArguments {
    /// The cloud whose types are listed
    #[arg(value_enum, default_value_t)]
    cloud: CloudName,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Instead check every entry against the API models, the provider's schemas and CloudFormation's, offline
    #[arg(long, conflicts_with = "json")]
    check: bool,
    /// For --check, take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    plugin_dir: Option<PathBuf>,
}

pub async fn run(folder: Option<&Path>, arguments: TypesArguments) -> Result<Status> {
    if arguments.cloud == CloudName::Kubernetes {
        arguments.cloud.refuse(&[("--check", arguments.check)])?;
        return kinds(arguments.json);
    }
    if arguments.check {
        return check(&user_catalog::load_unchecked(folder)?, arguments.plugin_dir).await;
    }
    let types = user_catalog::load(folder)?.types();
    console::print(&if arguments.json { serde_json::to_string_pretty(&types)? + "\n" } else { table(&types) })?;
    Ok(Status::Complete)
}

fn kinds(as_json: bool) -> Result<Status> {
    let catalog = unclick_kubernetes::Catalog::embedded()?;
    let kinds = catalog.kinds();
    let width = kinds.iter().map(|summary| summary.kind.len()).max().unwrap_or_default();
    let line = |KindSummary { kind, terraform, reason }: &KindSummary| match terraform {
        Some(ty) => format!("{kind:width$}  {ty}\n"),
        None => format!("{kind:width$}  never: {}\n", reason.unwrap_or_default()),
    };
    console::print(&if as_json {
        serde_json::to_string_pretty(&kinds)? + "\n"
    } else {
        kinds.iter().map(line).collect()
    })?;
    console::say(&format!("Any other kind is written as {MANIFEST_TYPE}."));
    Ok(Status::Complete)
}

fn table(types: &[TypeSummary]) -> String {
    let width = types.iter().map(|summary| summary.terraform.len()).max().unwrap_or_default();
    let service_width = types.iter().map(|summary| summary.service.len()).max().unwrap_or_default();
    let line = |TypeSummary { terraform, cloudformation, service, status, replayed, reason }: &TypeSummary| {
        let (status, last) = (status.to_string(), reason.as_deref().or(cloudformation.as_deref()).unwrap_or("-"));
        let replayed = if *replayed { "  (proven on real replies)" } else { "" };
        format!("{terraform:width$}  {service:service_width$}  {status:11}  {last}{replayed}\n")
    };
    types.iter().map(line).collect::<Vec<_>>().concat()
}

/// Against the tested version alone, since an entry may name what an earlier one lacks.
async fn check(catalog: &Catalog, plugin_dir: Option<PathBuf>) -> Result<Status> {
    let usual = catalog.provider();
    let requirement = Requirement { supported: format!("={}", usual.tested).parse()?, ..usual };
    let faults = catalog.faults(Some(&providers::start_offline(&requirement, plugin_dir).await?));
    console::print(&faults.iter().flat_map(|fault| [fault, "\n"]).collect::<String>())?;
    console::say(&if faults.is_empty() {
        "Every entry is sound".to_owned()
    } else {
        format!("Faults: {}", faults.len())
    });
    Ok(if faults.is_empty() { Status::Complete } else { Status::Findings })
}
