//! Follows each service's way of paging, and merges the pages into one reply.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use serde_json::Value;

use crate::Error;
use crate::read::{Query, Read, parse_query};
use crate::services::{COMPUTE, IDENTITY, IMAGE, KEY_MANAGER, OBJECT_STORE, ORCHESTRATION};

const MAX_PAGES: usize = 50_000;
const MAX_BYTES: usize = 1 << 30;

/// The pages of one listing so far.
#[derive(Default)]
pub(crate) struct Pages {
    merged: Option<Value>,
    bytes: usize,
    queries: HashSet<Query>,
    /// The hash of each page's items.
    seen: HashSet<u64>,
    hasher: RandomState,
}

/// How a listing without links is continued. Only an empty page shows its end, since the operator sets the page size.
enum Unlinked {
    /// From the last item's value of one of these members.
    Marker(&'static [&'static str]),
    Offset,
}

impl Pages {
    /// Takes the page that `read` gave, and returns the query for the next, if there is one.
    pub fn add(&mut self, read: &Read, mut page: Value, bytes: usize) -> Result<Option<Query>, Error> {
        check_is_whole(read, &mut page)?;
        let linked = next_link(read, &mut page).map(|link| query_after(read, link)).transpose()?;
        let unlinked = unlinked(read);
        if self.merged.is_none() && linked.is_none() && unlinked.is_none() {
            self.merged = Some(page);
            return Ok(None);
        }
        let items = items(&page);
        let is_repeated = !items.is_empty() && !self.seen.insert(self.hasher.hash_one(&items));
        if is_repeated && unlinked.is_some() {
            // The service does not page this listing, and has given it whole again.
            return Ok(None);
        }
        let next = linked.or_else(|| unlinked?.query_after(read, &items));
        self.queries.insert(read.query.clone());
        self.bytes += bytes;
        if is_repeated || next.as_ref().is_some_and(|next| self.queries.contains(next)) {
            return Err(Error::other("the pages of the listing go round in a circle"));
        }
        if self.queries.len() > MAX_PAGES || self.bytes > MAX_BYTES {
            return Err(Error::other(format!("the listing has not ended after {} pages", self.queries.len())));
        }
        self.merge(page);
        Ok(next)
    }

    /// The first page with the items of the others added, and without its link to the next.
    pub fn finish(self, read: &Read) -> Value {
        let mut merged = self.merged.unwrap_or_default();
        if next_link(read, &mut merged).is_some()
            && let Some(members) = merged.as_object_mut()
        {
            members.retain(|name, _| !is_links(name) && name != "next" && name != "truncated");
        }
        merged
    }

    fn merge(&mut self, page: Value) {
        match (&mut self.merged, page) {
            (Some(Value::Array(all)), Value::Array(more)) => all.extend(more),
            (Some(Value::Object(merged)), Value::Object(members)) => {
                for (name, member) in members.into_iter().filter(|(name, _)| !is_links(name)) {
                    if let Value::Array(more) = member
                        && let Value::Array(all) = merged.entry(name).or_insert(Value::Array(Vec::new()))
                    {
                        all.extend(more);
                    }
                }
            }
            (Some(_), _) => {}
            (first, page) => *first = Some(page),
        }
    }
}

impl Unlinked {
    fn query_after(self, read: &Read, items: &[&Value]) -> Option<Query> {
        let (last, mut query) = (items.last()?, read.query.clone());
        let (name, value) = match self {
            Self::Marker(members) => ("marker", members.iter().find_map(|name| last[name].as_str())?.to_owned()),
            Self::Offset => {
                let before: usize = query.get("offset").and_then(|texts| texts.concat().parse().ok()).unwrap_or(0);
                ("offset", before.saturating_add(items.len()).to_string())
            }
        };
        query.insert(name.to_owned(), vec![value]);
        Some(query)
    }
}

fn unlinked(read: &Read) -> Option<Unlinked> {
    let segments: Vec<&str> = read.segments.iter().map(String::as_str).collect();
    match (read.service.name, &segments[..]) {
        (OBJECT_STORE, _) => Some(Unlinked::Marker(&["name", "subdir"])),
        (ORCHESTRATION, ["stacks"] | ["stacks", "detail"]) => Some(Unlinked::Marker(&["id"])),
        (COMPUTE, ["os-server-groups"]) => Some(Unlinked::Offset),
        _ => None,
    }
}

/// Keystone cuts a listing off at the operator's limit, and its older releases have no way to the rest.
pub(crate) fn check_is_whole(read: &Read, page: &mut Value) -> Result<(), Error> {
    if read.service.name == IDENTITY && page["truncated"] == true && next_link(read, page).is_none() {
        return Err(Error::other("Keystone cut the listing off at its list_limit, and offers no next page"));
    }
    Ok(())
}

/// The link to the next page, wherever the service puts it.
pub(crate) fn next_link<'a>(read: &Read, page: &'a mut Value) -> Option<&'a mut String> {
    // One image's own properties are at the top of its reply, and can have any name.
    let members = page.as_object_mut().filter(|members| !members.contains_key("id"))?;
    members.iter_mut().find_map(|(name, member)| {
        let link = match name.as_str() {
            "next" if [IMAGE, KEY_MANAGER].contains(&read.service.name) => member,
            "links" if member.is_object() => member.get_mut("next")?,
            _ if is_links(name) => {
                member.as_array_mut()?.iter_mut().find(|link| link["rel"] == "next")?.get_mut("href")?
            }
            _ => return None,
        };
        match link {
            Value::String(link) if !link.is_empty() => Some(link),
            _ => None,
        }
    })
}

/// Only a link's query is taken, so it cannot lead elsewhere. Octavia and Barbican leave the filters out of it.
pub(crate) fn query_after(read: &Read, link: &str) -> Result<Query, Error> {
    let (_, text) = link.split_once('?').ok_or_else(|| Error::other("the link to the next page has no query"))?;
    let mut query = read.query.clone();
    query.extend(parse_query(text.split('#').next().unwrap_or_default()));
    Ok(query)
}

fn is_links(name: &str) -> bool {
    name == "links" || name.ends_with("_links")
}

fn items(page: &Value) -> Vec<&Value> {
    let members = page.as_object().into_iter().flatten().filter(|(name, _)| !is_links(name));
    members.map(|(_, member)| member).chain([page]).filter_map(Value::as_array).flatten().collect()
}
