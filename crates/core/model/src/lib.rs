//! The data that the other crates exchange: values, schemas, expressions and the snapshot. No I/O.

mod address;
mod backend;
pub mod corrections;
mod diagnostic;
pub mod dialect;
mod expr;
mod expr_json;
mod finding;
mod formats;
pub mod linked;
mod managed;
mod merge;
pub mod outline;
mod pattern;
mod profile;
pub mod program;
pub mod rules;
mod scan;
mod schema;
pub mod selection;
mod sighting;
mod snapshot;
mod value;

pub use address::{Address, BadAddress, Instance, InstanceKey};
pub use backend::Backend;
pub use diagnostic::{Diagnostic, Severity};
pub use expr::{Body, Expr, Function, Reference, Root, Step, is_identifier};
pub use finding::{Finding, Kind};
pub use formats::{Format, Section};
pub use managed::{Held, Managed};
pub use merge::{Mismatch, Saved, merge};
pub use pattern::{Pattern, glob_matches};
pub use profile::{Link, Profile};
pub use scan::Scan;
pub use schema::{Attribute, Block, NestedBlock, Nesting, Schema, Type};
pub use sighting::Sighting;
pub use snapshot::{
    FormatError, Ignored, Key, Neighbour, Neighbours, Outside, ProviderBuild, ProviderTags, Resent, Resource, Secrets,
    Snapshot, Stored, check_version,
};
pub use value::{Number, Value};
