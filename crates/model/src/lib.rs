//! The data that the other crates exchange: values, schemas, expressions and the snapshot. No I/O.

mod diagnostic;
mod schema;
mod value;

pub use diagnostic::{Diagnostic, Severity, Step};
pub use schema::{Attribute, Block, NestedBlock, Nesting, Schema, Type};
pub use value::{Number, Value};
