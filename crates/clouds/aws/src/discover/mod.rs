//! Lists an account by the catalogue, and sorts what someone made from what they did not.

mod exports;
mod list_resources;
mod scope;
mod stacks;
mod uncovered;

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc;
use unclick_model::selection::{Bond, Selection};
use unclick_model::{Finding, Key};

use crate::catalog::{CloudFormation, Entry, Origin};
use crate::provider::Providers;
use crate::{Account, Catalog, Error, lost_regions};
pub(crate) use scope::Scope;
pub(crate) use stacks::{Owner, Place, Stacks, properties};
pub use stacks::{StackTemplate, elements, text};
pub(crate) use unclick_catalog::{About, Asked, gather_marks};
pub(crate) use uncovered::Inventory;

pub(crate) type Item<'a> = unclick_catalog::Item<'a, CloudFormation>;
pub(crate) type Caller<'a> = unclick_catalog::Caller<'a, Account>;
pub(crate) type Classified<'a> = unclick_catalog::Classified<'a, CloudFormation>;
type Classifier<'a> = unclick_catalog::Classifier<'a, Stacks<'a>>;
type Lister<'a> = unclick_catalog::Lister<'a, Account>;

/// What a stack may call it.
pub(crate) fn physical_ids<'i>(item: &'i Item) -> impl Iterator<Item = String> + use<'i> {
    let names = &item.entry.cloudformation;
    names.physical_ids.iter().chain(&names.reference).filter_map(|id| item.text_of(id)).chain([item.key.id.clone()])
}

/// What `Fn::GetAtt` returns, by its entry. An attribute that a reply lacks, such as a private instance's public
/// address, is one that nothing refers to.
pub(crate) fn attributes<'i>(item: &'i Item) -> impl Iterator<Item = (String, String)> + use<'i> {
    item.entry.cloudformation.attributes.iter().filter_map(|(name, value)| Some((name.clone(), item.text_of(value)?)))
}

/// What is to be listed.
#[derive(Clone, Copy)]
pub(crate) struct Discovery<'a> {
    pub selection: &'a Selection,
    pub with_secrets: bool,
    pub cloudformation: bool,
    /// Whether a few items of each type are enough.
    pub is_sample: bool,
    /// The ids of the stacks whose resources are not skipped.
    pub stacks_in_focus: &'a [&'a str],
    /// Types that are listed only under the resources that are asked for.
    pub late: &'a [&'a str],
}

impl<'a> Discovery<'a> {
    /// For a look at certain stacks.
    pub fn of_stacks(stacks_in_focus: &'a [&'a str], selection: &'a Selection, late: &'a [&'a str]) -> Self {
        Self { selection, with_secrets: false, cloudformation: true, is_sample: false, stacks_in_focus, late }
    }
}

impl unclick_catalog::Stacks<CloudFormation> for Stacks<'_> {
    fn reason(&self, key: &Key) -> Option<String> {
        self.reason(key)
    }

    fn declares(&self, key: &Key) -> bool {
        self.holder(key).is_some()
    }

    fn may_own(&self, item: &Item) -> bool {
        self.may_own(item)
    }

    fn is_outdated_tag(&self, key: &str, value: &str) -> bool {
        self.is_outdated_tag(key, value)
    }
}

/// Takes some items before the listing ends.
pub(crate) type Preview<'p, 'a> = Box<dyn Fn(Vec<Item<'a>>) + 'p>;

/// Lists what a selection needs, and no more.
pub(crate) struct Discoverer<'a> {
    /// For the types that are listed only under the resources that turn out to be selected.
    late: Lister<'a>,
    classifier: Classifier<'a>,
}

impl<'a> Discoverer<'a> {
    /// Also returns all that is listed at once. Meanwhile `preview` gets the items that are already sure to be wanted.
    pub async fn start(
        catalog: &'a Catalog,
        caller: &'a Caller<'a>,
        Discovery { selection, with_secrets, cloudformation, is_sample, stacks_in_focus, late }: Discovery<'a>,
        preview: Option<Preview<'_, 'a>>,
    ) -> Result<(Self, Classified<'a>, Inventory), Error> {
        let rules = catalog.rules();
        let asked = Asked { secrets: with_secrets, types: &selection.named };
        let Scope { listed, stack_regions } = Scope::new(catalog, selection, cloudformation);
        let is_late = |ty: &&str| late.contains(ty) || !selection.is_by_type() && rules.ties(ty).bond == Bond::Setting;
        let (late, early): (BTreeSet<&str>, _) = listed.into_iter().partition(is_late);
        let unreadable = Rc::default();
        let [late, early] = [late, early].map(|types| Lister {
            is_sample,
            unreadable: Rc::clone(&unreadable),
            ..Lister::new(&catalog.entries, caller, asked, types)
        });

        let inventory =
            async { if selection.is_everything() { Inventory::list(caller).await } else { Ok(Inventory::default()) } };
        let (sender, mut by_service) = mpsc::unbounded();
        let items = early.list_by_service(move |items| drop(sender.unbounded_send(items)));
        let classifier = async move {
            let stacks = Stacks::list(catalog, caller, stack_regions, stacks_in_focus).await?;
            let classifier = Classifier::new(catalog, &caller.account.regions, asked, stacks);
            while let Some(preview) = &preview
                && let Some(items) = by_service.next().await
            {
                preview(classifier.surely_wanted(items));
            }
            Ok(classifier)
        };
        let (items, mut classifier, mut inventory) = futures::try_join!(items, classifier, inventory)?;
        caller.forget_replies();
        items.iter().for_each(|item| inventory.account_for(&item.subject));
        lost_regions::fold_findings(caller).await?;
        classifier.stacks.find_owners(&items, &early.types).await?;
        classifier.learn_from(&items);
        let classified = classifier.classify(items);
        Ok((Self { late, classifier }, classified, inventory))
    }

    /// The items of the types that only the provider can list.
    pub async fn long_tail(&self, providers: &Providers<'_>, selection: &Selection) -> Result<Classified<'a>, Error> {
        let Stacks { catalog, caller, .. } = self.stacks();
        let is_wanted =
            |entry: &&Entry| entry.origin == Origin::ListResource && selection.visits(catalog.rules(), &entry.ty, None);
        let items = list_resources::list(catalog.entries.values().filter(is_wanted), providers, caller).await?;
        self.stacks().find_owners(&items, &BTreeSet::new()).await?;
        Ok(self.classifier.classify(items))
    }

    pub fn stacks(&self) -> &Stacks<'a> {
        &self.classifier.stacks
    }

    /// Those of the items that a new listing lacks.
    pub async fn deleted_among(&self, items: &[&Item<'a>]) -> Result<HashSet<Key>, Error> {
        let Lister { entries, caller, asked, .. } = self.late;
        let items: Vec<_> = items.iter().copied().filter(|item| item.entry.origin != Origin::ListResource).collect();
        unclick_catalog::deleted_among(&items, entries, caller.account, asked).await
    }

    /// What has gone wrong since this was last asked.
    pub fn take_findings(&self) -> Vec<Finding> {
        self.late.caller.take_findings()
    }

    /// What was listed, and then failed in a detail.
    pub fn unreadable_items(&self) -> Vec<Item<'a>> {
        self.late.unreadable.borrow().clone()
    }

    /// The settings of `owners`, if they were not listed at once.
    pub async fn settings_of(&self, owners: &[Item<'a>]) -> Result<Classified<'a>, Error> {
        let items = self.late.list_under(owners).await?;
        self.stacks().find_owners(&items, &self.late.types).await?;
        Ok(self.classifier.classify(items))
    }
}
