//! The table of hidden orderings. `catalog/aws/cloudformation_orderings.yaml` explains its fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use unclick_model::rules::OneOrMany;

use super::Severity;

const TABLE: &str = include_str!("../../../../../catalog/aws/cloudformation_orderings.yaml");

pub(super) static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| serde_saphyr::from_str(TABLE).unwrap_or_default());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    pub id: String,
    pub severity: Severity,
    pub because: String,
    pub error: Option<String>,
    pub subjects: Vec<ResourcePattern>,
    pub needs: Vec<ResourcePattern>,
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
pub(super) struct ResourcePattern {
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
        for resource_pattern in rules.iter().flat_map(|rule| rule.subjects.iter().chain(&rule.needs)) {
            let schema = Schema::of(&format!("AWS::{}", resource_pattern.ty))
                .unwrap_or_else(|| panic!("no type {}", resource_pattern.ty));
            for route in
                resource_pattern.by.iter().chain(resource_pattern.when.keys()).chain(resource_pattern.unless.keys())
            {
                let step = |shape: Shape, name| {
                    shape.element().unwrap_or(shape).members().into_iter().find(|member| member.0 == name)
                };
                let mut path = route.split(" > ").next().unwrap().split('.').filter(|name| *name != "*");
                let found = path.try_fold(schema.properties(), |shape, name| Some(step(shape, name)?.1));
                assert!(found.is_some(), "{} has no {route}", resource_pattern.ty);
            }
        }
    }
}
