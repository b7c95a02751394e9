//! `unclick doctor`: tries what an import needs, one thing at a time, and says how to mend what fails.

mod account;
mod programs;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use unclick_aws::{Access, Catalog};

use crate::Status;
use crate::arguments::{ConfigFlags, Filters, Format, TypeSettings};
use crate::console::{self, BAD, DOUBTFUL, GOOD};

#[derive(Debug, Args)]
pub struct DoctorArguments {
    /// The cloud to check
    #[arg(value_parser = ["aws"])]
    cloud: Option<String>,
    /// The regions to check, or `all` that are enabled [default: the AWS CLI's region]
    #[arg(long, visible_alias = "region", value_name = "REGION,..", value_delimiter = ',')]
    regions: Vec<String>,
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
    /// Check only what this language needs
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also try SecureString parameters and secret versions, which reading decrypts
    #[arg(long)]
    with_secrets: bool,
    /// Look for the provider only in this Terraform filesystem mirror
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    plugin_dir: Option<PathBuf>,
    /// The program that will plan the code [default: terraform, else tofu]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<String>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    filters: Filters,
}

/// What one check found. The second text says how to mend it.
enum Diagnosis {
    Passed(String),
    /// An import may work all the same.
    Warning(String, String),
    Failed(String, String),
    /// Skipped, because an earlier check failed.
    Skipped(&'static str),
}

/// Prints each diagnosis as it comes, since the last can take a minute.
#[derive(Default)]
struct Checklist {
    failed: usize,
}

impl Checklist {
    fn add(&mut self, subject: &str, diagnosis: Diagnosis) -> std::io::Result<()> {
        self.failed += usize::from(matches!(diagnosis, Diagnosis::Failed(..)));
        let (style, word, found, remedy) = match diagnosis {
            Diagnosis::Passed(found) => (GOOD, "ok", found, None),
            Diagnosis::Warning(found, remedy) => (DOUBTFUL, "warning", found, Some(remedy)),
            Diagnosis::Failed(found, remedy) => (BAD, "failed", found, Some(remedy)),
            Diagnosis::Skipped(why) => (anstyle::Style::new(), "untried", why.to_owned(), None),
        };
        let text = found + &remedy.map(|remedy| format!("\nTo mend: {remedy}")).unwrap_or_default();
        let text = console::printable(&text).replace('\n', &format!("\n{:22}", ""));
        console::print_styled(&format!("{style}{word:9}{style:#}{subject:13}{text}\n"))
    }
}

pub async fn run(catalog: &Catalog, arguments: &DoctorArguments, types: &TypeSettings) -> Result<Status> {
    let selection = arguments.filters.selection(catalog, types)?;
    let mut checklist = Checklist::default();
    let access = Access { profile: arguments.profile.clone().filter(|name| !name.is_empty()), ..Access::default() };
    let account::Login { identity, region, account } = account::log_in(&access, &arguments.regions).await;
    checklist.add("identity", identity)?;
    checklist.add("region", region)?;
    let mut provider = None;
    if let Format::Terraform = arguments.format {
        let diagnosis;
        (diagnosis, provider) = programs::provider(&catalog.provider(), arguments.plugin_dir.clone()).await;
        checklist.add("provider", diagnosis)?;
        checklist.add("terraform", programs::terraform(arguments.terraform.as_deref()).await)?;
    }
    let permissions = match &account {
        Some(account) => account::permissions(catalog, account, selection, provider, arguments).await,
        None => Diagnosis::Skipped("they need a working identity and region"),
    };
    checklist.add("permissions", permissions)?;
    console::say(&match checklist.failed {
        0 => "\nNext: unclick import aws, with the same flags".to_owned(),
        count => format!("\n{} failed.", console::counted(count, "check")),
    });
    Ok(if checklist.failed == 0 { Status::Complete } else { Status::Findings })
}
