//! `unclick stack`: its arguments, and the session that they make.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args, Subcommand};
use unclick_aws::{Access, Account, Catalog};
use unclick_console::{self as console, Status};
use unclick_scan::Setup;
use unclick_secrets::KnownSecrets;

use crate::drift::{Drift, drift};
use crate::folder::{Folder, read_template};
use crate::session::Session;

const ADOPT_EXAMPLES: &str = "\
Examples:
  unclick stack adopt generated --bucket my-templates   a new stack for each template
  unclick stack adopt generated --stack web             into the stack web
  unclick stack adopt --stack web --recreated           take back what was deleted and made again";

/// The commands under `unclick stack`.
#[derive(Debug, Subcommand)]
pub enum StackCommand {
    /// Import resources into stacks, showing each change set and asking first
    #[command(after_help = ADOPT_EXAMPLES, group = ArgGroup::new("what").required(true).args(["folder", "recreated"]))]
    Adopt {
        /// What `--format cloudformation` wrote
        #[arg(value_name = "DIR", conflicts_with = "region")]
        folder: Option<PathBuf>,
        /// The existing stack to import into
        #[arg(long, value_name = "NAME")]
        stack: Option<String>,
        /// Find the stack's deleted resources, and import their live replacements
        #[arg(long, requires = "stack")]
        recreated: bool,
        /// A resource's replacement, where unclick would have to ask; can be repeated
        #[arg(long = "match", value_name = "LOGICAL_ID=ID", conflicts_with = "folder", value_parser = pair)]
        matches: Vec<(String, String)>,
        /// Where --recreated keeps the template and the matches [default: NAME.journal.json]
        #[arg(long, value_name = "FILE", conflicts_with = "folder")]
        journal: Option<PathBuf>,
        /// The file that the existing stack was deployed from; needed if it has a `?` or text outside ASCII
        #[arg(long, value_name = "FILE", requires = "stack")]
        template: Option<PathBuf>,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        login: Login,
    },
    /// Take a stack from `IMPORT_COMPLETE` to `UPDATE_COMPLETE`, changing only one resource's metadata
    #[command(after_help = "Example:\n  unclick stack settle web")]
    Settle {
        /// The stack's name or id
        name: String,
        /// The file that the stack was deployed from; needed if it has a `?` or text outside ASCII
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        login: Login,
    },
    /// Show how a stack's resources differ from its template, and what was added to them by hand
    #[command(after_help = "Example:\n  unclick stack drift web --json")]
    Drift {
        /// The stack's name or id
        name: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        login: Login,
    },
}

#[derive(Debug, Default, Args)]
pub struct Consent {
    /// Execute each change set that passes the checks without asking
    #[arg(long)]
    pub(crate) yes: bool,
    /// Only read, and say what would be done
    #[arg(long, conflicts_with = "yes")]
    pub(crate) dry_run: bool,
    /// An S3 bucket for Lambda packages and large templates; repeat it for each region
    #[arg(long = "bucket", value_name = "NAME")]
    pub(crate) buckets: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Login {
    /// The stack's region [default: the AWS CLI's]
    #[arg(long)]
    region: Option<String>,
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, id)| !name.is_empty() && !id.is_empty());
    parts.map(|(name, id)| (name.to_owned(), id.to_owned())).ok_or("expected LOGICAL_ID=ID")
}

impl Login {
    async fn start<'a>(
        self,
        catalog: &'a Catalog,
        consent: Consent,
        folder: Option<&Folder>,
        template: Option<&Path>,
    ) -> Result<Session<'a>> {
        let template = template.map(read_template).transpose()?;
        let regions = Vec::from_iter(folder.map(|folder| folder.first_region().to_owned()).or(self.region));
        let account = Account::connect(&Access { profile: self.profile, ..Access::default() }, &regions).await?;
        console::say(&format!("Account {} as {}, in {}", account.id, account.identity, account.regions[0]));
        let secrets = folder.map_or_else(|| KnownSecrets::of([]), Folder::secrets);
        Ok(Session { catalog, account, consent, secrets, template })
    }
}

impl StackCommand {
    /// The folder of output that it reads, if any.
    pub fn folder(&self) -> Option<&Path> {
        if let Self::Adopt { folder, .. } = self { folder.as_deref() } else { None }
    }
}

/// Runs one of the commands.
pub async fn run(setup: Setup<'_>, command: StackCommand) -> Result<Status> {
    let catalog = &Catalog::load(setup)?;
    match command {
        StackCommand::Adopt { folder, stack, matches, journal, template, consent, login, .. } => {
            let folder = folder.as_deref().map(Folder::read).transpose()?;
            let session = login.start(catalog, consent, folder.as_ref(), template.as_deref()).await?;
            let drifts = match (&folder, &stack) {
                (Some(folder), None) => crate::adopt::adopt(&session, folder).await,
                (Some(folder), Some(name)) => crate::merge::merge(&session, folder, name).await,
                (None, name) => {
                    let name = name.as_deref().unwrap_or_default();
                    let journal = journal
                        .unwrap_or_else(|| format!("{}.journal.json", name.replace(['/', '\\', ':'], "_")).into());
                    crate::recreated::recreated(&session, name, &matches.into_iter().collect(), &journal).await
                }
            };
            let drifts = drifts.map_err(|error| anyhow!(session.secrets.scrub(&console::explained(&error))))?;
            let text: String = drifts.iter().map(Drift::to_string).collect();
            console::print(&console::printable(&session.secrets.scrub(&text)))?;
            Ok(if drifts.iter().any(Drift::has_drifted) { Status::Findings } else { Status::Complete })
        }
        StackCommand::Settle { name, template, consent, login } => {
            let session = login.start(catalog, consent, None, template.as_deref()).await?;
            crate::settle::settle(&session, &name).await?;
            Ok(Status::Complete)
        }
        StackCommand::Drift { name, json, login } => {
            let drift = drift(&login.start(catalog, Consent::default(), None, None).await?, &name).await?;
            console::print(&if json {
                serde_json::to_string_pretty(&drift.json())? + "\n"
            } else {
                console::printable(&drift.to_string())
            })?;
            Ok(match (drift.has_drifted(), drift.is_complete()) {
                (true, _) => Status::Findings,
                (false, false) => Status::Partial,
                (false, true) => Status::Complete,
            })
        }
    }
}
