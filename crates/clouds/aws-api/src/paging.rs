//! Follows an operation's page tokens, and merges its pages into one reply.

use std::collections::HashSet;

use serde_json::Value;

use crate::error::Error;
use crate::table::Paginator;

/// Ends a listing whose tokens never repeat and never stop.
const MAX_PAGES: usize = 100_000;

/// List parameters that select resources by owner, rather than by id.
const OWNERS: [&str; 2] = ["Owners", "OwnerIds"];

/// Adds the page size, unless the call picks some resources: EC2 refuses one beside ids, and with a filter it would
/// send a page, mostly empty, for every so many resources in the region.
pub(crate) fn ask_for_pages(paginator: &Paginator, params: &mut Value) {
    if let (Some(size), Some(params)) = (paginator.page_size, params.as_object_mut())
        && params.iter().all(|(name, value)| !value.is_array() || OWNERS.contains(&name.as_str()))
    {
        params.entry("MaxResults").or_insert(size.into());
    }
}

pub(crate) struct Pages<'a> {
    paginator: &'a Paginator,
    seen_tokens: HashSet<Vec<Value>>,
    merged: Value,
}

impl<'a> Pages<'a> {
    pub fn new(paginator: &'a Paginator) -> Self {
        Self { paginator, seen_tokens: HashSet::new(), merged: Value::Null }
    }

    /// Takes in a page. If there is another, points `params` at it and returns true.
    pub fn add(&mut self, page: Value, params: &mut Value) -> Result<bool, Error> {
        let Paginator { tokens, more_results, .. } = self.paginator;
        let next: Vec<Value> = tokens.iter().map(|(_, paths)| token(&page, paths)).collect();
        let has_more = more_results.as_ref().is_none_or(|path| get(&page, path) == true);
        self.merge(page);
        if !has_more || next.iter().all(Value::is_null) {
            return Ok(false);
        }
        if let Some(params) = params.as_object_mut() {
            for ((name, _), token) in tokens.iter().zip(&next) {
                params.remove(name);
                params.extend((!token.is_null()).then(|| (name.clone(), token.clone())));
            }
        }
        if !self.seen_tokens.insert(next) {
            return Err(Error::protocol("the service gave the same page token twice, so the listing would never end"));
        }
        if self.seen_tokens.len() == MAX_PAGES {
            return Err(Error::protocol(format!("the listing has more than {MAX_PAGES} pages")));
        }
        Ok(true)
    }

    /// The first page, with the results of all pages and without its tokens.
    pub fn finish(mut self) -> Value {
        let tokens = self.paginator.tokens.iter().flat_map(|(_, paths)| paths.split(" || "));
        for path in tokens.chain(self.paginator.more_results.as_deref()) {
            take(&mut self.merged, path);
        }
        self.merged
    }

    fn merge(&mut self, mut page: Value) {
        if self.merged.is_null() {
            self.merged = page;
            return;
        }
        for path in &self.paginator.results {
            let Some(more) = take(&mut page, path) else { continue };
            let Some(results) = slot(&mut self.merged, path) else { continue };
            match (results, more) {
                (Value::Array(results), Value::Array(more)) => results.extend(more),
                (Value::Object(results), Value::Object(more)) => results.extend(more),
                (Value::String(results), Value::String(more)) => *results += &more,
                (Value::Number(count), Value::Number(more)) => {
                    *count = count.as_i64().unwrap_or(0).saturating_add(more.as_i64().unwrap_or(0)).into();
                }
                (results, more) => *results = more,
            }
        }
    }
}

/// The first of the alternatives in `a || b` that is neither absent nor empty.
fn token(page: &Value, paths: &str) -> Value {
    let is_empty =
        |value: &Value| value.is_null() || value == "" || value.as_object().is_some_and(serde_json::Map::is_empty);
    paths.split(" || ").map(|path| get(page, path)).find(|value| !is_empty(value)).cloned().unwrap_or_default()
}

fn get<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, step| match step.strip_suffix("[-1]") {
        Some(list) => value[list].as_array().and_then(|items| items.last()).unwrap_or(&Value::Null),
        None => &value[step],
    })
}

fn take(value: &mut Value, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((step, rest)) => take(value.get_mut(step)?, rest),
        None => value.as_object_mut()?.remove(path),
    }
}

/// The place that a path names, which is made if an empty first page left it out.
fn slot<'a>(value: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(value, |value, step| (value.is_object() || value.is_null()).then(|| &mut value[step]))
}
