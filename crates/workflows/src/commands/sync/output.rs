//! Prints the outcome.

use anyhow::Result;
use unclick_changes::Outcome;

use super::SyncArguments;
use crate::console;

pub fn print(outcome: &Outcome, _: &SyncArguments) -> Result<()> {
    Ok(console::print(&format!("{outcome:#?}\n"))?)
}
