//! Decides which items are imported, and says why each of the others is not.

use std::collections::{BTreeMap, HashMap, HashSet};

use jmespath::Rcvar;
use unclick_model::{Finding, Key, Kind, Outside, glob_matches};

use crate::owners::Owners;
use crate::query::{tags, with};
use crate::skips::is_kept_from_listing;
use crate::{Asked, Catalog, Item, Section, gather_marks, skip_reason};

/// The stacks of a cloud whose templates tell which resources and parts they own. `()` stands for none.
pub trait Stacks<S> {
    /// Why the resource is skipped, if that is for a stack.
    fn reason(&self, _key: &Key) -> Option<String> {
        None
    }

    /// Whether a template is sure to declare the resource.
    fn declares(&self, _key: &Key) -> bool {
        false
    }

    /// False only if no stack will turn out to own the item.
    fn may_own(&self, _item: &Item<S>) -> bool {
        false
    }

    /// Whether a tag names a stack that does not count.
    fn is_outdated_tag(&self, _key: &str, _value: &str) -> bool {
        false
    }
}

impl<S> Stacks<S> for () {}

/// Listed items, sorted into what is imported and notes on the rest.
pub struct Classified<'a, S> {
    /// Sorted by key.
    pub wanted: Vec<Item<'a, S>>,
    /// Those that Terraform code would have within their parent, which a stack owns.
    pub apart: Vec<Item<'a, S>>,
    pub outside: Vec<Outside>,
    pub findings: Vec<Finding>,
}

impl<S> Clone for Classified<'_, S> {
    fn clone(&self) -> Self {
        let Self { wanted, apart, outside, findings } = self;
        Self { wanted: wanted.clone(), apart: apart.clone(), outside: outside.clone(), findings: findings.clone() }
    }
}

impl<S> Classified<'_, S> {
    /// Both together.
    pub fn joined(mut self, other: Self) -> Self {
        self.wanted.extend(other.wanted);
        self.wanted.sort_by(|one, other| one.key.cmp(&other.key));
        self.apart.extend(other.apart);
        self.outside.extend(other.outside);
        self.findings.extend(other.findings);
        self
    }
}

/// Judges the items of one account.
pub struct Classifier<'a, K> {
    pub stacks: K,
    owner_tags: &'a BTreeMap<String, String>,
    regions: &'a [String],
    asked: Asked<'a>,
    marks: HashMap<Option<String>, Rcvar>,
    owners: Owners<'a>,
    /// How many items have each value that a lookup needs to be unique.
    namesakes: HashMap<Key, usize>,
}

impl<'a, K> Classifier<'a, K> {
    /// One that has learnt from no item yet.
    pub fn new<S: Section>(catalog: &'a Catalog<S>, regions: &'a [String], asked: Asked<'a>, stacks: K) -> Self {
        let (marks, owners, namesakes) = Default::default();
        Self { stacks, owner_tags: &catalog.general.owner_tags, regions, asked, marks, owners, namesakes }
    }

    /// `items` holds all those that give marks or own others.
    pub fn learn_from<S>(&mut self, items: &[Item<'a, S>]) {
        (self.marks, self.owners) = (gather_marks(items), Owners::among(items));
        items.iter().flat_map(unique_values).for_each(|value| *self.namesakes.entry(value).or_default() += 1);
    }

    /// `items` has each parent before its children.
    pub fn classify<S: Section>(&self, items: Vec<Item<'a, S>>) -> Classified<'a, S>
    where
        K: Stacks<S>,
    {
        let mut classified = Classified { wanted: vec![], apart: vec![], outside: vec![], findings: vec![] };
        let mut skipped: HashMap<Key, String> = HashMap::new();
        for mut item in items {
            item.subject = with(&item.subject, self.marks.get(&item.key.region).map(|marks| ("_marks", marks.clone())));
            let inherited = item.parent.as_ref().filter(|_| item.entry.part).and_then(|parent| {
                Some(format!("part of {} {}, which is skipped: {}", parent.ty, parent.id, skipped.get(parent)?))
            });
            let mut lookups = Vec::new();
            let reason = skip_reason(&item, self.regions, self.asked, &mut lookups);
            let is_unique = |value: Key| self.namesakes.get(&value).is_none_or(|count| *count < 2);
            classified.outside.extend(lookups.into_iter().filter(|_| unique_values(&item).into_iter().all(is_unique)));
            let by_stack = self.stacks.reason(&item.key);
            // A stack owns only what its template declares, so the parts of its resources are judged one by one.
            let passes_on = by_stack.is_none() || reason != Ok(None) || !self.stacks.declares(&item.key);
            let by_owner = || self.owners.reason(&item).or_else(|| self.owner_by_tag(&item));
            match reason.map(|direct| direct.or(by_stack).or_else(by_owner).or(inherited)) {
                Ok(None) => {
                    let is_in_stack = |parent: &Key| self.stacks.declares(parent);
                    if item.entry.cloudformation.is_only() && item.parent.as_ref().is_some_and(is_in_stack) {
                        classified.apart.push(item.clone());
                    }
                    classified.wanted.push(item);
                }
                Ok(Some(reason)) => {
                    classified.findings.push(item.describe(Finding::new(Kind::Skipped, &reason)));
                    skipped.extend(passes_on.then_some((item.key, reason)));
                }
                Err(fault) => classified.findings.push(item.describe(Finding::new(Kind::Unreadable, fault))),
            }
        }
        classified.wanted.sort_by(|one, other| one.key.cmp(&other.key));
        classified.wanted.dedup_by(|one, other| one.key == other.key);
        classified
    }

    /// Those of `items` that `classify` will want, unless another item owns them. Each parent is before its children.
    pub fn surely_wanted<S: Section>(&self, mut items: Vec<Item<'a, S>>) -> Vec<Item<'a, S>>
    where
        K: Stacks<S>,
    {
        let mut wanted: HashSet<Key> = HashSet::new();
        items.retain(|item| {
            item.parent.as_ref().is_none_or(|parent| wanted.contains(parent))
                && is_kept_from_listing(item, self.regions, self.asked)
                && !self.stacks.may_own(item)
                && self.owner_by_tag(item).is_none()
                && wanted.insert(item.key.clone())
        });
        items
    }

    fn owner_by_tag<S>(&self, item: &Item<S>) -> Option<String>
    where
        K: Stacks<S>,
    {
        let mut tags = tags(&item.subject);
        tags.retain(|(key, value)| !self.stacks.is_outdated_tag(key, value));
        self.owner_tags.iter().find_map(|(glob, reason)| {
            tags.iter().find(|(key, _)| glob_matches(glob, key)).map(|(_, value)| reason.replace("{}", value))
        })
    }
}

/// What its entry's lookups need to be unique, each in the place of its id.
fn unique_values<S>(item: &Item<S>) -> HashSet<Key> {
    let templates = item.entry.skip.iter().filter_map(|skip| skip.lookup.as_ref()?.unique.as_ref());
    templates.filter_map(|unique| Some(Key { id: item.text_of(unique)?, ..item.key.clone() })).collect()
}
