//! Decides which items are imported, and says why each of the others is not.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jmespath::{Rcvar, Variable};
use serde_json::Value as Json;
use unclick_model::{Expr, Finding, Key, Kind, Outside, Value, glob_matches};

use super::Item;
use super::stacks::Stacks;
use crate::catalog::{Entry, Lookup};
use crate::query::{tags, with};
use crate::{Account, Catalog};

#[derive(Clone, Default)]
pub(crate) struct Classified<'a> {
    /// Sorted by key.
    pub wanted: Vec<Item<'a>>,
    /// Those that Terraform code would have within their parent, which a stack owns.
    pub apart: Vec<Item<'a>>,
    pub outside: Vec<Outside>,
    pub findings: Vec<Finding>,
}

impl Classified<'_> {
    pub fn joined(mut self, other: Self) -> Self {
        self.wanted.extend(other.wanted);
        self.wanted.sort_by(|one, other| one.key.cmp(&other.key));
        self.apart.extend(other.apart);
        self.outside.extend(other.outside);
        self.findings.extend(other.findings);
        self
    }
}

/// What is imported only on request.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub secrets: bool,
    pub types: &'a BTreeSet<String>,
}

impl Asked<'_> {
    /// Why its items are skipped, if that is for want of being named.
    pub fn unnamed(self, entry: &Entry) -> Option<&str> {
        entry.when_named.as_deref().filter(|_| !self.types.contains(&entry.ty))
    }
}

/// Whether the item is skipped for a reason of its own, which then covers its parts and details too.
pub(super) fn is_skipped_from_listing(item: &Item, account: &Account, asked: Asked) -> bool {
    let skips = item.entry.skips(asked.secrets).filter(|skip| !skip.when.source.contains("_marks"));
    unscanned_region(item, account).is_some()
        || asked.unnamed(item.entry).is_some()
        || skips.into_iter().any(|skip| skip.when.holds(&item.subject) == Ok(true))
}

fn unscanned_region<'i>(item: &'i Item, account: &Account) -> Option<&'i String> {
    item.key.region.as_ref().filter(|region| item.entry.region.is_some() && !account.regions.contains(region))
}

pub(super) struct Classifier<'a> {
    catalog: &'a Catalog,
    account: &'a Account,
    pub stacks: Stacks<'a>,
    marks: HashMap<Option<String>, Rcvar>,
    asked: Asked<'a>,
}

impl<'a> Classifier<'a> {
    /// `items` holds all those that give marks.
    pub fn new(
        catalog: &'a Catalog,
        account: &'a Account,
        stacks: Stacks<'a>,
        items: &[Item],
        asked: Asked<'a>,
    ) -> Self {
        Self { catalog, account, stacks, marks: gather_marks(items), asked }
    }

    /// `items` has each parent before its children.
    pub fn classify(&self, items: Vec<Item<'a>>) -> Classified<'a> {
        let mut classified = Classified::default();
        let mut skipped: HashMap<Key, String> = HashMap::new();
        for mut item in items {
            item.subject = with(&item.subject, self.marks.get(&item.key.region).map(|marks| ("_marks", marks.clone())));
            let inherited = item.parent.as_ref().filter(|_| item.entry.part).and_then(|parent| {
                Some(format!("part of {} {}, which is skipped: {}", parent.ty, parent.id, skipped.get(parent)?))
            });
            let reason = own_reason(&item, self.account, self.asked, &mut classified.outside);
            let by_stack = self.stacks.reason(&item.key);
            // A stack owns only what its template declares, so the parts of its resources are judged one by one.
            let passes_on = by_stack.is_none() || reason != Ok(None) || self.stacks.holder(&item.key).is_none();
            match reason.map(|direct| {
                direct.or(by_stack).or_else(|| owner_by_tag(self.catalog, &self.stacks, &item)).or(inherited)
            }) {
                Ok(None) => {
                    let is_in_stack = |parent: &Key| self.stacks.holder(parent).is_some();
                    if item.entry.cloudformation.only && item.parent.as_ref().is_some_and(is_in_stack) {
                        classified.apart.push(item.clone());
                    }
                    classified.wanted.push(item);
                }
                Ok(Some(reason)) => {
                    classified.findings.push(item.describe(Finding::new(Kind::Skipped, &reason)));
                    skipped.extend(passes_on.then_some((item.key, reason)));
                }
                Err(fault) => classified.findings.push(item.describe(Finding::new(Kind::Unreadable, fault))),
            }
        }
        classified.wanted.sort_by(|one, other| one.key.cmp(&other.key));
        classified.wanted.dedup_by(|one, other| one.key == other.key);
        classified
    }
}

/// By region, an object of the marks' names, each an object of the marked texts.
pub(crate) fn gather_marks(items: &[Item]) -> HashMap<Option<String>, Rcvar> {
    let object = |members| Rcvar::new(Variable::Object(members));
    let marked = Rcvar::new(Variable::Bool(true));
    let mut regions: HashMap<Option<String>, BTreeMap<String, BTreeMap<String, Rcvar>>> = HashMap::new();
    for item in items {
        for (name, query) in &item.entry.marks {
            let found = query.find_all(&item.subject).unwrap_or_default();
            let texts = found.iter().filter_map(|text| Some((text.as_string()?.clone(), marked.clone())));
            regions.entry(item.key.region.clone()).or_default().entry(name.clone()).or_default().extend(texts);
        }
    }
    let as_objects =
        |marks: BTreeMap<_, _>| object(marks.into_iter().map(|(name, texts)| (name, object(texts))).collect());
    regions.into_iter().map(|(region, marks)| (region, as_objects(marks))).collect()
}

fn own_reason(
    item: &Item,
    account: &Account,
    asked: Asked,
    outside: &mut Vec<Outside>,
) -> Result<Option<String>, String> {
    if let Some(region) = unscanned_region(item, account) {
        return Ok(Some(format!("it is in {region}, which was not scanned")));
    }
    for skip in item.entry.skips(asked.secrets) {
        if skip.when.holds(&item.subject)? {
            // A lookup that cannot be filled is for something that nothing can refer to.
            outside.extend(skip.lookup.as_ref().and_then(|lookup| look_up(lookup, item).ok()));
            return skip.because.fill_text(&item.subject).map(Some);
        }
    }
    Ok(asked.unnamed(item.entry).map(|why| format!("{why}; --resources {} imports it", item.entry.ty)))
}

fn owner_by_tag(catalog: &Catalog, stacks: &Stacks, item: &Item) -> Option<String> {
    let mut tags = tags(&item.subject);
    tags.retain(|(key, value)| !stacks.is_outdated_tag(key, value));
    catalog.general.owner_tags.iter().find_map(|(glob, reason)| {
        tags.iter().find(|(key, _)| glob_matches(glob, key)).map(|(_, value)| reason.replace("{}", value))
    })
}

fn look_up(lookup: &Lookup, item: &Item) -> Result<Outside, String> {
    let subject = &item.subject;
    let argument = |json: Json| match Expr::from(&Value::from(json)) {
        Expr::Map(members) => Expr::Block(members),
        other => other,
    };
    Ok(Outside {
        ty: lookup.data.clone(),
        region: item.key.region.clone(),
        name: lookup.name.fill_text(subject)?,
        arguments: lookup
            .arguments
            .iter()
            .map(|(name, value)| Ok((name.clone(), argument(value.fill(subject)?))))
            .collect::<Result<_, String>>()?,
        gives: lookup
            .gives
            .iter()
            .map(|(name, value)| Ok((name.clone(), value.fill_text(subject)?)))
            .collect::<Result<_, String>>()?,
    })
}
