//! Which CloudFormation stack owns what. Many types carry no stack tag, so every stack is asked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::try_join_all;
use serde_json::{Value as Json, json};
use unclick_model::{Finding, Kind};

use super::{Caller, Item};
use crate::Error;
use crate::failure::Failure;

const STACK_TAG: &str = "aws:cloudformation:stack-name";

#[derive(Default)]
pub(super) struct Stacks {
    /// By CloudFormation type and physical id: the region and name of each stack that has such a resource.
    owners: HashMap<(String, String), Vec<(String, String)>>,
    /// By region.
    pub names: BTreeMap<String, BTreeSet<String>>,
    has_unlisted_regions: bool,
}

/// Where the stacks may be that own the resources in question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Regions {
    Scanned,
    ScannedAndGlobal,
    /// A stack in any region can own a role or a zone.
    Enabled,
}

impl Stacks {
    pub async fn list(caller: &Caller<'_>, wanted: Regions) -> Result<Self, Error> {
        let account = caller.account;
        let mut regions: BTreeSet<String> = account.regions.iter().cloned().collect();
        regions.extend((wanted != Regions::Scanned).then(|| account.partition.global_region.clone()));
        if wanted == Regions::Enabled {
            regions.extend(account.enabled_regions().await.unwrap_or_default());
        }
        let listings = regions.iter().map(async |region| {
            let scanned = account.regions.contains(region);
            let listing = match in_region(caller, region).await {
                // Organisations often forbid the regions that they do not use.
                Err(Failure::Fatal(error)) if !scanned => {
                    Err(Finding::new(Kind::Unavailable, error.to_string()).into())
                }
                other => other,
            };
            let found = caller.survive(listing, |finding| Finding {
                kind: if scanned { finding.kind } else { Kind::Unavailable },
                region: Some(region.clone()),
                reason: format!("{}, so what its stacks own may have been imported", finding.reason),
                ..finding
            })?;
            Ok::<_, Error>(found)
        });
        let mut stacks = Self::default();
        for (region, listing) in regions.iter().zip(try_join_all(listings).await?) {
            stacks.has_unlisted_regions |= listing.is_none();
            for (stack, resources) in listing.into_iter().flatten() {
                for resource in resources["StackResourceSummaries"].as_array().into_iter().flatten() {
                    let text = |member: &str| resource[member].as_str().unwrap_or_default().to_owned();
                    if !text("ResourceStatus").starts_with("DELETE_") || text("ResourceStatus") == "DELETE_FAILED" {
                        let owners = stacks.owners.entry((text("ResourceType"), text("PhysicalResourceId")));
                        owners.or_default().push((region.clone(), stack.clone()));
                    }
                }
                stacks.names.entry(region.clone()).or_default().insert(stack);
            }
        }
        Ok(stacks)
    }

    /// A resource that a deleted stack retained keeps that stack's tags.
    pub fn is_outdated_tag(&self, key: &str, value: &str) -> bool {
        key == STACK_TAG && !self.has_unlisted_regions && !self.names.values().any(|names| names.contains(value))
    }

    pub fn owner(&self, item: &Item) -> Option<&str> {
        let names = &item.entry.cloudformation;
        let physical_ids =
            names.physical_ids.iter().chain(&names.reference).filter_map(|id| id.fill_text(&item.subject).ok());
        let mut stacks = physical_ids
            .chain([item.key.id.clone()])
            .filter_map(|id| self.owners.get(&(names.ty.clone(), id)))
            .flatten();
        stacks
            .find(|(region, _)| item.key.region.as_ref().is_none_or(|own| own == region))
            .map(|(_, stack)| stack.as_str())
    }
}

/// The name of every live stack, with the reply that lists its resources.
async fn in_region(caller: &Caller<'_>, region: &str) -> Result<Vec<(String, Json)>, Failure> {
    let reply = caller.ask("cloudformation", "ListStacks", region, json!({})).await?;
    let live = reply["StackSummaries"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|stack| stack["StackStatus"] != "DELETE_COMPLETE");
    let listings = live.map(async |stack| {
        let name = stack["StackName"].as_str().unwrap_or_default();
        // By id, a stack answers even if it is deleted meanwhile.
        let reply =
            caller.ask("cloudformation", "ListStackResources", region, json!({"StackName": stack["StackId"]})).await?;
        Ok::<_, Failure>((name.to_owned(), reply))
    });
    try_join_all(listings).await
}
