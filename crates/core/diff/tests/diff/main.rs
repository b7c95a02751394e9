//! Differences between snapshots, through the text and JSON that users get.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod coverage;
mod documents;
mod properties;
mod secrets;
mod settings;
mod snapshots;
mod text;
