//! Tests of what needs an account, against a small one on loopback.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod cloud;
mod provider;
mod regions;
mod states;
