//! AWS's resource types, as data embedded from `catalog/aws/`.

mod cloudformation;
mod derived;
mod lint;
mod load;
mod long_tail;
#[cfg(test)]
mod managed_tests;
mod other_tools;
mod parts;

/// What `derived` derives from. `standalone.rs` has the same without these crates.
mod models {
    pub use unclick_aws_api::{Operation, Shape, describe};
    pub use unclick_catalog::query::TAG_MEMBERS;
    pub use unclick_catalog::written;
    pub use unclick_cloudformation::Schema;
}

use std::collections::{BTreeMap, BTreeSet};

use include_dir::include_dir;
use unclick_catalog::{BuiltIn, ServiceFile, parse, with_users};
use unclick_model::Format;
use unclick_model::rules::Rules;
use unclick_scan::Setup;

use crate::Error;
pub(crate) use cloudformation::{CloudFormation, Properties};
pub use other_tools::Subcommand;
pub(crate) use parts::{DeclarationRules, TemplateForm};
pub(crate) use unclick_catalog::{Call, Download, Fetch, Origin};

pub(crate) type Entry = unclick_catalog::Entry<CloudFormation>;

static BUILT_IN: BuiltIn = BuiltIn {
    general: include_str!("../../../../../catalog/aws/general.yaml"),
    groups: include_str!("../../../../../catalog/aws/groups.yaml"),
    not_written: include_str!("../../../../../catalog/aws/not_written.yaml"),
    tested: include_dir!("$CARGO_MANIFEST_DIR/../../../catalog/aws/tested"),
    // `scripts/replay` writes it.
    replayed: include_str!("../../../../../catalog/aws/replayed.txt"),
    is_service: unclick_aws_api::is_service,
};

/// A catalogue as every cloud has one, with what CloudFormation adds to it.
#[derive(Debug)]
pub struct Catalog {
    common: unclick_catalog::Catalog<CloudFormation>,
    cloudformation_rules: Rules,
    linked: cloudformation::Linked,
    /// By type.
    pub(crate) parts: BTreeMap<String, DeclarationRules>,
}

impl std::ops::Deref for Catalog {
    type Target = unclick_catalog::Catalog<CloudFormation>;

    fn deref(&self) -> &Self::Target {
        &self.common
    }
}

impl Catalog {
    /// Loads the catalogue that is built into the program.
    pub fn embedded() -> Result<Self, Error> {
        Self::extended(&[])
    }

    /// With a user's entries, which take the place of built-in ones. They are not checked: see `user_entry_faults`.
    pub fn extended(users: &[ServiceFile]) -> Result<Self, Error> {
        let users = load::entries_in(users)?;
        Self::of(with_users(load::built_in()?, users))
    }

    /// With the entries of `--catalog`, which are checked.
    pub fn load(setup: Setup) -> anyhow::Result<Self> {
        unclick_catalog::load(setup, Self::extended, Self::user_entry_faults)
    }

    fn of(written: load::Written) -> Result<Self, Error> {
        let mut catalog = Self {
            common: unclick_catalog::Catalog::new(&BUILT_IN, written)?,
            cloudformation_rules: Rules::default(),
            linked: BTreeMap::new(),
            parts: parse("cloudformation_parts.yaml", parts::PARTS)?,
        };
        catalog.derive_cloudformation();
        Ok(catalog)
    }

    fn derive_cloudformation(&mut self) {
        let (general, entries) = (&self.common.general, &self.common.entries);
        self.cloudformation_rules = cloudformation::rules(&general.code, &general.cloudformation, entries);
        self.linked = cloudformation::linked(entries);
    }

    /// The rules for naming, linking and ordering resources in one output format.
    pub fn rules_for(&self, format: Format) -> &Rules {
        match format {
            Format::Terraform => self.rules(),
            Format::CloudFormation => &self.cloudformation_rules,
        }
    }

    /// The provider's calls for the types that only `--with-secrets` imports in full.
    pub(crate) fn secret_reads(&self) -> BTreeSet<String> {
        let reads = self.entries.values().filter(|entry| entry.holds_secrets()).flat_map(|entry| &entry.reads);
        reads.map(Call::to_string).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use unclick_model::Expr;

    use super::*;
    use crate::query::from_json;

    #[test]
    fn each_type_has_an_entry_or_a_reason_and_none_is_written_and_replaced() {
        let catalog = Catalog::embedded().unwrap();
        let reasons = &catalog.not_written;
        let written: BTreeSet<&String> = catalog.named_entries().map(|entry| &entry.ty).collect();
        let both: Vec<_> = reasons.keys().filter(|ty| written.contains(ty) && !reasons[*ty].by.is_empty()).collect();
        let successors: Vec<_> =
            reasons.values().flat_map(|unwritten| &unwritten.by).filter(|ty| !written.contains(ty)).collect();
        let members = catalog.groups.values().flatten();
        let neither: Vec<_> = members.filter(|ty| !written.contains(ty) && !reasons.contains_key(*ty)).collect();
        assert_eq!((both, successors, neither), (vec![], vec![], vec![]));
    }

    #[test]
    fn a_parameters_value_is_public_only_if_its_state_shows_that_it_is_not_encrypted() {
        let catalog = Catalog::embedded().unwrap();
        let is_public = |state| !catalog.secrecy("aws_ssm_parameter", &state).public.is_empty();
        assert_eq!(
            [json!({"type": "String"}), json!({"type": "SecureString"}), json!({})].map(is_public),
            [true, false, false]
        );
    }

    #[test]
    fn a_cluster_bootstraps_its_network_add_ons_unless_eks_manages_them_all() {
        let catalog = Catalog::embedded().unwrap();
        let bootstraps = |addons: &[&str]| {
            let marks: serde_json::Value = addons.iter().map(|addon| (format!("apps:{addon}"), true)).collect();
            let subject = from_json(json!({"_value": "apps", "Cluster": {}, "_marks": {"eks_addon": marks}}));
            let hints = catalog.hints_for(&catalog.entries["aws_eks_cluster"], &subject).unwrap().hints;
            let [(_, value)] = &hints.supply[..] else { panic!("{:?}", hints.supply) };
            (value.clone(), hints.comments.len(), hints.moved.len())
        };
        assert_eq!(bootstraps(&["coredns", "kube-proxy", "vpc-cni"]), (Expr::Bool(false), 0, 1));
        assert_eq!(bootstraps(&["coredns"]), (Expr::Bool(true), 1, 0));
    }
}
