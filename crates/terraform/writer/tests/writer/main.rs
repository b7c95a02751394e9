//! The writer as Terraform and OpenTofu read it. Ignored tests run those beside the mirror in `UNCLICK_TEST_PLUGINS`.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod additions;
mod cases;
mod json;
mod layout;
mod programs;
mod tools;
mod values;
