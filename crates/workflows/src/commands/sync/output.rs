//! Prints the outcome.

use std::io::IsTerminal;

use anyhow::Result;
use unclick_changes::{Mode, Outcome};

use super::SyncArguments;
use crate::console;

/// Prints JSON, Markdown, or the listing and then the diff. After an edit, that diff is the way to undo it.
pub fn print(outcome: &Outcome, arguments: &SyncArguments) -> Result<()> {
    let mode = if arguments.check { Mode::Check } else { Mode::Write };
    if arguments.json || arguments.markdown {
        // The data is bound for a file, and a job's log should still say why the status is what it is.
        let report = if outcome.is_complete() { console::say } else { console::tell };
        report(&outcome.summary(mode));
        return Ok(console::print(&if arguments.json { outcome.json(mode)? } else { outcome.markdown(mode) })?);
    }
    console::print_styled(&outcome.text(mode))?;
    // A program that applies the diff needs the files' own bytes, which a terminal must not get.
    let is_terminal = std::io::stdout().is_terminal();
    let diff = if is_terminal { outcome.styled_diff() } else { outcome.diff() };
    if !diff.is_empty() {
        let print = if is_terminal { console::print_styled } else { console::print };
        print(&format!("\n{diff}"))?;
    }
    Ok(())
}
