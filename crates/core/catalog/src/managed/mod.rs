//! Decides which live resources the objects of existing states stand for already.

mod decision;
mod index;
mod leave_out;
mod live_resource;
mod places;

use std::collections::{BTreeSet, HashMap};

use unclick_model::selection::Selection;
use unclick_model::{Format, Held, Ignored, Key, Managed, Snapshot, Step};

use crate::query::{from_json, with};
use crate::{Catalog, Entry, Item, Section};
use decision::ClaimMatcher;
use index::{ClaimStrength, Index, import_id};
pub use leave_out::Unmanaged;
use live_resource::LiveResource;
pub use places::PlaceRules;
use places::Places;

/// An index of the live resources that existing Terraform states already manage.
pub struct Claims<'a, S: Section> {
    catalog: &'a Catalog<S>,
    objects: &'a [Managed],
    places: Places<'a>,
    index: Index<'a, S>,
    /// By type, the entries whose items Terraform code has within it.
    inner: HashMap<&'a str, Vec<&'a Entry<S>>>,
}

impl<'a, S: Section> Claims<'a, S> {
    /// Indexes the objects of states and import blocks by the resources that they manage.
    pub fn new(catalog: &'a Catalog<S>, objects: &'a [Managed]) -> Self {
        let places = Places::new(catalog, objects);
        let inner = catalog.entries.values().map(|entry| (entry.ty.as_str(), catalog.inner(entry).collect())).collect();
        Self { catalog, objects, index: Index::new(catalog, objects, &places), places, inner }
    }

    /// The object that stands for a listed item one to one.
    fn holder_of(&self, item: &Item<'a, S>, account: &str) -> Option<usize> {
        let claim = ClaimMatcher { claims: self, account }.claim(&LiveResource::listed(item))?;
        (claim.strength == ClaimStrength::Whole).then_some(claim.object)
    }

    /// For each object, the arguments that a controller moves. `listed` has the live items of their types.
    pub fn moved(&self, listed: &[Item<'a, S>], account: &str) -> Vec<Vec<Ignored>> {
        let mut found = vec![Vec::new(); self.objects.len()];
        for item in listed {
            let Some(object) = self.holder_of(item, account) else { continue };
            let subject = with(&item.subject, [("_state", from_json(self.objects[object].attributes.clone()))]);
            let settings = item.entry.settings.iter().filter(|settings| settings.moved.is_some());
            let applying =
                settings.filter(|settings| settings.when.as_ref().is_none_or(|when| when.holds(&subject) == Ok(true)));
            found[object].extend(applying.flat_map(|settings| &settings.moved).map(|moved| Ignored {
                paths: moved.arguments.iter().map(|dotted| Step::path(dotted)).collect(),
                because: moved.because.clone(),
            }));
        }
        found
    }

    /// The objects' types in which a controller may move arguments. None if there are none.
    pub fn types_that_move(&self) -> Option<Selection> {
        let may_move = |entry: &&Entry<S>| entry.settings.iter().any(|settings| settings.moved.is_some());
        let entries = (0..self.objects.len()).filter_map(|object| self.entry_of(object)).filter(may_move);
        let named: BTreeSet<String> = entries.map(|entry| entry.ty.clone()).collect();
        (!named.is_empty()).then(|| Selection { types: Some(named.clone()), named, ..Selection::default() })
    }

    fn entry_of(&self, object: usize) -> Option<&'a Entry<S>> {
        self.index.entries.get(self.objects[object].address.ty.as_str()).copied()
    }

    fn inner_entries(&self, outer: &Entry<S>) -> &[&'a Entry<S>] {
        self.inner.get(outer.ty.as_str()).map_or(&[], Vec::as_slice)
    }
}

impl<S: Section> unclick_scan::Claims for Claims<'_, S> {
    fn accounts(&self) -> BTreeSet<String> {
        self.places.accounts().map(str::to_owned).collect()
    }

    fn held(&self, snapshot: &Snapshot) -> anyhow::Result<Vec<Held>> {
        let (matcher, mut held) = (ClaimMatcher { claims: self, account: &snapshot.account }, Vec::new());
        for resource in &snapshot.resources {
            let Some(entry) = self.catalog.entries.get(&resource.key.ty) else { continue };
            let claim = matcher.claim(&LiveResource::stored(self.catalog, entry, resource, false)?);
            let object = claim.filter(|claim| claim.strength == ClaimStrength::Whole).map(|claim| claim.object);
            let object =
                object.filter(|object| self.entry_of(*object).is_some_and(|object_entry| object_entry.ty == entry.ty));
            held.extend(object.map(|object| Held {
                key: resource.key.clone(),
                parent: resource.parent.clone(),
                object,
            }));
        }
        Ok(held)
    }

    /// The key has no region if nothing shows one.
    fn key_of(&self, object: usize, account: &str) -> Option<Key> {
        let managed = self.objects.get(object).filter(|_| self.places.may_be_in(object, Some(account), None))?;
        let entry = self.entry_of(object);
        let (ty, is_global) = match entry {
            Some(entry) => (&entry.ty, self.catalog.is_global(entry)),
            None if self.index.forms.contains_key(managed.address.ty.as_str()) => return None,
            // Without a locator, its id may well be another resource's.
            None => {
                (&managed.address.ty, self.places.locator(object).map(|_| self.places.own_region(object).is_none())?)
            }
        };
        let region = self.places.region(object).filter(|_| !is_global).map(str::to_owned);
        Some(Key { ty: ty.clone(), region, id: import_id(entry, managed, self.places.id(object))? })
    }

    fn leave_out(&self, snapshot: &mut Snapshot, format: Format) -> anyhow::Result<()> {
        Ok(self.take_out(snapshot, format)?)
    }
}
