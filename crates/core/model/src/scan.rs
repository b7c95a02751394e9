//! What a scan of any cloud gives at its end.

use crate::{Secrets, Snapshot};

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
