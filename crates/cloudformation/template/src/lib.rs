//! CloudFormation templates that people wrote: reading them, editing them in place, checking and evaluating them.

mod check;
mod compare;
mod conditions;
mod document;
mod evaluate;
mod resources;
mod specialise;
mod values;

pub use check::{Finding, Input, Instance, Severity, check};
pub use compare::{agrees_in_policy, as_returned, compare, fits, fits_exactly, names_the_same};
pub use document::{Document, Edit, Entry, Error, Item, Kind, MAX_BYTES, position};
pub use evaluate::{Scope, UNKNOWN, dynamic_references};
pub use resources::{Resource, Template};
pub use values::{SubPiece, mentions, sub_pieces};
