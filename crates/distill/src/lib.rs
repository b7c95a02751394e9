//! From a resource's state to its shortest faithful configuration, proven by asking the provider.
//!
//! Defaults, validators and conflicts are not in a provider's schema, so nothing here guesses them.

mod blame;
mod compare;
mod distiller;
mod draft;
mod hints;
mod layout;
mod proposed;
mod search;
mod secrets;
mod session;
mod store;
mod text;

pub use distiller::{Distilled, Distiller};
pub use hints::Hints;
pub use search::Judge;
pub use secrets::Concealer;
pub use session::{Launch, Session};
pub use store::Storable;
pub use text::decode_base64;
