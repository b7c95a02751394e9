//! `unclick sync`: writes what people changed in the cloud into the code.

mod additions;
mod authors;
mod controllers;
mod output;
mod project;
mod template;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use unclick_scan::{Clouds, Source, Wanted};

use crate::Status;
pub(crate) use project::surroundings;

/// The flags of `sync`.
#[derive(Debug, Args)]
pub struct SyncArguments {
    /// A root module, or a folder of them [default: this folder if it has Terraform code, else generated]
    #[arg(value_name = "DIR", conflicts_with = "stack")]
    folder: Option<PathBuf>,
    /// Edit nothing, show the diff, and exit with 4 if there is one
    #[arg(long)]
    check: bool,
    /// Only these resources or modules, by address or logical id; `*` stands for any text
    #[arg(long, value_name = "ADDRESS")]
    only: Vec<String>,
    /// Print JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown, for the body of a pull request
    #[arg(long)]
    markdown: bool,
    /// A file of variables' values, as Terraform takes it; can be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "stack")]
    var_file: Vec<PathBuf>,
    /// The program to run [default: the one that the folder shows signs of, else terraform, else tofu]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    stack: template::TemplateArguments,
}

/// Finds the changes, proves their edits, writes them unless `--check` is given, and prints the outcome.
pub async fn run(clouds: &Clouds, arguments: &SyncArguments, wanted: &Wanted<'_>) -> Result<Status> {
    let outcome = if arguments.stack.stack.is_some() {
        template::sync(clouds, arguments, wanted).await?
    } else {
        project::sync(clouds, arguments, wanted).await?
    };
    output::print(&outcome, arguments)?;
    Ok(if arguments.check && !outcome.files.is_empty() { Status::Findings } else { Status::of(outcome.is_complete()) })
}
