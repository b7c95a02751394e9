//! Checks every entry against the API models, the provider's schemas and CloudFormation's.
//!
//! A misspelt member or argument fails nothing at run time: it finds null or matches nothing, and the output is
//! quietly worse.

mod arguments;
mod calls;
mod infer;
mod managed;
mod properties;
mod readable;
mod references;
mod static_type;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Display;

use unclick_model::rules::{Piece, TypeRules, pieces};
use unclick_plugin::Provider;

use super::{Catalog, Entry, Origin};
use static_type::StaticType;

/// In a link or a label, the resource under which this one was listed.
const PARENT: &str = "_parent";
const NO_READS: &str = "there are none, so `unclick policy` allows too little";
const NO_CLOUDFORMATION: &str = "it names no type, and gives no reason in `cannot_write`";

impl Catalog {
    /// Each fault as `type: field: what is wrong`. Without a provider, what needs its schemas is not checked.
    pub fn faults(&self, provider: Option<&Provider>) -> BTreeSet<String> {
        let mut found = faults_of(self, self.entries.values(), provider);
        found.extend(references::faulty_patterns(self.rules()));
        found.extend(provider.into_iter().flat_map(|provider| arguments::missing_ambient_sources(self, provider)));
        found
    }

    /// The faults of a user's entries that show without a provider. These may do without `reads` and `cloudformation`.
    pub fn user_entry_faults(&self) -> BTreeSet<String> {
        let mut found = faults_of(self, self.entries.values().filter(|entry| entry.origin == Origin::Users), None);
        found.retain(|fault| !fault.ends_with(NO_READS) && !fault.ends_with(NO_CLOUDFORMATION));
        found
    }
}

fn faults_of<'a>(
    catalog: &'a Catalog,
    entries: impl Iterator<Item = &'a Entry>,
    provider: Option<&Provider>,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for entry in entries {
        let mut lint = Lint { catalog, entry, found: &mut found };
        lint.references();
        // The other checks walk up through the parents.
        if references::has_endless_ancestry(catalog, entry) {
            continue;
        }
        let is_written = !entry.cloudformation.only || entry.managed.apart.is_some();
        lint.reads(is_written);
        let state = provider.filter(|_| is_written).and_then(|provider| lint.arguments(provider));
        lint.managed_objects(provider);
        lint.calls_and_queries(state.as_ref().map_or(StaticType::Any, StaticType::of_type));
    }
    found
}

/// The checks of one entry.
struct Lint<'a> {
    catalog: &'a Catalog,
    entry: &'a Entry,
    found: &'a mut BTreeSet<String>,
}

impl<'a> Lint<'a> {
    fn fault(&mut self, field: &str, fault: impl Display) {
        self.found.insert(format!("{}: {field}: {fault}", self.entry.ty));
    }

    fn require(&mut self, holds: bool, field: &str, fault: impl Display) {
        if !holds {
            self.fault(field, fault);
        }
    }

    fn rules(&self) -> &'a TypeRules {
        &self.catalog.rules().types[&self.entry.ty]
    }
}

fn holes(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| if let Piece::Hole(hole) = piece { Some(hole) } else { None })
}

/// The `type.attribute` names in a type's links.
fn link_targets(rules: &TypeRules) -> Vec<&str> {
    let links = rules.links.values().flat_map(|links| links.iter());
    let targets = links.flat_map(|link| if link.contains('{') { holes(link).collect() } else { vec![link.as_str()] });
    targets.filter(|target| *target != "*").collect()
}

/// The arguments that a type's labels draw on, as `a` and `b` in `{a#2|b}`.
fn label_arguments(rules: &TypeRules) -> impl Iterator<Item = &str> {
    let names = rules.label.iter().flat_map(|label| holes(label)).flat_map(|hole| hole.split('|'));
    let names = names.chain(rules.zone.iter().chain(&rules.ranges).map(String::as_str));
    names.map(|name| name.split_once('#').filter(|(_, count)| count.parse::<isize>().is_ok()).map_or(name, |cut| cut.0))
}
