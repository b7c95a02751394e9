//! For `--tag`: rules items out by the tags that a listing or the tagging API gives, before anything is read.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::future::try_join_all;
use serde_json::json;
use unclick_model::rules::Rules;
use unclick_model::selection::{Selection, Tagging};

use crate::discover::{Caller, Item};
use crate::failure::Failure;
use crate::query::{from_json, tags};
use crate::{Error, api};

pub(super) type Tags = Vec<(String, String)>;

/// For each item, whether it may have the selection's tags itself.
pub(super) async fn may_match(
    items: &[Item<'_>],
    selection: &Selection,
    rules: &Rules,
    caller: &Caller<'_>,
) -> Result<Vec<bool>, Error> {
    let may_match = |(item, tags): (&Item, Option<Tags>)| {
        rules.ties(&item.key.ty).tagging != Tagging::Parents && tags.is_none_or(|tags| selection.accepts_tags(&tags))
    };
    Ok(items.iter().zip(known_tags(items, rules, Some(caller)).await?).map(may_match).collect())
}

/// Each item's own tags, where its listing or the tagging API tells them. Without a caller, the API is not asked.
pub(super) async fn known_tags(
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
