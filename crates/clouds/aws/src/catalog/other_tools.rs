//! The names that Terraforming gives to sets of types.

use std::collections::BTreeMap;

use serde::Deserialize;
use unclick_model::selection::Selection;

use super::parse;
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
        Ok(parse("terraforming.yaml", TERRAFORMING)?)
    }

    /// Its types with their parts, but for those that others print.
    pub fn selection(&self) -> Result<Selection, Error> {
        let others = Self::all()?.into_values().flat_map(|other| other.types).filter(|ty| !self.types.contains(ty));
        let types = Some(self.types.iter().cloned().collect());
        Ok(Selection { types, excluded: others.collect(), ..Selection::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;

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
