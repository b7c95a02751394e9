//! From an account's snapshot to its files on disk.

mod addition;
mod delivery;
mod folder;
pub mod gitignore;
mod ignores;
pub mod job;
mod names;
pub mod output;
pub mod staging;
