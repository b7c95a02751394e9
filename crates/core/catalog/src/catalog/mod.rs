//! A cloud's entries together with what holds for all of them.

mod coverage;
mod groups;
mod load;
mod names;
mod selection;

use std::collections::BTreeMap;

use include_dir::Dir;
use serde::Deserialize;
use unclick_model::Pattern;
use unclick_model::rules::{Rules, TypeRules};
use unclick_plugin::Requirement;

use crate::managed::PlaceRules;
use crate::{Entries, Entry, EntryIndex, Origin, Section};
pub use coverage::NotWritten;
pub use load::{CatalogError, ServiceFile, Written, entries_in, joined, load, parse, with_users};
pub use names::NameError;

/// What a cloud builds into the program besides its entries.
#[derive(Debug)]
pub struct BuiltIn {
    /// The texts of `general.yaml`, `groups.yaml` and `not_written.yaml`.
    pub general: &'static str,
    pub groups: &'static str,
    pub not_written: &'static str,
    /// A file for each estate of the end-to-end tests, which fail unless it lists just what they import.
    pub tested: Dir<'static>,
    /// The types that are proven on recorded replies, one on each line.
    pub replayed: &'static str,
    /// Whether the cloud has a service of this name, covered or not.
    pub is_service: fn(&str) -> bool,
}

/// What holds for every type.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct General<C> {
    provider: Requirement,
    /// Tags that name another owner: a glob for the key, and the reason, in which `{}` is the tag's value.
    #[serde(default)]
    pub owner_tags: BTreeMap<String, String>,
    #[serde(default)]
    pub unordered_json: Vec<String>,
    pub decide_retirement: Vec<Pattern>,
    /// The last words of the arguments that name one thing, besides `name`, `id` and the like.
    #[serde(default)]
    pub naming_words: Vec<String>,
    /// Left out of every resource that has them, unless its plan needs them.
    #[serde(default)]
    pub omit: Vec<Pattern>,
    /// Types and arguments that only later versions than the tested one have, so that the lint cannot check them.
    #[serde(default)]
    pub later_names: Vec<String>,
    pub places: PlaceRules,
    #[serde(default)]
    pub cloudformation: C,
    pub code: Rules,
}

/// All that unclick knows of a cloud's resource types: how to list, import and write each.
#[derive(Debug)]
pub struct Catalog<S: Section> {
    pub general: General<S::Common>,
    pub entries: Entries<S>,
    /// Names that stand for several types, some of which may have no entry.
    pub groups: BTreeMap<String, Vec<String>>,
    pub not_written: BTreeMap<String, NotWritten>,
    built_in: &'static BuiltIn,
}

impl<S: Section> Catalog<S> {
    /// The entries are not checked: see `user_entry_faults`.
    pub fn new(built_in: &'static BuiltIn, entries: Written<S>) -> Result<Self, CatalogError> {
        let mut catalog = Self {
            general: parse("general.yaml", built_in.general)?,
            entries: Entries::new(),
            groups: parse("groups.yaml", built_in.groups)?,
            not_written: parse("not_written.yaml", built_in.not_written)?,
            built_in,
        };
        catalog.add(entries.into_values());
        Ok(catalog)
    }

    /// Derives the rules anew, since each entry's depend on the others.
    pub fn add(&mut self, more: impl IntoIterator<Item = Entry<S>>) {
        let Self { general, entries, not_written, .. } = self;
        for mut entry in more {
            let mut rules = TypeRules { rank: entries.len(), ..std::mem::take(&mut entry.code) };
            if rules.file.is_empty() {
                rules.file.clone_from(&entry.service);
            }
            general.code.types.insert(entry.ty.clone(), rules);
            entries.insert(entry.ty.clone(), entry);
        }
        let index = EntryIndex::of(entries);
        for (rules, entry) in general.code.types.values_mut().zip(entries.values()) {
            rules.ties = index.ties(entry, !rules.identifiers.is_empty());
        }
        not_written.retain(|ty, _| !entries.get(ty).is_some_and(|entry| entry.origin == Origin::Users));
    }

    /// The rules for naming, linking and ordering resources in Terraform code.
    pub fn rules(&self) -> &Rules {
        &self.general.code
    }

    /// The Terraform provider and versions that the catalogue is written for.
    pub fn provider(&self) -> Requirement {
        self.general.provider.clone()
    }

    /// What the name of each of the provider's types starts with.
    pub(crate) fn type_prefix(&self) -> String {
        format!("{}_", self.general.provider.name)
    }

    /// Those that a user can name. The others are parts that only another format writes apart from their parent.
    pub fn named_entries(&self) -> impl Iterator<Item = &Entry<S>> {
        self.entries.values().filter(|entry| !entry.cloudformation.is_only())
    }

    /// By type, the arguments that a first plan may update only to record them.
    pub fn recorded(&self) -> Vec<(&str, Vec<&str>)> {
        let of_types = self.entries.iter().map(|(ty, entry)| {
            let names = entry.settings.iter().flat_map(|settings| settings.recorded.keys());
            let revision = self.rules().types.get(ty).and_then(|rules| rules.revision.as_ref());
            let names = names.chain(revision.into_iter().flat_map(|revision| &revision.kept));
            (ty.as_str(), names.map(String::as_str).collect())
        });
        of_types.collect()
    }

    /// The API that lists it, or else its nearest ancestor.
    pub fn service_of<'a>(&'a self, entry: &'a Entry<S>) -> &'a str {
        self.lineage(entry).find_map(|above| above.list.call.as_ref()).map_or("", |call| &call.service)
    }

    /// Whether its resources are in no region.
    pub fn is_global(&self, entry: &Entry<S>) -> bool {
        self.lineage(entry).all(|ancestor| ancestor.region.is_none())
            && self.lineage(entry).any(|ancestor| ancestor.global)
    }

    /// The entry, its first parent, that one's, and so on. It ends even where they go round in a circle.
    pub fn lineage<'a>(&'a self, entry: &'a Entry<S>) -> impl Iterator<Item = &'a Entry<S>> {
        std::iter::successors(Some(entry), |entry| self.entries.get(entry.parent.first()?)).take(self.entries.len())
    }

    /// The entries whose items Terraform code has within a resource of the type.
    pub fn inner<'a>(&'a self, outer: &'a Entry<S>) -> impl Iterator<Item = &'a Entry<S>> {
        self.entries.values().filter(|entry| {
            let lists_all = || entry.managed.forms_of(&outer.ty).any(|form| form.all_of.is_some());
            entry.cloudformation.is_only() && (entry.parent.contains(&outer.ty) || lists_all())
        })
    }
}
