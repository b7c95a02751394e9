//! What a scan of any cloud says on its way, and gives at its end.

use crate::{Secrets, Snapshot};

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// There are this many more resources to read.
    Found(usize),
    /// One more is done with.
    Read,
}

pub struct Scan {
    pub snapshot: Snapshot,
    pub secrets: Secrets,
}

impl Scan {
    /// With no secrets yet.
    pub fn of(snapshot: Snapshot) -> Self {
        Self { secrets: Secrets::empty(&snapshot.account), snapshot }
    }
}
