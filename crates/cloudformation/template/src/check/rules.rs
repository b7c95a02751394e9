//! The table of hidden orderings. `catalog/cloudformation_orderings.yaml` explains its fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use unclick_model::rules::OneOrMany;

use super::Severity;

const TABLE: &str = include_str!("../../../../../catalog/cloudformation_orderings.yaml");

pub(super) static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| serde_saphyr::from_str(TABLE).unwrap_or_default());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    pub id: String,
    pub severity: Severity,
    pub because: String,
    pub error: Option<String>,
    pub subjects: Vec<Party>,
    pub needs: Vec<Party>,
    #[serde(default)]
    pub wait: Wait,
    pub cycle: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Wait {
    #[default]
    All,
    Any,
    Never,
}

pub(super) type Tests = BTreeMap<String, OneOrMany<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Party {
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(default)]
    pub by: OneOrMany<String>,
    #[serde(default)]
    pub mentions: bool,
    #[serde(default)]
    pub within: OneOrMany<String>,
    #[serde(rename = "if", default)]
    pub when: Tests,
    #[serde(default)]
    pub unless: Tests,
}

#[cfg(test)]
mod tests {
    use unclick_cloudformation::{Schema, Shape};

    use super::*;

    #[test]
    fn every_type_and_first_path_is_in_the_schemas() {
        let rules: Vec<Rule> = serde_saphyr::from_str(TABLE).unwrap();
        for party in rules.iter().flat_map(|rule| rule.subjects.iter().chain(&rule.needs)) {
            let schema = Schema::of(&format!("AWS::{}", party.ty)).unwrap_or_else(|| panic!("no type {}", party.ty));
            for route in party.by.iter().chain(party.when.keys()).chain(party.unless.keys()) {
                let step = |shape: Shape, name| {
                    shape.element().unwrap_or(shape).members().into_iter().find(|own| own.0 == name)
                };
                let mut path = route.split(" > ").next().unwrap().split('.').filter(|name| *name != "*");
                let found = path.try_fold(schema.properties(), |shape, name| Some(step(shape, name)?.1));
                assert!(found.is_some(), "{} has no {route}", party.ty);
            }
        }
    }
}
