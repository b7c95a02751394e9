//! CloudFormation templates that people wrote: reading them, editing them in place, and checking them.

mod check;
mod conditions;
mod document;
mod resources;
mod values;

pub use check::{Finding, Input, Severity, check};
pub use document::{Document, Edit, Entry, Error, Item, Kind, MAX_BYTES, position};
pub use resources::{Resource, Template};
pub use values::{SubPiece, mentions, sub_pieces};
