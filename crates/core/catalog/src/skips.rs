//! Says which items their entries skip, and why.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jmespath::{Rcvar, Variable};
use serde_json::Value as Json;
use unclick_model::{Expr, Outside, Value};

use crate::query::fill_texts;
use crate::{Entry, Item, Lookup, Section, Skip};

/// What is imported only on request.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub secrets: bool,
    pub types: &'a BTreeSet<String>,
}

impl Asked<'_> {
    /// Why its items are skipped, if that is for want of being named.
    pub fn unnamed<S>(self, entry: &Entry<S>) -> Option<&str> {
        entry.when_named.as_deref().filter(|_| !self.types.contains(&entry.ty))
    }
}

/// Whether the item is skipped for a reason of its own, which then covers its parts and details too.
pub(crate) fn is_skipped_from_listing<S: Section>(item: &Item<S>, regions: &[String], asked: Asked) -> bool {
    let skips = item.entry.skips(asked).filter(|skip| !needs_marks(skip));
    unscanned_region(item, regions).is_some()
        || asked.unnamed(item.entry).is_some()
        || skips.into_iter().any(|skip| skip.when.holds(&item.subject) == Ok(true))
}

/// Whether its entry keeps the item, whatever else is listed.
pub fn is_kept_from_listing<S: Section>(item: &Item<S>, regions: &[String], asked: Asked) -> bool {
    !item.entry.skips(asked).any(needs_marks) && skip_reason(item, regions, asked, &mut Vec::new()) == Ok(None)
}

fn needs_marks(skip: &Skip) -> bool {
    skip.when.source.contains("_marks")
}

fn unscanned_region<'i, S>(item: &'i Item<S>, regions: &[String]) -> Option<&'i String> {
    item.key.region.as_ref().filter(|region| item.entry.region.is_some() && !regions.contains(region))
}

/// By region, an object of the marks' names, each an object of the marked texts.
pub fn gather_marks<S>(items: &[Item<S>]) -> HashMap<Option<String>, Rcvar> {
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

/// Why the entry skips the item, if it does. A data source that reaches it goes to `outside`.
pub fn skip_reason<S: Section>(
    item: &Item<S>,
    regions: &[String],
    asked: Asked,
    outside: &mut Vec<Outside>,
) -> Result<Option<String>, String> {
    if let Some(region) = unscanned_region(item, regions) {
        return Ok(Some(format!("it is in {region}, which was not scanned")));
    }
    for skip in item.entry.skips(asked) {
        if skip.when.holds(&item.subject)? {
            // A lookup that cannot be filled is for something that nothing can refer to.
            outside.extend(skip.lookup.as_ref().and_then(|lookup| look_up(lookup, item).ok()));
            return skip.because.fill_text(&item.subject).map(Some);
        }
    }
    Ok(asked.unnamed(item.entry).map(|why| format!("{why}; --resources {} imports it", item.entry.ty)))
}

fn look_up<S>(lookup: &Lookup, item: &Item<S>) -> Result<Outside, String> {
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
        gives: fill_texts(&lookup.gives, subject)?,
    })
}
