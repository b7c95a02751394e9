//! From an account's snapshot to its files on disk.

mod addition;
mod backend;
mod change;
pub mod corrections;
mod folder;
mod ignores;
mod in_use;
pub mod job;
pub mod locking;
mod manifest;
mod names;
pub mod output;
mod output_writer;
mod placing;
mod revisions;
mod secret_values;
mod stack_names;
