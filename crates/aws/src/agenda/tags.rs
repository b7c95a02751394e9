//! For `--tag`: rules items out by the tags that a listing or the tagging API gives, before anything is read.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::future::try_join_all;
use serde_json::json;
use unclick_model::rules::Rules;
use unclick_model::selection::{Selection, Tagging};
use unclick_model::{Key, Snapshot};

use crate::Error;
use crate::discover::{Caller, Item};
use crate::failure::Failure;
use crate::query::{from_json, tags};

pub(super) struct ByTags {
    /// For each item, whether it may have the tags itself.
    may_match: Vec<bool>,
}

impl ByTags {
    pub async fn new(
        items: &[Item<'_>],
        selection: &Selection,
        rules: &Rules,
        caller: &Caller<'_>,
    ) -> Result<Self, Error> {
        let arns: Vec<Option<String>> =
            items.iter().map(|item| item.entry.arn.as_ref()?.fill_text(&item.subject).ok()).collect();
        let with_arn = || items.iter().zip(&arns).filter_map(|(item, arn)| Some((&item.key, arn.as_ref()?)));
        let regions: BTreeSet<&String> = with_arn().filter_map(|(key, _)| key.region.as_ref()).collect();
        let listings = try_join_all(regions.into_iter().map(|region| verdicts_in(region, selection, caller))).await?;
        let verdicts: HashMap<String, bool> = listings.into_iter().flatten().collect();
        // The API lists only what has tags, and not every type. Its silence counts where it shows that it knows the type.
        let known: HashSet<_> =
            with_arn().filter(|(_, arn)| verdicts.contains_key(*arn)).map(|(key, _)| (&key.ty, &key.region)).collect();
        let may_match = |(item, arn): (&Item, &Option<String>)| match (rules.ties(&item.key.ty).tagging, arn) {
            (Tagging::Parents, _) => false,
            (Tagging::Listed, _) => selection.accepts_tags(&tags(&item.subject)),
            (Tagging::Read, Some(arn)) if known.contains(&(&item.key.ty, &item.key.region)) => {
                verdicts.get(arn) == Some(&true)
            }
            (Tagging::Read, _) => true,
        };
        Ok(Self { may_match: items.iter().zip(&arns).map(may_match).collect() })
    }

    /// The items to read, and the resources that are known to count as tagged.
    pub fn next(
        &self,
        items: &[Item],
        snapshot: &Snapshot,
        selection: &Selection,
        rules: &Rules,
    ) -> Result<(BTreeSet<usize>, HashSet<Key>), Error> {
        let tagged = unclick_graph::tagged(snapshot, selection, rules)?;
        let inherits = |item: &Item| {
            rules.ties(&item.key.ty).inherits_tags() && item.parent.as_ref().is_some_and(|key| tagged.contains(key))
        };
        Ok(((0..items.len()).filter(|at| self.may_match[*at] || inherits(&items[*at])).collect(), tagged))
    }
}

/// For each tagged resource of the region, whether it has the selection's tags.
async fn verdicts_in(region: &str, selection: &Selection, caller: &Caller<'_>) -> Result<Vec<(String, bool)>, Error> {
    let reply = match caller.ask("resourcegroupstaggingapi", "GetResources", region, json!({})).await {
        Ok(reply) => reply,
        Err(Failure::Fatal(error)) => return Err(error),
        // Reading shows the tags too.
        Err(Failure::Finding(_)) => return Ok(Vec::new()),
    };
    let verdict = |resource: &serde_json::Value| {
        let arn = resource["ResourceARN"].as_str()?.trim_end_matches(":*");
        Some((arn.to_owned(), selection.accepts_tags(&tags(&from_json(resource.clone())))))
    };
    Ok(reply["ResourceTagMappingList"].as_array().into_iter().flatten().filter_map(verdict).collect())
}
