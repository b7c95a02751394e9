//! Whose account the credentials reach, in which regions.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use serde_json::{Value as Json, json};
use unclick_aws_api::{Access, Client, Partition, partition};
use unclick_model::is_identifier;

use crate::Error;

/// In place of a region: every one that is enabled.
pub(crate) const ALL: &str = "all";
/// Terraformer's name for the global services, which every scan takes in.
const GLOBAL: &str = "aws-global";

#[derive(Clone)]
pub struct Account {
    pub id: String,
    /// The ARN of the user or role that the scan runs as.
    pub identity: String,
    /// In the order given; never empty.
    pub regions: Vec<String>,
    pub(crate) partition: Partition,
    pub(crate) access: Access,
    pub(crate) client: Client,
}

impl Account {
    /// Checks the credentials in every region, so that a misspelt or disabled one is not taken for an empty one.
    pub async fn connect(access: &Access, wanted: &[String]) -> Result<Self, Error> {
        let wants_all = wanted.iter().any(|region| region == ALL);
        let client = Client::load(access, named(wanted).next()).await?;
        let fallback = partition("").global_region;
        let mut regions: Vec<String> = Vec::new();
        for region in named(wanted).chain(client.default_region().or(wants_all.then_some(fallback.as_str()))) {
            if !is_identifier(region) || !region.ends_with(|last: char| last.is_ascii_digit()) {
                return Err(Error::BadRegion(region.to_owned()));
            }
            if !regions.iter().any(|known| known == region) {
                regions.push(region.to_owned());
            }
        }
        let home = regions.first().ok_or(Error::NoRegion)?;
        let own = partition(home);
        if let Some(other) = regions.iter().find(|region| partition(region).id != own.id) {
            return Err(Error::MixedPartitions(home.clone(), other.clone()));
        }
        let caller = caller(&client, home).await?;
        let text = |name: &str| caller[name].as_str().unwrap_or_default().to_owned();
        let mut account = Self {
            id: text("Account"),
            identity: text("Arn"),
            regions,
            partition: own,
            access: access.clone(),
            client,
        };
        if wants_all {
            let mut enabled = account.enabled_regions().await.map_err(Error::AllRegions)?;
            enabled.retain(|region| !account.regions.contains(region));
            account.regions.extend(enabled);
        }
        account.check_regions(&account.regions[1..]).await?;
        Ok(account)
    }

    /// In the one region of the partition that no account can lack, to tell bad credentials from a bad region.
    pub async fn connect_globally(access: &Access, wanted: &[String]) -> Result<Self, Error> {
        let client = Client::load(access, named(wanted).next()).await?;
        Self::connect(access, &[partition(client.default_region().unwrap_or_default()).global_region]).await
    }

    /// In alphabetical order.
    pub(crate) async fn enabled_regions(&self) -> Result<BTreeSet<String>, unclick_aws_api::Error> {
        let reply = self.client.call("ec2", self.home(), "DescribeRegions", &json!({})).await?;
        let all = reply["Regions"].as_array().into_iter().flatten();
        let names = all.filter(|own| own["OptInStatus"] != "not-opted-in").filter_map(|own| own["RegionName"].as_str());
        let is_usable = |name: &&str| is_identifier(name) && partition(name).id == self.partition.id;
        Ok(names.filter(is_usable).map(str::to_owned).collect())
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn partition(&self) -> &str {
        &self.partition.id
    }

    pub(crate) fn home(&self) -> &str {
        &self.regions[0]
    }

    pub(crate) async fn check_regions(&self, regions: &[String]) -> Result<(), Error> {
        let check = async |region: &String| {
            caller(&self.client, region).await.map_err(|cause| Error::Region { region: region.clone(), cause })
        };
        try_join_all(regions.iter().map(check)).await.map(drop)
    }
}

fn named(wanted: &[String]) -> impl Iterator<Item = &str> {
    wanted.iter().map(String::as_str).filter(|region| ![ALL, GLOBAL].contains(region))
}

async fn caller(client: &Client, region: &str) -> Result<Json, unclick_aws_api::Error> {
    client.call("sts", region, "GetCallerIdentity", &json!({})).await
}
