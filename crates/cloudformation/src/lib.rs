//! Projects API replies onto CloudFormation's schemas, and writes linked resources as stacks that are ready to import.

mod document;
mod files;
mod guide;
mod intrinsics;
mod project;
mod schema;
mod stacks;
mod template;
mod yaml;

pub use files::{EXISTING_STACK, Placed, Syntax, Written, write};
pub use project::{Projection, Shaping, TAGS, project};
pub use schema::{Schema, Shape};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it holds a resource of type {0}, which this unclick does not know: upgrade unclick")]
    UnknownType(String),
}
