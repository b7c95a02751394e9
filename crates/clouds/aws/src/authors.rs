//! Asks CloudTrail who made each change, in the region that has the resource's events.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures::future::join_all;
use unclick_aws_api::{Error, ErrorKind, iam_action, signing_name};
use unclick_changes::{Change, Resolution};
use unclick_cloudtrail::{ResourceType, Search};
use unclick_model::Key;

use crate::catalog::Entry;
use crate::{Account, Catalog};

/// The service and the operation.
pub(crate) const LOOKUP: (&str, &str) = ("cloudtrail", "LookupEvents");
/// Twice what a region's calls take at the documented rate, which other programs in the account share.
const PATIENCE: Duration = Duration::from_secs(40);

/// Sets the authors that can be found. The error is the first that any region met.
pub(crate) async fn add(catalog: &Catalog, account: &Account, changes: &mut [Change]) -> Result<()> {
    if account.client.replies().is_replay() {
        return Ok(());
    }
    let mut by_region: BTreeMap<String, Vec<_>> = BTreeMap::new();
    // Nobody changed these by hand, so they are not worth a call.
    let is_by_hand = |change: &&mut Change| !matches!(change.result, Resolution::CodeAhead | Resolution::Controlled);
    for change in changes.iter_mut().filter(is_by_hand) {
        // A project may have resources in other clouds too.
        let is_aws = |key: &&Key| key.ty.starts_with("aws_") || key.ty.starts_with("AWS::");
        let Some(key) = change.resource.as_ref().filter(is_aws) else { continue };
        let entry = catalog.entries.get(&key.ty);
        let ty = type_of(&key.ty, entry, catalog);
        let region = key.region.as_ref().map_or_else(|| usual_region(entry, catalog, account), String::as_str);
        by_region.entry(region.to_owned()).or_default().push((change, ty));
    }
    let search = async |(region, changes): (String, Vec<_>)| {
        let lookup = async |request| account.client.unrecorded_page(LOOKUP.0, &region, LOOKUP.1, &request).await;
        match tokio::time::timeout(PATIENCE, Search::new(changes).run(lookup)).await {
            Ok(outcome) => outcome.map_err(|error| explained(&error, &region)),
            Err(_) => Err(anyhow!("CloudTrail in {region} took more than {} seconds", PATIENCE.as_secs())),
        }
    };
    join_all(by_region.into_iter().map(search)).await.into_iter().collect()
}

fn type_of(name: &str, entry: Option<&Entry>, catalog: &Catalog) -> ResourceType {
    let own_call = entry.filter(|entry| !entry.part).and_then(|entry| entry.list.call.as_ref());
    ResourceType {
        name: name.to_owned(),
        service: entry.and_then(|entry| signing_name(catalog.service_of(entry))).map(str::to_owned),
        listing: own_call.map(|call| call.operation.clone()),
    }
}

/// A global service's events are in the one region that serves it.
fn usual_region<'a>(entry: Option<&'a Entry>, catalog: &'a Catalog, account: &'a Account) -> &'a str {
    let Some(entry) = entry.filter(|entry| catalog.is_global(entry)) else { return account.home() };
    let served_in = catalog.lineage(entry).find_map(|ancestor| ancestor.list.served_in.as_deref());
    served_in.unwrap_or(&account.partition.global_region)
}

/// It leaves out the error's own message, which could quote an event.
fn explained(error: &Error, region: &str) -> anyhow::Error {
    let action = iam_action(LOOKUP.0, LOOKUP.1);
    match (error.kind, &error.code) {
        (ErrorKind::Denied, _) => anyhow!("{action} is denied in {region}. `unclick policy --sync` allows it"),
        (ErrorKind::Throttled, _) => anyhow!("{action} is throttled in {region}"),
        (_, Some(code)) => anyhow!("{action} failed in {region} with {code}"),
        (_, None) => anyhow!("{action} gave no usable reply in {region}"),
    }
}
