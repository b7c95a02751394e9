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
    /// A stack that counts as owning nothing.
    released: Option<String>,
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
    pub async fn list(caller: &Caller<'_>, wanted: Regions, released: Option<&str>) -> Result<Self, Error> {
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
        let mut stacks = Self { released: released.map(str::to_owned), ..Self::default() };
        for (region, listing) in regions.iter().zip(try_join_all(listings).await?) {
            stacks.has_unlisted_regions |= listing.is_none();
            for (stack, resources) in listing
                .into_iter()
                .flatten()
                .filter(|(stack, _)| Some(stack.as_str()) != released || region != account.home())
            {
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
        let is_gone = !self.has_unlisted_regions && !self.names.values().any(|names| names.contains(value));
        key == STACK_TAG && (is_gone || self.released.as_deref() == Some(value))
    }

    pub fn owner(&self, item: &Item) -> Option<&str> {
        let ty = &item.entry.cloudformation.ty;
        let mut stacks = item.physical_ids().filter_map(|id| self.owners.get(&(ty.clone(), id))).flatten();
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
