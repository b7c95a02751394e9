//! Gives each problem the tags of what it is about, by which `--tag` can tell whether it is concerned.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, stream};
use unclick_model::selection::Tagging;
use unclick_model::{Body, Expr, Finding, Format, Key};
use unclick_secrets::{Concealer, Hints};

use super::tags::{Tags, known_tags};
use crate::discover::{Caller, Item};
use crate::project::{Draft, View};
use crate::query::tags;
use crate::{AccountScan, Catalog, Error};

/// No type has more ancestors.
const MAX_GENERATIONS: usize = 16;
const AT_ONCE: usize = 32;

/// It takes the items that were listed whole, and those that failed in a detail.
pub(crate) async fn note_tags<'a>(
    findings: &mut [Finding],
    mut items: Vec<Item<'a>>,
    mut unreadable: Vec<Item<'a>>,
    AccountScan { catalog, selection, .. }: &AccountScan<'_>,
    format: Format,
    caller: &Caller<'_>,
) -> Result<(), Error> {
    let is_about_one = |finding: &&mut Finding| finding.kind.is_problem() && finding.id.is_some();
    let problems: Vec<&mut Finding> = findings.iter_mut().filter(is_about_one).collect();
    if problems.is_empty() {
        return Ok(());
    }
    let rules = catalog.rules_for(format);
    // Its tags may be among the details that failed.
    unreadable.retain(|item| rules.ties(&item.key.ty).tagging != Tagging::Listed || !tags(&item.subject).is_empty());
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
    // The policy of any other selection does not allow further calls.
    let may_ask = selection.is_everything() || super::goes_by_tags(selection);
    let mut known = known_tags(&items, rules, may_ask.then_some(caller)).await?;
    let unknown = bearers.iter().flatten().copied().filter(|at| may_ask && *at < whole && known[*at].is_none());
    let ask = async |at: usize| (at, from_details(catalog, caller, items[at].clone()).await);
    let asked: Vec<_> =
        stream::iter(unknown.collect::<HashSet<_>>()).map(ask).buffer_unordered(AT_ONCE).collect().await;
    asked.into_iter().for_each(|(at, tags)| known[at] = tags);
    for (problem, bearer) in problems.into_iter().zip(bearers) {
        problem.tags = bearer.and_then(|at| known[at].clone()).map(without_secrets);
    }
    Ok(())
}

/// As a template would have them. A failure here is no finding, since the item has one already.
async fn from_details(catalog: &Catalog, caller: &Caller<'_>, mut item: Item<'_>) -> Option<Tags> {
    let quiet = Caller::new(caller.account);
    let tags = Draft::fetch(catalog, &quiet, &mut item, View::Template).await.ok()??.tags()?;
    (!quiet.lacked_a_detail_of(&item.key.ty)).then(|| pairs(&tags))
}

fn pairs(tags: &Expr) -> Tags {
    let Expr::Map(tags) = tags else { return Vec::new() };
    tags.iter().map(|(key, value)| (key.clone(), value.as_text().unwrap_or_default().to_owned())).collect()
}

fn without_secrets(tags: Tags) -> Tags {
    let map = Expr::Map(tags.into_iter().map(|(key, value)| (key, Expr::Text(value))).collect());
    let mut body = Body::from([("tags".to_owned(), map)]);
    Concealer::default().conceal_properties(&mut body, Hints::default());
    body.values().flat_map(pairs).collect()
}
