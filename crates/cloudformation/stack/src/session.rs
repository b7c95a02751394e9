//! Who is asked, and how far a command may go.

use anyhow::{Result, bail};
use futures::future::LocalBoxFuture;
use unclick_aws::{Account, Catalog};
use unclick_template::Document;

/// Shows messages to the user, and asks them questions.
pub trait Prompt {
    fn say(&self, message: &str);

    /// The line that they type; None if there is no one to type it.
    fn ask(&self, question: &str) -> LocalBoxFuture<'_, Option<String>>;
}

/// The account, the user and the flags that every `stack` command works with.
pub struct Session<'a> {
    pub catalog: &'a Catalog,
    pub account: &'a Account,
    pub prompt: &'a dyn Prompt,
    /// Whether every change set that passes the checks is executed unasked.
    pub yes: bool,
    pub dry_run: bool,
    /// For uploads, at most one in each region.
    pub buckets: &'a [String],
    /// The file that the existing stack was deployed from.
    pub template: Option<&'a Document>,
}

impl Session<'_> {
    pub(crate) fn say(&self, message: impl AsRef<str>) {
        self.prompt.say(message.as_ref());
    }

    pub(crate) fn region(&self) -> &str {
        &self.account.regions[0]
    }

    pub(crate) async fn confirm(&self, question: &str) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        match self.prompt.ask(&format!("{question} [y/N] ")).await.map(|answer| answer.trim().to_lowercase()) {
            Some(answer) if matches!(answer.as_str(), "y" | "yes") => Ok(()),
            Some(_) => bail!("declined; the same command carries on from here"),
            None => bail!("there is no one to ask: run it in a terminal, or give --yes"),
        }
    }
}
