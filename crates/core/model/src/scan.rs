//! What a scan of any cloud says on its way, and gives at its end.

use crate::{Secrets, Snapshot};

/// An event for a scan's progress display.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// There are this many more resources to read.
    Found(usize),
    /// One more is done with.
    Read,
}

/// A scan's result: the snapshot, and the secrets taken out of it.
pub struct Scan {
    pub snapshot: Snapshot,
    pub secrets: Secrets,
}

impl Scan {
    /// Wraps a snapshot, with no secrets yet.
    pub fn of(snapshot: Snapshot) -> Self {
        Self { secrets: Secrets::empty(&snapshot.account), snapshot }
    }
}
