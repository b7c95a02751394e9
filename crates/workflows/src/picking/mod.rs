//! `--interactive` and `--selection`: gets the picks from a file or from the user, and cuts the account down to them.

mod saved;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unclick_graph::Picking;
use unclick_model::rules::Rules;
use unclick_model::selection::Picks;
use unclick_picker::{Draft, Ending, Extent};

use crate::accounts::AccountData;
use crate::console::{self, Volume};
use crate::flags::Target;
use crate::writing::locking::nearest_writable;
use crate::writing::output::CodeSummary;
use crate::{WrongUsage, summary};

const USUAL_FILE: &str = "unclick-selection.json";

pub struct ResourcePicker<'a> {
    target: &'a Target,
    pub path: PathBuf,
    /// The file's account and picks, if there is a file.
    given: Option<(String, Picks)>,
}

impl<'a> ResourcePicker<'a> {
    /// None if nothing is to be picked. Fails now if the picks could not be made or saved later.
    pub fn prepare(target: &'a Target) -> Result<Option<Self>> {
        let Some(path) = target.selection.clone().or_else(|| target.interactive.then(|| USUAL_FILE.into())) else {
            return Ok(None);
        };
        if target.interactive {
            ensure!(
                std::io::stdin().is_terminal() && std::io::stdout().is_terminal(),
                WrongUsage(
                    "--interactive needs a terminal. Without one, replay a saved selection with --selection FILE"
                        .into()
                )
            );
            nearest_writable(unclick_disk::folder_of(&path)).with_context(|| cannot_save(&path))?;
        }
        let given = (path.exists() || !target.interactive).then(|| saved::read(&path)).transpose();
        Ok(Some(Self { target, given: given.with_context(|| cannot_use(&path))?, path }))
    }

    pub fn check_account(&self, account: &str) -> Result<()> {
        if let Some((other, _)) = &self.given {
            ensure!(
                other == account,
                "{}: it is of account {other}, not {account}. Name another with --selection",
                cannot_use(&self.path)
            );
        }
        Ok(())
    }

    /// None if the user gave up. `describe` writes an account's code in memory, with the picks' labels.
    pub async fn narrow(
        &self,
        account: &mut AccountData,
        rules: &Rules,
        describe: impl Fn(&mut AccountData, &Picks) -> Result<CodeSummary>,
    ) -> Result<Option<Picks>> {
        let picking = Picking::new(&account.snapshot, rules, self.target.group_by.as_deref())
            .context("cannot use the snapshot")?;
        let mut picks = self.given.as_ref().map(|(_, picks)| picks.clone()).unwrap_or_default();
        if self.target.interactive && !picking.outline.members.is_empty() {
            let draft = |picks: &Picks, extent| -> Result<Draft> {
                let mut copy = AccountData {
                    snapshot: account.snapshot.clone(),
                    secrets: None,
                    packages: account.packages.clone(),
                };
                if extent == Extent::Picked {
                    picking.keep(&mut copy.snapshot, picks)?;
                }
                let CodeSummary { report, excerpts, .. } = describe(&mut copy, picks)?;
                Ok(Draft {
                    addresses: report.resources.into_iter().map(|resource| (resource.key, resource.address)).collect(),
                    excerpts,
                })
            };
            // What a draft has to say is said again when the code is written.
            let drafter = |picks: &Picks, extent| {
                let volume = console::set_volume(Volume::Silent);
                let draft = draft(picks, extent).map_err(|error| console::explained(&error));
                console::set_volume(volume);
                draft
            };
            match unclick_picker::pick(&picking, picks, &drafter).await.context("cannot use the terminal")? {
                Ending::Chosen(chosen) => picks = chosen,
                Ending::Cancelled => return Ok(None),
            }
            saved::write(&self.path, &account.snapshot.account, &picks).with_context(|| cannot_save(&self.path))?;
            console::say(&format!(
                "Saved the selection. In place of --interactive, --selection {} replays it.",
                console::shell_word(&self.path)
            ));
        }
        picking.lacking(&picks).iter().for_each(|note| console::warn(&summary::finding(note)));
        picking.keep(&mut account.snapshot, &picks)?;
        Ok(Some(picks))
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use the selection {}", path.display())
}

fn cannot_save(path: &Path) -> String {
    format!("cannot save the selection as {}", path.display())
}
