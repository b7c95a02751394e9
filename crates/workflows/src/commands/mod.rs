//! A module for each command, with its own flags.

pub mod check;
pub mod diff;
pub mod doctor;
pub mod graph;
pub mod import;
pub mod list;
pub mod policy;
pub mod sync;
pub mod terraforming;
pub mod types;
pub mod verify;
