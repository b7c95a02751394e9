//! `unclick policy`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use unclick_aws::{Catalog, MAX_POLICY_CHARACTERS, Policy, PolicyOptions};

use crate::arguments::{ConfigFlags, Filters, Format, TypeSettings};
use crate::{Status, console};

/// The managed policies that a role or a user takes, unless its quota is raised.
const ATTACHABLE: usize = 10;

#[derive(Debug, Args)]
pub struct PolicyArguments {
    /// The cloud to read
    #[arg(value_parser = ["aws"])]
    cloud: Option<String>,
    /// The regions to read; `all` needs one more action
    #[arg(long, visible_alias = "region", value_name = "REGION,..", value_delimiter = ',')]
    regions: Vec<String>,
    /// Also allow reading SecureString parameters and secret versions
    #[arg(long)]
    with_secrets: bool,
    /// Allow only what this language needs [default: both]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Use no wildcard, even if that takes more documents
    #[arg(long)]
    exact: bool,
    /// Write each document to a file of its own in this folder: policy-1.json, policy-2.json and so on
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    filters: Filters,
}

pub fn run(catalog: &Catalog, arguments: &PolicyArguments, types: &TypeSettings) -> Result<Status> {
    let PolicyArguments { regions, with_secrets, format, exact, out, filters, .. } = arguments;
    let sources = filters.unmanaged.iter().map(|source| source.display().to_string());
    let options = PolicyOptions {
        selection: &filters.selection(catalog, types)?,
        format: format.map(Into::into),
        regions,
        with_secrets: *with_secrets,
        states: &sources.filter(|source| source.starts_with("s3://")).collect::<Vec<_>>(),
        exact: *exact,
    };
    let policy = unclick_aws::policy(catalog, &options)?;
    explain(&policy);
    if let Some(folder) = out {
        save(&policy.documents, folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        console::say(&format!(
            "Wrote {} to {}. Attach them all.",
            console::counted(policy.documents.len(), "document"),
            folder.display()
        ));
        return Ok(Status::Complete);
    }
    if policy.documents.len() > 1 {
        console::warn(&format!(
            "it takes {} documents, which IAM wants one at a time: --out DIR writes a file for each",
            policy.documents.len()
        ));
    }
    console::print(&(policy.documents.join("\n") + "\n"))?;
    Ok(Status::Complete)
}

/// Documents left from a larger policy are removed, or they would be attached too.
fn save(documents: &[String], folder: &Path) -> std::io::Result<()> {
    let path = |number: usize| folder.join(format!("policy-{number}.json"));
    std::fs::create_dir_all(folder)?;
    documents.iter().zip(1..).try_for_each(|(text, number)| std::fs::write(path(number), format!("{text}\n")))?;
    (documents.len() + 1..).map(path).take_while(|path| path.exists()).try_for_each(std::fs::remove_file)
}

fn explain(Policy { documents, wildcards, decryption_denied_through }: &Policy) {
    if !decryption_denied_through.is_empty() {
        console::say(&format!(
            "It denies kms:Decrypt through {}, where the allowed calls could otherwise read secrets. \
             A denial overrides the identity's other policies.",
            decryption_denied_through.join(" and ")
        ));
    }
    if !wildcards.is_empty() {
        console::say(&format!(
            "A policy holds {MAX_POLICY_CHARACTERS} characters, so it has {}: {}. --exact names every action.",
            console::counted(wildcards.len(), "wildcard"),
            wildcards.join(", ")
        ));
    }
    if documents.len() > ATTACHABLE {
        console::warn(&format!("by default an identity takes only {ATTACHABLE} policies, so select less"));
    }
}
