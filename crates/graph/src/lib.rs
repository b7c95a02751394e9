//! From a snapshot to a program: links, orders and names its resources. Pure, and ignorant of any one cloud.
//!
//! Every step replaces a value only with an expression that evaluates to it, so what was proven stays proven.

mod ambient;
mod assemble;
mod cycles;
mod identifiers;
mod labels;
mod link;
mod node;
mod variables;
mod waits;
mod words;

use unclick_model::program::Program;
use unclick_model::rules::Rules;
use unclick_model::{FormatError, Secrets, Snapshot};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Snapshot(#[from] FormatError),
    #[error("it holds a resource of type {0}, which this unclick does not know: upgrade unclick")]
    UnknownType(String),
    #[error("the built-in catalogue is faulty: {0}")]
    Pattern(#[from] regex::Error),
    #[error("it holds too many ids: {0}")]
    TooManyIds(#[from] aho_corasick::BuildError),
}

/// Without `secrets` the code is the same, and the findings say which values are wanted.
pub fn build(snapshot: &Snapshot, secrets: Option<&Secrets>, rules: &Rules) -> Result<Program, Error> {
    let mut graph = node::Graph::load(snapshot, rules)?;
    link::link(&mut graph)?;
    waits::add_waits(&mut graph);
    cycles::break_cycles(&mut graph);
    labels::label(&mut graph);
    assemble::assemble(graph, snapshot, secrets)
}
