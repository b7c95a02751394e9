//! Finds the tags of items without reading them through the provider.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::future::try_join_all;
use futures::{StreamExt, stream};
use serde_json::json;
use unclick_catalog::{Tags, goes_by_tags, tag_pairs};
use unclick_model::rules::Rules;
use unclick_model::selection::Tagging;

use crate::discover::{Caller, Item};
use crate::failure::Failure;
use crate::project::{Draft, View};
use crate::query::{from_json, tags};
use crate::{AccountScan, Catalog, Error, api};

const AT_ONCE: usize = 32;

/// Like `known_tags`. Those that are `needed` are then looked for in the details that a template would take.
pub(crate) async fn of_problems(
    items: &[Item<'_>],
    mut needed: HashSet<usize>,
    AccountScan { catalog, selection, .. }: &AccountScan<'_>,
    rules: &Rules,
    caller: &Caller<'_>,
) -> Result<Vec<Option<Tags>>, Error> {
    // The policy of any other selection does not allow further calls.
    let may_ask = selection.is_everything() || goes_by_tags(selection);
    let mut known = known_tags(items, rules, may_ask.then_some(caller)).await?;
    needed.retain(|at| may_ask && known[*at].is_none());
    let ask = async |at: usize| (at, from_details(catalog, caller, items[at].clone()).await);
    let asked: Vec<_> = stream::iter(needed).map(ask).buffer_unordered(AT_ONCE).collect().await;
    asked.into_iter().for_each(|(at, tags)| known[at] = tags);
    Ok(known)
}

/// As a template would have them. A failure here is no finding, since the item has one already.
async fn from_details(catalog: &Catalog, caller: &Caller<'_>, mut item: Item<'_>) -> Option<Tags> {
    let quiet = Caller::new(caller.account);
    let tags = Draft::fetch(catalog, &quiet, &mut item, View::Template).await.ok()??.tags()?;
    (!quiet.lacked_a_detail_of(&item.key.ty)).then(|| tag_pairs(&tags))
}

/// Each item's own tags, where its listing or the tagging API tells them. Without a caller, the API is not asked.
pub(crate) async fn known_tags(
    items: &[Item<'_>],
    rules: &Rules,
    caller: Option<&Caller<'_>>,
) -> Result<Vec<Option<Tags>>, Error> {
    let arn = |item: &Item| match &item.entry.arn {
        Some(arn) => arn.fill_text(&item.subject).ok(),
        None => item.key.id.starts_with("arn:").then(|| item.key.id.clone()),
    };
    let arns: Vec<Option<String>> = items.iter().map(arn).collect();
    let with_arn = || items.iter().zip(&arns).filter_map(|(item, arn)| Some((&item.key, arn.as_ref()?)));
    let regions: BTreeSet<&String> = with_arn().filter_map(|(key, _)| key.region.as_ref()).collect();
    let listings = regions.into_iter().filter_map(|region| Some(tagged_in(region, caller?)));
    let listed: HashMap<String, Tags> = try_join_all(listings).await?.into_iter().flatten().collect();
    // The API lists only what has tags, and not every type. Its silence counts where it shows that it knows the type.
    let known: HashSet<_> =
        with_arn().filter(|(_, arn)| listed.contains_key(*arn)).map(|(key, _)| (&key.ty, &key.region)).collect();
    let own_tags = |(item, arn): (&Item, &Option<String>)| match (rules.ties(&item.key.ty).tagging, arn) {
        (Tagging::Listed, _) => Some(tags(&item.subject)),
        (Tagging::Read, Some(arn)) if known.contains(&(&item.key.ty, &item.key.region)) => {
            Some(listed.get(arn).cloned().unwrap_or_default())
        }
        _ => None,
    };
    Ok(items.iter().zip(&arns).map(own_tags).collect())
}

/// The region's tagged resources, by ARN.
async fn tagged_in(region: &str, caller: &Caller<'_>) -> Result<Vec<(String, Tags)>, Error> {
    let reply = match api::ask(caller, "resourcegroupstaggingapi", "GetResources", region, json!({})).await {
        Ok(reply) => reply,
        Err(Failure::Fatal(error)) => return Err(error),
        // Reading shows the tags too.
        Err(Failure::Finding(_)) => return Ok(Vec::new()),
    };
    let tagged = |resource: &serde_json::Value| {
        let arn = resource["ResourceARN"].as_str()?.trim_end_matches(":*");
        Some((arn.to_owned(), tags(&from_json(resource.clone()))))
    };
    Ok(reply["ResourceTagMappingList"].as_array().into_iter().flatten().filter_map(tagged).collect())
}
