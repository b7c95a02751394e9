//! Derives from the entries how their types hang together, for the crates that never see an entry.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::selection::{Bond, Tagging, Ties};

use crate::query::{Query, Template};
use crate::{Entries, Entry, Section};

/// All the entries, with what would otherwise be searched for once for each.
pub struct EntryIndex<'a, S> {
    entries: &'a Entries<S>,
    parents: BTreeSet<&'a String>,
    /// Those that mark, own or follow something.
    informers: Vec<&'a Entry<S>>,
}

impl<'a, S: Section> EntryIndex<'a, S> {
    /// Indexes the entries.
    pub fn of(entries: &'a Entries<S>) -> Self {
        let parents = entries.values().flat_map(|entry| entry.parent.iter()).collect();
        let informs =
            |entry: &&Entry<S>| !(entry.marks.is_empty() && entry.owns.is_empty() && entry.follows.is_empty());
        let informers = entries.values().filter(informs).collect();
        Self { entries, parents, informers }
    }

    /// How the entry hangs together with the others.
    pub fn ties(&self, entry: &Entry<S>, has_identifiers: bool) -> Ties {
        let has_children = self.parents.contains(&entry.ty);
        let is_named_by_others = has_identifiers || has_children || !entry.marks.is_empty();
        let bond = match (entry.part, entry.companion) {
            (true, _) if starts_with_parent(&entry.id) && !is_named_by_others => Bond::Setting,
            (true, _) => Bond::Part,
            (_, true) => Bond::Companion,
            _ => Bond::None,
        };
        let unsaid = if bond == Bond::None || entry.arn.is_some() { Tagging::Read } else { Tagging::Parents };
        Ties {
            parents: entry.parent.to_vec(),
            bond,
            tagging: entry.tags.unwrap_or(unsaid),
            brings: entry.brings.clone(),
            consults: self.consulted(entry),
            lookups: entry.skip.iter().filter_map(|skip| Some(skip.lookup.as_ref()?.data.clone())).collect(),
        }
    }

    /// Its ancestors, and with theirs the types whose marks it tests, that may own it, or that lead to it.
    fn consulted(&self, entry: &Entry<S>) -> BTreeSet<String> {
        // A part is skipped with its parent, so the parent's reasons count too.
        let line = with_ancestors([entry], self.entries);
        let skips = line
            .iter()
            .filter(|ancestor| entry.part || ancestor.ty == entry.ty)
            .flat_map(|ancestor| &ancestor.skip)
            .map(|skip| &skip.when);
        let conditions = entry.settings.iter().filter_map(|settings| settings.when.as_ref());
        let conditions = conditions.chain(entry.cloudformation.conditions());
        let tested: BTreeSet<&str> = skips.chain(conditions).flat_map(marks_in).collect();
        let informs = |other: &&Entry<S>| {
            other.marks.keys().any(|mark| tested.contains(mark.as_str()))
                || line.iter().any(|ancestor| other.follows.contains_key(&ancestor.ty))
                || line.iter().any(|ancestor| other.owns.iter().any(|owned| owned.covers(&ancestor.ty)))
        };
        let all = with_ancestors(self.informers.iter().copied().filter(informs).chain([entry]), self.entries);
        all.into_iter().map(|other| other.ty.clone()).filter(|ty| *ty != entry.ty).collect()
    }
}

fn starts_with_parent(id: &Template) -> bool {
    match id {
        Template::Query(query) => query.source.starts_with("_parent."),
        Template::Joined(parts) => parts.first().is_some_and(starts_with_parent),
        _ => false,
    }
}

fn marks_in(query: &Query) -> impl Iterator<Item = &str> {
    query.source.split("_marks.").skip(1).filter_map(|on| on.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

/// The entries with all their parents and those of these, in the order of their names.
pub fn with_ancestors<'a, S>(
    some: impl IntoIterator<Item = &'a Entry<S>>,
    entries: &'a Entries<S>,
) -> Vec<&'a Entry<S>> {
    let mut found: BTreeMap<&str, &Entry<S>> = BTreeMap::new();
    let mut pending: Vec<&Entry<S>> = some.into_iter().collect();
    while let Some(entry) = pending.pop() {
        if found.insert(&entry.ty, entry).is_none() {
            pending.extend(entry.parent.iter().filter_map(|parent| entries.get(parent)));
        }
    }
    found.into_values().collect()
}
