//! The names that Terraformer and Terraforming give to sets of types.

use std::collections::BTreeMap;

use serde::Deserialize;
use unclick_model::selection::Selection;

use super::{Catalog, NameError, parse};
use crate::Error;

const TERRAFORMING: &str = include_str!("../../../../../catalog/aws/terraforming.yaml");

/// One of Terraforming's subcommands.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subcommand {
    /// None if the provider has dropped what it was for.
    pub types: Vec<String>,
    /// Why it gives something other than it did in Terraforming.
    pub remark: Option<String>,
}

impl Subcommand {
    /// Loads every subcommand, by name.
    pub fn all() -> Result<BTreeMap<String, Self>, Error> {
        parse("terraforming.yaml", TERRAFORMING)
    }

    /// Its types with their parts, but for those that others print.
    pub fn selection(&self) -> Result<Selection, Error> {
        let others = Self::all()?.into_values().flat_map(|other| other.types).filter(|ty| !self.types.contains(ty));
        let types = Some(self.types.iter().cloned().collect());
        Ok(Selection { types, excluded: others.collect(), ..Selection::default() })
    }
}

impl Catalog {
    /// Terraformer's groups of which at least one type is covered, in order.
    pub fn terraformer_groups(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        let is_covered = |types: &[String]| types.iter().any(|ty| self.entries.contains_key(ty));
        self.groups.iter().filter(move |(name, types)| !name.starts_with("aws_") && is_covered(types))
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
        self.types_named(&format!("aws_{name}")).or_else(|_| self.types_named(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_subcommands_print_one_type_and_each_is_covered() {
        let catalog = Catalog::embedded().unwrap();
        let mut printers: BTreeMap<&String, String> = BTreeMap::new();
        for (name, subcommand) in Subcommand::all().unwrap() {
            assert!(subcommand.types.iter().all(|ty| catalog.entries.contains_key(ty)), "{name}");
            assert!(!subcommand.types.is_empty() || subcommand.remark.is_some(), "{name}");
            let selection = subcommand.selection().unwrap();
            // A type with several possible owners goes with the one that it was listed under.
            let has_one_owner = |ty: &&String| catalog.rules().ties(ty).owners().len() < 2;
            for ty in
                catalog.entries.keys().filter(has_one_owner).filter(|ty| selection.takes(catalog.rules(), ty, None))
            {
                assert_eq!(printers.insert(ty, name.clone()), None, "{name} prints {ty} too");
            }
        }
    }

    #[test]
    fn a_part_is_in_its_owners_group() {
        let groups = Catalog::embedded().unwrap().groups_by_type();
        assert_eq!(groups["aws_instance"], "ec2_instance");
        assert_eq!(groups["aws_vpc_security_group_ingress_rule"], "sg");
        assert_eq!(groups["aws_route"], "route_table");
    }
}
