//! Terraform projects and states that were there before.

pub mod host;
pub mod managed;
pub mod new_resources;
pub mod state;
