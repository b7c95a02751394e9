//! The resource types, as data embedded from `catalog/`.

mod cloudformation;
mod coverage;
mod lint;
mod load;
mod long_tail;
mod names;
mod other_tools;
mod parts;
mod written;

/// What `written` derives from. `standalone.rs` has the same without these crates.
mod models {
    pub use unclick_aws_api::{Operation, Shape, describe};
    pub use unclick_catalog::query::TAG_MEMBERS;
    pub use unclick_cloudformation::Schema;
}

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use unclick_model::rules::{Rules, TypeRules};
use unclick_model::{Format, Pattern};
use unclick_plugin::Requirement;

use crate::Error;
pub(crate) use cloudformation::{CloudFormation, Properties};
pub(crate) use coverage::type_table;
pub use load::ServiceFile;
pub use names::NameError;
pub use other_tools::Subcommand;
pub(crate) use parts::{DeclarationRules, TemplateForm};
pub(crate) use unclick_catalog::{Call, Download, Fetch, Form, Lookup, Members, Origin, Settings};

pub(crate) type Entry = unclick_catalog::Entry<CloudFormation>;

const GENERAL: &str = include_str!("../../../../../catalog/aws/general.yaml");
const GROUPS: &str = include_str!("../../../../../catalog/aws/groups.yaml");

/// What holds for every type.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct General {
    provider: Requirement,
    /// Tags that name another owner: a glob for the key, and the reason, in which `{}` is the tag's value.
    pub owner_tags: BTreeMap<String, String>,
    pub unordered_json: Vec<String>,
    pub decide_retirement: Vec<Pattern>,
    pub cloudformation: cloudformation::CommonSettings,
    code: Rules,
}

/// All that unclick knows of AWS's resource types: how to list, import and write each.
#[derive(Debug)]
pub struct Catalog {
    pub(crate) general: General,
    pub(crate) entries: BTreeMap<String, Entry>,
    cloudformation_rules: Rules,
    linked: cloudformation::Linked,
    /// By type.
    pub(crate) parts: BTreeMap<String, DeclarationRules>,
    /// Names that stand for several types, some of which may have no entry.
    groups: BTreeMap<String, Vec<String>>,
    not_written: BTreeMap<String, coverage::NotWritten>,
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, Error> {
    serde_saphyr::from_str(text).map_err(|error| Error::Catalog(format!("{name}: {error}")))
}

impl Catalog {
    /// Loads the catalogue that is built into the program.
    pub fn embedded() -> Result<Self, Error> {
        Self::extended(&[])
    }

    /// With a user's entries, which take the place of built-in ones. They are not checked: see `user_entry_faults`.
    pub fn extended(users: &[ServiceFile]) -> Result<Self, Error> {
        let (user_entries, mut entries) = (load::entries_in(users)?, load::built_in()?);
        entries.extend(user_entries.into_iter().map(|(ty, entry)| (ty, Entry { origin: Origin::Users, ..entry })));
        Self::of(entries)
    }

    fn of(written: load::Entries) -> Result<Self, Error> {
        let general: General = parse("general.yaml", GENERAL)?;
        let mut catalog = Self {
            cloudformation_rules: general.code.clone(),
            general,
            linked: BTreeMap::new(),
            entries: BTreeMap::new(),
            parts: parse("cloudformation_parts.yaml", parts::PARTS)?,
            groups: parse("groups.yaml", GROUPS)?,
            not_written: coverage::not_written()?,
        };
        catalog.add(written.into_values());
        Ok(catalog)
    }

    /// Derives the rules anew, since each entry's depend on the others.
    fn add(&mut self, more: impl IntoIterator<Item = Entry>) {
        let Self { general, entries, not_written, .. } = self;
        for mut entry in more {
            let mut rules = TypeRules { rank: entries.len(), ..std::mem::take(&mut entry.code) };
            if rules.file.is_empty() {
                rules.file.clone_from(&entry.service);
            }
            general.code.types.insert(entry.ty.clone(), rules);
            entries.insert(entry.ty.clone(), entry);
        }
        let index = unclick_catalog::EntryIndex::of(entries);
        for (rules, entry) in general.code.types.values_mut().zip(entries.values()) {
            rules.ties = index.ties(entry, !rules.identifiers.is_empty());
        }
        not_written.retain(|ty, _| !entries.get(ty).is_some_and(|entry| entry.origin == Origin::Users));
        self.cloudformation_rules = cloudformation::rules(&general.code, &general.cloudformation, entries);
        self.linked = cloudformation::linked(entries);
    }

    /// The rules for naming, linking and ordering resources in Terraform code.
    pub fn rules(&self) -> &Rules {
        &self.general.code
    }

    /// The rules for naming, linking and ordering resources in one output format.
    pub fn rules_for(&self, format: Format) -> &Rules {
        match format {
            Format::Terraform => self.rules(),
            Format::CloudFormation => &self.cloudformation_rules,
        }
    }

    /// The Terraform provider and versions that the catalogue is written for.
    pub fn provider(&self) -> Requirement {
        self.general.provider.clone()
    }

    /// Those that a user can name. The others are parts that only CloudFormation writes apart from their parent.
    pub(crate) fn named_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().filter(|entry| !entry.cloudformation.only)
    }

    /// The provider's calls for the types that only `--with-secrets` imports in full.
    pub(crate) fn secret_reads(&self) -> BTreeSet<String> {
        let reads = self.entries.values().filter(|entry| entry.holds_secrets()).flat_map(|entry| &entry.reads);
        reads.map(Call::to_string).collect()
    }

    /// The API that lists it, or else its nearest ancestor.
    pub(crate) fn service_of<'a>(&'a self, entry: &'a Entry) -> &'a str {
        self.lineage(entry).find_map(|above| above.list.call.as_ref()).map_or("", |call| &call.service)
    }

    pub(crate) fn is_global(&self, entry: &Entry) -> bool {
        self.lineage(entry).all(|ancestor| ancestor.region.is_none())
            && self.lineage(entry).any(|ancestor| ancestor.global)
    }

    /// The entry, its first parent, that one's, and so on. It ends even where they go round in a circle.
    pub(crate) fn lineage<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        std::iter::successors(Some(entry), |entry| self.entries.get(entry.parent.first()?)).take(self.entries.len())
    }

    /// The entries whose items Terraform code has within a resource of the type.
    pub(crate) fn inner<'a>(&'a self, outer: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        self.entries.values().filter(|entry| {
            let lists_all = || entry.managed.forms_of(&outer.ty).any(|form| form.all_of.is_some());
            entry.cloudformation.only && (entry.parent.contains(&outer.ty) || lists_all())
        })
    }
}
