//! `unclick policy`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use unclick_scan::{Clouds, PolicyRequest, Wanted};

use crate::flags::Format;
use crate::{Status, WrongUsage, console};

/// The flags of `policy`.
#[derive(Debug, Args)]
pub struct PolicyArguments {
    /// The cloud to read
    cloud: String,
    /// The regions to read; `all` needs one more action
    #[arg(long, visible_alias = "region", value_name = "REGION,..", value_delimiter = ',')]
    regions: Vec<String>,
    /// Also allow reading stored secrets, such as secret versions
    #[arg(long)]
    with_secrets: bool,
    /// Also allow `sync` to look up who made each change
    #[arg(long)]
    sync: bool,
    /// Allow only what this language needs [default: both]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Use no wildcard, even if that takes more documents
    #[arg(long)]
    exact: bool,
    /// Write each document to a file of its own in this folder: policy-1.json, policy-2.json and so on
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Prints the documents, or writes a file for each.
pub fn run(clouds: &Clouds, arguments: &PolicyArguments, wanted: &Wanted) -> Result<Status> {
    let PolicyArguments { cloud, regions, with_secrets, sync, format, exact, out } = arguments;
    let format = format.map(Into::into);
    let request =
        PolicyRequest { wanted, format, regions, with_secrets: *with_secrets, for_sync: *sync, exact: *exact };
    let documents = clouds.load(clouds.named(cloud)?, format)?.policy(&request)?;
    let counted = console::counted(documents.len(), "document");
    if let Some(folder) = out {
        save(&documents, folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        console::say(&format!("Wrote {counted} to {}. Attach them all.", folder.display()));
        return Ok(Status::Complete);
    }
    if documents.len() > 1 {
        let advice = format!("the policy takes {counted}, and each needs a file of its own: --out DIR writes those");
        ensure!(!is_stdout_a_file(), WrongUsage(advice));
        console::warn(&advice);
    }
    console::print(&(documents.join("\n") + "\n"))?;
    Ok(Status::Complete)
}

/// A pipe can take the documents apart, and a file would hold no valid JSON.
fn is_stdout_a_file() -> bool {
    same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata()).is_ok_and(|kind| kind.is_file())
}

/// Documents left from a larger policy are removed, or they would be attached too.
fn save(documents: &[String], folder: &Path) -> std::io::Result<()> {
    let path = |number: usize| folder.join(format!("policy-{number}.json"));
    std::fs::create_dir_all(folder)?;
    documents.iter().zip(1..).try_for_each(|(text, number)| std::fs::write(path(number), format!("{text}\n")))?;
    (documents.len() + 1..).map(path).take_while(|path| path.exists()).try_for_each(std::fs::remove_file)
}
