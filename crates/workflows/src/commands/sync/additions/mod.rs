//! The resources that people made by hand inside a project's systems.

mod connect;
mod search;

use std::collections::BTreeMap;

use serde_json::Value as Json;
use unclick_changes::Change;
use unclick_model::Address;

pub use connect::{Connected, connect};

/// By its address in the code, each managed object as the plan has refreshed it. One that is gone is not here.
pub type LiveValues = BTreeMap<Address, Json>;

/// What a scan of one cloud has found for a project.
#[derive(Default)]
pub struct Additions {
    /// What could not be looked at, for `Outcome::problems`.
    pub problems: Vec<String>,
    /// The resources that belong, and cannot be written.
    refused: Vec<Change>,
    found: Option<search::Found>,
}

impl Additions {
    /// Whether `write` would do and say nothing.
    pub fn is_empty(&self) -> bool {
        self.found.is_none() && self.refused.is_empty()
    }
}
