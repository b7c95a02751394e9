//! The flags that several commands share.

mod target;
mod terraformer;

pub(crate) use target::tag_key;
pub use target::{Format, StateFlags, Target};
pub use terraformer::PathPattern;
