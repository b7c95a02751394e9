//! Tests of reading, building, merging and replacing state.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod adding;
mod building;
mod files;
mod reading;
mod real;
mod samples;
