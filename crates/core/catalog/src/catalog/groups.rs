//! The names that Terraformer gives to sets of types.

use std::collections::BTreeMap;

use crate::{Catalog, NameError, Section};

impl<S: Section> Catalog<S> {
    /// Terraformer's groups of which at least one type is covered, in order.
    pub fn terraformer_groups(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        let is_covered = move |types: &[String]| types.iter().any(|ty| self.entries.contains_key(ty));
        let prefix = self.type_prefix();
        self.groups.iter().filter(move |(name, types)| !name.starts_with(&prefix) && is_covered(types))
    }

    /// For each type, the group that has it or its owner; else its service.
    pub fn groups_by_type(&self) -> BTreeMap<String, String> {
        let listing = |ty: &String| Some(self.terraformer_groups().find(|(_, types)| types.contains(ty))?.0);
        let group = |ty: &String| {
            std::iter::successors(Some(ty), |ty| self.rules().ties(ty).owners().first()).find_map(listing)
        };
        self.entries.iter().map(|(ty, entry)| (ty.clone(), group(ty).unwrap_or(&entry.service).clone())).collect()
    }

    /// What a filter's type stands for. Terraformer leaves out the provider's name, and its docs use groups too.
    pub fn types_filtered(&self, name: &str) -> Result<Vec<String>, NameError> {
        self.types_named(&(self.type_prefix() + name)).or_else(|_| self.types_named(name))
    }
}
