//! The hints for one resource: those for every type, and then its entry's.

use heck::ToPascalCase;
use jmespath::Rcvar;
use serde_json::Value as Json;
use unclick_catalog::{ItemHints, Settings};
use unclick_distill::Hints;
use unclick_scan::Secrecy;

use crate::Catalog;
use crate::catalog::Entry;
use crate::default_tags::ALL_TAGS;
use crate::query::{Query, from_json};

pub(crate) fn hints_for<'a>(catalog: &Catalog, entry: &'a Entry, subject: &Rcvar) -> Result<ItemHints<'a>, String> {
    let mut advice = general(catalog);
    advice.hints.references = entry.code.links.keys().cloned().collect();
    entry.settings.iter().try_for_each(|settings| advice.follow(settings, subject))?;
    Ok(advice)
}

pub(crate) fn general<'a>(catalog: &Catalog) -> ItemHints<'a> {
    let hints = Hints {
        unordered_json: catalog.general.unordered_json.clone(),
        decide_retirement: catalog.general.decide_retirement.clone(),
        naming: ["arn", "arns", "bucket"].map(str::to_owned).into(),
        all_tags: ALL_TAGS.to_owned(),
        ..Hints::default()
    };
    ItemHints { hints, ..ItemHints::default() }
}

/// The entry's conditions are about the API's reply. An attribute stands in for the member of its name, and a condition
/// that needs another member never makes an argument public.
pub(crate) fn secrecy(entry: &Entry, attributes: &Json) -> Secrecy {
    let members = attributes.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let members: serde_json::Map<_, _> = members.map(|(name, value)| (name.to_pascal_case(), value.clone())).collect();
    let is_judged = |when: &Query| when.source.split(' ').next().is_some_and(|first| members.contains_key(first));
    let subject = from_json(members.clone().into());
    let applies = |settings: &&Settings| {
        settings.when.as_ref().is_none_or(|when| is_judged(when) && when.holds(&subject) == Ok(true))
    };
    Secrecy {
        secret: entry.settings.iter().flat_map(|settings| settings.secret.clone()).collect(),
        public: entry.settings.iter().filter(applies).flat_map(|settings| settings.public.clone()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use unclick_model::Expr;

    use super::*;

    #[test]
    fn a_parameters_value_is_public_only_if_its_state_shows_that_it_is_not_encrypted() {
        let catalog = Catalog::embedded().unwrap();
        let is_public = |state| !secrecy(&catalog.entries["aws_ssm_parameter"], &state).public.is_empty();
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
            let hints = hints_for(&catalog, &catalog.entries["aws_eks_cluster"], &subject).unwrap().hints;
            let [(_, value)] = &hints.supply[..] else { panic!("{:?}", hints.supply) };
            (value.clone(), hints.comments.len(), hints.moved.len())
        };
        assert_eq!(bootstraps(&["coredns", "kube-proxy", "vpc-cni"]), (Expr::Bool(false), 0, 1));
        assert_eq!(bootstraps(&["coredns"]), (Expr::Bool(true), 1, 0));
    }
}
