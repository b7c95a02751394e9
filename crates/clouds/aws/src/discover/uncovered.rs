//! Finds what exists though no entry listed it. AWS's only inventory that needs no set-up covers tagged resources.

use std::collections::{BTreeMap, HashMap, HashSet};

use futures::future::try_join_all;
use jmespath::{Rcvar, Variable};
use unclick_model::{Finding, Kind};

use super::Caller;
use crate::{Error, api};

/// The tagged resources that no listing has shown yet.
#[derive(Clone, Default)]
pub(crate) struct Inventory {
    /// The region of each ARN.
    unseen: BTreeMap<String, String>,
    /// Many listings give only a name or an id, which is how an ARN ends.
    by_ending: HashMap<String, Vec<String>>,
}

impl Inventory {
    pub(super) async fn list(caller: &Caller<'_>) -> Result<Self, Error> {
        let regions = &caller.account.regions;
        let loss = "resources of other types than the catalogue's are not named";
        let replies =
            regions.iter().map(|region| api::try_ask(caller, "resourcegroupstaggingapi", "GetResources", region, loss));
        let mut inventory = Self::default();
        for (region, reply) in regions.iter().zip(try_join_all(replies).await?) {
            let resources = reply.iter().filter_map(|reply| reply["ResourceTagMappingList"].as_array()).flatten();
            for arn in resources.filter_map(|resource| resource["ResourceARN"].as_str()) {
                inventory.unseen.insert(arn.to_owned(), region.clone());
                inventory.by_ending.entry(ending(arn).to_owned()).or_default().push(arn.to_owned());
            }
        }
        Ok(inventory)
    }

    /// Removes what an item names at its top level as an ARN or an assigned id.
    pub(super) fn account_for(&mut self, subject: &Rcvar) {
        let Variable::Object(members) = subject.as_ref() else { return };
        for text in members.values().filter_map(|member| member.as_string()) {
            self.mark_as_listed(text);
            if text
                .rsplit('-')
                .next()
                .is_some_and(|last| last.len() >= 8 && last.chars().all(|c| c.is_ascii_hexdigit()))
            {
                for arn in self.by_ending.remove(text).unwrap_or_default() {
                    self.unseen.remove(&arn);
                }
            }
        }
    }

    pub fn mark_as_listed(&mut self, arn: &str) {
        self.unseen.remove(arn.trim_end_matches(":*"));
        self.unseen.remove(&format!("{arn}:*"));
    }

    /// `explained` holds the ids that other findings already name.
    pub fn into_findings(self, explained: &[Finding]) -> Vec<Finding> {
        let explained: HashSet<&str> =
            explained.iter().filter_map(|finding| Some(ending(finding.id.as_ref()?))).collect();
        let unseen = self.unseen.into_iter().filter(|(arn, _)| !explained.contains(ending(arn)));
        let finding = |(arn, region)| Finding {
            id: Some(arn),
            region: Some(region),
            ..Finding::new(
                Kind::Uncovered,
                "AWS lists it among the tagged resources, and no type in the catalogue does",
            )
        };
        unseen.map(finding).collect()
    }
}

fn ending(arn: &str) -> &str {
    arn.rsplit([':', '/']).next().unwrap_or(arn)
}
