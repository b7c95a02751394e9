//! Which types a selection has listed, and where stacks may own them. A scan and its IAM policy both go by this.

use std::collections::BTreeSet;

use unclick_model::Format;
use unclick_model::selection::Selection;

use super::stacks::Regions;
use crate::Catalog;
use crate::catalog::Entry;

pub(crate) struct Scope<'a> {
    /// The types that may be selected, and those that it takes to find and judge them.
    pub listed: BTreeSet<&'a str>,
    pub(super) stack_regions: Regions,
}

impl<'a> Scope<'a> {
    pub fn new(catalog: &'a Catalog, selection: &Selection, cloudformation: bool) -> Self {
        let rules = catalog.rules();
        // A route that was added to a stack's table has no parent to be written in, and finding it costs no call.
        let is_free =
            |entry: &Entry| entry.cloudformation.only && entry.list.call.is_none() && entry.details.is_empty();
        let entries = || {
            catalog.entries.values().filter(|entry| cloudformation || entry.is_for(Format::Terraform) || is_free(entry))
        };
        let visited = || entries().filter(|entry| selection.visits(rules, &entry.ty, None));
        let is_followed = |entry: &Entry| catalog.entries.values().any(|other| other.follows.contains_key(&entry.ty));
        let stack_regions = if visited().any(|entry| catalog.is_global(entry)) {
            Regions::Enabled
        } else if visited().any(is_followed) {
            Regions::ScannedAndGlobal
        } else {
            Regions::Scanned
        };
        Self { listed: catalog.needed_for(visited()), stack_regions }
    }

    pub fn lists_regions(&self) -> bool {
        self.stack_regions == Regions::Enabled
    }
}
