//! `sync` of a CloudFormation template.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use unclick_changes::Outcome;
use unclick_scan::{Clouds, Wanted};

use super::SyncArguments;

/// The flags that name a stack and its files.
#[derive(Debug, Args)]
#[command(next_help_heading = "CloudFormation")]
pub struct TemplateArguments {
    /// The stack whose drift is written into its template
    #[arg(long, value_name = "NAME", requires = "template")]
    pub stack: Option<String>,
    /// That stack's template
    #[arg(long, value_name = "FILE", requires = "stack")]
    template: Option<PathBuf>,
}

pub async fn sync(_: &Clouds, _: &SyncArguments, _: &Wanted<'_>) -> Result<Outcome> {
    bail!("not built yet")
}
