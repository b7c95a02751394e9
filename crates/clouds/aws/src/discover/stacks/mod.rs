//! Which CloudFormation stack owns what. Many types carry no stack tag, so every stack is asked.

mod forms;
mod ownership;
mod templates;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::try_join_all;
use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;
use unclick_model::{Finding, Key, Kind};

use super::{Caller, Item};
use crate::discover::physical_ids;
use crate::failure::Failure;
use crate::{Catalog, Error, api};
pub(crate) use forms::Declared;
pub(crate) use ownership::properties;
pub use templates::StackTemplate;

const STACK_TAG: &str = "aws:cloudformation:stack-name";

pub(crate) struct Stacks<'a> {
    pub catalog: &'a Catalog,
    pub caller: &'a Caller<'a>,
    pub all: Vec<Stack>,
    /// By CloudFormation type, and then by the sorted parts of the physical id.
    places: HashMap<String, BTreeMap<Vec<String>, Vec<Place>>>,
    /// By region.
    pub names: BTreeMap<String, BTreeSet<String>>,
    /// By region, the reply of `DescribeStacks`.
    descriptions: HashMap<String, OnceCell<Json>>,
    has_unlisted_regions: bool,
    /// The ids of the stacks whose resources are not skipped.
    in_focus: Vec<String>,
    /// The live resource that each resource of a stack is.
    listed: RefCell<HashMap<Place, Item<'a>>>,
    owners: RefCell<HashMap<Key, Owner>>,
    /// What the stacks in focus declare within their resources.
    pub declared: RefCell<Vec<Declared>>,
}

pub(crate) struct Stack {
    pub name: String,
    pub id: String,
    region: String,
    resources: Vec<Member>,
    template: OnceCell<Option<StackTemplate>>,
}

/// A resource of a stack.
pub(crate) struct Member {
    pub logical_id: String,
    pub ty: String,
    pub physical_id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub stack: usize,
    member: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// The resource is this one, or is declared within it.
    Declares(Place),
    /// The template cannot be read, or has a value that is not known.
    MayDeclare(Place),
}

/// A member of a reply as text, which is empty if it is missing.
pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// A member of a reply as a list, which is empty if it is missing.
pub fn elements(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// The order of an id's parts is documented for few types.
fn parts(id: &str) -> Vec<String> {
    let mut parts: Vec<String> = id.split('|').map(str::to_owned).collect();
    parts.sort_unstable();
    parts
}

/// Where the stacks may be that own the resources in question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Regions {
    Scanned,
    ScannedAndGlobal,
    /// A stack in any region can own a role or a zone.
    Enabled,
}

impl<'a> Stacks<'a> {
    pub(super) async fn list(
        catalog: &'a Catalog,
        caller: &'a Caller<'a>,
        wanted: Regions,
        in_focus: &[&str],
    ) -> Result<Self, Error> {
        let account = caller.account;
        let mut regions: BTreeSet<String> = account.regions.iter().cloned().collect();
        regions.extend((wanted != Regions::Scanned).then(|| account.partition.global_region.clone()));
        let enabled = if wanted == Regions::Enabled { account.enabled_regions().await } else { Ok(BTreeSet::new()) };
        let loss = "what the stacks of other regions own may have been imported";
        let enabled = enabled.map_err(|error| Finding::new(Kind::Unavailable, format!("{error}, so {loss}")).into());
        let enabled = caller.record_failure(enabled, |finding| finding)?;
        let has_unlisted_regions = enabled.is_none();
        regions.extend(enabled.into_iter().flatten());
        let listings = regions.iter().map(async |region| {
            let scanned = account.regions.contains(region);
            let listing = match in_region(caller, region).await {
                // Organisations often forbid the regions that they do not use.
                Err(Failure::Fatal(error)) if !scanned => {
                    Err(Finding::new(Kind::Unavailable, error.to_string()).into())
                }
                other => other,
            };
            caller.record_failure(listing, |finding| Finding {
                kind: if scanned { finding.kind } else { Kind::Unavailable },
                region: Some(region.clone()),
                reason: format!("{}, so what its stacks own may have been imported", finding.reason),
                ..finding
            })
        });
        let in_focus = in_focus.iter().map(|id| (*id).to_owned()).collect();
        let (all, places, names, descriptions, listed, owners, declared) = Default::default();
        let mut stacks = Self {
            catalog,
            caller,
            all,
            places,
            names,
            descriptions,
            has_unlisted_regions,
            in_focus,
            listed,
            owners,
            declared,
        };
        for (region, listing) in regions.iter().zip(try_join_all(listings).await?) {
            stacks.has_unlisted_regions |= listing.is_none();
            listing.into_iter().flatten().for_each(|stack| stacks.add(stack));
            stacks.descriptions.insert(region.clone(), OnceCell::new());
        }
        Ok(stacks)
    }

    fn add(&mut self, stack: Stack) {
        for (member, Member { ty, physical_id, .. }) in stack.resources.iter().enumerate() {
            let places = self.places.entry(ty.clone()).or_default().entry(parts(physical_id)).or_default();
            places.push(Place { stack: self.all.len(), member });
        }
        self.names.entry(stack.region.clone()).or_default().insert(stack.name.clone());
        self.all.push(stack);
    }

    /// A resource that a deleted stack retained keeps that stack's tags.
    pub fn is_outdated_tag(&self, key: &str, value: &str) -> bool {
        let is_gone = || !self.has_unlisted_regions && !self.names.values().any(|names| names.contains(value));
        let is_in_focus = || self.all.iter().any(|stack| stack.name == value && self.in_focus.contains(&stack.id));
        key == STACK_TAG && (is_gone() || is_in_focus())
    }

    pub fn is_in_focus(&self, stack: usize) -> bool {
        self.in_focus.contains(&self.all[stack].id)
    }

    pub fn member(&self, place: Place) -> &Member {
        &self.all[place.stack].resources[place.member]
    }

    pub fn owner(&self, key: &Key) -> Option<Owner> {
        self.owners.borrow().get(key).copied()
    }

    /// The resource of a stack that surely declares it.
    pub fn holder(&self, key: &Key) -> Option<Place> {
        if let Some(Owner::Declares(place)) = self.owner(key) { Some(place) } else { None }
    }

    /// Why it is skipped, if that is for a stack.
    pub fn reason(&self, key: &Key) -> Option<String> {
        let owner @ (Owner::Declares(place) | Owner::MayDeclare(place)) = self.owner(key)?;
        let name = &self.all[place.stack].name;
        (!self.is_in_focus(place.stack)).then(|| match owner {
            Owner::Declares(_) => format!("the CloudFormation stack {name} owns it"),
            Owner::MayDeclare(_) => {
                format!("the CloudFormation stack {name} may own it: its template does not show enough to tell")
            }
        })
    }

    fn set_owner(&self, key: &Key, owner: Owner) {
        self.owners.borrow_mut().insert(key.clone(), owner);
    }

    fn set_listed(&self, item: &Item<'a>, place: Place) {
        self.listed.borrow_mut().insert(place, item.clone());
        self.set_owner(&item.key, Owner::Declares(place));
    }

    pub fn is_listed(&self, place: Place) -> bool {
        self.listed.borrow().contains_key(&place)
    }

    pub fn of_type(&self, ty: &str) -> impl Iterator<Item = Place> {
        self.places.get(ty).into_iter().flat_map(BTreeMap::values).flatten().copied()
    }

    /// None for a setting that a template has within its parent.
    fn by_physical_id(&self, item: &Item) -> Option<Place> {
        let cloudformation = &item.entry.cloudformation;
        let by_id = cloudformation.types().filter(|_| !cloudformation.inline).filter_map(|ty| self.places.get(ty));
        let ids = || physical_ids(item).chain(item.arn());
        let places = by_id.flat_map(|by_id| ids().filter_map(|id| by_id.get(&parts(&id)))).flatten();
        places.copied().find(|place| is_seen_from(item, &self.all[place.stack].region))
    }
}

/// A global resource can belong to a stack of any region.
fn is_seen_from(item: &Item, region: &str) -> bool {
    item.key.region.as_deref().is_none_or(|item_region| item_region == region)
}

async fn in_region(caller: &Caller<'_>, region: &str) -> Result<Vec<Stack>, Failure> {
    let reply = api::ask(caller, "cloudformation", "ListStacks", region, json!({})).await?;
    let live = elements(&reply["StackSummaries"]).iter().filter(|stack| stack["StackStatus"] != "DELETE_COMPLETE");
    let listings = live.map(async |stack| {
        // By id, a stack answers even if it is deleted meanwhile.
        let reply =
            api::ask(caller, "cloudformation", "ListStackResources", region, json!({"StackName": stack["StackId"]}))
                .await?;
        let is_kept = |summary: &&Json| {
            !text(&summary["ResourceStatus"]).starts_with("DELETE_") || summary["ResourceStatus"] == "DELETE_FAILED"
        };
        let member = |summary: &Json| {
            let [logical_id, ty, physical_id] =
                ["LogicalResourceId", "ResourceType", "PhysicalResourceId"].map(|name| text(&summary[name]).to_owned());
            Member { logical_id, ty, physical_id }
        };
        let resources = elements(&reply["StackResourceSummaries"]).iter().filter(is_kept).map(member).collect();
        let [name, id] = ["StackName", "StackId"].map(|member| text(&stack[member]).to_owned());
        Ok::<_, Failure>(Stack { name, id, region: region.to_owned(), resources, template: OnceCell::new() })
    });
    try_join_all(listings).await
}
