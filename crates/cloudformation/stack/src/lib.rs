//! Brings resources into CloudFormation stacks, and reads a stack for `sync`. This is the only crate that changes an account.
//!
//! Every change goes through a change set that `verdict` has vetted. Each command works out its next step from what is
//! deployed, so running it again carries on.

mod adopt;
mod change;
mod command;
mod drift;
mod events;
mod folder;
mod identifiers;
mod journal;
mod marker;
mod merge;
mod original;
mod other_tools;
mod own_resources;
mod recreated;
mod remote;
mod rename;
mod session;
mod settle;
mod sync;
mod upload;
mod verdict;

pub use command::{StackCommand, run};
use drift::Drift;
use session::Session;
pub use sync::{NewFile, SyncRequest, sync};
