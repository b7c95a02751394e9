//! The exit status.

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Complete = 0,
    Failed = 1,
    /// Clap exits with this by itself.
    WrongUsage = 2,
    /// Written, but a resource was denied, unreadable or unproven.
    Partial = 3,
    /// Of a check; or differences, or drift.
    Findings = 4,
    /// The shell's numbers for SIGINT and SIGTERM.
    Interrupted = 130,
    Terminated = 143,
}

impl Status {
    /// Of a run that has written its output.
    pub fn of(is_complete: bool) -> Self {
        if is_complete { Self::Complete } else { Self::Partial }
    }
}

/// A mistake in the command line or the config file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

/// For a flag or a command that one cloud does not have.
pub fn refusal(what: &str, cloud: &str) -> WrongUsage {
    WrongUsage(format!("{what} cannot be used with {cloud}"))
}
