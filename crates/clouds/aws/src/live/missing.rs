//! Tells a stack's resource that was deleted from one that the listings only fail to show.
//!
//! A wrong answer is costly: a deployment deletes a live resource that has left its template.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;
use unclick_cloudformation::Schema;
use unclick_template::{compare, mentions, names_the_same};

use super::StackResourceId;
use super::inspect::holder;
use crate::catalog::Entry;
use crate::discover::{Item, Place, StackTemplate, Stacks, attributes, physical_ids, properties};
use crate::project::View;

/// The resources that no listed item stands for, each with whether that is proof of its deletion.
pub(super) fn missing(
    stacks: &Stacks,
    items: &[Item],
    templates: &HashMap<String, StackTemplate>,
) -> BTreeMap<StackResourceId, bool> {
    let declared = stacks.declared.borrow();
    let by_type = stacks.catalog.entries.values().filter(|entry| !entry.cloudformation.inline).flat_map(|entry| {
        let places = entry.cloudformation.types().flat_map(|ty| stacks.of_type(ty));
        places.map(move |place| (place, entry))
    });
    // What a resource only lists, as a group does its rules, says nothing of the resource itself.
    let is_all_parts = |place: Place| {
        let is_its_type = |entry: &Entry| entry.cloudformation.types().any(|ty| ty == stacks.member(place).ty);
        !stacks.catalog.entries.values().any(is_its_type)
    };
    let by_form = declared.iter().filter(|part| is_all_parts(part.by));
    let by_form = by_form.filter_map(|part| Some((part.by, stacks.catalog.entries.get(&part.ty)?)));
    let is_found =
        |place: Place| stacks.is_listed(place) || items.iter().any(|item| stacks.holder(&item.key) == Some(place));
    let mut missing = BTreeMap::new();
    for (place, entry) in by_type.chain(by_form).filter(|(place, _)| stacks.is_in_focus(place.stack)) {
        let id = holder(stacks, place);
        if let Some(template) = templates.get(&id.stack_id).filter(|_| !is_found(place)) {
            let is_sure = is_listed_whole(stacks, entry)
                && !has_namesake(stacks, items, place, entry)
                && is_under_listed_parent(stacks, items, template, place, entry);
            *missing.entry(id).or_default() |= is_sure;
        }
    }
    missing
}

fn is_listed_whole(stacks: &Stacks, entry: &Entry) -> bool {
    let picks = entry.list.items.as_ref().is_some_and(|items| items.source.replace("[]", "").contains(['[', '(']));
    let is_filtered = entry.only.is_some() || picks || entry.parent.is_empty() && entry.list.with.is_some();
    entry.part || !is_filtered || stacks.catalog.general.cloudformation.listed_whole.contains(&entry.cloudformation.ty)
}

/// Whether an item that no stack owns goes by a part of its physical id, whose form few types document.
fn has_namesake(stacks: &Stacks, items: &[Item], place: Place, entry: &Entry) -> bool {
    if is_matched_by_name(stacks, place) {
        return false;
    }
    let parts: Vec<&str> = stacks.member(place).physical_id.split('|').collect();
    let is_namesake = |item: &Item| {
        let mut ids = physical_ids(item).chain(item.arn()).chain(attributes(item).map(|(_, value)| value));
        ids.any(|id| parts.iter().any(|part| names_the_same(part, &id) || id.rsplit('/').next() == Some(part)))
    };
    items.iter().any(|item| item.entry.ty == entry.ty && stacks.holder(&item.key).is_none() && is_namesake(item))
}

/// A child is listed only under a parent in this account and region, and may go by an id that no listing has.
fn is_under_listed_parent(
    stacks: &Stacks,
    items: &[Item],
    template: &StackTemplate,
    place: Place,
    entry: &Entry,
) -> bool {
    if entry.parent.is_empty() {
        return true;
    }
    let (member, document) = (stacks.member(place), &template.document);
    let declared = document.properties(&member.logical_id, &template.scope);
    let parents = || entry.parent.iter().filter_map(|ty| stacks.catalog.entries.get(ty));
    let is_parent = |name: &str| {
        let ty = document.declared("Resources", name).and_then(|resource| resource.get("Type")?.text());
        parents().any(|parent| Some(parent.cloudformation.ty.as_str()) == ty)
    };
    let is_in_stack =
        document.declared("Resources", &member.logical_id).is_some_and(|own| mentions(own).into_iter().any(is_parent));
    let values = || declared.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
    let is_named = |item: &Item| physical_ids(item).any(|id| values().any(|value| names_the_same(&id, value)));
    let is_listed = || items.iter().any(|item| entry.parent.contains(&item.entry.ty) && is_named(item));
    let is_fixed = |name: &str| Schema::of(&member.ty).is_some_and(|schema| schema.is_create_only(name));
    let may_be_it = |live: Json| compare(&declared, &live).all(|(name, agrees)| agrees || !is_fixed(name));
    let strays = items.iter().filter(|item| item.entry.ty == entry.ty && stacks.holder(&item.key).is_none());
    (is_in_stack || is_listed())
        && (is_matched_by_name(stacks, place)
            || !strays.filter_map(|item| properties(stacks.catalog, item, View::Whole)).any(may_be_it))
}

/// Whether it was looked for by what its template says of it, as a DNS record is.
fn is_matched_by_name(stacks: &Stacks, place: Place) -> bool {
    let is_itself = |ty: &String| {
        stacks.catalog.entries.get(ty).is_some_and(|entry| entry.cloudformation.ty == stacks.member(place).ty)
    };
    let is_all_parts = || !stacks.catalog.entries.keys().any(is_itself);
    stacks.declared.borrow().iter().any(|part| part.by == place && (is_itself(&part.ty) || is_all_parts()))
}
