//! What entries say of each other, and the fields that mean something only together.

use regex::Regex;
use unclick_model::rules::{TypeRules, USERS};
use unclick_model::selection::Tagging;
use unclick_model::{glob_matches, is_identifier};

use super::{Lint, PARENT, label_arguments, link_targets};
use crate::{Catalog, Entry, Section};

impl<S: Section> Lint<'_, S> {
    pub(super) fn references(&mut self) {
        let (catalog, entry, rules) = (self.catalog, self.entry, self.rules());
        self.require(is_identifier(&entry.ty), "type", "it is not a valid name");
        self.require(is_identifier(&rules.file), "code.file", format!("{:?} is not a valid name", rules.file));
        self.require(rules.file != "secrets", "code.file", "git would ignore secrets.tf");

        let is_child = !entry.parent.is_empty();
        self.entries("parent", entry.parent.iter());
        self.require(!has_endless_ancestry(catalog, entry), "parent", "its parents go round in a circle");
        self.require(is_child || !entry.nests, "nests", "it has no parent");
        self.require(is_child || !entry.part, "part", "it has no parent");
        self.require(!entry.companion || is_child && !entry.part, "companion", "it has no parent, or is a part");
        self.require(is_child || entry.tags != Some(Tagging::Parents), "tags", "it has no parent");
        self.require(entry.arn.is_none() || entry.tags.is_none(), "arn", "its tags come from elsewhere");
        self.entries("brings", entry.brings.all());
        self.require(is_child || entry.belongs_to.is_none(), "belongs_to", "it has no parent");
        let has_global_parent =
            entry.parent.iter().filter_map(|ty| catalog.entries.get(ty)).any(|parent| catalog.is_global(parent));
        self.require(!(entry.global && has_global_parent), "global", "a child takes this from its parent");

        self.entries("follows", entry.follows.keys());
        for followed in entry.follows.keys().filter_map(|ty| catalog.entries.get(ty)) {
            self.require(followed.parent.is_empty(), "follows", format!("{} is listed under a parent", followed.ty));
        }
        let owners = entry.settings.iter().flat_map(|settings| settings.elsewhere.values());
        self.entries("omit", owners.flat_map(|types| types.iter()));
        for wait in &rules.waits {
            let types = wait.types.iter().chain(wait.via.iter().flat_map(|types| types.iter()));
            self.entries("code.waits", types.map(|ty| ty.trim_start_matches('<')));
        }
        self.names_within(rules);
        for glob in entry.owns.iter().flat_map(|owned| owned.types.iter()) {
            let exists = catalog.entries.keys().any(|ty| glob_matches(glob, ty));
            self.require(exists, "owns.types", format!("there is no entry {glob}"));
        }
        for target in link_targets(rules) {
            match target.split_once('.') {
                Some((PARENT, _)) => self.require(is_child, "code.links", "it has no parent"),
                Some((ty, _)) => self.entries("code.links", [ty]),
                None => self.fault("code.links", format!("{target} is not type.attribute")),
            }
        }
        self.require(is_child || label_arguments(rules).all(|name| name != PARENT), "code.label", "it has no parent");
        self.entries("code.label", label_arguments(rules).filter_map(|name| name.strip_prefix(USERS)));
    }

    /// Checks the regular expressions of one format's rules.
    pub fn names_within(&mut self, rules: &TypeRules) {
        for pattern in rules.names_within.values() {
            let has_one_group = Regex::new(pattern).is_ok_and(|regex| regex.captures_len() == 2);
            let fault = format!("`{pattern}` is no regular expression with one group");
            self.require(has_one_group, "code.names_within", fault);
        }
    }

    pub(super) fn entries(&mut self, field: &str, types: impl IntoIterator<Item = impl AsRef<str>>) {
        for ty in types {
            let ty = ty.as_ref();
            self.require(self.catalog.entries.contains_key(ty), field, format!("there is no entry {ty}"));
        }
    }
}

pub(super) fn has_endless_ancestry<S: Section>(catalog: &Catalog<S>, entry: &Entry<S>) -> bool {
    fn repeats<S: Section>(catalog: &Catalog<S>, entry: &Entry<S>, below: &[&str]) -> bool {
        let line = [below, &[entry.ty.as_str()]].concat();
        let mut parents = entry.parent.iter().filter_map(|ty| catalog.entries.get(ty));
        below.contains(&entry.ty.as_str()) || parents.any(|parent| repeats(catalog, parent, &line))
    }
    repeats(catalog, entry, &[])
}

/// The regular expressions that hold for every type.
pub(super) fn faulty_patterns<S: Section>(catalog: &Catalog<S>) -> Vec<String> {
    let rules = catalog.rules();
    let within = || rules.ambient.iter().flat_map(|ambient| &ambient.within);
    let unmarked = within().filter(|pattern| !pattern.contains("({})"));
    let of_selection =
        rules.selection.unselected.iter().map(|value| &value.matches).chain([&rules.selection.builtin_names]);
    let patterns = within().chain(rules.foreign_ids.values()).chain([&rules.assigned_ids]).chain(of_selection);
    let patterns = patterns.chain(catalog.general.places.patterns());
    let invalid =
        patterns.filter(|pattern| Regex::new(&pattern.replace("({})", "(value)").replace("{account}", "1")).is_err());
    unmarked
        .map(|pattern| format!("general.yaml: ambient: `{pattern}` does not mark the value"))
        .chain(invalid.map(|pattern| format!("general.yaml: code: `{pattern}` is no regular expression")))
        .collect()
}
