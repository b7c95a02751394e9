//! `unclick stack`: its arguments, and the terminal at which it asks.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args, Subcommand};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use unclick_aws::{Access, Account, Catalog};
use unclick_console::{self as console, Status};
use unclick_scan::Setup;
use unclick_secrets::KnownSecrets;

use crate::drift::{Drift, drift};
use crate::folder::{Folder, read_template};
use crate::session::{Prompt, Session};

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
    yes: bool,
    /// Only read, and say what would be done
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// An S3 bucket for Lambda packages and large templates; repeat it for each region
    #[arg(long = "bucket", value_name = "NAME")]
    buckets: Vec<String>,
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

struct Terminal {
    /// Whether what is said leads up to a question, or is the result. `--quiet` then does not hide it.
    is_essential: bool,
    secrets: KnownSecrets,
}

impl Prompt for Terminal {
    fn say(&self, message: &str) {
        let message = &self.secrets.scrub(message);
        if self.is_essential { console::tell(message) } else { console::say(message) }
    }

    fn ask(&self, question: &str) -> LocalBoxFuture<'_, Option<String>> {
        write!(std::io::stderr(), "{question}").ok();
        // On a thread of its own, so that Ctrl-C is heard meanwhile.
        let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()?.ok());
        answer.map(|answer| answer.ok().flatten()).boxed_local()
    }
}

impl Login {
    async fn connect(&self, region: Option<&str>) -> Result<Account> {
        let regions = Vec::from_iter(region.or(self.region.as_deref()).map(str::to_owned));
        let access = Access { profile: self.profile.clone(), ..Access::default() };
        let account = Account::connect(&access, &regions).await?;
        console::say(&format!("Account {} as {}, in {}", account.id, account.identity, account.regions[0]));
        Ok(account)
    }
}

impl Consent {
    fn terminal(&self, folder: Option<&Folder>) -> Terminal {
        Terminal { is_essential: !self.yes, secrets: folder.map_or_else(|| KnownSecrets::of([]), Folder::secrets) }
    }

    fn session<'a>(&'a self, catalog: &'a Catalog, account: &'a Account, prompt: &'a Terminal) -> Session<'a> {
        Session {
            catalog,
            account,
            prompt,
            yes: self.yes,
            dry_run: self.dry_run,
            buckets: &self.buckets,
            template: None,
        }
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
            let template = template.as_deref().map(read_template).transpose()?;
            let account = login.connect(folder.as_ref().map(Folder::first_region)).await?;
            let terminal = consent.terminal(folder.as_ref());
            let session = Session { template: template.as_ref(), ..consent.session(catalog, &account, &terminal) };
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
            let drifts = drifts.map_err(|error| anyhow!(terminal.secrets.scrub(&console::explained(&error))))?;
            let text: String = drifts.iter().map(Drift::to_string).collect();
            console::print(&console::printable(&terminal.secrets.scrub(&text)))?;
            Ok(if drifts.iter().any(Drift::has_drifted) { Status::Findings } else { Status::Complete })
        }
        StackCommand::Settle { name, template, consent, login } => {
            let template = template.as_deref().map(read_template).transpose()?;
            let (account, terminal) = (login.connect(None).await?, consent.terminal(None));
            let session = Session { template: template.as_ref(), ..consent.session(catalog, &account, &terminal) };
            crate::settle::settle(&session, &name).await?;
            Ok(Status::Complete)
        }
        StackCommand::Drift { name, json, login } => {
            let (account, consent) = (login.connect(None).await?, Consent::default());
            let drift = drift(&consent.session(catalog, &account, &consent.terminal(None)), &name).await?;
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
