//! Who is asked, and how far a command may go.

use std::io::Write;

use anyhow::{Result, bail};
use unclick_aws::{Account, Catalog};
use unclick_console as console;
use unclick_secrets::KnownSecrets;
use unclick_template::Document;

use crate::command::Consent;

/// The account, the user and the flags that every `stack` command works with.
pub struct Session<'a> {
    pub catalog: &'a Catalog,
    pub account: Account,
    pub consent: Consent,
    /// What no message may quote.
    pub secrets: KnownSecrets,
    /// The file that the existing stack was deployed from.
    pub template: Option<Document>,
}

impl Session<'_> {
    /// Without `--yes`, what is said leads up to a question or is the result, so `--quiet` does not hide it.
    pub fn say(&self, message: impl AsRef<str>) {
        let message = &self.secrets.scrub(message.as_ref());
        if self.consent.yes { console::say(message) } else { console::tell(message) }
    }

    pub fn region(&self) -> &str {
        &self.account.regions[0]
    }

    pub async fn confirm(&self, question: &str) -> Result<()> {
        if self.consent.yes {
            return Ok(());
        }
        match ask(&format!("{question} [y/N] ")).await.map(|answer| answer.trim().to_lowercase()) {
            Some(answer) if matches!(answer.as_str(), "y" | "yes") => Ok(()),
            Some(_) => bail!("declined; the same command carries on from here"),
            None => bail!("there is no one to ask: run it in a terminal, or give --yes"),
        }
    }
}

/// The line that the user types; None if there is no one to type it.
pub async fn ask(question: &str) -> Option<String> {
    write!(std::io::stderr(), "{question}").ok();
    // On a thread of its own, so that Ctrl-C is heard meanwhile.
    tokio::task::spawn_blocking(|| std::io::stdin().lines().next()?.ok()).await.ok()?
}
