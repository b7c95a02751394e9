//! Judges resources by their attributes and names.

use std::collections::{HashMap, HashSet};

use unclick_model::rules::Rules;
use unclick_model::selection::{Bond, Filter, Selection};
use unclick_model::{Expr, FormatError, Key, Resource, Snapshot, glob_matches};

use crate::load::lineage::lineage;

/// The resources that fail a filter, or have or belong to one that has an excluded name.
///
/// As in Terraformer, a resource must meet every filter that is for its type. Beyond that, what belongs to another goes
/// with it: a bucket's policy has no tags and another id, and is of no use without the bucket.
pub(crate) fn rejected(snapshot: &Snapshot, selection: &Selection, rules: &Rules) -> Result<HashSet<Key>, FormatError> {
    let mut judged: HashMap<&Key, Verdict> = HashMap::new();
    for resource in snapshot.resources.iter().filter(|_| selection.has_filters()) {
        let (ty, state) = (&resource.key.ty, resource.state.read()?);
        // A narrow scan does not see an owner whose type is not wanted, so that one has no say.
        let is_taken = selection.takes(rules, ty, None);
        let applies = |filter: &Filter| is_taken && filter.types.as_ref().is_none_or(|types| types.contains(ty));
        let verdict = Verdict {
            owner: resource.parent.as_ref().filter(|_| rules.ties(ty).bond != Bond::None),
            meets: selection
                .filters
                .iter()
                .map(|filter| applies(filter).then(|| meets(resource, &state, filter, rules)))
                .collect(),
            is_excluded: is_taken && has_excluded_name(resource, &state, selection, rules),
        };
        judged.insert(&resource.key, verdict);
    }
    let is_rejected = |start: &Verdict| {
        let verdicts = || lineage(start, |verdict| judged.get(verdict.owner?));
        let fails = |filter: usize| verdicts().filter_map(|verdict| verdict.meets[filter]).max() == Some(false);
        verdicts().any(|verdict| verdict.is_excluded) || (0..selection.filters.len()).any(fails)
    };
    Ok(judged.iter().filter(|(_, verdict)| is_rejected(verdict)).map(|(key, _)| (*key).clone()).collect())
}

/// On one resource alone.
struct Verdict<'s> {
    owner: Option<&'s Key>,
    /// For each filter; None if that is not for its type.
    meets: Vec<Option<bool>>,
    is_excluded: bool,
}

fn has_excluded_name(resource: &Resource, state: &Expr, selection: &Selection, rules: &Rules) -> bool {
    let Some(globs) = selection.excluded_names.get(&resource.key.ty) else { return false };
    let naming = &rules.selection;
    let tags = naming.tags.iter().map(|tags| format!("{tags}.{}", naming.name_tag));
    let paths = naming
        .names
        .iter()
        .cloned()
        .chain(tags)
        .chain(["id"].into_iter().chain(rules.dialect.locator_attribute()).map(str::to_owned));
    let mut names = paths.flat_map(|path| texts_at(state, &path)).chain([resource.key.id.clone()]);
    names.any(|name| globs.iter().any(|glob| glob_matches(glob, &name)))
}

fn meets(resource: &Resource, state: &Expr, filter: &Filter, rules: &Rules) -> bool {
    let Some(wanted) = &filter.values else { return values_at(state, &filter.path).into_iter().any(is_set) };
    // A state's id need not be what users know a resource by.
    let locators = rules.dialect.locator_attribute().into_iter().flat_map(|name| texts_at(state, name));
    let known_as = (filter.path == "id").then(|| locators.chain([resource.key.id.clone()]));
    texts_at(state, &filter.path).into_iter().chain(known_as.into_iter().flatten()).any(|text| wanted.contains(&text))
}

/// A state has every attribute of its type, so null or an empty map counts as absent. A tag may have empty text.
fn is_set(expr: &Expr) -> bool {
    *expr != Expr::Null && !matches!(expr, Expr::Map(members) if members.is_empty())
}

fn texts_at(state: &Expr, dotted: &str) -> Vec<String> {
    let text = |expr: &Expr| match expr {
        Expr::Bool(flag) => Some(flag.to_string()),
        Expr::Text(text) => Some(text.clone()),
        other => crate::load::node::scalar_text(other),
    };
    values_at(state, dotted).into_iter().filter_map(text).collect()
}

/// What a dotted path leads to, through every element of a list unless it numbers one. A map's key may hold dots itself.
fn values_at<'e>(expr: &'e Expr, dotted: &str) -> Vec<&'e Expr> {
    match expr {
        Expr::List(items) | Expr::Set(items) => {
            let (first, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
            match first.parse::<usize>() {
                Ok(index) => items.get(index).map(|item| values_at(item, rest)).unwrap_or_default(),
                Err(_) => items.iter().flat_map(|item| values_at(item, dotted)).collect(),
            }
        }
        _ if dotted.is_empty() => vec![expr],
        Expr::Map(members) | Expr::Block(members) => {
            let ends = dotted.match_indices('.').map(|(at, _)| at).chain([dotted.len()]);
            let found =
                ends.filter_map(|end| Some((members.get(&dotted[..end])?, dotted.get(end + 1..).unwrap_or(""))));
            found.flat_map(|(member, rest)| values_at(member, rest)).collect()
        }
        _ => Vec::new(),
    }
}
