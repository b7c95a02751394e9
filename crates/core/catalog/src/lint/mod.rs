//! Checks every entry against the others, the provider's schemas and what the cloud's own models say.
//!
//! A misspelt member or argument fails nothing at run time: it finds null or matches nothing, and the output is
//! quietly worse.

mod arguments;
mod infer;
mod managed;
mod queries;
mod references;
mod static_type;

use std::collections::BTreeSet;
use std::fmt::Display;

use unclick_model::Block;
use unclick_model::rules::{Piece, TypeRules, pieces};
use unclick_plugin::Provider;

use crate::query::Template;
use crate::{Call, Catalog, Entry, Origin, Section};
pub use static_type::{StaticType, Structure};

/// In a link or a label, the resource under which this one was listed.
pub const PARENT: &str = "_parent";

/// The checks that only one cloud can make.
pub trait CloudChecks<S: Section> {
    /// An object with the members that `Api::surroundings` gives.
    fn surroundings(&self) -> StaticType;

    /// Checks a call with its parameters, which are filled for `subject`, and gives its reply.
    fn call(&self, lint: &mut Lint<S>, field: &str, call: &Call, with: &Template, subject: &StaticType) -> StaticType;

    /// Checks the rest of an entry, given what its queries see.
    fn entry(&self, _lint: &mut Lint<S>, _item: &StaticType) {}

    /// Checks an entry against the provider's schema for its type.
    fn schema(&self, _lint: &mut Lint<S>, _block: &Block) {}

    /// The names of the type's properties in the cloud's own format.
    fn properties(&self, _entry: &Entry<S>) -> Vec<&'static str> {
        Vec::new()
    }
}

/// Each fault as `type: field: what is wrong`. Without a provider, what needs its schemas is not checked.
pub fn faults<S: Section>(
    catalog: &Catalog<S>,
    cloud: &dyn CloudChecks<S>,
    provider: Option<&Provider>,
) -> BTreeSet<String> {
    let mut found = faults_of(catalog, cloud, catalog.entries.values(), provider);
    let is_later = |name: &str| catalog.general.later_names.iter().any(|later| later == name);
    found.retain(|fault| !fault.rsplit(' ').next().is_some_and(is_later));
    found.extend(references::faulty_patterns(catalog));
    found.extend(provider.iter().flat_map(|provider| arguments::missing_ambient_sources(catalog.rules(), provider)));
    found
}

/// The faults of a user's entries that show without a provider.
pub fn user_entry_faults<S: Section>(catalog: &Catalog<S>, cloud: &dyn CloudChecks<S>) -> BTreeSet<String> {
    faults_of(catalog, cloud, catalog.entries.values().filter(|entry| entry.origin == Origin::Users), None)
}

fn faults_of<'a, S: Section>(
    catalog: &'a Catalog<S>,
    cloud: &dyn CloudChecks<S>,
    entries: impl Iterator<Item = &'a Entry<S>>,
    provider: Option<&Provider>,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for entry in entries {
        let mut lint = Lint { catalog, cloud, entry, found: &mut found };
        lint.references();
        // The other checks walk up through the parents.
        if references::has_endless_ancestry(catalog, entry) {
            continue;
        }
        let state = provider.filter(|_| lint.is_imported()).and_then(|provider| lint.arguments(provider));
        lint.managed_objects(provider);
        lint.calls_and_queries(state.as_ref().map_or(StaticType::Any, StaticType::of_type));
    }
    found
}

/// The checks of one entry.
pub struct Lint<'a, S: Section> {
    pub catalog: &'a Catalog<S>,
    pub cloud: &'a dyn CloudChecks<S>,
    pub entry: &'a Entry<S>,
    pub found: &'a mut BTreeSet<String>,
}

impl<'a, S: Section> Lint<'a, S> {
    /// Notes a fault in one of the entry's fields.
    pub fn fault(&mut self, field: &str, fault: impl Display) {
        self.found.insert(format!("{}: {field}: {fault}", self.entry.ty));
    }

    /// Notes the fault unless the condition holds.
    pub fn require(&mut self, holds: bool, field: &str, fault: impl Display) {
        if !holds {
            self.fault(field, fault);
        }
    }

    /// Whether the provider ever reads the entry's type.
    pub fn is_imported(&self) -> bool {
        !self.entry.cloudformation.is_only() || self.entry.managed.apart.is_some()
    }

    fn rules(&self) -> &'a TypeRules {
        &self.catalog.rules().types[&self.entry.ty]
    }
}

fn holes(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(Piece::hole)
}

/// The `type.attribute` names in a type's links.
pub fn link_targets(rules: &TypeRules) -> Vec<&str> {
    let links = rules.links.values().flat_map(|links| links.iter());
    let targets = links.flat_map(|link| if link.contains('{') { holes(link).collect() } else { vec![link.as_str()] });
    targets.filter(|target| *target != "*").collect()
}

/// The arguments that a type's labels draw on, as `a` and `b` in `{a#2|b}`.
pub fn label_arguments(rules: &TypeRules) -> impl Iterator<Item = &str> {
    let names = rules.label.iter().flat_map(|label| holes(label)).flat_map(|hole| hole.split('|'));
    let names = names.chain(rules.zone.iter().chain(&rules.ranges).map(String::as_str));
    names.map(|name| name.split_once('#').filter(|(_, count)| count.parse::<isize>().is_ok()).map_or(name, |cut| cut.0))
}
