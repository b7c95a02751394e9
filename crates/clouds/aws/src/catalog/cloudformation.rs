//! The CloudFormation half of an entry, and the linking rules that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToPascalCase;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value as Json;
use unclick_model::rules::{Piece, Rules, TypeRules, pieces};
use unclick_model::{Key, Pattern};

use super::{Catalog, Download, Entry, Fetch};
use crate::query::{Query, Template};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CloudFormation {
    #[serde(rename = "type")]
    pub ty: String,
    /// Whether Terraform has no such resource, but writes it within its parent.
    pub only: bool,
    /// The reverse: its properties join those of its parent, whose type `ty` then is.
    pub inline: bool,
    /// What a stack may call it, besides its import id and its `ref`.
    #[serde(alias = "known_as")]
    pub physical_ids: Vec<Template>,
    /// Calls that only this format needs. A member that starts with `_` is for queries, and not projected.
    pub details: Vec<Fetch>,
    /// The only members to project, where the others are another resource's or a summary of these.
    pub takes: Vec<String>,
    /// Members whose own members count as the item's.
    pub lift: Vec<String>,
    #[serde(alias = "as")]
    pub under: Option<Pattern>,
    /// The property that names it.
    pub name: Option<String>,
    pub noun: Option<String>,
    /// What `Ref` returns, if not the import id.
    #[serde(rename = "ref")]
    pub reference: Option<Template>,
    /// What `Fn::GetAtt` returns.
    pub attributes: BTreeMap<String, Template>,
    /// For an import, where a key is neither the only one, nor an attribute or a property.
    #[serde(alias = "identity")]
    pub identifier: BTreeMap<String, Template>,
    /// What the conditions of its `waits` test.
    pub facts: BTreeMap<String, Query>,
    #[serde(alias = "cases")]
    pub(crate) settings: Vec<Properties>,
    pub(crate) code: TypeRules,
}

impl unclick_catalog::Section for CloudFormation {
    type Common = CommonSettings;

    fn type_name(&self) -> Option<&str> {
        Some(self.ty.as_str()).filter(|ty| !ty.is_empty())
    }

    fn is_only(&self) -> bool {
        self.only
    }

    fn conditions(&self) -> impl Iterator<Item = &Query> {
        self.settings.iter().filter_map(|settings| settings.when.as_ref())
    }
}

impl CloudFormation {
    /// Its type, and those that some items have in its place.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        let others = self.settings.iter().filter_map(|settings| settings.ty.as_deref());
        [self.ty.as_str()].into_iter().chain(others).filter(|ty| !ty.is_empty())
    }
}

/// How a reply differs from the properties. `ProjectionRules` describes most of the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Properties {
    pub when: Option<Query>,
    /// Whether it names what AWS sets where a template is silent. That is written, and is no drift.
    pub drift_only: bool,
    /// Why CloudFormation cannot express the resource at all.
    #[serde(alias = "cannot_write")]
    pub lacks: Option<Template>,
    /// Whether the resource comes with its parent unasked, so that writing it would restate a default.
    pub implied: bool,
    #[serde(rename = "type")]
    pub ty: Option<String>,
    pub rename: indexmap::IndexMap<Pattern, Pattern>,
    pub set: BTreeMap<Pattern, Query>,
    /// Properties that the resource lacks, and without which a new one would differ from it.
    pub if_built: BTreeMap<String, Json>,
    #[serde(alias = "omit")]
    pub ignore: Vec<Pattern>,
    pub defaults: BTreeMap<Pattern, Template>,
    pub off: Vec<Pattern>,
    pub pairs: BTreeMap<String, Json>,
    pub keep: Vec<Pattern>,
    pub unreadable: Vec<Pattern>,
    pub base64: Vec<Pattern>,
    pub decoded: Vec<Pattern>,
    pub secret: Vec<Pattern>,
    pub download: Option<Download>,
    pub note: Option<Template>,
}

/// What holds for every type.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommonSettings {
    pub irrelevant: Vec<String>,
    pub unordered: Vec<String>,
    pub ordered: Vec<String>,
    /// A regular expression for the values of exports that can only mean one thing, wherever they stand.
    pub unique_exports: String,
    pub leading_keys: Vec<String>,
    /// Types whose entries filter their listings, and yet leave out nothing that a stack can make.
    pub listed_whole: Vec<String>,
}

/// By CloudFormation type, the properties that hold a chosen name, each with the type of what it names.
pub(super) type Linked = BTreeMap<String, Vec<(Pattern, String)>>;

/// Gathers the links of all entries by their CloudFormation type.
pub(super) fn linked(entries: &BTreeMap<String, Entry>) -> Linked {
    let mut linked = Linked::new();
    for Entry { cloudformation, parent, .. } in entries.values() {
        for (path, links) in &cloudformation.code.links {
            let targets = links.iter().filter_map(|link| link.split('.').next());
            let targets = targets.flat_map(|ty| if ty == "_parent" { parent.to_vec() } else { vec![ty.to_owned()] });
            let named = targets.filter_map(|ty| Some((path.clone(), entries.get(&ty)?.cloudformation.ty.clone())));
            linked.entry(cloudformation.ty.clone()).or_default().extend(named);
        }
    }
    linked
}

impl Catalog {
    /// The CloudFormation types of which a property of one may hold the chosen name.
    pub fn linked_types(&self, ty: &str, path: &[String]) -> BTreeSet<&str> {
        let links = self.linked.get(ty).into_iter().flatten();
        links.filter(|(pattern, _)| pattern.matches(path)).map(|(_, target)| target.as_str()).collect()
    }

    /// The entries whose resources a template has under this CloudFormation type.
    pub fn entries_of(&self, ty: &str) -> Vec<&str> {
        let is_own = |entry: &&Entry| !entry.cloudformation.inline && entry.cloudformation.types().any(|own| own == ty);
        let own: Vec<&str> = self.entries.values().filter(is_own).map(|entry| entry.ty.as_str()).collect();
        let declared = self.parts.iter().filter(|(_, part)| part.forms.iter().any(|form| form.is_of(ty)));
        if own.is_empty() { declared.map(|(entry, _)| entry.as_str()).collect() } else { own }
    }

    /// The key of a stack's resource, by its physical id. None if no entry has its CloudFormation type.
    pub fn key_of(&self, ty: &str, region: &str, id: &str) -> Option<Key> {
        // An entry such as that of the default security group has a longer name than the usual one.
        let entry = self.entries.get(self.entries_of(ty).into_iter().min_by_key(|entry| entry.len())?)?;
        Some(Key {
            ty: entry.ty.clone(),
            region: (!self.is_global(entry)).then(|| region.to_owned()),
            id: id.to_owned(),
        })
    }

    /// Matches the values that AWS assigns, and that can mean only one thing wherever they stand.
    pub fn unique_values(&self) -> Result<Regex, crate::Error> {
        Regex::new(&format!("^(?:{})$", self.general.cloudformation.unique_exports))
            .map_err(|error| crate::Error::Catalog(error.to_string()))
    }
}

/// Terraform's rules, but for what names an argument or an attribute.
pub(super) fn rules(terraform: &Rules, everywhere: &CommonSettings, entries: &BTreeMap<String, Entry>) -> Rules {
    let links =
        entries.values().flat_map(|entry| entry.cloudformation.code.links.values()).flat_map(|links| links.iter());
    let links = links.map(String::as_str).collect::<Vec<_>>();
    let mut rules = terraform.clone();
    for (of_type, entry) in rules.types.values_mut().zip(entries.values()) {
        *of_type = type_rules(of_type, entry, &links);
    }
    let names: BTreeSet<&String> = entries.values().filter_map(|entry| entry.cloudformation.name.as_ref()).collect();
    rules.selection.names = names.into_iter().cloned().collect();
    rules.selection.linked_names.push("*Name".into());
    rules.leading_keys.splice(0..0, everywhere.leading_keys.iter().cloned());
    rules
}

fn type_rules(terraform: &TypeRules, entry: &Entry, links: &[&str]) -> TypeRules {
    let CloudFormation { ty, name, noun, attributes, code, .. } = &entry.cloudformation;
    let property = |argument: &str| match (argument, name) {
        ("name", Some(name)) => name.clone(),
        _ if argument.starts_with(['_', '<']) || argument.starts_with("tags.") => argument.to_owned(),
        _ => argument.to_pascal_case(),
    };
    let counted = |argument: &str| match argument.split_once('#') {
        Some((argument, count)) => format!("{}#{count}", property(argument)),
        None => property(argument),
    };
    let translate = |template: &String| {
        let piece = |piece| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Hole(hole) => format!("{{{}}}", hole.split('|').map(counted).collect::<Vec<_>>().join("|")),
        };
        pieces(template).into_iter().map(piece).collect::<String>()
    };
    let mut label =
        if code.label.is_empty() { terraform.label.iter().map(translate).collect() } else { code.label.clone() };
    label.extend(name.iter().map(|name| format!("{{{name}}}")));
    // An attribute that a link points at is a name that a person chose. The others are AWS's, and link anywhere.
    let is_assigned = |attribute: &&String| {
        let target = format!("{}.{attribute}", entry.ty);
        !code.provides.contains(attribute)
            && !code.beside.contains(attribute)
            && !links.iter().any(|link| link.contains(&target))
    };
    let first = terraform.first.iter().map(|argument| property(argument));
    TypeRules {
        label,
        zone: terraform.zone.as_deref().map(property),
        ranges: terraform.ranges.iter().map(|argument| property(argument)).collect(),
        first: name.iter().chain(&code.first).cloned().chain(first).collect(),
        identifiers: code.identifiers.iter().chain(attributes.keys().filter(is_assigned)).cloned().collect(),
        provides: code.provides.clone(),
        beside: code.beside.clone(),
        links: code.links.clone(),
        names_within: code.names_within.clone(),
        mentions: code.mentions.clone(),
        noun: noun.clone().unwrap_or_else(|| ty.rsplit("::").next().unwrap_or_default().to_pascal_case()),
        waits: terraform.waits.iter().filter(|wait| !wait.terraform_only).cloned().collect(),
        lookup: None,
        ..terraform.clone()
    }
}
