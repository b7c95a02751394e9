//! What a provider says is wrong with a call.

use std::fmt;

use crate::Step;

/// An error or warning from a provider.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The argument at fault; empty if the provider names none.
    pub path: Vec<Step>,
    pub summary: String,
    pub detail: String,
}

/// Whether a diagnostic is an error or only a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    /// Whether it is more than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.summary.trim())?;
        match self.detail.trim() {
            "" => Ok(()),
            detail if detail == self.summary.trim() => Ok(()),
            detail => write!(out, ": {detail}"),
        }
    }
}
