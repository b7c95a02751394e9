//! Why a selection cannot be made.

use unclick_model::FormatError;

/// Why a selection cannot be applied to a snapshot.
#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error("cannot use the snapshot: {0}")]
    Snapshot(#[from] crate::Error),
    #[error("--from {seed} matches no resource{why}")]
    NoMatch { seed: String, why: String },
    #[error("--from {seed} matches {} resources: give the id of one, as below\n  {}", candidates.len(), listed(candidates))]
    Ambiguous { seed: String, candidates: Vec<String> },
}

impl From<FormatError> for SelectError {
    fn from(error: FormatError) -> Self {
        Self::Snapshot(error.into())
    }
}

fn listed(candidates: &[String]) -> String {
    const MAX_LINES: usize = 20;
    let rest = (candidates.len() > MAX_LINES).then(|| format!("and {} more", candidates.len() - MAX_LINES));
    candidates.iter().take(MAX_LINES).cloned().chain(rest).collect::<Vec<_>>().join("\n  ")
}
