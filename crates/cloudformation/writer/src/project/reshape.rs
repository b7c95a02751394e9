//! Moves members about in a reply. A path passes through lists, and applies to each element.

use serde_json::{Map, Value as Json};

use super::is_named;

type Members = Map<String, Json>;

/// What both paths start with stays in place, so that each element of a list keeps its own.
pub(super) fn rename(members: &mut Members, from: &[String], to: &[String]) {
    match (from, to) {
        ([shared, from @ ..], [same, to @ ..]) if shared == same && !from.is_empty() && !to.is_empty() => {
            for (_, member) in members.iter_mut().filter(|(name, _)| is_named(shared, name)) {
                structures(member).into_iter().for_each(|inner| rename(inner, from, to));
            }
        }
        _ => take(members, from).into_iter().for_each(|value| put(members, to, value)),
    }
}

fn structures(json: &mut Json) -> Vec<&mut Members> {
    match json {
        Json::Object(members) => vec![members],
        Json::Array(items) => items.iter_mut().flat_map(structures).collect(),
        _ => Vec::new(),
    }
}

fn take(members: &mut Members, path: &[String]) -> Option<Json> {
    let (first, rest) = path.split_first()?;
    let name = members.keys().find(|name| is_named(first, name))?.clone();
    match members.get_mut(&name)? {
        _ if rest.is_empty() => members.remove(&name),
        Json::Object(inner) => take(inner, rest),
        list => Some(structures(list).into_iter().filter_map(|inner| take(inner, rest)).collect()),
    }
}

pub(super) fn put(members: &mut Members, path: &[String], value: Json) {
    let Some((first, rest)) = path.split_first() else { return };
    let name = members.keys().find(|name| is_named(first, name)).unwrap_or(first).clone();
    let member = members.entry(name).or_insert(Json::Null);
    if rest.is_empty() {
        *member = value;
        return;
    }
    if !member.is_array() && !member.is_object() {
        *member = Json::Object(Map::new());
    }
    structures(member).into_iter().for_each(|inner| put(inner, rest, value.clone()));
}
