//! The crate as its users see it, with a small fake in place of a provider.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod fake;
mod memory;
mod search;
