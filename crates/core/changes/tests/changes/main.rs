//! How an outcome is printed.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod json;
mod markdown;
mod outcomes;
mod patch;
mod text;
