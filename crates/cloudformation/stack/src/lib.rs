//! Brings resources into CloudFormation stacks. This is the only crate that changes an account.
//!
//! Every change goes through a change set that `verdict` has vetted. Each command works out its next step from what is
//! deployed, so running it again carries on.

mod adopt;
mod change;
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
mod upload;
mod verdict;

pub use adopt::adopt;
pub use drift::{Drift, drift};
pub use folder::{Folder, read_template};
pub use merge::merge;
pub use recreated::recreated;
pub use session::{Prompt, Session};
pub use settle::settle;
