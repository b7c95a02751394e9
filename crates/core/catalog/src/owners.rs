//! Finds the items that another item made, by the `owns` of that one's entry.

use std::collections::HashMap;

use crate::{Item, Owned};

/// What the listed items own.
#[derive(Default)]
pub(crate) struct Owners<'a> {
    by_id: HashMap<String, Vec<Ownership<'a>>>,
}

struct Ownership<'a> {
    owned: &'a Owned,
    region: Option<String>,
    reason: String,
}

impl<'a> Owners<'a> {
    pub fn among<S>(items: &[Item<'a, S>]) -> Self {
        let mut by_id: HashMap<String, Vec<Ownership>> = HashMap::new();
        for (item, owned) in items.iter().flat_map(|item| item.entry.owns.iter().map(move |owned| (item, owned))) {
            let reason = item.text_of(&owned.because).unwrap_or_else(|| format!("{} owns it", item.key));
            for id in owned.ids.find_all(&item.subject).unwrap_or_default().iter().filter_map(|id| id.as_string()) {
                let ownership = Ownership { owned, region: item.key.region.clone(), reason: reason.clone() };
                by_id.entry(id.clone()).or_default().push(ownership);
            }
        }
        Self { by_id }
    }

    /// Why the item is skipped, if another owns it.
    pub fn reason<S>(&self, item: &Item<S>) -> Option<String> {
        if self.by_id.is_empty() {
            return None;
        }
        let is_of_item = |ownership: &&Ownership| {
            let regions = ownership.region.as_ref().zip(item.key.region.as_ref());
            ownership.owned.covers(&item.key.ty) && regions.is_none_or(|(owners, own)| owners == own)
        };
        let ownership = item.handles().iter().filter_map(|id| self.by_id.get(id)).flatten().find(is_of_item)?;
        Some(ownership.reason.clone())
    }
}
