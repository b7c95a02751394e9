//! Terraform projects and states that were there before.

pub mod host;
pub mod known;
pub mod state;
