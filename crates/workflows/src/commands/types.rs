//! `unclick types`: what is covered, and whether the entries are sound.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use unclick_scan::Clouds;

use crate::{Status, console};

/// The flags of `types`.
#[derive(Debug, Args)]
pub struct TypesArguments {
    /// The cloud whose types are listed
    cloud: String,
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

/// Prints the types, or their faults.
pub async fn run(clouds: &Clouds, arguments: TypesArguments) -> Result<Status> {
    let mut setup = clouds.setup();
    setup.allows_faults = arguments.check;
    let cloud = (clouds.named(&arguments.cloud)?.load)(setup)?;
    if !arguments.check {
        console::print(&cloud.describe_types(arguments.json)?)?;
        return Ok(Status::Complete);
    }
    let faults = cloud.catalog_faults(arguments.plugin_dir).await?;
    console::print(&faults.iter().flat_map(|fault| [fault, "\n"]).collect::<String>())?;
    console::say(&if faults.is_empty() {
        "Every entry is sound".to_owned()
    } else {
        format!("Faults: {}", faults.len())
    });
    Ok(if faults.is_empty() { Status::Complete } else { Status::Findings })
}
