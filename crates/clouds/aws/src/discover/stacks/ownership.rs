//! A stack owns only what its template declares. This finds that out where no physical id shows it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::Value as Json;
use unclick_cloudformation::Schema;
use unclick_model::{Expr, Value};
use unclick_template::{compare, names_the_same};

use super::{Owner, Place, Stacks, is_seen_from};
use crate::catalog::Entry;
use crate::discover::{Item, physical_ids};
use crate::project::{Draft, View};
use crate::{Catalog, Error};

impl<'a> Stacks<'a> {
    /// `items` has each parent before its children. `types` are those that were listed, even if none was found.
    pub async fn find_owners(&self, items: &[Item<'a>], types: &BTreeSet<&'a str>) -> Result<(), Error> {
        if self.all.is_empty() {
            return Ok(());
        }
        let mut by_type: IndexMap<&str, Vec<&Item<'a>>> = IndexMap::new();
        for item in items {
            by_type.entry(&item.entry.ty).or_default().push(item);
            let shares_id = self.catalog.parts.get(&item.entry.ty).is_some_and(|part| part.shares_id);
            if let Some(place) = self.by_physical_id(item).filter(|_| !shares_id) {
                self.set_listed(item, place);
            }
        }
        for ty in types {
            by_type.entry(ty).or_default();
        }
        for (ty, items) in by_type {
            let entry = &self.catalog.entries[ty];
            self.match_forms(ty, &items).await?;
            let has_own_form = self.catalog.has_own_form(entry);
            if !has_own_form && !entry.cloudformation.inline && !entry.parent.is_empty() {
                self.match_properties(entry, &items).await?;
            }
            for item in items.into_iter().filter(|item| self.owner(&item.key).is_none()) {
                if let Some(owner) = self.remaining_owner(item, has_own_form).await? {
                    self.set_owner(&item.key, owner);
                }
            }
        }
        Ok(())
    }

    /// False only if `find_owners` will find none for the item, provided that it finds none for its parent.
    pub fn may_own(&self, item: &Item<'_>) -> bool {
        let forms = self.catalog.parts.get(&item.entry.ty).into_iter().flat_map(|part| &part.forms);
        let in_forms = forms.flat_map(|form| form.types.iter().map(String::as_str));
        let by_properties = item.entry.cloudformation.types().filter(|_| !item.entry.parent.is_empty());
        self.by_physical_id(item).is_some() || in_forms.chain(by_properties).any(|ty| self.of_type(ty).next().is_some())
    }

    /// Of an item that no resource of a stack names.
    async fn remaining_owner(&self, item: &Item<'_>, has_own_form: bool) -> Result<Option<Owner>, Error> {
        let is_unread = |place: &Place| self.all[place.stack].template.get().is_some_and(Option::is_none);
        if let Some(place) = self.by_physical_id(item).filter(is_unread) {
            return Ok(Some(Owner::MayDeclare(place)));
        }
        let Some(parent) = item.parent.as_ref().and_then(|parent| self.holder(parent)) else { return Ok(None) };
        let cloudformation = &item.entry.cloudformation;
        if cloudformation.inline && self.member(parent).ty != cloudformation.ty {
            return Ok(Some(Owner::Declares(parent)));
        }
        let chosen = if has_own_form { None } else { properties(self.catalog, item, View::Chosen) };
        if chosen
            .as_ref()
            .is_some_and(|chosen| chosen.is_null() || cloudformation.inline && names(chosen).next().is_none())
        {
            return Ok(Some(Owner::Declares(parent)));
        }
        if !item.entry.part && !self.catalog.parts.contains_key(&item.entry.ty) {
            return Ok(None);
        }
        let Some(template) = self.template(parent.stack).await? else {
            return Ok(Some(Owner::MayDeclare(parent)));
        };
        let declared = || template.document.properties(&self.member(parent).logical_id, &template.scope);
        let is_set = |chosen: Json| {
            let declared = declared();
            names(&chosen).any(|name| declared.get(name).is_some())
        };
        Ok(chosen.filter(|_| cloudformation.inline).is_some_and(is_set).then_some(Owner::Declares(parent)))
    }

    /// Older stacks list many types under a made-up physical id, such as `web-Route-1A2B3C4D5E6F`.
    async fn match_properties(&self, entry: &Entry, items: &[&Item<'a>]) -> Result<(), Error> {
        let mut free: Vec<&Item> = items.iter().copied().filter(|item| self.owner(&item.key).is_none()).collect();
        // One whose id has the form of a live one's has been deleted, and what looks like it now was made by hand.
        let forms: BTreeSet<String> =
            free.iter().flat_map(|item| physical_ids(item)).filter_map(|id| id_form(&id)).collect();
        let is_lost = |place: &Place| {
            !self.is_listed(*place)
                && id_form(&self.member(*place).physical_id).is_none_or(|form| !forms.contains(&form))
        };
        for place in entry.cloudformation.types().flat_map(|ty| self.of_type(ty)).filter(is_lost) {
            let (member, region) = (self.member(place), &self.all[place.stack].region);
            let is_here = |item: &Item| is_seen_from(item, region);
            if !free.iter().any(|item| is_here(item)) {
                continue;
            }
            let Some(template) = self.template(place.stack).await? else { continue };
            let declared = template.document.properties(&member.logical_id, &template.scope);
            let is_fixed = |name: &str| Schema::of(&member.ty).is_some_and(|schema| schema.is_create_only(name));
            let score = |(at, item): (usize, &&Item)| {
                let live = properties(self.catalog, item, View::Whole)?;
                let outcomes: Vec<_> = compare(&declared, &live).collect();
                let is_possible = outcomes.iter().all(|(name, agrees)| *agrees || !is_fixed(name));
                is_possible.then(|| (outcomes.iter().filter(|(_, agrees)| *agrees).count(), std::cmp::Reverse(at)))
            };
            let candidates = free.iter().enumerate().filter(|(_, item)| is_here(item) && names_parent(&declared, item));
            if let Some((_, std::cmp::Reverse(at))) = candidates.filter_map(score).max() {
                self.set_listed(free.remove(at), place);
            }
        }
        Ok(())
    }
}

/// As far as its listing shows them. Null if its parent brings it unasked, and None if it has no CloudFormation type.
pub(crate) fn properties(catalog: &Catalog, item: &Item, view: View) -> Option<Json> {
    let draft = Draft::of(catalog, item, view).ok()?;
    Some(draft.map_or(Json::Null, |draft| Expr::Block(draft.properties).evaluate(&|_| Value::Unknown).to_json()))
}

fn names(properties: &Json) -> impl Iterator<Item = &String> {
    properties.as_object().into_iter().flat_map(serde_json::Map::keys)
}

/// `arn`, or `sgr` for `sgr-0123abcd`. None for a name, or an id of several parts.
fn id_form(id: &str) -> Option<String> {
    let (prefix, number) = id.rsplit_once('-').unwrap_or_default();
    let is_assigned = [8, 17].contains(&number.len())
        && number.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'))
        && prefix.bytes().all(|c| c.is_ascii_lowercase() || c == b'-');
    if id.starts_with("arn:") { Some("arn".into()) } else { is_assigned.then(|| prefix.to_owned()) }
}

fn names_parent(declared: &Json, item: &Item) -> bool {
    let Some(key) = &item.parent else { return false };
    let parent = item.subject.get_field("_parent");
    let is_id = |name: &str| ["id", "arn", "name", "_value"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
    let ids = parent
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| is_id(name))
        .filter_map(|(_, value)| value.as_string());
    let values = || declared.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
    ids.chain([&key.id]).any(|id| values().any(|value| names_the_same(value, id)))
}
