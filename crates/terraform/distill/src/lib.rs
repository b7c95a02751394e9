//! From a resource's state to its shortest faithful configuration, proven by asking the provider.
//!
//! Defaults, validators and conflicts are not in a provider's schema, so nothing here guesses them.

mod as_terraform;
mod blame;
mod compare;
mod distiller;
mod draft;
mod hints;
mod ignored;
mod layout;
mod masks;
mod proposed;
mod recorded;
mod resent;
mod search;
mod session;
mod store;
mod text;
mod upgrade;

pub use distiller::{Distilled, Distiller};
pub use hints::Hints;
pub use masks::unmask;
pub use search::Planner;
pub use session::{Launch, Session};
pub use store::ConcealedResource;
pub use upgrade::upgrade_resource;
