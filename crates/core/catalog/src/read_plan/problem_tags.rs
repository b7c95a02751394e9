//! Gives each problem the tags of what it is about, by which `--tag` can tell whether it is concerned.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use unclick_model::rules::Rules;
use unclick_model::selection::Tagging;
use unclick_model::{Body, Expr, Finding, Key};
use unclick_secrets::{Concealer, Hints};

use super::Tags;
use crate::Item;

/// No type has more ancestors.
const MAX_GENERATIONS: usize = 16;

/// It takes the items that were listed whole, and those that failed in a detail. `known_tags` gives the tags of each,
/// and is told for which of the whole ones they are needed.
pub async fn note_tags<'a, S>(
    findings: &mut [Finding],
    mut items: Vec<Item<'a, S>>,
    mut unreadable: Vec<Item<'a, S>>,
    rules: &Rules,
    known_tags: impl AsyncFnOnce(&[Item<'a, S>], HashSet<usize>) -> Result<Vec<Option<Tags>>>,
) -> Result<()> {
    let is_about_one = |finding: &&mut Finding| finding.kind.is_problem() && finding.id.is_some();
    let problems: Vec<&mut Finding> = findings.iter_mut().filter(is_about_one).collect();
    if problems.is_empty() {
        return Ok(());
    }
    // Its tags may be among the details that failed.
    unreadable.retain(|item| rules.ties(&item.key.ty).tagging != Tagging::Listed || !item.tags(rules).is_empty());
    let whole = items.len();
    items.append(&mut unreadable);
    let places: HashMap<&Key, usize> = items.iter().enumerate().map(|(at, item)| (&item.key, at)).collect();
    let bearer = |problem: &&mut Finding| {
        let has_own_tags = |key: &&Key| rules.ties(&key.ty).tagging != Tagging::Parents;
        let ancestors = std::iter::successors(problem.parent.as_ref(), |key| items[*places.get(key)?].parent.as_ref());
        let key = problem.key()?;
        places.get([&key].into_iter().chain(ancestors.take(MAX_GENERATIONS)).find(has_own_tags)?).copied()
    };
    let bearers: Vec<Option<usize>> = problems.iter().map(bearer).collect();
    let known = known_tags(&items, bearers.iter().flatten().copied().filter(|at| *at < whole).collect()).await?;
    for (problem, bearer) in problems.into_iter().zip(bearers) {
        problem.tags = bearer.and_then(|at| known[at].clone()).map(without_secrets);
    }
    Ok(())
}

/// The keys and values in a map.
pub fn tag_pairs(tags: &Expr) -> Tags {
    let Expr::Map(tags) = tags else { return Vec::new() };
    tags.iter().map(|(key, value)| (key.clone(), value.as_text().unwrap_or_default().to_owned())).collect()
}

fn without_secrets(tags: Tags) -> Tags {
    let map = Expr::Map(tags.into_iter().map(|(key, value)| (key, Expr::Text(value))).collect());
    let mut body = Body::from([("tags".to_owned(), map)]);
    Concealer::default().conceal_properties(&mut body, Hints::default());
    body.values().flat_map(tag_pairs).collect()
}
