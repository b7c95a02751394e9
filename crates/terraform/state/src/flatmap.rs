//! Attributes as they were stored before Terraform 0.12: texts under keys such as `ingress.123.cidr_blocks.0`.

use std::collections::BTreeMap;

use serde_json::Value as Json;

/// Keys that go deeper than this many objects keep their dots.
const MAX_DEPTH: usize = 32;
/// The keys under which a collection gives its size. Version 1 has `#` for a map too.
const SIZES: [&str; 2] = ["#", "%"];

type Entries<'a> = Vec<(&'a str, &'a str)>;

/// With no schema at hand, every leaf stays text.
pub(crate) fn expand(flat: &BTreeMap<String, String>) -> Json {
    object(flat.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect(), 0)
}

fn object(entries: Entries, depth: usize) -> Json {
    if depth >= MAX_DEPTH {
        return entries.into_iter().collect();
    }
    let (leaves, groups) = split(entries);
    let groups = groups.into_iter().map(|(name, inner)| (name, collection(inner, depth)));
    leaves.into_iter().map(|(name, text)| (name, Json::from(text))).chain(groups).collect()
}

fn collection(mut entries: Entries, depth: usize) -> Json {
    let is_map = entries.iter().any(|(key, _)| *key == "%");
    entries.retain(|(key, _)| !SIZES.contains(key));
    if is_map || entries.iter().any(|(key, _)| position(key).is_none()) {
        // A map holds only texts, so a dot here is part of a key, as in `kubernetes.io/role`.
        return entries.into_iter().collect();
    }
    let (leaves, groups) = split(entries);
    let groups = groups.into_iter().map(|(index, inner)| (index, element(inner, depth + 1)));
    let mut items: Vec<_> = leaves.into_iter().map(|(index, text)| (index, Json::from(text))).chain(groups).collect();
    items.sort_by_key(|(index, _)| position(index));
    items.into_iter().map(|(_, item)| item).collect()
}

fn element(entries: Entries, depth: usize) -> Json {
    if depth < MAX_DEPTH && entries.iter().any(|(key, _)| SIZES.contains(key)) {
        collection(entries, depth)
    } else {
        object(entries, depth)
    }
}

/// The index in a list, or the hash in a set, with which a key starts.
fn position(key: &str) -> Option<i64> {
    key.split('.').next()?.trim_start_matches('~').parse().ok()
}

/// The entries without a dot, and the others by what precedes it.
fn split(entries: Entries<'_>) -> (Entries<'_>, BTreeMap<&str, Entries<'_>>) {
    let (mut leaves, mut groups) = (Vec::new(), BTreeMap::<_, Entries>::new());
    for (key, value) in entries {
        match key.split_once('.') {
            Some((first, rest)) => groups.entry(first).or_default().push((rest, value)),
            None => leaves.push((key, value)),
        }
    }
    (leaves, groups)
}
