//! Brings resources into CloudFormation stacks. This is the only crate that changes an account.
//!
//! Every change goes through a change set that `change` has vetted. Each command works out its next step from what is
//! deployed, so running it again carries on.

mod adopt;
mod change;
mod drift;
mod events;
mod folder;
mod journal;
mod marker;
mod merge;
mod recreated;
mod remote;
mod rename;
mod session;
mod settle;
mod upload;

pub use adopt::adopt;
pub use drift::{Drift, drift};
pub use folder::Folder;
pub use merge::merge;
pub use recreated::recreated;
pub use session::{Operator, Session};
pub use settle::settle;
