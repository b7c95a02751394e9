//! What is known of the built-in kinds, as data embedded from `catalog/`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use unclick_model::rules::{Rules, TypeRules};
use unclick_model::{Pattern, Value};
use unclick_plugin::Requirement;

use crate::kinds::plural;
use crate::{Error, MANIFEST_TYPE};

const GENERAL: &str = include_str!("../../../../catalog/kubernetes/general.yaml");
const KINDS: &str = include_str!("../../../../catalog/kubernetes/kinds.yaml");
/// The file for the kinds that have no entry.
const CUSTOM_FILE: &str = "custom_resources";

/// All that unclick knows of the built-in kinds: what to skip, prune and write for each.
pub struct Catalog {
    pub(crate) general: General,
    entries: IndexMap<String, Entry>,
    /// For the kinds that have none.
    blank: Entry,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct General {
    provider: Requirement,
    /// Globs for field managers.
    pub controllers: Vec<String>,
    pub peoples_tools: Vec<String>,
    pub system_namespaces: Vec<String>,
    pub skips: Vec<Skip>,
    fields: Fields,
    pod_fields: Fields,
    /// By the kind that they name.
    pub links: BTreeMap<String, Vec<Pattern>>,
    pub renamed: BTreeMap<String, String>,
    pub wrappers: Vec<String>,
    pub harmless_keys: Vec<String>,
    code: Rules,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Entry {
    /// The provider's typed resource. Users may name a kind by it even where `typed` gives none.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// Likewise for the one called `default`, which every namespace gets. It is imported only if someone edited it.
    pub default_type: Option<String>,
    /// Why the kind is not even listed.
    pub never: Option<String>,
    pub skips: Vec<Skip>,
    /// With the general ones, once the catalogue is loaded.
    pub fields: Fields,
    /// Where it has a pod's spec.
    pub pod: Option<Pattern>,
    /// Where it has the labels of the pods that stand behind it.
    pub selector: Option<Pattern>,
    /// The top-level field whose values are all secret, and in base64.
    pub secret: Option<String>,
    /// Values for top-level arguments that the object does not set, in place of the provider's defaults.
    pub supply: BTreeMap<String, Value>,
    /// Fields for which the typed resource will not do if they are empty.
    pub never_empty: Vec<Pattern>,
    /// Likewise if they are unset while this sibling is set.
    pub never_unset: BTreeMap<Pattern, String>,
    /// The kinds that refer to it, and without which it does not work.
    needs: Vec<String>,
    code: TypeRules,
}

impl Entry {
    /// A kind with a pod has none: any edit of those writes false or 0 to settings that are unset.
    pub fn typed(&self) -> Option<&String> {
        self.ty.as_ref().filter(|_| self.pod.is_none())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skip {
    pub at: Pattern,
    /// Globs for the value. Without any, it need only be there.
    #[serde(default)]
    pub is: Vec<String>,
    /// Whether it marks what a tool such as Helm deploys for a person.
    #[serde(default)]
    pub deployer: bool,
    /// `{}` is the value.
    pub because: String,
}

/// The fields that say nothing of what a person wanted.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Fields {
    pub server_set: Vec<Pattern>,
    /// The cluster chooses these unless a person does.
    pub assigned: Vec<Pattern>,
    /// Admission adds these, or items to them. Only `managedFields` can tell which.
    pub injected: Vec<Pattern>,
    /// Each with the sibling whose value is its default.
    pub copies: BTreeMap<Pattern, String>,
    pub defaults: Vec<(Pattern, Value)>,
}

impl Fields {
    fn add(&mut self, more: &Self, within: &[String]) {
        let moved = |pattern: &Pattern| Pattern::from([within, pattern.names()].concat());
        self.server_set.extend(more.server_set.iter().map(moved));
        self.assigned.extend(more.assigned.iter().map(moved));
        self.injected.extend(more.injected.iter().map(moved));
        self.copies.extend(more.copies.iter().map(|(pattern, sibling)| (moved(pattern), sibling.clone())));
        self.defaults.extend(more.defaults.iter().map(|(pattern, value)| (moved(pattern), value.clone())));
    }
}

/// One row of the list of supported kinds.
#[derive(Serialize)]
pub struct KindSummary<'a> {
    pub kind: &'a str,
    /// None if it is never imported.
    pub terraform: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_saphyr::from_str(text).map_err(|error| Error::Catalog(error.to_string()))
}

impl Catalog {
    /// Loads the catalogue that is built into the program.
    pub fn embedded() -> Result<Self, Error> {
        let (mut general, mut entries): (General, IndexMap<String, Entry>) = (parse(GENERAL)?, parse(KINDS)?);
        for entry in entries.values_mut() {
            entry.fields.add(&general.fields, &[]);
            if let Some(pod) = &entry.pod {
                entry.fields.add(&general.pod_fields, pod.names());
            }
        }
        general.code.types = type_rules(&entries);
        Ok(Self { blank: Entry { fields: general.fields.clone(), ..Entry::default() }, general, entries })
    }

    /// The rules for naming, linking and ordering resources in Terraform code.
    pub fn rules(&self) -> &Rules {
        &self.general.code
    }

    /// The Terraform provider and versions that the catalogue is written for.
    pub fn provider(&self) -> Requirement {
        self.general.provider.clone()
    }

    /// A summary of every built-in kind, sorted by name.
    pub fn kinds(&self) -> Vec<KindSummary<'_>> {
        let mut kinds = Vec::new();
        for (kind, entry @ Entry { never, .. }) in &self.entries {
            let terraform = never.is_none().then(|| entry.typed().map_or(MANIFEST_TYPE, String::as_str));
            kinds.push(KindSummary { kind, terraform, reason: never.as_deref() });
        }
        kinds.sort_by_key(|summary| summary.kind);
        kinds
    }

    /// For each of the provider's types, its kind in the plural.
    pub fn kinds_by_type(&self) -> BTreeMap<String, String> {
        let mut kinds = BTreeMap::from([(MANIFEST_TYPE.to_owned(), "manifests".to_owned())]);
        for (kind, Entry { ty, default_type, .. }) in &self.entries {
            kinds.extend(ty.iter().chain(default_type).map(|ty| (ty.clone(), plural(kind).to_owned())));
        }
        kinds
    }

    pub(crate) fn entry(&self, kind: &str) -> &Entry {
        self.entries.get(kind).unwrap_or(&self.blank)
    }

    /// The built-in kind whose name starts with this plural.
    pub(crate) fn kind_with_plural(&self, wanted: &str) -> Option<&str> {
        self.entries.keys().map(String::as_str).find(|kind| plural(kind) == wanted)
    }

    pub(crate) fn has_entry(&self, kind: &str) -> bool {
        self.entries.contains_key(kind)
    }

    /// The key in `Rules::types` for an object of a kind that is written as `ty`.
    pub(crate) fn rules_key(&self, kind: &str, ty: &str) -> String {
        if ty == MANIFEST_TYPE && self.has_entry(kind) { kind.to_owned() } else { ty.to_owned() }
    }

    /// What users may call a kind besides the names that the cluster gives it.
    pub(crate) fn names_of(&self, kind: &str) -> Vec<String> {
        let ty = self.entry(kind).ty.as_deref().unwrap_or(MANIFEST_TYPE);
        [kind, plural(kind), ty, ty.rsplit_once("_v").map_or(ty, |(start, _)| start)].map(str::to_owned).into()
    }
}

/// A kind's typed resources go by their types, and its manifests by the kind's own name.
fn type_rules(entries: &IndexMap<String, Entry>) -> BTreeMap<String, TypeRules> {
    let as_manifest = |mut rules: TypeRules| {
        let usual = [
            "{manifest.metadata.name}_{manifest.kind}",
            "{manifest.metadata.namespace}_{manifest.metadata.name}_{manifest.kind}",
        ];
        rules.label.extend(usual.map(str::to_owned));
        TypeRules { name_attribute: Some("manifest.metadata.name".into()), words: Vec::new(), ..rules }
    };
    let custom = TypeRules { file: CUSTOM_FILE.into(), rank: entries.len(), ..TypeRules::default() };
    let mut types = BTreeMap::from([(MANIFEST_TYPE.to_owned(), as_manifest(custom))]);
    for (rank, (kind, entry)) in entries.iter().enumerate() {
        let mut rules = TypeRules { rank, ..entry.code.clone() };
        let keys =
            |kind: &String| entries.get(kind).and_then(|needed| needed.ty.clone()).into_iter().chain([kind.clone()]);
        rules.ties.brings.needs = entry.needs.iter().flat_map(keys).collect();
        for ty in entry.ty.iter().chain(&entry.default_type) {
            let label = ["{metadata.name}", "{metadata.namespace}_{metadata.name}"].map(str::to_owned).into();
            types.insert(
                ty.clone(),
                TypeRules { name_attribute: Some("metadata.0.name".into()), label, ..rules.clone() },
            );
        }
        types.insert(kind.clone(), as_manifest(rules));
    }
    types
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_that_the_catalogue_names_has_an_entry_and_every_entry_a_file() {
        let catalog = Catalog::embedded().unwrap();
        let named = catalog.general.links.keys().chain(catalog.entries.values().flat_map(|entry| &entry.needs));
        assert_eq!(named.filter(|kind| !catalog.entries.contains_key(*kind)).collect::<Vec<_>>(), [""; 0]);
        let homeless = catalog.entries.iter().filter(|(_, entry)| entry.never.is_none() && entry.code.file.is_empty());
        assert_eq!(homeless.map(|(kind, _)| kind).collect::<Vec<_>>(), [""; 0]);
    }
}
