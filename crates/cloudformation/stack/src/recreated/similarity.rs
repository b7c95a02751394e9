//! How far a live resource is what a template declares.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use unclick_aws::Live;
use unclick_cloudformation::Schema;
use unclick_template::compare;

pub(super) struct Similarity {
    pub agreements: usize,
    /// The properties that differ.
    pub differences: BTreeSet<String>,
    /// Whether one of those cannot be changed, so that the next update would replace the resource.
    pub is_impossible: bool,
}

impl Similarity {
    pub fn of(declared: &Json, live: &Live) -> Self {
        let (same, others): (Vec<_>, Vec<_>) = compare(declared, &live.properties).partition(|(_, agrees)| *agrees);
        let differences: BTreeSet<String> = others.into_iter().map(|(name, _)| name.to_owned()).collect();
        let is_fixed = |name: &String| Schema::of(&live.ty).is_some_and(|schema| schema.is_create_only(name));
        Self { agreements: same.len(), is_impossible: differences.iter().any(is_fixed), differences }
    }
}
