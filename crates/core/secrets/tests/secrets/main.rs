//! The crate as its users see it.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod cases;
mod concealing;
mod everywhere;
