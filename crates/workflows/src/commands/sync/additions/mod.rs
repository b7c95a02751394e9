//! The resources that people made by hand inside a project's systems, and the new revisions of those that it manages.

mod connect;
mod resources;
mod revisions;
mod search;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value as Json;
use unclick_changes::{Change, Place, Resolution};
use unclick_edit::Editor;
use unclick_model::{Address, Key};
use unclick_verify::PlanData;

use crate::packages::Package;
pub use connect::{Connected, ProjectClouds, connect};

/// By its address in the code, each managed object as the plan has refreshed it. One that is gone is not here.
pub type LiveValues = BTreeMap<Address, Json>;

/// What a scan of one cloud has found for a project.
#[derive(Default)]
pub struct Additions {
    /// What could not be looked at, for `Outcome::problems`.
    pub problems: Vec<String>,
    /// The resources that belong, and cannot be written.
    refused: Vec<Change>,
    resources: Option<resources::NewResources>,
    revisions: Option<revisions::NewRevisions>,
}

/// What one attempt at writing goes by.
pub struct Request<'a> {
    /// The plan of the code as it was.
    pub before: &'a PlanData,
    /// False for what `--only` rules out.
    pub is_named: &'a dyn Fn(&Address) -> bool,
    /// False for what the proof has dropped.
    pub is_kept: &'a dyn Fn(&Address) -> bool,
    pub place: &'a dyn Fn(Option<(PathBuf, usize)>) -> Option<Place>,
}

impl Additions {
    /// Whether `write` would do and say nothing.
    pub fn is_empty(&self) -> bool {
        self.resources.is_none() && self.revisions.is_none() && self.refused.is_empty()
    }

    /// Makes the edits. Given the same code, it gives the same addresses.
    pub fn write(&self, editor: &mut Editor, request: &Request) -> Vec<Change> {
        let is_named = |change: &&Change| change.address.parse().is_ok_and(|address| (request.is_named)(&address));
        let mut changes: Vec<Change> = self.refused.iter().filter(is_named).cloned().collect();
        changes.extend(self.resources.iter().flat_map(|resources| resources.write(editor, request)));
        changes.extend(self.revisions.iter().flat_map(|revisions| revisions.write(editor, request)));
        changes
    }

    /// The files that the written resources need beside the code, by their paths in the root module.
    pub fn packages(&self, changes: &[Change]) -> Vec<(String, Package)> {
        let written = changes.iter().filter(|change| change.result == Resolution::Written);
        let keys: Vec<&Key> = written.filter_map(|change| change.resource.as_ref()).collect();
        self.resources.iter().flat_map(|resources| resources.packages(&keys)).collect()
    }
}
