//! Lists an account by the catalogue, and sorts what someone made from what they did not.

mod caller;
mod lister;
mod sift;
mod stacks;
mod uncovered;

use jmespath::Rcvar;
use unclick_model::{Finding, Key, Outside};

use crate::catalog::Entry;
use crate::{Account, Catalog, Error};
pub(crate) use caller::{About, Caller};
use lister::Lister;
pub(crate) use uncovered::Inventory;

/// Something that a listing returned.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub entry: &'a Entry,
    pub key: Key,
    pub parent: Option<Key>,
    /// What queries see: the API's item and details, with members that start with `_` for its surroundings.
    pub subject: Rcvar,
}

pub(crate) struct Discovery<'a> {
    /// Sorted by key.
    pub wanted: Vec<Item<'a>>,
    pub outside: Vec<Outside>,
    pub findings: Vec<Finding>,
    pub inventory: Inventory,
}

pub(crate) async fn discover<'a>(
    catalog: &'a Catalog,
    account: &'a Account,
    with_secrets: bool,
) -> Result<Discovery<'a>, Error> {
    let caller = Caller::new(account);
    let lister = Lister { catalog, caller: &caller, with_secrets };
    let (items, stacks, mut inventory) =
        futures::try_join!(lister.list_all(), stacks::Stacks::list(&caller), Inventory::list(&caller))?;
    items.iter().for_each(|item| inventory.account_for(&item.subject));
    let mut findings = caller.into_findings();
    // With the network gone, every service would seem to lack an endpoint.
    if findings.iter().any(|finding| finding.kind == unclick_model::Kind::Unavailable) {
        account.check_regions(&account.regions).await?;
    }
    let sifted = sift::sift(catalog, account, &stacks, items, with_secrets);
    findings.extend(sifted.findings);
    Ok(Discovery { wanted: sifted.wanted, outside: sifted.outside, findings, inventory })
}
