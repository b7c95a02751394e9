//! Decides, round by round, which of the listed items the provider reads. It may take more than the selection
//! needs, which is trimmed afterwards, but never less.

mod mentions;
mod outward;
mod problem_tags;
mod sightings;

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use unclick_model::rules::Rules;
use unclick_model::selection::{Selection, Tagging};
use unclick_model::{Key, Snapshot};

use crate::Item;
use outward::Outward;
pub use problem_tags::{note_tags, tag_pairs};
pub use sightings::sightings;

/// A resource's keys and values.
pub type Tags = Vec<(String, String)>;

/// Each item's own tags, where its listing tells them.
pub fn listed_tags<S>(items: &[Item<S>], rules: &Rules) -> Vec<Option<Tags>> {
    items.iter().map(|item| (rules.ties(&item.key.ty).tagging == Tagging::Listed).then(|| item.tags(rules))).collect()
}

/// The listed items that a selection may need.
pub struct ReadPlan<'a, S> {
    selection: &'a Selection,
    rules: &'a Rules,
    pub items: Vec<Item<'a, S>>,
    /// The items that were handed out, and those whose settings were asked for.
    read: HashSet<usize>,
    opened: HashSet<usize>,
    strategy: Strategy,
}

enum Strategy {
    ByType,
    /// For each item, whether it may have the tags itself.
    ByTags(Vec<bool>),
    Outward(Box<Outward>),
}

/// One step of a plan.
pub struct Round<'a, S> {
    pub to_read: Vec<Item<'a, S>>,
    /// Items that have turned out to be selected, so that their settings are.
    pub owners: Vec<Item<'a, S>>,
}

impl<'a, S> ReadPlan<'a, S> {
    /// For `--tag`, `known_tags` gives each item's own tags where they are known, so that it can be ruled out unread.
    pub async fn new(
        mut items: Vec<Item<'a, S>>,
        selection: &'a Selection,
        rules: &'a Rules,
        known_tags: impl AsyncFnOnce(&[Item<'a, S>]) -> Result<Vec<Option<Tags>>>,
    ) -> Result<Self> {
        let readable = Readable::new(selection, rules);
        items.retain(|item| readable.has(&item.key.ty, parent_type(item)));
        let strategy = if selection.is_by_type() {
            Strategy::ByType
        } else if goes_by_tags(selection) {
            let may_match = |(item, tags): (&Item<S>, Option<Tags>)| {
                rules.ties(&item.key.ty).tagging != Tagging::Parents
                    && tags.is_none_or(|tags| selection.accepts_tags(&tags))
            };
            Strategy::ByTags(items.iter().zip(known_tags(&items).await?).map(may_match).collect())
        } else {
            Strategy::Outward(Outward::new(&items, selection, rules)?.into())
        };
        Ok(Self { selection, rules, items, read: HashSet::new(), opened: HashSet::new(), strategy })
    }

    /// What to do next, given what has been read. Both lists are empty at the end.
    pub fn next(&mut self, snapshot: &Snapshot) -> Result<Round<'a, S>> {
        let (selection, rules, items) = (self.selection, self.rules, &self.items);
        let (to_read, selected): (BTreeSet<usize>, HashSet<Key>) = match &mut self.strategy {
            Strategy::ByType => ((0..items.len()).collect(), HashSet::new()),
            Strategy::ByTags(may_match) => {
                let tagged = unclick_graph::tagged(snapshot, selection, rules)?;
                let inherits = |item: &Item<S>| {
                    rules.ties(&item.key.ty).inherits_tags()
                        && item.parent.as_ref().is_some_and(|key| tagged.contains(key))
                };
                ((0..items.len()).filter(|at| may_match[*at] || inherits(&items[*at])).collect(), tagged)
            }
            Strategy::Outward(outward) => outward.next(items, snapshot, selection, rules)?,
        };
        let owners = (0..items.len()).filter(|at| selected.contains(&items[*at].key) && self.opened.insert(*at));
        Ok(Round {
            owners: owners.map(|at| items[at].clone()).collect(),
            to_read: to_read.into_iter().filter(|at| self.read.insert(*at)).map(|at| items[at].clone()).collect(),
        })
    }

    /// What was listed and is of a wanted type, and was ruled out without being read.
    pub fn passed_over(&self) -> impl Iterator<Item = Key> {
        let unread = self.items.iter().enumerate().filter(|(at, item)| !self.read.contains(at) && self.wants(item));
        unread.map(|(_, item)| item.key.clone())
    }

    /// Whether the selection may take the item, by its type.
    pub fn wants(&self, item: &Item<S>) -> bool {
        self.selection.visits(self.rules, &item.key.ty, parent_type(item))
    }
}

fn parent_type<'i, S>(item: &'i Item<S>) -> Option<&'i str> {
    item.parent.as_ref().map(|parent| parent.ty.as_str())
}

/// Whether tags alone decide what is selected within its types.
pub fn goes_by_tags(selection: &Selection) -> bool {
    selection.seeds.is_empty() && !selection.tags.is_empty()
}

/// The types of which a selection may have an item read.
pub struct Readable<'a> {
    selection: &'a Selection,
    rules: &'a Rules,
    lenders: BTreeSet<&'a str>,
}

impl<'a> Readable<'a> {
    /// Finds them.
    pub fn new(selection: &'a Selection, rules: &'a Rules) -> Self {
        let lenders = if goes_by_tags(selection) { tag_source_types(selection, rules) } else { BTreeSet::new() };
        Self { selection, rules, lenders }
    }

    /// `parent` is the type that the item was listed under, if that is known.
    pub fn has(&self, ty: &str, parent: Option<&str>) -> bool {
        self.selection.visits(self.rules, ty, parent) || self.lenders.contains(ty)
    }
}

/// The types whose tags count for a selected type, as a bucket's do for its policy.
fn tag_source_types<'r>(selection: &Selection, rules: &'r Rules) -> BTreeSet<&'r str> {
    let mut pending: Vec<&String> = rules.types.keys().filter(|ty| selection.takes(rules, ty, None)).collect();
    let mut lenders = BTreeSet::new();
    while let Some(ty) = pending.pop() {
        let ties = rules.ties(ty);
        pending.extend(ties.parents.iter().filter(|parent| ties.inherits_tags() && lenders.insert(parent.as_str())));
    }
    lenders
}
